"""`--help` as plain text: what a command does, examples, and its options under their headings."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from foldwise.desktop.cli.examples import examples_of

_ARGUMENTS, _OPTIONS = "Arguments", "Options"
# What most calls need comes first. The other headings follow as they are declared.
_FIRST_HEADINGS = (_ARGUMENTS, "What to predict", _OPTIONS)
_WIDEST_FLAGS = 22

JsonFlag = Annotated[bool, typer.Option("--json", help="Print only the JSON report on standard output.")]


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [each.metavar or "" for each in self.params if each.param_type_name == "argument"]
        required = [
            f"{each.opts[0]} {each.metavar}"
            for each in self.params
            if each.required and each.param_type_name == "option"
        ]
        return [*arguments, *required, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_examples(ctx, formatter)
        _write_parameters(ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        self._refuse_repeats(ctx, args)
        try:
            return super().parse_args(ctx, args)
        except typer.BadParameter as error:
            # One that is missing comes without a message, and its help says what to give.
            error.message = error.message or getattr(error.param, "help", "")
            raise

    def _refuse_repeats(self, ctx: Any, args: list[str]) -> None:
        """The parser would take the last of them, without a word."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in (each for each in self.params if isinstance(each, TyperOption)):
            if option.multiple or given.count(option) < 2:
                continue
            if not option.is_flag:
                ctx.fail(f"{option.opts[0]} is given more than once, and takes one value. Give it once.")
            if set(option.opts) & set(args) and set(option.secondary_opts) & set(args):
                ctx.fail(f"{option.opts[0]} and {option.secondary_opts[0]} are opposites. Give one of them.")


class Group(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_examples(ctx, formatter)
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.help) for name, command in self.commands.items()])
        _write_parameters(ctx, formatter)


def _write_examples(ctx: Any, formatter: Any) -> None:
    with formatter.section("Examples"):
        for purpose, line in examples_of(ctx.command_path.split()[1:] if ctx.parent else []):
            formatter.write_text(f"{purpose}:")
            # Never wrapped, so that it can be copied.
            formatter.write(f"    {line}\n")


def _write_parameters(ctx: Any, formatter: Any) -> None:
    sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in _FIRST_HEADINGS}
    for each in ctx.command.get_params(ctx):
        if each.param_type_name == "argument":
            sections[_ARGUMENTS].append((each.metavar, each.help))
        else:
            sections.setdefault(each.rich_help_panel or _OPTIONS, []).append(_row(each))
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=_WIDEST_FLAGS)


def _row(option: Any) -> tuple[str, str]:
    spellings = ", ".join([*sorted(option.opts, key=len), *option.secondary_opts])
    flags = f"{spellings} {option.metavar}" if option.metavar else spellings
    return flags, option.help + " Required." * option.required
