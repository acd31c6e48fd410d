"""Split files on disk. None is ever replaced, or passed over, without the user being told."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from foldwise.desktop.files import FilePath, TableSource, as_cited, path_of, write_atomically
from foldwise.desktop.terminal import warn
from foldwise.errors import InputError
from foldwise.formats import NewerFormatError
from foldwise.jobs.history.arranging import laid_out
from foldwise.jobs.question import Question
from foldwise.splits import Design, Splits, format_splits, make_splits, parse_splits
from foldwise.splits.checks import check_table, citation_in, question_differences, table_differences
from foldwise.table import Table
from foldwise.wording import mention

LONGEST_TARGET = 40


def default_path(source: TableSource, target: str) -> Path | None:
    """sales.churned.splits.json for sales.csv, and None for a table that is not a file."""
    table = path_of(source)
    if table is None:
        return None
    allowed_everywhere = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", target)[:LONGEST_TARGET]
    return table.with_name(f"{table.stem}.{allowed_everywhere}.splits.json")


def load_splits(path: FilePath) -> Splits:
    try:
        text = Path(path).expanduser().read_bytes()
    except FileNotFoundError:
        raise InputError(
            f"There is no split file {path}. Check its name, or make it with `foldwise split`."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a split file.") from None
    return parse_splits(text, f"The split file {path}")


def as_split(table: Table, source: TableSource, target: str, given: FilePath | Splits | None) -> Table:
    """The table as it was read for these splits, or else for those in its default file."""
    with suppress(InputError):
        target = table.column(target).name
    # What is wrong with a file is told when it is used.
    with suppress(InputError):
        if (stored := default_path(source, target) if given is None else given) is not None:
            splits = stored if isinstance(stored, Splits) else load_splits(stored)
            return as_cited(table, source, citation_in(splits))
    return table


def find_splits(
    source: TableSource,
    table: Table,
    question: Question,
    given: FilePath | Splits | None = None,
    tell: Callable[[str], None] = warn,
) -> Splits | None:
    """The splits to hand to `prepare`: those given, else the default file's if it answers this question.

    One that contradicts the options is passed over with a notice. One for another table is
    refused, because scores from new splits would look comparable with earlier ones and not be so.
    """
    if given is not None:
        return given if isinstance(given, Splits) else load_splits(given)
    if question.forecast and (question.aggregate or question.every or question.time is None):
        # Its rows are not the table's.
        return None
    path = default_path(source, table.column(question.target).name)
    if path is None or not path.exists():
        return None
    splits, wanted = load_splits(path), laid_out(table, question).origin
    if question.forecast and splits.origin and splits.origin.rows != wanted.rows:
        tell(f"Not using {path}: this forecast has other rows. It has its own splits; the file is unchanged.")
        return None
    check_table(splits, wanted)
    if question.is_open and splits.origin:
        wanted = splits.origin
    if differences := question_differences(splits, wanted, question.design):
        tell(
            f"Not using {path}: {'; '.join(differences)}. This run has its own splits; the file is unchanged."
        )
        return None
    tell(f"Using the splits in {path}.")
    return splits


def settled_splits(path: FilePath | None, table: Table, question: Question) -> Splits | None:
    """The file's, if they are just what `--regime iid` would make, as a stored choice stands against auto."""
    if path is None or question.forecast or not question.is_open:
        return None
    with suppress(InputError):
        stored, random = load_splits(path), make_splits(question.layout(table), question.design)
        if stored.origin == random.origin and stored.digest == random.first_repeats(stored.repeats).digest:
            return replace(random, chosen=stored.chosen)
    return None


def save_splits(splits: Splits, path: FilePath, *, force: bool = False) -> bool:
    """Write `splits` unless the file already holds them, and return whether it was written."""
    if needed := needs_saving(splits, path, force=force):
        write_atomically(path, format_splits(splits).encode())
    return needed


def needs_saving(splits: Splits, path: FilePath, *, force: bool) -> bool:
    """False if the file holds these splits already. Other contents are an error without `force`."""
    if Path(path).expanduser().is_file():
        difference = _difference(splits, path)
        if difference is None:
            return False
        if not force:
            raise InputError(
                f"{path} already exists, and {difference}. It is left as it is. "
                f"Save under another name with {mention('out')}, or replace it with {mention('force')}."
            )
    return True


def _difference(splits: Splits, path: FilePath) -> str | None:
    try:
        saved = load_splits(path)
    except NewerFormatError:
        raise
    except InputError:
        return "it is not a split file that this version can read"
    if splits.origin is not None:
        differences = table_differences(saved, splits.origin)
        differences += question_differences(saved, splits.origin, splits.design or Design())
        if differences:
            return "; ".join(differences)
    return None if saved.digest == splits.digest else "it holds other splits"
