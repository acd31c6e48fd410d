"""Predictions for the clipboard, with where to paste them and what to mind."""

from foldwise.aliases import Json
from foldwise.findings import Finding
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.sheets.block import block_of, with_check
from foldwise.jobs.sheets.clipboard import as_html, as_text
from foldwise.jobs.sheets.predictions import PROVISIONAL, Predictions
from foldwise.jobs.sheets.realigning import as_read, realigned
from foldwise.jobs.sheets.tab import Tab
from foldwise.table.output import Output
from foldwise.table.write_text import style_of

_NOT_READ_AGAIN = Finding(
    "not_read_again",
    "The rows are in the order in which they were read.",
    remedy="If they have been sorted, edited or filtered since, open the table again first.",
)


def copied(
    answer: Answer,
    tab: Tab | None,
    *,
    check: bool = False,
    in_filter_view: bool = False,
    is_provisional: bool = False,
) -> Json:
    """`tab` is the sheet as it is now. Without it, nothing is known of what has happened to the rows."""
    predictions, output = Predictions.of(answer), Output.of(answer.blanks.table, {})
    if tab is None:
        grid, warnings = predictions.grid, [_NOT_READ_AGAIN]
        block = block_of(predictions, as_read(predictions), grid, output.width)
    else:
        grid, warnings = tab.grid, tab.paste_warnings(in_filter_view)
        block = block_of(predictions, realigned(predictions, grid), grid, tab.width)
    if check:
        block = with_check(block, grid, as_formulas=tab is not None)
    decimal = style_of(output).decimal
    if tab is not None:
        place = f'at {block.corner} of the tab "{tab.name}"'
    elif sheet := output.origin.source.sheet:
        place = f'at {block.corner} of the sheet "{sheet}"'
    else:
        place = f"in the first empty column, level with the first row that was read ({block.corner}, from A1)"
    if is_provisional:
        warnings.insert(0, PROVISIONAL)
    return {
        "text": as_text(block, decimal),
        "html": as_html(block, decimal),
        "cell": block.corner,
        "message": f"Copied{' provisional predictions' if is_provisional else ''}. Paste {place}.",
        "findings": [finding.to_json() for finding in (*warnings, *block.findings)],
    }
