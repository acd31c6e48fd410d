"""Is it the model or the eval set, and is it ready? For anyone's results; no model is loaded."""

from foldwise.jobs.audit.job import Audit, audit_steps, audit_table
from foldwise.jobs.audit.options import AuditInputs, AuditOptions

__all__ = ["Audit", "AuditInputs", "AuditOptions", "audit_steps", "audit_table"]
