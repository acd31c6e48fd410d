"""Ctrl-C, which may come at any moment: some must be waited out, and none should print a traceback."""

import _thread
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

_SECONDS_FOR_IMPORTS = 5
_SECONDS_BETWEEN_TRIES = 0.02
# A launcher that passes the signal on makes two of it, and the second would cut the cleaning up short.
_SECONDS_OF_ONE_PRESS = 0.5

_Handler = Callable[[int, FrameType | None], object]


class CtrlC:
    """The command line's handler. It raises KeyboardInterrupt as Python's does, and remembers having done so.

    The Python API never installs it, since the process is the user's.
    """

    def __init__(self) -> None:
        self._pressed_at: float | None = None
        self._raised_at: float | None = None

    @property
    def was_pressed(self) -> bool:
        return self._pressed_at is not None

    def take_over(self) -> None:
        self.hand_to(self)

    def hand_to(self, handler: _Handler) -> None:
        """A job that its shell started deaf to Ctrl-C stays so."""
        if signal.getsignal(signal.SIGINT) in (signal.default_int_handler, self):
            signal.signal(signal.SIGINT, handler)

    def __call__(self, _: int, frame: FrameType | None) -> None:
        pressed_at = self.note()
        # Compiled modules that are interrupted as they load may crash, or swallow the interruption.
        if _is_importing(frame) and time.monotonic() < pressed_at + _SECONDS_FOR_IMPORTS:
            _press_again_in(_SECONDS_BETWEEN_TRIES)
        elif not _is_same_press(self._raised_at):
            self._raised_at = time.monotonic()
            raise KeyboardInterrupt

    def note(self) -> float:
        """Record a press, and return the time of the first."""
        if self._pressed_at is None:
            self._pressed_at = time.monotonic()
            _silence_abandoned_work()
        return self._pressed_at


class _Hold:
    """A handler that stands in for `usual`, and lets the first press wait."""

    def __init__(self, usual: _Handler, on_press: Callable[[], object]) -> None:
        self.usual, self._on_press = usual, on_press
        self._pressed_at: float | None = None

    def __call__(self, *_: object) -> None:
        if _is_same_press(self._pressed_at):
            return
        self.raise_if_pressed()
        self._pressed_at = time.monotonic()
        if isinstance(self.usual, CtrlC):
            self.usual.note()
        self._on_press()

    def raise_if_pressed(self) -> None:
        if self._pressed_at is not None:
            raise KeyboardInterrupt from None


@contextmanager
def holding_ctrl_c(on_press: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Ctrl-C takes effect when the block has ended, unless it is pressed again.

    Nothing changes in other threads, which never hear it, nor under a handler of the user's own.
    """
    usual = signal.getsignal(signal.SIGINT)
    if not (isinstance(usual, CtrlC) or usual is signal.default_int_handler):
        yield
        return
    hold = _Hold(usual, on_press)
    try:
        with _handled_by(hold):
            yield
    finally:
        hold.raise_if_pressed()


@contextmanager
def heeding_ctrl_c() -> Iterator[None]:
    """Lift a hold, for a call that may take minutes, such as a download."""
    hold = signal.getsignal(signal.SIGINT)
    if not isinstance(hold, _Hold):
        yield
        return
    hold.raise_if_pressed()
    with _handled_by(hold.usual):
        yield


@contextmanager
def _handled_by(handler: _Handler) -> Iterator[None]:
    with ExitStack() as stack:
        # Only the main thread may set a handler.
        with suppress(ValueError):
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        yield


def _is_same_press(earlier: float | None) -> bool:
    return earlier is not None and time.monotonic() - earlier < _SECONDS_OF_ONE_PRESS


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _press_again_in(seconds: float) -> None:
    def press() -> None:
        time.sleep(seconds)
        _thread.interrupt_main()

    # Not `threading`, whose locks the interrupted code may hold.
    _thread.start_new_thread(press, ())


def _silence_abandoned_work() -> None:
    """Tasks, threads and finalisers that are cut short complain, about nothing that the user can mend."""

    def unraisable(lost: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception that is raised in a finaliser, and the command would carry on.
        if lost.exc_type is KeyboardInterrupt:
            _press_again_in(2 * _SECONDS_OF_ONE_PRESS)

    sys.unraisablehook = unraisable
    # Looked up, since a signal's handler cannot safely import. One that is not loaded has nothing to say.
    for module, silence in (
        ("logging", lambda logging: logging.disable()),
        ("warnings", lambda warnings: warnings.simplefilter("ignore")),
        ("threading", lambda threading: setattr(threading, "excepthook", lambda _: None)),
    ):
        with suppress(KeyError, AttributeError):
            silence(sys.modules[module])
