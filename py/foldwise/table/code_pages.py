"""Which legacy code page some text is in.

charset-normalizer tells scripts apart well. Between Latin code pages it needs running prose, and on the odd
name in a table it turns España into Espańa. Those pages are compared here, by the alphabets they would give.
"""

import re
from codecs import getincrementaldecoder

# For each page, the letters beyond ASCII in each language that uses it. Earlier pages win ties.
_WESTERN = (
    "[àâçéèêëîïôùûüœ]",
    "[äöüß]",
    "[áéíñóúü]",
    "[áâãàçéêíóôú]|õ(?=e)",
    "[àèéìòù]",
    "[æøåäöé]",
    r"[áðéíóúæö]|\bþ",
)
_ALPHABETS = {
    "cp1252": _WESTERN,
    "mac_roman": _WESTERN,
    "cp1250": ("[ąćęłńóśźż]", "[áčďéěíňóřšťúůýžäľô]", "[áéíóöőúüű]", "[čćđšž]", "[ăâîşţ]"),
    "cp1254": ("[çğıöşüâ]",),
    "cp1257": ("[āčēģīķļņšūžąęėįų]", "[äöõüšž]"),
}
_PAIRED = ("gbk", "cp932", "cp949", "cp950")
_OTHER_SCRIPTS = ("cp1251", *_PAIRED, "cp1253", "cp1255", "cp1256", "cp874")
CODE_PAGES = (*_ALPHABETS, *_OTHER_SCRIPTS)

_MOST_CELLS = 2000
_FEWEST_LETTERS = 5
_PLAUSIBLE = 0.6
_LEAD_OF_THE_COMMONEST = 0.1
_FOREIGN = r"[^\0-\x7f]"
_LETTER = r"[^\W\d_ºª²³¼½¾µ]"
_FITTING_SYMBOL = re.compile(
    rf"(?<=\w)[’´]|\xa0|"
    rf"(?<!{_LETTER})[€£¥§«“‘„¿¡©°±µ×·•–—½¼¾](?![^\0-\x7f\w])|"
    rf"[€»”…®™°²³ºª–—](?!{_LETTER}|{_FOREIGN})"
)
_UNLIKELY_RUN = re.compile(rf"{_FOREIGN}{{4,}}|(?<![A-Za-z])(?:(?!\xa0){_FOREIGN}){{2,}}(?![A-Za-z])")
_CYRILLIC_WORD = re.compile("[А-ЯЁ]?[а-яё]+|[А-ЯЁ]+")
_IDEOGRAPH = re.compile("[\u4e00-\u9fff\uf900-\ufaff]")
_FOREIGN_LETTER = re.compile(rf"(?={_FOREIGN}){_LETTER}")


def guess_code_page(block: bytes, final: bool) -> str | None:
    cells = dict.fromkeys(cell for cell in re.split(rb"[\r\n,;\t]", block) if not cell.isascii())
    sample = b"\n".join(list(cells)[:_MOST_CELLS])
    scores = {page: _plausibility(sample, page) for page in _ALPHABETS}
    latin = max(scores, key=lambda page: scores[page] + _LEAD_OF_THE_COMMONEST * (page == "cp1252"))
    if scores[latin] >= _PLAUSIBLE:
        return latin
    return _other_script(sample, block, final) or (latin if scores[latin] else None)


def _plausibility(sample: bytes, page: str) -> float:
    """The share of characters beyond ASCII that make sense, with half marks for foreign letters."""
    try:
        text = sample.decode(page)
    except UnicodeDecodeError:
        return 0
    foreign = len(re.findall(_FOREIGN, text))
    text = _UNLIKELY_RUN.sub(" ", text)
    lowered = text.replace("İ", "ı").lower()
    native = max(len(re.findall(alphabet, lowered)) for alphabet in _ALPHABETS[page])
    letters = [found.start() for found in _FOREIGN_LETTER.finditer(text)]
    misplaced = sum(_is_misplaced(text, at) for at in letters)
    return max(0, len(_FITTING_SYMBOL.findall(text)) + (native + len(letters)) / 2 - misplaced) / foreign


def _is_misplaced(text: str, at: int) -> bool:
    """A capital after a small letter, or a letter that touches a digit."""
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    return (text[at].isupper() and before.islower()) or before.isdigit() or after.isdigit()


def _other_script(sample: bytes, block: bytes, final: bool) -> str | None:
    # Imported here because few files need it, and it is slow to load in the page.
    from charset_normalizer import from_bytes

    pages = [page for page in _OTHER_SCRIPTS if _decodes(block, page, final)]
    # Read in pairs, short Cyrillic words pass for Chinese. The reverse would mix capitals and symbols in.
    words = re.findall(f"{_FOREIGN}+", sample.decode("cp1251", "replace"))
    if len("".join(words)) >= _FEWEST_LETTERS and all(map(_CYRILLIC_WORD.fullmatch, words)):
        pages = [page for page in pages if page not in _PAIRED]
    # Chinese also decodes as Korean, but then with Chinese characters, which Korean tables hardly use.
    if "cp949" in pages and len(_IDEOGRAPH.findall(sample.decode("cp949", "ignore"))) > len(sample) / 50:
        pages.remove("cp949")
    whole_cells = sample if final else sample.rpartition(b"\n")[0] or sample
    best = from_bytes(whole_cells, cp_isolation=pages).best() if pages else None
    return best.encoding if best else None


def _decodes(block: bytes, page: str, final: bool) -> bool:
    try:
        getincrementaldecoder(page)().decode(block, final)
    except UnicodeDecodeError:
        return False
    return True
