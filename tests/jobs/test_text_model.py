"""How jobs use a sentence encoder. A stand-in that knows each message's topic takes its place."""

import asyncio
import csv
from contextlib import asynccontextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from foldwise.desktop.files import load_table
from foldwise.errors import UnavailableError
from foldwise.flags import in_flags
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, full_report
from foldwise.jobs.evaluate.estimate import estimate, time_device
from foldwise.jobs.evaluate.identity import work_key
from foldwise.jobs.evaluate.journal import Journal
from foldwise.jobs.planning import prepare
from foldwise.jobs.predict import Filling, PredictOptions
from foldwise.jobs.predict.options import saved_options
from foldwise.jobs.predict.problem import prepare_to_fill
from foldwise.jobs.predict.report import fill_report
from foldwise.jobs.question import Question
from foldwise.jobs.saved import SavedSettings
from foldwise.jobs.text_model import Encoded, TextModel
from foldwise.network.backend import DESKTOP
from tests.support.command_line import SAMPLES

SAMPLE = SAMPLES / "tenant_messages.csv"
TABLE, QUESTION = load_table(SAMPLE), Question.from_json({"target": "topic", "folds": 2})
TOPICS = {row["message"]: row["topic"] for row in csv.DictReader(SAMPLE.read_text("utf-8").splitlines())}


class StandIn:
    backend = SimpleNamespace(device=DESKTOP)

    def __init__(self, *, is_here=True, fails=False):
        self.is_here, self.fails, self.searches, self.texts = is_here, fails, 0, []

    def text_model(self, choice="auto", encoded=None):
        return TextModel(choice, self.find, encoded)

    def find(self):
        self.searches += 1
        if not self.is_here:
            raise UnavailableError("The hub is away.")
        return self.open

    @asynccontextmanager
    async def open(self):
        yield self

    async def seconds_a_token(self):
        return 0.01

    async def encode(self, texts):
        yield 0.5
        if self.fails:
            raise UnavailableError("Its worker stopped.")
        self.texts += texts
        topics = sorted(set(TOPICS.values()))
        yield np.eye(384, dtype=np.float32)[[topics.index(TOPICS[text]) for text in texts]]


def evaluation_with(text_model, models="linear", table=TABLE, question=QUESTION):
    options = EvaluateOptions.from_json({"models": models, "repeats": 2})
    return Evaluation(prepare(table, question), options, DESKTOP, None, text_model=text_model)


def steps_of(work):
    async def collect():
        return [step async for step in work]

    return asyncio.run(collect())


def report_of(evaluation):
    steps_of(evaluation.run())
    return in_flags(full_report(evaluation))


def loss(report):
    return report["models"]["linear"]["metrics"]["log_loss"]["mean"]


@pytest.fixture(scope="module")
def without():
    return report_of(evaluation_with(StandIn().text_model("none")))


def test_each_labelled_text_is_encoded_once_for_all_splits_and_later_runs(without):
    encoder, encoded = StandIn(), Encoded()
    evaluation = evaluation_with(encoder.text_model(encoded=encoded))
    steps = steps_of(evaluation.run())
    report = in_flags(full_report(evaluation))
    assert sorted(encoder.texts) == sorted(text for text, topic in TOPICS.items() if topic)
    assert [step.stage for step in steps[:3]] == ["encoding", "encoding", "0 of 4 splits"]
    assert 0 == steps[0].share < steps[1].share <= steps[2].share
    ran = report["run"]["text_model"]
    assert (ran["name"], ran["columns"], ran["texts"], ran["kept"]) == ("minilm", ["message"], 216, 1)
    assert loss(report) < loss(without) / 2
    assert "--text-model minilm" in report["command"]
    assert SavedSettings.of(report, "It").options["text_model"] == "minilm"

    assert loss(report_of(evaluation_with(encoder.text_model(encoded=encoded)))) == loss(report)
    assert len(encoder.texts) == 216


@pytest.mark.parametrize(
    ("fault", "cause"), [({"is_here": False}, "hub is away"), ({"fails": True}, "stopped")]
)
def test_without_the_encoder_the_job_runs_and_says_so_unless_it_was_named(without, fault, cause):
    report = report_of(evaluation_with(StandIn(**fault).text_model()))
    assert loss(report) == loss(without)
    assert report["run"]["text_model"]["name"] is None
    assert cause in report["run"]["text_model"]["summary"]
    assert "--text-model none" in report["command"]
    assert saved_options(SavedSettings.of(report, "It"), TABLE)["text_model"] == "none"
    with pytest.raises(UnavailableError, match=f"{cause}.*can run without it"):
        report_of(evaluation_with(StandIn(**fault).text_model("minilm")))


def test_it_is_not_looked_for_without_text_or_a_model_that_reads_it():
    encoder, concrete = StandIn(is_here=False), load_table(SAMPLES / "concrete.csv")
    for evaluation in (
        evaluation_with(encoder.text_model("minilm"), "constant"),
        evaluation_with(encoder.text_model("minilm"), table=concrete, question=Question("strength")),
    ):
        report = report_of(evaluation)
        assert "text_model" not in report["run"]
        assert "--text-model" not in report["command"]
    assert encoder.searches == 0


def test_saved_work_belongs_to_what_ran_and_holds_no_vectors():
    def key(text_model):
        return work_key(evaluation_with(text_model), "code")

    with_it = {key(StandIn().text_model(choice)) for choice in ("auto", "minilm")}
    without_it = {key(StandIn().text_model("none")), key(StandIn(is_here=False).text_model())}
    assert len(with_it) == len(without_it) == 1
    assert with_it != without_it

    def saved_by(encoder):
        evaluation = evaluation_with(encoder.text_model())
        evaluation.journal = Journal("key")
        steps_of(evaluation.run())
        return evaluation.journal.take_changes(at_once=True)

    assert 0 < sum(map(len, saved_by(StandIn()).values())) < 216 * 384
    assert saved_by(StandIn(fails=True)) == {}, "its key promises vectors"


def test_the_estimate_counts_the_texts_that_are_still_to_encode():
    encoded = Encoded()
    evaluation = evaluation_with(StandIn().text_model(encoded=encoded))
    steps_of(time_device(evaluation))
    assert 216 * 10 * 0.01 < estimate(evaluation)["full"]["seconds_of"]["encoding"] < 216 * 30 * 0.01
    steps_of(evaluation.text_model.encode())
    later = evaluation_with(StandIn().text_model(encoded=encoded))
    assert "encoding" not in estimate(later)["full"]["seconds_of"]


def test_a_fill_predicts_before_the_encoder_is_even_looked_for_and_then_again():
    encoder, options = StandIn(), PredictOptions(model="linear", repeats=1)
    filling = Filling(prepare_to_fill(TABLE, QUESTION), options, DESKTOP, None, encoder.text_model())

    async def news():
        return [(encoder.searches, fill_report(filling)) async for step in filling.run() if step.has_news]

    (searches, first), *_, (_, last) = asyncio.run(news())
    assert (searches, first["predicted"]["rows"], first["run"]["text_model"]["name"]) == (0, 24, None)
    assert first["repeat"]["text_model"] == "none"
    assert sorted(encoder.texts) == sorted(TOPICS)
    assert last["repeat"]["text_model"] == last["evaluation"]["run"]["text_model"]["name"] == "minilm"
    assert last["run"]["text_model"]["kept"] == 1
