"""Places in a file that holds many pages."""

from collections.abc import Callable
from typing import NamedTuple

from unhusk.inputs.pages import Failure, RawPage


class Mark(NamedTuple):
    """Where to go on reading."""

    passed: int = 0
    """How many entries lie before it."""
    offset: int | None = 0
    """The byte to seek to; None if the only way there is to read from the file's start."""


START = Mark()


class Entry(NamedTuple):
    """A response, line or row. The costly steps wait in `load`, so that passing an entry by is cheap."""

    position: int
    load: Callable[[], RawPage | Failure | None]
    """Gives None for a blank line."""
    size: int = 0
    offset: Callable[[], int | None] = lambda: None
    """Gives the byte at which reading can start with this entry, if there is one."""


def failed(position: int, failure: Failure) -> Entry:
    """An entry that is already known to hold no page."""
    return Entry(position, lambda: failure)
