"""The version of what is stored. Every older format opens, and a newer one is neither read nor replaced."""

from foldwise.errors import InputError


class NewerFormatError(InputError):
    """Unlike a damaged file, which may be passed over or replaced, this one is somebody's work."""


def refuse_newer(content: object, known: int, source: str) -> None:
    """`content` is anything that was parsed from `source`. Whether it is usable is its reader's to say."""
    match content:
        case {"format": int(found)} if found > known:
            raise NewerFormatError(
                f"{source} has format {found}, from a newer Foldwise; this one reads up to format {known}. "
                "It is left as it is. Update Foldwise to use it, or choose another file or folder."
            )


def require_format(found: object, known: int, source: str) -> None:
    """For a file that people write, where the version itself may be mistyped."""
    if type(found) is not int or found < 1:
        raise InputError(
            f"{source} has the format {found!r}, but a format is a whole number, such as {known}."
        )
    refuse_newer({"format": found}, known, source)
