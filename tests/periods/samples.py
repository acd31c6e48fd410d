"""Series as planners keep them, and what must follow each. Pyodide runs these too."""

from datetime import date, timedelta

import numpy as np

from foldwise.jobs.history.arranging import history_of
from foldwise.jobs.predict.future import future_times
from foldwise.jobs.question import Question
from foldwise.learners.past import Reach
from foldwise.splits.spans import Span
from tests.jobs.fill_tables import table_of

GERMAN = ["Jan", "Feb", "Mär", "Apr", "Mai", "Jun", "Jul", "Aug", "Sep", "Okt", "Nov", "Dez"]
SWEDISH = ["jan", "feb", "mar", "apr", "maj", "jun", "jul", "aug", "sep", "okt", "nov", "dec"]


def months(form, count=36, first=2021):
    return [form.format(date(first + at // 12, at % 12 + 1, 1)) for at in range(count)]


def parts(form, per_year, count, first=2021):
    return [form.format(y=first + at // per_year, p=at % per_year + 1) for at in range(count)]


def days(form, last, count=30, step=1):
    return [form.format(date.fromisoformat(last) - timedelta(step * at)) for at in reversed(range(count))]


def after(day, count):
    return str(date.fromisoformat(day) + timedelta(count))


def autumn_hour(count):
    """As Berlin's clocks show it, this long after 25 October 2024 began."""
    return np.datetime64("2024-10-25T00") + np.timedelta64(count - (count > 50), "h")


def working(first, last, offset=0, roll="backward", day=-1):
    starts = np.arange(first, last, dtype="datetime64[M]")
    chosen = (starts + np.timedelta64(int(day < 0), "M")).astype("datetime64[D]") + np.timedelta64(day, "D")
    return [str(each) for each in np.busday_offset(chosen, offset, roll)]


def midnights(last, count, change, before, after):
    return [f"{day}T00:00:00{before if day <= change else after}" for day in days("{}", last, count)]


WEEKDAYS = [day for day in days("{}", "2024-03-28", 60) if np.is_busday(day)]
FOUR_FOUR_FIVE = [str(date(2022, 1, 1) + timedelta(weeks=int(n))) for n in np.cumsum([4, 4, 5] * 8)]

FOLLOWING = {
    "Dec-23": (months("{:%b-%y}"), ["Jan-24", "Feb-24"]),
    "across 1950": (months("{:%b-%y}", 36, 1949), ["Jan-52"]),
    "12/2023": (months("{:%m/%Y}"), ["01/2024"]),
    "12-2023": (months("{:%m-%Y}"), ["01-2024"]),
    "12/23": (months("{:%m/%y}"), ["01/24"]),
    "unpadded": (parts("{p}/{y}", 12, 36), ["1/2024"]),
    "2023 Dec": (months("{:%Y %b}"), ["2024 Jan"]),
    "whole names": (months("{:%B %Y}", 5), ["June 2021", "July 2021"]),
    "capitals": ([each.upper() for each in months("{:%b%y}", 14)], ["MAR22"]),
    "German": ([f"{name} 23" for name in GERMAN[:9]], ["Okt 23", "Nov 23", "Dez 23", "Jan 24"]),
    "Swedish": ([f"{name} {y}" for y in (2022, 2023) for name in SWEDISH][:17], ["jun 2023", "jul 2023"]),
    "Polish": ([f"{name} 2023" for name in ("sty", "lut", "mar", "kwi", "maj")], ["cze 2023", "lip 2023"]),
    "202312": (months("{:%Y%m}"), ["202401"]),
    "2023.12": (months("{:%Y.%m}", 33), ["2023.10", "2023.11", "2023.12", "2024.01"]),
    "2023M12": (months("{:%YM%m}"), ["2024M01"]),
    "Japanese": (parts("{y}年{p}月", 12, 24), ["2023年1月"]),
    "quarters by their month": (months("{:%Y%m}")[2::3], ["202403"]),
    "2023 Q4": (parts("{y} Q{p}", 4, 12), ["2024 Q1", "2024 Q2"]),
    "Q4 2023": (parts("Q{p} {y}", 4, 12), ["Q1 2024"]),
    "pandas quarters": (parts("{y}Q{p}", 4, 12), ["2024Q1"]),
    "4Q23": (parts("{p}Q{y}", 4, 12, 21), ["1Q24"]),
    "FY23 Q4": (parts("FY{y} Q{p}", 4, 12, 21), ["FY24 Q1"]),
    "Q4 2022/23": ([f"Q{p} {y}/{y - 1999}" for y in (2021, 2022) for p in range(1, 5)], ["Q1 2023/24"]),
    "20234": (parts("{y}{p}", 4, 12), ["20241", "20242"]),
    "2023.4": (parts("{y}.{p}", 4, 12), ["2024.1"]),
    "halves": (parts("{y} H{p}", 2, 8), ["2025 H1"]),
    "thirteen periods": (parts("{y}-P{p:02}", 13, 25), ["2022-P13", "2023-P01"]),
    "twelve periods": (parts("{y}-P{p:02}", 12, 24), ["2023-P01"]),
    "2023-W51": (days("{:%G-W%V}", "2023-12-18", 70, 7), ["2023-W52", "2024-W01"]),
    "a year of 53 weeks": (days("{:%G-W%V}", "2020-12-21", 70, 7), ["2020-W53", "2021-W01"]),
    "always 52 weeks": (parts("Wk {p} {y}", 52, 156, 2019), ["Wk 1 2022"]),
    "always 53 weeks": (parts("{y}-W{p:02}", 53, 158), ["2023-W53", "2024-W01"]),
    "202351": (days("{:%G%V}", "2023-12-18", 70, 7), ["202352", "202401", "202402"]),
    "weeks like months": (parts("{y}-{p:02}", 52, 13), ["2021-14"]),
    "fiscal years like months": ([f"{y}-{y - 1999:02}" for y in range(2000, 2012)], ["2012-13", "2013-14"]),
    "2012-13": ([f"{y}-{y - 1999:02}" for y in range(2000, 2013)], ["2013-14", "2014-15"]),
    "1998/99": ([f"{y}/{y - 1899}" for y in range(1990, 1999)], ["1999/00", "2000/01"]),
    "2022-2023": ([f"{y}-{y + 1}" for y in range(2010, 2023)], ["2023-2024"]),
    "FY23": ([f"FY{y}" for y in range(12, 24)], ["FY24"]),
    "2312": (months("{:%y%m}"), ["2401"]),
    "years that could be months": (list(range(2001, 2013)), ["2013"]),
    "a counter that could be weeks": (list(range(1001, 1053)), ["1053"]),
    "2017.917": ([round(2015 + at / 12, 3) for at in range(36)], ["2018", "2018.083"]),
    "a change of style": (parts("{y} Q{p}", 4, 8) + parts("Q{p} {y}", 4, 8, 2023), ["Q1 2025"]),
    "Week 60": ([f"Week {n}" for n in range(1, 61)], ["Week 61"]),
    "months alone": (months("{:%b}", 11), ["Dec", "Jan"]),
    "a plain counter": (list(range(20229, 20260)), ["20260"]),
    "20240229": (days("{:%Y%m%d}", "2024-02-29"), ["20240301"]),
    "29-Feb-24": (days("{:%d-%b-%y}", "2024-02-29"), ["01-Mar-24"]),
    "with its weekday": (days("{0:%A}, {0:%B} {0.day}, {0:%Y}", "2024-02-29"), ["Friday, March 1, 2024"]),
    "week commencing": (days("w/c {:%d/%m/%Y}", "2024-12-30", 20, 7), ["w/c 06/01/2025"]),
    "pandas weeks": (
        [f"{day}/{after(day, 6)}" for day in days("{}", "2024-12-23", 20, 7)],
        ["2024-12-30/2025-01-05"],
    ),
    "noon": (
        [f"1/13/2024 {hour}:00 AM" for hour in range(3, 12)],
        ["1/13/2024 12:00 PM", "1/13/2024 1:00 PM"],
    ),
    "month first": (parts("{p}/1/{y}", 12, 13, 2013), ["2/1/2014"]),
    "day first": (parts("1/{p}/{y}", 12, 24, 2013), ["1/1/2015"]),
    "after summer time": (
        midnights("2024-11-10", 88, "2024-10-27", "+02:00", "+01:00"),
        ["2024-11-11T00:00:00+01:00"],
    ),
    "into winter time": (
        midnights("2024-11-02", 300, "2024-03-10", "-05:00", "-04:00"),
        ["2024-11-03T00:00:00-04:00", "2024-11-04T00:00:00-05:00"],
    ),
    "named zones": (
        midnights("2024-10-26", 300, "2024-03-31", " CET", " CEST"),
        ["2024-10-27T00:00:00 CEST", "2024-10-28T00:00:00 CET"],
    ),
    "midnights in UTC": (
        [f"{d}T{22 + (d >= '2024-10-27')}:00:00Z" for d in days("{}", "2024-11-10")],
        ["2024-11-11T23:00:00Z"],
    ),
    "hours over the change": (
        [f"{autumn_hour(h)}:00:00+0{2 - (h > 50)}:00" for h in range(72)],
        ["2024-10-27T23:00:00+01:00", "2024-10-28T00:00:00+01:00"],
    ),
    "working days": (WEEKDAYS, ["2024-03-29", "2024-04-01"]),
    "last working day": (working("2021-01", "2024-03"), ["2024-03-29", "2024-04-30", "2024-05-31"]),
    "first working day": (working("2022-01", "2024-06", 0, "forward", 0), ["2024-06-03", "2024-07-01"]),
    "third working day": (working("2022-01", "2024-06", 2, "forward", 0), ["2024-06-05", "2024-07-03"]),
    "pay day": (working("2022-01", "2024-05", day=24), ["2024-05-24", "2024-06-25"]),
    "second Tuesday": (
        [str(np.busday_offset(month, 1, "forward", "Tue")) for month in months("{:%Y-%m}")],
        ["2024-01-09", "2024-02-13"],
    ),
    "the 15th and the end": (
        sorted(
            [
                *months("{:%Y-%m}-15", 13, 2023),
                *(after(m, -1) for m in months("{}", 14, 2023)[1:]),
            ]
        ),
        ["2024-02-15", "2024-02-29", "2024-03-15"],
    ),
    "the 1st and the 15th": (
        sorted(months("{}", 9) + months("{:%Y-%m}-15", 9)),
        ["2021-10-01", "2021-10-15"],
    ),
    "fortnights": (days("{}", "2024-03-01", 20, 14), ["2024-03-15", "2024-03-29", "2024-04-12"]),
    "four, four and five weeks": (FOUR_FOUR_FIVE, ["2024-01-27", "2024-02-24", "2024-03-30"]),
    "the same after a year of 53 weeks": (
        [after(day, -7 * (at < 11)) for at, day in enumerate(FOUR_FOUR_FIVE)],
        ["2024-01-27", "2024-02-24", "2024-03-30"],
    ),
    "a last week moved by a holiday": ([*days("{}", "2024-12-18", 20, 7), "2024-12-24"], ["2025-01-01"]),
}


def level(count):
    return [100 + (7 * at) % 13 + 0.5 for at in range(count)]


def arranged(columns, **question):
    asked = {"target": "y", "time": "when", "horizon": 3, "forecast": True, **question}
    return history_of(table_of(columns), Question.from_json(asked))


def following(history, count=3):
    times = future_times(history, Reach(Span.optional(str(count), "", dated=history.clock.dated)))
    return [history.clock.label(time) for time in times.tolist()]


def everything():
    return {
        name: following(arranged({"when": cells, "y": level(len(cells))}), len(expected))
        for name, (cells, expected) in FOLLOWING.items()
    }
