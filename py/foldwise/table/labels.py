"""The one way in which a number or a date is spelled once it has been read."""

from datetime import datetime, timedelta

EPOCH = datetime(1970, 1, 1)
SECONDS_PER_DAY = 86_400


def number_label(value: float) -> str:
    """The shortest text that reads back as `value`, with no ".0" on a whole number."""
    return repr(value + 0.0).removesuffix(".0")


def date_label(seconds: float) -> str:
    """ISO 8601 to the millisecond, without the parts at the end that are zero."""
    moment = EPOCH + timedelta(milliseconds=round(seconds * 1000))
    if seconds % SECONDS_PER_DAY == 0:
        return moment.date().isoformat()
    return moment.isoformat(" ", "milliseconds" if moment.microsecond else "seconds")
