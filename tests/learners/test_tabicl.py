from dataclasses import replace

import numpy as np
import pytest

from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.learners.learner import Fold
from foldwise.learners.tabicl import TabICL
from foldwise.table import Column
from tests.support.networks import load_network, predict

ROWS = np.arange(90)
SIGNAL = Column("signal", "number", values=np.random.default_rng(0).normal(size=90))
LABELS = (SIGNAL.values > 0).astype(np.int64)


@pytest.fixture
def classifier():
    return TabICL(load_network(compact_checkpoint("classifier")), members=2)


def fold_of(*features, labels=LABELS, classes=2):
    return Fold(features, ROWS[:60], ROWS[60:], labels[:60], classes)


@pytest.mark.parametrize("value", [np.nan, 0.1, 1e300])
def test_a_blank_or_constant_feature_gives_finite_probabilities_and_changes_nothing(classifier, value):
    flat = Column("flat", "number", values=np.where(ROWS % 7 == 0, np.nan, value))
    np.testing.assert_allclose(predict(classifier, fold_of(flat)).values.sum(axis=1), 1)
    np.testing.assert_array_equal(
        predict(classifier, fold_of(SIGNAL, flat)).values, predict(classifier, fold_of(SIGNAL)).values
    )


@pytest.mark.parametrize("code", [-1, 2], ids=["blank", "unseen"])
def test_a_row_with_an_unknown_category_gets_the_same_answer_alone_as_in_a_batch(classifier, code):
    codes = np.where(ROWS == 60, code, ROWS % 2).astype(np.int32)
    fold = fold_of(SIGNAL, Column("colour", "category", codes=codes, levels=("blue", "green", "red")))
    alone = predict(classifier, replace(fold, test=fold.test[:1])).values
    np.testing.assert_allclose(alone, predict(classifier, fold).values[:1], rtol=0, atol=1e-6)


def test_a_class_missing_from_training_keeps_its_column_at_zero(classifier):
    probabilities = predict(classifier, fold_of(SIGNAL, labels=LABELS * 2, classes=3)).values
    assert not probabilities[:, 1].any()
    np.testing.assert_array_equal(probabilities[:, [0, 2]], predict(classifier, fold_of(SIGNAL)).values)


def test_test_rows_stream_past_one_context_per_member(classifier, monkeypatch):
    once, backend, calls = predict(classifier, fold_of(SIGNAL)), classifier.network.backend, []
    run = backend.run
    monkeypatch.setattr(backend, "run", lambda graph, inputs: calls.append(graph) or run(graph, inputs))
    streamed = predict(classifier, replace(fold_of(SIGNAL), test=np.tile(ROWS[60:], 80)))
    assert calls.count("encode_columns") == 2
    assert calls.count("query_columns") == 4
    np.testing.assert_allclose(streamed.values, np.tile(once.values, (80, 1)), rtol=0, atol=1e-6)


def test_a_sampled_context_keeps_a_class_of_one_row(classifier):
    labels = np.where(ROWS == 13, 2, LABELS)
    prediction = predict(replace(classifier, context_rows=10), fold_of(SIGNAL, labels=labels, classes=3))
    assert prediction.context_rows == 10
    assert prediction.values.all()


def test_101_classes_get_101_probabilities_that_sum_to_1(classifier):
    labels = np.arange(303) % 101
    feature = Column("x", "number", values=labels + np.random.default_rng(0).normal(size=303))
    probabilities = predict(
        classifier, Fold([feature], np.arange(202), np.arange(202, 303), labels[:202], 101)
    ).values
    assert probabilities.shape == (101, 101)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert np.corrcoef(probabilities.argmax(axis=1), labels[202:])[0, 1] > 0.5


@pytest.mark.parametrize("unit", [1e-9, 1e-300, 1e200])
def test_a_feature_keeps_its_signal_in_any_unit(classifier, unit):
    scaled = predict(classifier, fold_of(replace(SIGNAL, values=SIGNAL.values * unit))).values
    np.testing.assert_allclose(scaled, predict(classifier, fold_of(SIGNAL)).values, rtol=0, atol=1e-4)


def test_members_whose_answers_were_kept_do_not_run_again_and_give_the_same_bits(classifier):
    fold = replace(fold_of(SIGNAL, Column("row", "number", values=ROWS / 9)), needs_held_out=True)
    whole = predict(replace(classifier, members=5), fold)
    keeping = replace(classifier, members=5, answers={})
    assert predict(replace(keeping, averaged=2), fold).members == 2

    answered = dict(keeping.answers)
    continued = predict(keeping, fold)
    assert len(keeping.answers) == len(answered) + 3
    assert all(keeping.answers[name] is answer for name, answer in answered.items())
    np.testing.assert_array_equal(continued.values, whole.values)
    np.testing.assert_array_equal(continued.held_out, whole.held_out)
