from tests.metrics import reference


def test_the_reference_is_current():
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.render(), "Run `python -m tests.metrics.reference`."
