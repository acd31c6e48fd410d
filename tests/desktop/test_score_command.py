import json
import subprocess
import sys

import pandas as pd
import pytest
from sklearn import metrics as oracle
from sklearn.ensemble import RandomForestClassifier
from typer.testing import CliRunner

from foldwise.desktop.api.score import score
from foldwise.desktop.cli.app import app

PAIR = "--actual y --predicted p"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, rows in files.items():
            (tmp_path / f"{name}.csv").write_text(rows.replace(" / ", "\n"), encoding="utf-8")
        return CliRunner().invoke(app, line.split(), catch_exceptions=False)

    return run


def test_the_printed_report_states_the_task_the_positive_class_and_the_axes(run):
    printed = run(f"score a.csv {PAIR}", a="y,p / no,no / no,yes / yes,yes / no,no / no,no").stdout
    for text in [
        "The task is binary",
        'positive class is "yes"',
        "Actual \\ predicted",
        "MCC: 0.6124",
        "Wilson",
    ]:
        assert text in printed
    assert "Undefined because no probabilities were given" in printed


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("--low p --high h --feature-count 1", "Interval coverage"),
        ("--task multiclass --beta 1.5 --sample-weight h --level 0.9", "F1.5"),
        ("--season 2 --history a.csv --time t --series q", "MASE"),
        ("--query q --k 2 --ranks", "The cut-off k is 2"),
        ("--feature t --feature h", "There are no intervals"),
        ("--label-separator ; --seed 1", "Hamming loss"),
    ],
)
def test_every_task_prints(run, options, shown):
    rows = "y,p,h,t,q / " + " / ".join(f"{at % 4},{at % 3},{at % 3 + 1},{at},{at % 5}" for at in range(30))
    assert shown in run(f"score a.csv {PAIR} --resamples 10 {options}", a=rows).stdout


def test_json_alone_is_on_standard_output_and_notes_are_on_standard_error(run):
    files = {"a": "id,y / 1,a / 2,b / 3,b", "b": "id,p / 3,b / 1,a"}
    result = run(f"score a.csv {PAIR} --predictions b.csv --id id --json", **files)
    assert json.loads(result.stdout)["metrics"]["accuracy"] == 1
    assert 'no prediction in b.csv: "2"' in result.stderr


def test_numbered_labels_with_commas_are_not_read_as_decimals(run):
    result = run(f"score a.csv {PAIR} --task multilabel --json", a='y,p / "1,20","20,1" / 3,3 / 1,1')
    report = json.loads(result.stdout)
    assert (report["classes"], report["metrics"]["accuracy"]) == (["1", "3", "20"], 1)


def test_bad_input_exits_with_2_and_no_traceback():
    command = [
        sys.executable,
        "-c",
        "from foldwise.desktop.cli import main; main()",
        "score",
        "-",
        *PAIR.split(),
    ]
    result = subprocess.run(command, input="y,p\na,a\nb,\n", capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith('Error: "p" is blank in row 3')


def test_a_forests_predictions_for_a_real_table_score_as_in_scikit_learn(shared):
    rows = pd.read_csv(shared / "tables" / "maternal_health.csv")
    features, actual = rows.iloc[:, :-1], rows.iloc[:, -1]
    forest = RandomForestClassifier(20, min_samples_leaf=5, random_state=0).fit(features[::2], actual[::2])
    chances = pd.DataFrame(
        forest.predict_proba(features[1::2]), columns=forest.classes_, index=rows.index[1::2]
    )
    report = score(
        rows.reset_index(),
        predictions=chances.sample(frac=1, random_state=0).reset_index(),
        id="index",
        actual=actual.name,
        probability={label: label for label in forest.classes_},
        resamples=0,
    )
    tested, predicted = actual[1::2], forest.predict(features[1::2])
    expected = {
        "mcc": oracle.matthews_corrcoef(tested, predicted),
        "f1": oracle.f1_score(tested, predicted, average="macro"),
        "roc_auc": oracle.roc_auc_score(tested, chances, multi_class="ovr"),
        "log_loss": oracle.log_loss(tested, chances),
    }
    assert {name: report["metrics"][name] for name in expected} == pytest.approx(expected, rel=1e-9)
    assert report["join"]["missing"]["count"] == len(rows[::2])


def test_the_metrics_command_lists_and_explains(run):
    assert "calinski_harabasz" in run("metrics").stdout
    assert "Pitfall: It is undefined when an actual value is 0" in run("metrics mape").stdout
    assert json.loads(run("metrics f1_macro --json").stdout)["f1_macro"]["direction"] == "higher"
