import pandas as pd
import polars as pl
import pytest

from foldwise import metrics

each_frame = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])


@each_frame
@pytest.mark.parametrize("classes", [None, ["no", "yes"], ["yes", "no"]])
def test_columns_that_are_named_after_the_classes_match_them_by_name(frame, classes):
    actual, chances = ["yes", "no"], frame({"yes": [0.9, 0.2], "no": [0.1, 0.8]})
    assert metrics.log_loss(actual, chances, classes=classes) == pytest.approx(0.164252, abs=5e-7)
    assert metrics.roc_auc(actual, chances, classes=classes) == 1
    assert metrics.score_classes([1, 0], chances, ["no", "yes"]).values["accuracy"] == 1


def test_columns_with_other_names_or_none_are_in_the_order_of_the_classes():
    rows = [[0.9, 0.1], [0.2, 0.8]]
    for chances in (pd.DataFrame(rows), pd.DataFrame(rows, columns=["first", "second"])):
        assert metrics.roc_auc([1, 0], chances, classes=[1, 0]) == 1


@each_frame
@pytest.mark.parametrize("classes", [None, ["round", "red"], ["first", "second"]])
def test_frames_of_several_labels_match_each_other_by_name(frame, classes):
    actual, swapped = frame({"red": [1, 0], "round": [0, 1]}), frame({"round": [0, 1], "red": [1, 0]})
    for perfect_at_one in (metrics.f1, metrics.roc_auc):
        assert perfect_at_one(actual, swapped, classes=classes) == 1
    assert metrics.brier(actual, swapped, classes=classes) == 0
