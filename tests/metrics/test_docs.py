import doctest

from tests.metrics import reference


def test_the_reference_is_current():
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.render(), "Run `python -m tests.metrics.reference`."


def test_the_examples_in_the_manual_give_what_they_show():
    manual = reference.PAGE.with_name("metrics.md").read_text(encoding="utf-8").replace("```", "")
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(manual, {}, "metrics.md", None, 0)
    )
    assert outcome.failed == 0 < outcome.attempted
