"""The leaderboard's arithmetic, against bencheval, which TabArena computes its own with."""

import numpy as np
import pandas as pd
import pytest
from bencheval.evaluator import BenchmarkEvaluator

from foldwise.jobs.tournament.standings import Scoresheet, leaderboard
from foldwise.jobs.tournament.wording import verdict

NAMES = ["a", "b", "c", "d", "e"]
RESAMPLES = 40
NAN = np.nan


def random_sheets(splits=(3, 9, 5, 30, 1, 9, 3), decimals=2):
    """Few decimals make ties."""
    random = np.random.default_rng(1)
    return [
        Scoresheet(
            f"table {number}",
            (random.gamma(6, 0.03, (count, 5)) + np.linspace(0, 0.06, 5)).round(decimals),
            random.gamma(2, 1, (count, 5)),
        )
        for number, count in enumerate(splits)
    ]


def sheet(table, *errors):
    return Scoresheet(table, np.array(errors, float), np.ones(np.shape(errors)))


def by_entrant(board):
    return pd.DataFrame(board["standings"]).set_index("entrant")


def by_bencheval(sheets):
    lines = [
        (each.table, split, NAMES[entrant], error, each.seconds[split, entrant])
        for each in sheets
        for (split, entrant), error in np.ndenumerate(each.errors)
    ]
    data = pd.DataFrame(lines, columns=["task", "split", "method", "metric_error", "seconds"])
    elo = {
        "calibration_framework": "c",
        "post_calibrate": False,
        "BOOTSTRAP_ROUNDS": RESAMPLES,
        "round_decimals": None,
        "clip_negative_ci": False,
    }
    evaluator = BenchmarkEvaluator(seed_column="split", columns_to_agg_extra=["seconds"])
    return evaluator.leaderboard(data, elo_kwargs=elo)


def assert_agree(board, expected, points=1e-3):
    found = by_entrant(board)
    assert list(found.index) == list(expected.index)
    same = {"mean_rank": "rank", "win_rate": "winrate", "improvability": "improvability"}
    for ours, theirs in {**same, "mean_split_seconds": "seconds"}.items():
        np.testing.assert_allclose(found[ours], expected[theirs], rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(found["elo"], expected["elo"], atol=points, rtol=0)
    ends = np.column_stack([expected["elo"] - expected["elo-"], expected["elo"] + expected["elo+"]])
    np.testing.assert_allclose(found["elo_interval"].tolist(), ends, atol=points, rtol=0)


@pytest.mark.parametrize("decimals", [1, 2, 9])
def test_every_figure_and_interval_is_benchevals_with_ties_and_unequal_splits(decimals):
    sheets = random_sheets(decimals=decimals)
    assert_agree(leaderboard(sheets, NAMES, "c", RESAMPLES), by_bencheval(sheets))


def test_entrants_that_win_or_lose_everything_get_benchevals_finite_rating_and_are_marked():
    sheets = random_sheets()
    for each in sheets:
        each.errors[:, 0], each.errors[:, 4] = 0, 9
    board = leaderboard(sheets, NAMES, "c", RESAMPLES)
    # Only the penalty curves the likelihood there, so bencheval's optimiser stops a little short.
    assert_agree(board, by_bencheval(sheets), points=0.5)
    assert by_entrant(board)["separated"].dropna().to_dict() == {"a": "above", "e": "below"}
    assert '"e" lost every battle against "c"' in " ".join(board["notes"])
    assert board["lead_holds"] == 1


def test_a_missing_error_loses_to_all_others_and_a_split_without_any_does_not_count():
    sheets, expected = random_sheets(), random_sheets()
    sheets[1].errors[:, 0], expected[1].errors[:, 0] = NAN, 1e200
    sheets[3].errors[:4, [0, 1]], expected[3].errors[:4, [0, 1]] = NAN, 1e200
    sheets[2] = Scoresheet(
        "table 2", *(np.vstack([each, [NAN] * 5]) for each in (sheets[2].errors, sheets[2].seconds))
    )
    sheets.append(sheet("undefined throughout", [NAN] * 5))
    board = leaderboard(sheets, NAMES, "c", RESAMPLES)
    assert_agree(board, by_bencheval(expected))
    assert by_entrant(board)["forfeited_splits"].to_dict() == {"a": 13, "b": 4, "c": 0, "d": 0, "e": 0}
    assert "undefined throughout" not in board["tables"]


def test_three_wins_in_four_are_191_points_and_a_single_table_has_no_interval():
    board = leaderboard([sheet("only", [1, 2], [1, 2], [1, 2], [2, 1])], ["a", "b"], "b")
    first, second = board["standings"]
    assert first["elo"] == pytest.approx(1000 + 400 * np.log10(3), abs=1e-3)
    assert (second["elo"], first["elo_interval"], board["lead_holds"]) == (1000, None, None)
    assert "there is only one" in board["notes"][0]


def test_equal_entrants_share_the_lead_even_with_no_error_at_all():
    board = leaderboard([sheet("one", [0, 0]), sheet("two", [3, 3])], ["a", "b"], "a")
    for each in board["standings"]:
        assert (each["elo"], each["mean_rank"], each["win_rate"], each["improvability"]) == (
            1000,
            1.5,
            0.5,
            0,
        )
    assert verdict(board).startswith('"a" and "b" share the lead')


def test_a_lead_that_rests_on_one_table_of_three_is_called_luck():
    board = leaderboard([sheet("one", [1, 2]), sheet("two", [1, 2]), sheet("three", [2, 1])], ["a", "b"], "a")
    assert board["lead_holds"] == pytest.approx(20 / 27, abs=0.04)
    assert verdict(board).endswith("so the order may be luck.")


def test_an_entrant_without_any_error_is_left_out_even_as_the_anchor():
    board = leaderboard([sheet("only", [1, NAN, 2], [2, NAN, 1], [1, NAN, 2])], ["a", "b", "c"], "b")
    assert (board["anchor"], list(by_entrant(board).index)) == (None, ["a", "c"])
    assert by_entrant(board)["elo"].mean() == pytest.approx(1000)
    assert board["notes"][0] == 'Not ranked, for lack of any result here: "b".'


def test_a_lone_entrant_has_no_elo_and_no_entrant_no_standings():
    (alone,) = leaderboard([sheet("one", [1]), sheet("two", [2])], ["a"], "a")["standings"]
    assert (alone["elo"], alone["win_rate"], alone["mean_rank"]) == (None, None, 1)
    assert verdict(leaderboard([sheet("one", [NAN])], ["a"], "a")).startswith("No entrant")


def test_the_order_of_the_index_changes_nothing():
    sheets = random_sheets()
    assert leaderboard(sheets, NAMES, "c", RESAMPLES) == leaderboard(sheets[::-1], NAMES, "c", RESAMPLES)
