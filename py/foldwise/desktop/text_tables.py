"""Tables that fit a terminal without cutting a number.

A table that is too wide first gets narrower gaps, then wraps its titles and words, and at last goes on
below in another block, which repeats the first column. rich's own would fold numbers across lines.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

_ROOMY_GAP, _TIGHT_GAP = 3, 2
# A longer word is folded rather than crowd out the other columns.
_LONGEST_WHOLE_WORD = 24


def lay_out(
    cells: Sequence[Sequence[str]], text_columns: int, width: int, console: Console
) -> Iterator[tuple[str, str]]:
    """Each block's titles, and its rule and rows. The first row of `cells` holds the titles."""
    columns = list(zip(*cells, strict=True))
    full = [max(map(cell_len, column)) for column in columns]
    least = [_narrowest(column, is_text=at < text_columns) for at, column in enumerate(columns)]
    gap = _ROOMY_GAP if _span(full, _ROOMY_GAP) <= width else _TIGHT_GAP
    for block in _blocks(least, gap, width):
        widths = {at: full[at] for at in block if full[at]}
        while _span(list(widths.values()), gap) > width and any(widths[at] > least[at] for at in widths):
            widths[max(widths, key=lambda at: widths[at] - least[at])] -= 1
        titles, *rows = (_lines(row, widths, text_columns, gap, console) for row in cells)
        rule = ("-" if console.options.ascii_only else "─") * min(_span(list(widths.values()), gap), width)
        yield titles, "\n".join([rule, *rows])


def _narrowest(column: Sequence[str], *, is_text: bool) -> int:
    title, *body = column
    words = [word for cell in (column if is_text else [title]) for word in cell.split()]
    longest = min(max(map(cell_len, words), default=0), _LONGEST_WHOLE_WORD)
    return longest if is_text else max([longest, *map(cell_len, body)])


def _span(widths: Sequence[int], gap: int) -> int:
    return sum(widths) + gap * (len(widths) - 1)


def _blocks(least: Sequence[int], gap: int, width: int) -> list[list[int]]:
    blocks = [[0]]
    for at in range(1, len(least)):
        if len(blocks[-1]) > 1 and _span([least[each] for each in (*blocks[-1], at)], gap) > width:
            blocks.append([0])
        blocks[-1].append(at)
    return blocks


def _lines(row: Sequence[str], widths: dict[int, int], text_columns: int, gap: int, console: Console) -> str:
    wrapped = [
        [line.plain.strip() for line in Text(row[at]).wrap(console, width, overflow="fold")]
        for at, width in widths.items()
    ]
    lines = []
    for parts in zip_longest(*wrapped, fillvalue=""):
        aligned = []
        for part, (at, width) in zip(parts, widths.items(), strict=True):
            room = " " * (width - cell_len(part))
            aligned.append(part + room if at < text_columns else room + part)
        lines.append((" " * gap).join(aligned).rstrip())
    return "\n".join(lines)
