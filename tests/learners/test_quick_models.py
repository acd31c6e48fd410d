"""What the linear model and the trees both promise. It needs only numpy, so Pyodide can run it."""

from dataclasses import replace

import numpy as np
import pytest

from foldwise.learners.inner import inner_splits
from foldwise.learners.linear import Linear
from foldwise.learners.trees import Trees
from tests.learners.folds import category, draw, fold_of, mixed, noise, number, predict, steps_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=[Linear(), Trees()], ids=["linear", "trees"])
def learner(request):
    return request.param


def loss(values, labels):
    if values.ndim == 1:
        return np.mean(np.square(values - labels))
    return -np.mean(np.log(values[np.arange(len(labels)), labels]))


@pytest.mark.parametrize("classes", [0, 3])
def test_a_row_gets_the_same_bits_alone_in_a_long_batch_and_without_held_out_rows(learner, classes):
    fold = fold_of(*mixed(100, classes), 80, classes)
    batch = predict(learner, replace(fold, test=np.tile(fold.test, 60))).values
    alone = predict(learner, replace(fold, test=fold.test[-1:], needs_held_out=False)).values
    np.testing.assert_array_equal(batch[19::20], np.repeat(alone, 60, axis=0))


def test_levels_that_only_test_rows_have_change_no_other_rows_prediction(learner):
    codes = draw(1, 30, 80)
    codes[60:] = codes[:20]
    labels = noise(2, 30)[codes]
    # The same training rows, in a table whose last row has a new level that sorts among the others.
    shifted = np.append((codes + (codes >= 15))[:-1], 15)
    plain, beside_new = (predict(learner, fold_of([category(each)], labels, 60)) for each in (codes, shifted))
    np.testing.assert_array_equal(beside_new.values[:-1], plain.values[:-1])


def test_progress_rises_and_no_test_rows_give_no_values(learner):
    *shares, (_, prediction) = steps_of(learner, fold_of(*mixed(60, 3), 60, 3))
    assert len(shares) > 10
    assert np.diff([0, *shares, 1]).min() > -1e-12
    assert prediction.values.shape == (0, 3)
    np.testing.assert_allclose(prediction.held_out.sum(axis=1), np.ones(60))


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_held_out_rows_err_as_much_as_test_rows(learner, classes):
    features, labels = mixed(4000, classes)
    prediction = predict(learner, fold_of(features, labels, 1500, classes))
    tested = loss(prediction.values, labels[1500:])
    assert tested < 0.85 * (np.log(classes) if classes else labels.var())
    assert 0.9 < loss(prediction.held_out, labels[:1500]) / tested < 1.2


@pytest.mark.parametrize("classes", [0, 2, 5])
def test_a_shuffled_target_gets_no_confidence(learner, classes):
    features, labels = mixed(900, classes)
    labels = np.random.RandomState(0).permutation(labels)
    features += [category(np.arange(900)), category(draw(7, 150, 900))]
    prediction = predict(learner, fold_of(features, labels, 300, classes))
    chance = np.log(classes) if classes else labels[300:].var()
    assert loss(prediction.values, labels[300:]) < 1.03 * chance
    assert loss(prediction.held_out, labels[:300]) > 0.97 * (chance if classes else labels[:300].var())


def test_what_holds_only_within_a_group_is_not_trusted(learner):
    groups = np.arange(1000) // 5
    labels = noise(1, 200)[groups]
    fold = fold_of([category(groups), number(noise(2, 200)[groups])], labels, 1000, groups=groups)
    prediction = predict(learner, fold)
    assert loss(prediction.held_out, labels) > 0.9 * labels.var()


def test_in_time_the_past_is_held_out_by_no_one_and_the_latest_rows_teach(learner):
    x, late = noise(1, 330), np.arange(330) >= 280
    labels = x + 5 * late
    fold = fold_of([number(x), category(late)], labels, 300, times=np.arange(330.0))
    prediction = predict(learner, fold)
    held = np.concatenate([split.held for split in inner_splits(fold, 3)])
    np.testing.assert_array_equal(np.flatnonzero(np.isfinite(prediction.held_out)), held)
    assert np.mean(prediction.values - x[300:]) > 2
    assert loss(prediction.held_out[280:], labels[280:300]) > 15


def test_a_category_of_many_levels_is_learned(learner):
    codes = draw(1, 200, 2400)
    labels = noise(2, 200)[codes] + 0.3 * noise(3, 2400)
    assert loss(predict(learner, fold_of([category(codes)], labels, 2000)).values, labels[2000:]) < 0.15


def test_a_blank_can_be_the_signal(learner):
    labels = draw(1, 2, 120)
    fold = fold_of([number(np.where(labels, np.nan, 7.0))], labels, 100, 2)
    assert loss(predict(learner, fold).values, labels[100:]) < 0.05


def test_101_classes_get_101_probabilities_and_absent_ones_none(learner):
    labels = np.arange(400) % 100
    values = predict(learner, fold_of([category(labels)], labels, 390, 101)).values
    np.testing.assert_allclose(values.sum(axis=1), 1)
    np.testing.assert_array_equal(values.argmax(axis=1), labels[390:])
    np.testing.assert_array_equal(values[:, 100], 0)


@pytest.mark.parametrize(
    "features",
    [
        [],
        [
            number(np.full(40, np.nan)),
            number(np.full(40, 0.1)),
            category(np.full(40, -1)),
            category([0] * 40),
        ],
    ],
    ids=["none", "blank or constant"],
)
def test_useless_features_give_the_class_shares(learner, features):
    values = predict(learner, fold_of(features, np.arange(40) % 4 == 0, 36, 2)).values
    np.testing.assert_allclose(values, [[0.75, 0.25]] * 4, atol=0.02)


def test_a_constant_target_is_predicted_exactly(learner):
    features, _ = mixed(12, 0)
    np.testing.assert_array_equal(predict(learner, fold_of(features, [0.1] * 12, 10)).values, [0.1, 0.1])
    np.testing.assert_array_equal(predict(learner, fold_of(features, [1] * 12, 11, 3)).values, [[0, 1, 0]])


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("regime", [{}, {"times": np.arange(6.0)}], ids=["iid", "temporal"])
def test_a_few_training_rows_give_finite_answers(learner, rows, classes, regime):
    prediction = predict(learner, fold_of(mixed(6, 0)[0], np.arange(6) % 3, rows, classes, **regime))
    assert np.isfinite(prediction.values).all()
    assert np.isfinite(prediction.held_out[-1]).all()


@pytest.mark.parametrize("unit", [2.0**1021, 2.0**-1000])
def test_the_unit_of_features_and_target_changes_nothing(learner, unit):
    x = noise(1, 60)
    labels = x + 0.3 * noise(2, 60)
    plain = predict(learner, fold_of([number(x)], labels, 50)).values
    np.testing.assert_allclose(
        predict(learner, fold_of([number(x * unit)], labels * unit, 50)).values / unit, plain
    )


def test_wild_and_unseen_values_do_no_harm(learner):
    x, codes = noise(1, 240), draw(2, 3, 240)
    labels = x + 0.1 * noise(3, 240)
    x[[5, -1, -2]], codes[-3:] = [1e300, -1e308, np.nan], [3, -1, 4]
    values = predict(learner, fold_of([number(x), category(codes)], labels, 200)).values
    assert np.abs(values).max() < 20
    assert loss(values[:-2], labels[200:-2]) < 0.3
