"""What `--weights` means."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from foldwise.desktop.bundled import bundled
from foldwise.desktop.weights.store import StoredModel, convert
from foldwise.errors import InputError, UnavailableError
from foldwise.network.config import Kind
from foldwise.network.inference import name_of_own
from foldwise.wording import mention

KINDS: tuple[Kind, ...] = ("classifier", "regressor")
WeightsChoice = str | PathLike[str] | None


def compact_checkpoint(kind: Kind) -> Path:
    return bundled(f"models/compact-{kind}.ckpt")


def choose_models(
    choice: WeightsChoice, kinds: Sequence[Kind], notify: Callable[[str], None]
) -> list[StoredModel]:
    """A model for each kind, or the one that a user's checkpoint holds."""
    if choice == "compact":
        return [convert(compact_checkpoint(kind), "compact") for kind in kinds]
    if choice is None or choice == "official":
        # The hub's client is slow to import, and the other choices do without it.
        from foldwise.desktop.weights import hub, official

        try:
            return [convert(hub.fetch(official.RELEASES[kind], notify), "official") for kind in kinds]
        except UnavailableError as error:
            if choice == "official":
                raise UnavailableError(
                    f"{error} Try again later, or use {mention('weights', 'compact')}."
                ) from error
            notify(f"{error} Using the bundled compact weights, which are less accurate.")
            return choose_models("compact", kinds, notify)
    path = Path(choice).expanduser()
    model = convert(path, name_of_own(path.name))
    if model.weights.config.kind not in kinds:
        raise InputError(f"{path} holds a {model.weights.config.kind}, and this target needs a {kinds[0]}.")
    return [model]
