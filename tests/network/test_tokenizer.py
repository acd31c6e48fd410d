"""Our tokenizer against the `tokenizers` package, with the encoder's own vocabulary."""

import csv
import json
from unicodedata import ucd_3_2_0

import pytest
import tokenizers

from foldwise.network.sentences.checkpoint import VOCABULARY_FILE
from foldwise.network.sentences.tokenizer import MOST_TOKENS, Tokenizer
from tests.network.odd_texts import ODD_TEXTS
from tests.support.encoder import published

# Tibetan, Ethiopic and Khmer signs, Hangul tones and three brackets, which Unicode has since classed anew.
RECLASSED = "\u0f14\u1360\u17b4\u17b5\u302e\u302f\u23b4\u23b5\u23b6"


@pytest.fixture(scope="module")
def differing(encoder_cache):
    path = published(VOCABULARY_FILE)
    ours, theirs = (
        Tokenizer(path.read_bytes()),
        tokenizers.Tokenizer(tokenizers.models.WordPiece.from_file(str(path))),
    )
    theirs.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=True)
    theirs.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    theirs.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 102), ("[CLS]", 101))
    theirs.enable_truncation(MOST_TOKENS)
    return lambda texts: [text for text in texts if list(ours.tokens(text)) != theirs.encode(text).ids]


def test_odd_texts_get_the_same_tokens(differing):
    assert differing(ODD_TEXTS) == []


def test_so_does_every_character_that_all_pythons_class_alike(differing):
    characters = (chr(code) for code in (*range(0x3500), *range(0x9F00, 0xAD00), *range(0xF900, 0x20010)))
    known = [each for each in characters if ucd_3_2_0.category(each) != "Cn" and each not in RECLASSED]
    assert len(known) > 13_000
    assert differing([f"a{each}a {each}" for each in known]) == []


def test_so_does_every_text_of_the_public_tables(differing, shared):
    texts = set()
    for table in json.loads((shared / "text/index.json").read_bytes()):
        with (shared / "text" / table["file"]).open(encoding="utf-8", newline="") as file:
            texts |= {row[column] for row in csv.DictReader(file) for column in table["text"]}
    assert len(texts) > 8000
    assert differing(texts) == []


def test_half_a_surrogate_pair_and_a_huge_cell_are_ordinary_input():
    tokenizer = Tokenizer(b"[UNK]\n[CLS]\n[SEP]\nok\n")
    assert tokenizer.tokens("o\ud83dk") == (1, 3, 2)
    assert tokenizer.tokens("ok " * 500_000) == (1, *[3] * (MOST_TOKENS - 2), 2)
    assert tokenizer.tokens("ok" * 500_000) == (1, 0, 2)
