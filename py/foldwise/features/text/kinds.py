"""Which columns hold words that are worth reading, as against codes and tidy categories."""

import re
from collections.abc import Sequence

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.features.text.grams import LONGEST_TEXT, grams_of, is_word, tokens_of
from foldwise.features.text.vocabulary import Vocabulary
from foldwise.numerics import mean, row_totals, sample_variance, totals_by
from foldwise.splits import SEED
from foldwise.splits.counting import number_by_value, positions, tally
from foldwise.steps import finished
from foldwise.table import Column

LONG_TEXT = 8
"""In words."""

_EXAMPLES = 200
_FEWEST_LEVELS, _FEWEST_RARE_LEVELS, _RARE_SHARE = 20, 10, 0.01
_MOST_TRIED, _MOST_TERMS = 3_000, 100_000
_SHUFFLES, _DIRECTIONS, _DEVIATIONS = 24, 8, 4.0
_DIGIT = re.compile("[0-9]")


def holds_words(column: Column) -> bool:
    """Say whether most values have real words, which differ. "INV-0042" and "Order 17" are codes."""
    examples = _examples(column)
    found = [[word for word in _words(text) if _is_real(word)] for text in examples]
    are_codes = [" " not in text and text.isascii() and bool(_DIGIT.search(text)) for text in examples]
    worded = [tuple(words) for words, is_code in zip(found, are_codes, strict=True) if words and not is_code]
    return 2 * len(worded) > len(examples) and len(set(worded)) > 1


def is_prose(column: Column) -> bool:
    """Say whether it has many different values, of which a good share are long."""
    if not column.is_coded or len(column.levels) < _FEWEST_LEVELS:
        return False
    return mean([len(_words(text)) >= LONG_TEXT for text in _examples(column)]) >= 0.1 and holds_words(column)


def is_untidy(column: Column, rows: Ints) -> bool:
    """Say whether new rows will often bring a spelling of this category that these rows lack."""
    if column.type != "category" or len(column.levels) < _FEWEST_LEVELS:
        return False
    counts = tally(column.codes[rows] + 1)[1:]
    seen = Column(column.name, "category", levels=[column.levels[code] for code in positions(counts > 0)])
    has_rare = np.count_nonzero(counts == 1) >= max(_FEWEST_RARE_LEVELS, _RARE_SHARE * len(rows))
    return (has_rare and holds_words(seen)) or is_prose(seen)


def wants_vectors(column: Column) -> bool:
    """Say whether a sentence encoder is worth running on it. On categories it adds nothing to n-grams."""
    return holds_words(column) if column.type == "text" else is_prose(column)


def words_in_a_row(columns: Sequence[Column], rows: Ints) -> float:
    """Estimate how many words a row has in the columns that may be read."""
    worded = (each for each in columns if each.type == "text" or is_untidy(each, rows))
    return sum(mean([len(_words(text)) for text in _examples(each)] or [0]) for each in worded)


def is_telling(column: Column, rows: Ints, labels: Floats | Ints, classes: int) -> bool:
    """Say whether values that are spelled alike have like labels, far more so than with shuffled labels."""
    random, codes = np.random.RandomState(SEED), column.codes[rows]
    if classes:
        # A random direction for each class serves any number of them.
        targets = (random.random_sample((_DIRECTIONS, classes)) - 0.5)[:, labels.astype(np.intp)]
    else:
        targets = number_by_value(labels)[None] / len(labels)
    levels, level_of = np.unique(codes, return_inverse=True)
    tried = np.sort(random.permutation(len(levels))[:_MOST_TRIED])
    means = np.stack([totals_by(level_of, each) / totals_by(level_of, None) for each in targets])[:, tried]
    means -= row_totals(means)[:, None] / len(tried)
    bags = finished(grams_of(column)).wording
    matrix = Vocabulary(bags, levels[tried], _MOST_TERMS).matrix(bags, levels[tried])

    def alignment(values: Floats) -> float:
        return mean(values * matrix.scores(matrix.gradient(values)))

    by_chance = [alignment(means[:, random.permutation(len(tried))]) for _ in range(_SHUFFLES)]
    return bool(alignment(means) > mean(by_chance) + _DEVIATIONS * np.sqrt(sample_variance(by_chance)) + 1e-6)


def _examples(column: Column) -> list[str]:
    return [text[:LONGEST_TEXT] for text in column.levels[:: max(len(column.levels) // _EXAMPLES, 1)]]


def _words(text: str) -> list[str]:
    return list(filter(is_word, tokens_of(text)))


def _is_real(word: str) -> bool:
    return not _DIGIT.search(word) and (len(word) > 2 or not word.isascii())
