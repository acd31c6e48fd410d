"""The arrays that scikit-learn hands to a splitter, as labels, groups and times."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.splits.counting import number_by_combination, number_by_value
from foldwise.splits.groups import Groups


@dataclass(frozen=True)
class Arrays:
    """The arguments of `split`, checked and converted when a splitter asks for them."""

    rows: int
    y: ArrayLike | None
    groups: ArrayLike | None
    splitter: str

    def labels(self, stratified: bool) -> Ints | None:
        if not stratified:
            return None
        labels = self._column(self.y, "y")
        fractions = labels.dtype.kind == "f" and (labels != np.floor(labels)).any()
        if fractions or (labels.dtype.kind == "O" and any(map(_is_blank, labels.tolist()))):
            raise InputError(f"{self.splitter} stratifies by class, but y has fractions or blanks.")
        return _codes(labels)

    def grouped(self, stratified: bool) -> Groups:
        """Several columns form one group for each combination."""
        table = np.asarray(self.groups)
        columns = table.T if table.ndim == 2 and len(table) == self.rows and table.size else [self.groups]
        codes = number_by_combination(_codes(self._column(column, "groups")) for column in columns)
        return Groups.of(codes, self.labels(stratified))

    def times(self) -> tuple[Floats, bool]:
        """The time of each row, and whether the times are dates."""
        times = np.arange(self.rows) if self.groups is None else self._column(self.groups, "groups")
        if times.dtype.kind == "O":
            # A column of a mixed array holds its numbers as objects, which numpy would take for dates.
            times = np.array(times.tolist())
        dated = times.dtype.kind not in "iuf"
        try:
            if dated:
                times = (times.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.splitter} needs dates or numbers as groups: {error}") from None
        if not np.isfinite(times).all():
            raise InputError(f"{self.splitter} cannot place rows with a blank time. Leave them out.")
        return times.astype(np.float64, copy=False), dated

    def _column(self, values: ArrayLike | None, name: str) -> NDArray[Any]:
        column = np.asarray(values)
        if column.shape not in ((self.rows,), (self.rows, 1)):
            found = "none was given" if values is None else f"its shape is {column.shape}"
            raise InputError(
                f"{self.splitter} needs {name} with one value for each of {self.rows:,} rows; {found}."
            )
        return column.ravel()


def _is_blank(label: object) -> bool:
    """By name, because pandas.NA can neither be imported here nor compared."""
    return not isinstance(label, str) and str(label) in ("None", "nan", "<NA>", "NaT")


def _codes(values: NDArray[Any]) -> Ints:
    try:
        return number_by_value(values)
    except TypeError:  # Words beside None or NaN cannot be sorted as they are.
        return number_by_value(values.astype(str))
