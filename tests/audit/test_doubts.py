from tests.audit.sheets import audit

LABELS = {"actual": "y", "predicted": "p", "resamples": 0}


def test_suspects_come_most_doubtful_first_and_confident_learning_marks_the_likely():
    lines = "y,q / a,0.9 / a,0.45 / b,0.95 / a,0.8 / b,0.1 / b,0.2 / a,0.05"
    report = audit(lines, actual="y", probability={"a": "q"}, resamples=0)
    assert [
        (each["row"], each["given"], each["suggested"], each["reason"]) for each in report["suspects"]
    ] == [
        (6, "a", "b", "likely_wrong"),
        (2, "b", "a", "likely_wrong"),
        (1, "a", "b", "disputed"),
    ]
    assert sorted(report["labels"]["ranking"]) == list(range(7))


def test_duplicates_that_disagree_are_suspects_without_probabilities():
    lines = "id,text,y,p / 1,x,a,a / 2,x,a,a / 3,x,b,b / 4,z,a,a / 5,z,b,b / 6,w,a,a / 7,,a,a / 8,,b,b"
    found = audit(lines, **LABELS)["suspects"]
    assert [(each["row"], each["suggested"], each["reason"]) for each in found] == [
        (2, "a", "conflict"),
        (3, "b", "conflict"),
        (4, "a", "conflict"),
    ]


def test_sharing_a_coarse_column_makes_no_duplicate_unless_it_is_named():
    lines = ["channel,y,p", *(f"{'ew'[at % 2]},{'aab'[at % 3]},a" for at in range(30))]
    assert audit(lines, **LABELS)["suspects"] == []
    assert len(audit(lines, **LABELS, input="channel")["suspects"]) == 10
