"""What the tests of quick and resumed runs share."""

_TIMES = {"split_seconds", "mean_split_seconds", "rows_per_second", "load_seconds", "compile_seconds"}
# How many of them were needed depends on how much work was left.
_HELPERS = {"workers", "threads"}


def timeless(report):
    """A report without what may differ between a resumed run and an uninterrupted one."""
    if not isinstance(report, dict):
        return report
    return {
        name: timeless(value) for name, value in report.items() if name not in {*_TIMES, *_HELPERS, "resumed"}
    }


def csv_text(rows=60, *, amounts=False):
    lines = ["a,b,kind,y"]
    for row in range(rows):
        a, b = row * 7 % 13 + row / 100, row * 5 % 11
        y = f"{a + b / 2 + row % 5:.2f}" if amounts else "no" if a + row % 5 < 8 else "yes"
        lines.append(f"{a},{b},{'pqr'[row * row % 7 % 3]},{y}")
    return "\n".join([*lines, ""])
