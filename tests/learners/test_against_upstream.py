"""The whole estimator against tabicl's, on real tables with categories and blanks."""

import numpy as np
import pandas as pd
import pytest
from tabicl import TabICLClassifier, TabICLRegressor

from foldwise.desktop.bundled import bundled
from foldwise.desktop.files import load_table
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.learners.learner import Fold
from foldwise.learners.tabicl import TabICL
from foldwise.table.target import read_target
from tests.support.networks import load_network, predict

TOLERANCE = 1e-3
PENGUIN_NOTES = ["Individual ID", "Comments", "Date Egg"]


def assert_matches_upstream(path, target_name, checkpoint, *, rows=300, members=8, drop=()):
    """Each side reads the file by itself."""
    table, frame = load_table(path), pd.read_csv(path).drop(columns=list(drop))
    target = read_target(table, target_name)
    drawn = np.random.default_rng(0).permutation(target.labelled)[:rows]
    train, test = np.split(drawn, [len(drawn) * 2 // 3])
    labels = frame.pop(target_name)
    fold = Fold(
        [table.column(name) for name in frame], train, test, target.values[train], len(target.classes)
    )
    ours = predict(TabICL(load_network(checkpoint), members), fold).values

    estimator = TabICLClassifier if target.classes else TabICLRegressor
    upstream = estimator(
        members, model_path=checkpoint, allow_auto_download=False, device="cpu", use_amp=False
    )
    upstream.fit(frame.iloc[train], labels.iloc[train])
    if target.classes:
        expected, tolerance = upstream.predict_proba(frame.iloc[test]), TOLERANCE
        ours = ours[:, [target.classes.index(name) for name in upstream.classes_]]
    else:
        expected, tolerance = upstream.predict(frame.iloc[test]), TOLERANCE * labels.std()
    np.testing.assert_allclose(ours, expected, rtol=0, atol=tolerance)
    assert np.ptp(expected, axis=0).max() > 20 * tolerance, "rows must differ, or this proves nothing"


@pytest.mark.parametrize("members", [1, 3, 8])
@pytest.mark.parametrize(
    ("target", "kind"), [("Sex", "classifier"), ("Island", "classifier"), ("Body Mass (g)", "regressor")]
)
def test_the_compact_models_match_on_penguins(target, kind, members):
    penguins = bundled("web/samples/penguins.csv")
    assert_matches_upstream(penguins, target, compact_checkpoint(kind), members=members, drop=PENGUIN_NOTES)


@pytest.mark.parametrize(("target", "kind"), [("Species", "classifier"), ("Body Mass (g)", "regressor")])
def test_the_official_size_matches_on_penguins(seeded_checkpoint, target, kind):
    penguins, checkpoint = bundled("web/samples/penguins.csv"), seeded_checkpoint("official", kind)
    assert_matches_upstream(penguins, target, checkpoint, rows=90, members=4, drop=PENGUIN_NOTES)


@pytest.mark.parametrize(
    ("name", "target", "kind"),
    [
        ("credit_g", "class", "classifier"),
        ("chile_vote", "vote", "classifier"),
        ("hypothyroid", "Class", "classifier"),
        ("soybean", "class", "classifier"),
        ("insurance", "charges", "regressor"),
        ("concrete", "strength", "regressor"),
    ],
)
def test_the_compact_models_match_on_public_tables(shared, name, target, kind):
    assert_matches_upstream(shared / f"tables/{name}.csv", target, compact_checkpoint(kind), rows=600)


@pytest.mark.parametrize("classes", [11, 26, 101])
def test_more_classes_than_outputs_match(tmp_path, classes):
    random = np.random.default_rng(classes)
    codes = np.arange(12 * classes) % classes
    frame = pd.DataFrame(random.normal(size=(classes, 3))[codes] + random.normal(0, 0.1, (len(codes), 3)))
    frame.add_prefix("x").assign(y=[f"kind {code}" for code in codes]).to_csv(tmp_path / "t.csv", index=False)
    assert_matches_upstream(tmp_path / "t.csv", "y", compact_checkpoint("classifier"), rows=None, members=2)
