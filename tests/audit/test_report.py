import pytest

from foldwise import InputError
from foldwise.jobs.audit.fields import AuditReport, UncheckedReport
from tests.audit.sheets import audit, every_audit
from tests.support.conforming import check

OWN = "row,repeat,fold,model,actual,predicted / 0,0,0,trees,a,a / 1,0,1,trees,b,a"


def test_reports_are_what_their_types_declare():
    rubric = 'threshold = 0.5\n[[criteria]]\nname = "a"\nmaterial = true'
    for report in (*every_audit(), audit("case,a / x,pass / y,fail", rubric=rubric), audit(OWN)):
        check(report, AuditReport)
    check(audit("actual,predicted / 1.5,2 / 2.5,3 / 4,3.5", resamples=0), UncheckedReport)


def test_a_damaged_report_of_the_evaluation_is_refused_by_its_field():
    with pytest.raises(InputError, match=r"report\.json .* damaged: .*protocol\.group"):
        audit(OWN, evaluation={"protocol": {"group": 3}})
