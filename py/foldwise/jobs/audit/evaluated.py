"""Why an evaluation's predictions may look better than those of real use would, going by its report."""

from foldwise.aliases import Json
from foldwise.screening.availability import SUSPICIONS
from foldwise.screening.duplicates import COPIES_THAT_MATTER
from foldwise.screening.wording import option
from foldwise.table.labels import ROWS_KEPT
from foldwise.table.names import fold
from foldwise.wording import mention


def flattery_doubts(evaluation: Json) -> list[str]:
    protocol, findings = evaluation.get("protocol") or {}, evaluation.get("findings") or []
    kept = set(map(fold, (evaluation.get("settings") or {}).get("keep") or ()))
    unsettled = [each for each in findings if fold(each["column"] or "") not in kept]
    doubts = [
        f'"{name}" may give the answer away. Evaluate again, and exclude it ({option("exclude", name)}), '
        f"or keep it if it is known beforehand ({option('keep', name)})."
        for each in unsettled
        if each["code"] in SUSPICIONS and (name := each["column"]) in evaluation.get("features", ())
    ]
    if protocol.get("regime") != "iid" or protocol.get("chosen"):
        return doubts
    doubts += [
        f'Rows of one "{name}" were in training and in test, which flatters the score for new ones. Evaluate '
        f"again by that group ({option('group', name)}), or keep it if they return ({option('keep', name)})."
        for each in unsettled
        if each["code"] == "groups" and (name := each["column"])
    ]
    # A report that does not count its copies lists some of its repeated rows.
    listed = sum(len(each["rows"]) for each in findings if each["code"] == "duplicates")
    many = min(COPIES_THAT_MATTER * evaluation.get("target", {}).get("labelled", 0), ROWS_KEPT)
    if protocol.get("copied_rows", listed) > max(many - 1, 0):
        doubts.append(
            "Copies of rows were in training and in test, which flatters the score. "
            f"Evaluate again, and let Foldwise choose the test ({mention('regime', 'auto')})."
        )
    return doubts
