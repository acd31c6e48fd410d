"""The options of the commands that run models."""

from typing import Annotated

import typer

from foldwise.desktop.commands.option_sets import options_under

_running = options_under("What to run")


RunnerOption = Annotated[str, _running("--runner", "WHERE", "desktop, or wasm or webgpu in headless Chrome.")]
SettingsOption = Annotated[
    str | None,
    typer.Option("--settings", metavar="REPORT", help="Apply a saved report's choices, the target too."),
]
ModelsOption = Annotated[
    str | None,
    _running(
        "--models",
        "A,B",
        "Of tabicl, trees, linear, blend, constant; in time, last_value, seasonal. Default: all.",
    ),
]
BlendOption = Annotated[
    str | None, _running("--blend", "A,B", "The blend's parts. Default: tabicl,trees,linear.")
]
IntervalOption = Annotated[
    float | None,
    _running("--interval", "SHARE", "Of actual numbers that prediction intervals cover. Default: 0.8."),
]
ContextColumnsOption = Annotated[
    int | None,
    _running("--context-columns", "N", "Let TabICL take the N most telling columns. Default: all that fit."),
]
WeightsOption = Annotated[
    str | None,
    _running(
        "--weights", "WHICH", "official, compact or a checkpoint's path. Default: official if it can be had."
    ),
]
EnsembleOption = Annotated[int | None, _running("--ensemble", "N", "TabICL's members. Default: 8.")]
ContextRowsOption = Annotated[
    int | None,
    _running(
        "--context-rows", "N", "Let TabICL learn from a sample of N rows. Default: all that the device holds."
    ),
]
ThreadsOption = Annotated[
    int | None, _running("--threads", "N", "The desktop's threads. Default: one a core.")
]
DeviceOption = Annotated[
    str,
    _running(
        "--device",
        "WHICH",
        "The desktop's: auto (a GPU if one works), cpu, gpu, cuda, webgpu, directml, migraphx or coreml.",
    ),
]
PrecisionOption = Annotated[
    str | None,
    _running(
        "--precision", "BITS", "fp32, or fp16 on a GPU that has it, which is less exact. Default: fp32."
    ),
]
