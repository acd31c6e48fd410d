"""Phrases that findings share."""

import shlex


def option(name: str, column: str) -> str:
    """The command-line option for a remedy, quoted so that it can be pasted into a shell."""
    return f"--{name} {shlex.quote(column)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(share: float) -> str:
    """A share in whole percent, which never rounds to all or to nothing unless it is so."""
    whole = round(share * 100)
    if whole == 100 and share < 1:
        return "over 99%"
    return "under 1%" if whole == 0 and share > 0 else f"{whole}%"
