"""Synthetic CSV files of any size, whose target depends on the columns in a way that takes trees to learn."""

import numpy as np

_CELLS_AT_ONCE = 500_000
_LEVELS = (3, 7, 40, 500)


def write_table(path, rows, columns, classes=2):
    """A fifth of the columns are categories, and a tenth have blanks. The last, "y", is the target."""
    random = np.random.RandomState(0)
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join([*(f"x{at}" for at in range(columns - 1)), "y"]) + "\n")
        for start in range(0, rows, _CELLS_AT_ONCE // columns):
            numbers = random.normal(size=(columns - 1, min(_CELLS_AT_ONCE // columns, rows - start)))
            cells = [
                *(_cells(at, each) for at, each in enumerate(numbers)),
                _target(numbers, classes, random),
            ]
            file.writelines(f"{','.join(row)}\n" for row in zip(*cells, strict=True))
    return path


def _cells(position, numbers):
    if position % 5 == 4:
        levels = _LEVELS[position // 5 % len(_LEVELS)]
        return [f"kind-{code}" for code in (np.abs(numbers) * levels / 2).astype(int) % levels]
    blank = 2 if position % 10 == 3 else np.inf
    return ["" if number > blank else f"{number * 10 ** (position % 3):.3f}" for number in numbers.tolist()]


def _target(numbers, classes, random):
    signal = numbers[0] + numbers[1] * numbers[2] + np.sin(2 * numbers[3]) + (np.abs(numbers[4]) > 0.67)
    signal += random.normal(size=len(signal))
    if not classes:
        return [f"{value:.3f}" for value in signal.tolist()]
    return [f"class-{code}" for code in np.digitize(signal, np.linspace(-2, 4, classes + 1)[1:-1])]
