"""`foldwise metrics`: what each metric means, when to use it and how it misleads."""

from typing import Annotated

import typer

from foldwise.desktop.cli.help import JsonFlag
from foldwise.desktop.terminal import print_json, print_table, say
from foldwise.metrics import Metric, all_metrics, describe, registry_json


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Such as mcc or f1_macro. Default: list all."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Explain the metrics."""
    chosen = [describe(name) for name in names or ()]
    if as_json:
        print_json({metric.name: metric.to_json() for metric in chosen} or registry_json())
    elif chosen:
        say("\n\n".join(map(_explanation, chosen)))
    else:
        rows = [(each.name, each.title, each.family, each.range, each.better) for each in all_metrics()]
        print_table(["Name", "Metric", "For", "Range", "Better"], rows, text_columns=5)
        say("\n`foldwise metrics NAME` gives the formula, when to use it and its pitfall.")


def _explanation(metric: Metric) -> str:
    return (
        f"{metric.title} ({metric.name})\n"
        f"Formula: {metric.formula}\n"
        f"Range: {metric.range}; {metric.better} is better\n"
        f"Use it when: {metric.use}\n"
        f"Pitfall: {metric.pitfall}"
    )
