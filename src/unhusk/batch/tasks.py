"""What the parent and its workers say to each other. Pages on disk travel as places, never as bytes."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from unhusk.inputs.entries import START, Mark
from unhusk.inputs.find import Input
from unhusk.inputs.pages import RawPage

type Key = tuple[int, int]
"""A page's place: its input's number, and its position there, which is 0 for a file of one page."""
type Step = Literal["survey", "sample", "learn", "extract"]

TASK_PAGES, TASK_BYTES = 32, 2**23


@dataclass(eq=False, slots=True)
class Task:
    """A few single pages, or a stretch of one archive."""

    singles: list[tuple[int, Input | RawPage]] = field(default_factory=list)
    archive: tuple[int, Input] | None = None
    start: Mark = START
    stop: Mark | None = None
    """None if the stretch reaches the archive's end."""
    is_open: bool = False
    """The worker is to say where the stretch stops, as soon as it has read it, and it may stop early."""
    step: Step = "extract"
    sites: dict[Key, str] = field(default_factory=dict)
    """The site of each page that is a sample, or that has a template."""
    deaths: Counter[Key | None] = field(default_factory=Counter)
    """Where workers died on this task. After a death the worker names each page before it starts on it."""
    was_done: bool = False
    """It may be done again, if its worker dies before the shard is finished."""


class Stops(NamedTuple):
    """The answer to `is_open`."""

    mark: Mark | None


class At(NamedTuple):
    """The page that a worker is about to start on."""

    key: Key | None


class Receipt(NamedTuple):
    """A finished shard, which holds every task since the worker's last one."""

    scratch_name: str | None
    statuses: Counter[str]
    errors: list[tuple[str, bytes]]
    """Outcomes, each with its line for the log."""


class Done(NamedTuple):
    """The end of a task, or of the request to finish a shard."""

    pages: int = 0
    is_at_end: bool = False
    """The archive has no more entries."""
    findings: Any = None
    receipt: Receipt | None = None
