import asyncio
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline, make_union

from foldwise.features.text.grams import LONGEST_TEXT
from foldwise.features.text.lists import Lists, Sums
from foldwise.learners.learner import Rows
from foldwise.learners.linear.dual import solve
from foldwise.learners.lineup import QUICK, Lineup
from foldwise.learners.objectives import objective_of
from foldwise.learners.reading import with_scores, worded_columns
from foldwise.steps import finished, outcome
from tests.learners.folds import draw, fold_of, noise, number
from tests.learners.texts import CYRILLIC, HAN, THAI, made_up, messages, run, text

pytestmark = pytest.mark.filterwarnings("error")


def accuracy(prediction, labels):
    return np.mean(prediction.values.argmax(axis=1) == labels[-len(prediction.values) :])


def linear(fold):
    return run(fold, ["linear"])["linear"]


def test_sums_over_lists_of_any_length_are_a_sparse_product():
    lengths = np.array([0, 1, 32, 33, 0, 2000, 5], np.int64)
    lists, values = (
        Lists(lengths, draw(1, 50, lengths.sum()).astype(np.int32)),
        draw(2, 9, 150).reshape(50, 3),
    )
    matrix = np.zeros((7, 50))
    np.add.at(matrix, (lists.owners, lists.items), 1)
    np.testing.assert_array_equal(Sums(lists)(values.astype(np.float32)), matrix @ values)
    np.testing.assert_array_equal(
        Sums(lists.transposed(50))(values[:7].astype(np.float32)), matrix.T @ values[:7]
    )


def test_the_solver_finds_the_optimum_that_scikit_learn_finds():
    terms, labels = noise(1, 90, 200) / 8, np.arange(90) % 3
    fold, is_fit = fold_of([], labels, 90, 3), np.arange(90) < 60
    objective = objective_of(fold)
    steps = solve(lambda each: each @ terms @ terms.T, objective, fold.train, is_fit, np.zeros((3, 90)), 60)
    oracle = LogisticRegression(fit_intercept=False, tol=1e-10).fit(terms[:60], labels[:60])
    np.testing.assert_allclose(objective.means(finished(steps)[1]).T, oracle.predict_proba(terms), atol=1e-4)


@pytest.mark.parametrize(
    "script",
    [{}, {"letters": CYRILLIC}, {"letters": HAN, "space": "", "length": 2}, {"letters": THAI, "space": ""}],
    ids=["latin", "cyrillic", "chinese", "thai"],
)
def test_thirty_examples_of_a_class_teach_every_model_in_any_script(script):
    labels = np.arange(150) % 3
    made = run(fold_of([text(messages(labels, **script))], labels, 90, 3))
    assert min(accuracy(each, labels) for each in made.values()) > 0.9


def test_five_examples_of_each_of_fifty_classes():
    labels = np.arange(400) % 50
    cells = messages(labels)
    blend = run(fold_of([text(cells)], labels, 250, 50))["blend"]
    terms = make_union(
        TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    )
    oracle = make_pipeline(terms, LogisticRegression(C=100)).fit(cells[:250], labels[:250])
    assert log_loss(labels[250:], blend.values) < 0.7 * log_loss(
        labels[250:], oracle.predict_proba(cells[250:])
    )
    assert blend.values.max(axis=1).mean() == pytest.approx(accuracy(blend, labels), abs=0.2)


def test_an_amount_is_learned_from_text_and_numbers_together():
    kinds, x = np.arange(300) % 4, noise(1, 300)
    labels = kinds + x
    for each in run(fold_of([text(messages(kinds)), number(x)], labels, 240)).values():
        assert np.square(each.values - labels[240:]).mean() < 0.15 * labels.var()


def test_text_that_says_nothing_gets_no_confidence_and_holds_no_number_back():
    words, labels, x = text(messages(draw(1, 3, 400))), draw(9, 2, 400), noise(2, 400)
    for each in run(fold_of([words], labels, 200, 2)).values():
        assert -np.log(each.values[np.arange(200), labels[200:]]).mean() < 1.05 * np.log(2)
    assert np.abs(linear(fold_of([words, number(x)], 3 * x, 200)).values - 3 * x[200:]).max() < 0.05


@pytest.mark.parametrize("regime", [{}, {"times": np.arange(200.0)}], ids=["iid", "temporal"])
def test_no_training_rows_score_knows_its_own_label(regime):
    labels = np.arange(200) % 2
    cells = messages(labels)
    flipped = np.where(np.arange(200) % 11 == 0, 1 - labels, labels)
    (scores,) = with_scores(fold_of([text(cells)], flipped, 200, 2, **regime)).features
    assert np.mean((scores.values > 0) == labels) > 0.85
    assert np.mean(((scores.values > 0) == flipped)[flipped != labels]) < 0.3


def test_a_row_gets_the_same_bits_whatever_other_texts_the_table_holds():
    labels = np.arange(100) % 3
    cells = messages(labels)
    fold = fold_of([text(cells), number(noise(1, 100))], labels, 80, 3)
    model = pickle.loads(pickle.dumps(asyncio.run(outcome(Lineup(["blend"], QUICK).fit(fold)))))
    alone = Rows.of([text(cells[-1:]), number(noise(1, 100)[-1:])])
    others = replace(fold, features=[text([*cells[:80], *made_up(7, 19), cells[-1]]), fold.features[1]])
    expected = run(fold)["blend"].values[-1]
    np.testing.assert_array_equal(asyncio.run(outcome(model.predict(alone)))[0], expected)
    np.testing.assert_array_equal(run(others)["blend"].values[-1], expected)


def test_blanks_and_emoji_can_be_the_signal_and_a_long_cell_is_cut():
    labels = np.arange(92) % 3
    cells = [
        [f"{word}😀", f"{word}😡", ""][label] for word, label in zip(made_up(1, 92), labels, strict=True)
    ]
    cells[-2:] = "x" * LONGEST_TEXT + "😀" * 500_000, "x" * LONGEST_TEXT
    values = linear(fold_of([text(cells)], labels, 60, 3)).values
    np.testing.assert_array_equal(values[:-2].argmax(axis=1), labels[60:-2])
    np.testing.assert_array_equal(values[-2], values[-1])


def test_a_category_is_read_only_if_its_spellings_tell_of_the_labels():
    labels, towns = np.arange(400) % 4, made_up(1, 4, length=9)
    slips = zip(labels, draw(2, 9, 400), made_up(3, 400, length=1), strict=True)
    column = text(
        [towns[town][:at] + letter + towns[town][at + 1 :] for town, at, letter in slips], "category"
    )
    fold = fold_of([column], labels, 200, 4)
    assert accuracy(linear(fold), labels) == 1
    assert accuracy(linear(replace(fold, reads_text=False)), labels) < 0.6
    assert worded_columns(replace(fold, labels=draw(9, 4, 200))) == []


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("regime", [{}, {"times": np.arange(6.0)}], ids=["iid", "temporal"])
def test_a_few_training_rows_with_blank_texts_give_finite_answers(rows, regime):
    fold = fold_of(
        [text(["", "", "a", "b c", "", "😀"]), number(noise(1, 6))], np.arange(6) % 3, rows, 3, **regime
    )
    model = asyncio.run(outcome(Lineup(["blend"], QUICK).fit(fold)))
    np.testing.assert_allclose(asyncio.run(outcome(model.predict(fold.rows(fold.test)))).sum(axis=1), 1)


def test_vectors_are_kept_only_where_they_help():
    labels = np.arange(200) % 2
    blind, told = text(made_up(1, 200)), text(messages(labels))
    meaning, nonsense = np.zeros((200, 2), np.float32), (noise(2, 200, 64) / 8).astype(np.float32)
    meaning[blind.codes, labels] = 1
    helped = run(fold_of([replace(blind, vectors=meaning)], labels, 120, 2))
    assert {(each.used_vectors, accuracy(each, labels)) for each in helped.values()} == {(True, 1)}
    plain, offered = (
        linear(fold_of([replace(told, vectors=each)], labels, 120, 2)) for each in (None, nonsense)
    )
    assert (plain.used_vectors, offered.used_vectors) == (None, False)
    np.testing.assert_array_equal(offered.values, plain.values)
