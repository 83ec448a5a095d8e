"""The errors that a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class AirpathError(Exception):
    """Printed as one message, with no traceback."""

    exit_status = 2


class InputError(AirpathError, ValueError):
    """A file, option or value is wrong."""


class NoTrim(InputError):
    """The aircraft cannot hold the steady state that was asked for."""


class SetupError(AirpathError):
    """The machine lacks something, or the firmware would not start."""


class FlightError(AirpathError):
    """A flight could not go on."""

    exit_status = 1


class WaitTimeout(FlightError):
    """What a script waited for did not happen in time."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]}?" if close else ""
