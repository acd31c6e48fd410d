"""The options that `evaluate` and `predict` share, which each passes on to its function by name."""

from foldwise.desktop.commands.option_sets import Command, with_option_set
from foldwise.desktop.commands.question import RepeatsOption, SplitsOption
from foldwise.desktop.commands.running import (
    BlendOption,
    ContextColumnsOption,
    ContextRowsOption,
    DeviceOption,
    EnsembleOption,
    IntervalOption,
    PrecisionOption,
    RunnerOption,
    SettingsOption,
    ThreadsOption,
    WeightsOption,
)


def _modelling_options(
    *,
    settings: SettingsOption = None,
    runner: RunnerOption = "desktop",
    splits: SplitsOption = None,
    repeats: RepeatsOption = None,
    weights: WeightsOption = None,
    ensemble: EnsembleOption = None,
    context_rows: ContextRowsOption = None,
    context_columns: ContextColumnsOption = None,
    blend: BlendOption = None,
    interval: IntervalOption = None,
    threads: ThreadsOption = None,
    device: DeviceOption = "auto",
    precision: PrecisionOption = None,
) -> None:
    """Only its signature is used."""


def with_modelling_options(command: Command) -> Command:
    return with_option_set(command, "modelling", _modelling_options, dict)
