"""Which legacy code page some text is in."""

import re

CODE_PAGES = (
    *("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("gbk", "cp932", "cp949", "cp950"),
)


def guess_code_page(block: bytes, final: bool) -> str | None:
    from charset_normalizer import from_bytes

    sample = b"\n".join(cell for cell in re.split(rb"[\r\n,;\t]", block) if not cell.isascii())
    best = from_bytes(sample, cp_isolation=list(CODE_PAGES)).best()
    return best.encoding if best else None
