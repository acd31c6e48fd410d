import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from foldwise.learners.linear import Linear, model
from foldwise.learners.linear.design import learn_design
from foldwise.learners.linear.solver import Solver
from foldwise.learners.objectives import objective_of
from foldwise.steps import finished
from tests.learners.folds import category, draw, fold_of, mixed, noise, number, predict


def design_of(fold):
    return finished(learn_design(fold.features, fold.train, 1))


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_each_member_finds_the_optimum_that_scikit_learn_finds(classes):
    fold = fold_of(*mixed(300, classes), 300, classes)
    design, objective, members = design_of(fold), objective_of(fold), [fold.train[:200], fold.train]
    solver = Solver(design, objective, members)
    for rows in np.split(fold.train, 3):
        solver.add(design.matrix(fold.rows(rows)), rows)
    list(solver.solve(2.0, 1e-13, 500))

    matrix = design.matrix(fold.rows(fold.train))
    (indicator,) = matrix.indicators
    terms = np.hstack([matrix.dense[1:].T, np.eye(matrix.terms)[indicator]])
    for member, rows in enumerate(members):
        if classes:
            oracle = LogisticRegression(C=0.5, solver="newton-cg", tol=1e-10).fit(
                terms[rows], fold.labels[rows]
            )
            expected = oracle.predict_proba(terms)
        else:
            expected = Ridge(2.0).fit(terms[rows], fold.labels[rows]).predict(terms)
        np.testing.assert_allclose(
            objective.values(objective.means(solver.scores()[:, member])), expected, atol=1e-4
        )


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine, load_diabetes])
def test_the_chosen_strength_is_about_as_good_as_the_best_in_hindsight(load):
    table, labels = load(return_X_y=True)
    order, train = np.random.RandomState(0).permutation(len(labels)), len(labels) // 2
    table, labels = table[order], labels[order]
    classes = 0 if load is load_diabetes else labels.max() + 1
    scaled = StandardScaler().fit(table[:train]).transform(table)
    truth = np.eye(classes)[labels[train:]] if classes else labels[train:]

    def error_of(strength):
        oracle = LogisticRegression(C=1 / strength, max_iter=1000) if classes else Ridge(strength)
        oracle.fit(scaled[:train], labels[:train])
        return np.square((oracle.predict_proba if classes else oracle.predict)(scaled[train:]) - truth).mean()

    values = predict(Linear(), fold_of([*map(number, table.T)], labels, train, classes)).values
    best, chance = min(map(error_of, np.logspace(-2, 3, 11))), truth.var(axis=0).mean()
    assert np.square(values - truth).mean() < best + 0.03 * chance


def test_products_are_exact_so_the_order_of_adding_cannot_matter():
    fold = fold_of([*map(number, noise(1, 40, 500))], noise(2, 500), 500)
    design = design_of(fold)
    matrix, weights = design.matrix(fold.rows(fold.train)), design.rounded(noise(3, 2, 41))
    np.testing.assert_array_equal(
        matrix.scores(weights), (weights[:, ::-1, None] * matrix.dense[::-1]).sum(axis=1)
    )
    backwards, residuals = design.matrix(fold.rows(fold.train[::-1])), noise(4, 2, 500)
    np.testing.assert_array_equal(
        matrix.gradient(residuals, matrix.reach()), backwards.gradient(residuals[:, ::-1], matrix.reach())
    )


def test_a_trend_is_followed_beyond_the_training_rows():
    times = np.arange(200.0)
    labels = 100 + 3 * times
    lags = [number(labels - 3 * lag + 0.1 * noise(lag, 200)) for lag in (1, 2, 7)]
    values = predict(Linear(), fold_of(lags, labels, 100, times=times)).values
    np.testing.assert_allclose(values, labels[100:], atol=1)


def test_more_columns_than_rows():
    factor = noise(1, 200)
    features = [*map(number, factor + 3 * noise(2, 400, 200))]
    values = predict(Linear(), fold_of(features, factor, 60)).values
    assert np.square(values - factor[60:]).mean() < 0.15


def test_rare_and_unseen_levels_share_one_weight():
    codes = np.concatenate([draw(1, 3, 80), 3 + np.arange(25)])
    values = predict(Linear(), fold_of([category(codes)], 10.0 * (codes >= 3), 100)).values
    np.testing.assert_allclose(values, 10, atol=0.1)


def test_a_table_beyond_the_bound_is_sampled_and_every_row_is_still_held_out(monkeypatch):
    for name, value in {"MOST_WORK": 0, "FEWEST_ROWS": 300, "_WORK_PER_STEP": 4000}.items():
        monkeypatch.setattr(model, name, value)
    x = noise(1, 1000)
    prediction = predict(Linear(), fold_of([number(x)], 2 * x, 900))
    np.testing.assert_allclose(np.concatenate([prediction.held_out, prediction.values]), 2 * x, atol=0.01)
