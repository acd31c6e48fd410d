"""Texts that a tokenizer may trip on. This file also runs in Pyodide."""

import hashlib

from foldwise.network.sentences.tokenizer import Tokenizer

ODD_TEXTS = [
    "",
    " \t\r\n\xa0\u3000",
    "Crème BRÛLÉE, cre\u0300me; İstanbul ıI ẞß ΟΔΟΣ ǅ ﬁn Ångström \u212b",
    "don't — “quote” … ¿qué? 3.50€ $5 a+b=c ≠ x_y §2 ‼ ⸺ `~^|",
    "zero\u200bwidth soft\xadhyphen \ufeffmark \u2066isolate\u2069 nul\0l",
    "bad\ufffdbyte line\u2028end\x85\x1c\x0b",
    "👍🏽 ok👍 👨\u200d👩\u200d👧 ❤\ufe0f 🇬🇧 1\ufe0f\u20e3 🫨 \U0001fae9",
    "東京に行きます。ガギグ ｶﾞ 한국어 𠀀 \uf900 葛\U000e0100城",
    "مَرْحَبًا، שָׁלוֹם नमस्ते। สวัสดี Привет ЁЖ ᲒᲐᲛᲐᲠ",
    "Ｆｕｌｌ ｗｉｄｔｈ！ ① ² ½ ™ 𝐛𝐨𝐥𝐝 Z\u0351\u036b\u0343a\u1dc0lgo \ue000",
    "##ing [SEP] [UNK] https://example.com/a?b=1#c unaffable",
    f"{'a' * 100} {'a' * 101}",
    "antidisestablishmentarianism " * 60,
    "word, " * 200,
]


def folding_of_every_character():
    """The ids show whether a character is dropped, parts words or joins one, and its lower case in Latin."""
    letters = [chr(code) for code in range(0x21, 0x180)]
    lines = ["[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer("\n".join(lines).encode())
    # Unicode has added marks, punctuation and cases in each of these since Python 3.11.
    codes = [*range(0x2000), *range(0xA700, 0xA800), *range(0x10D00, 0x11400)]
    tokens = [tokenizer.tokens(f"a{chr(code)}a") for code in codes]
    return [
        hashlib.sha256(repr(tokens[at : at + 4096]).encode()).hexdigest() for at in range(0, len(codes), 4096)
    ]
