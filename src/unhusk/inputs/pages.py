"""A page as it was read, before extraction."""

from dataclasses import dataclass

from unhusk.errors import LimitError, UnhuskError


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a page came from."""

    input: str
    """The file, or the address that was asked for."""
    position: int | None = None
    """Which of the file's responses, lines or rows, counted from 1."""
    id: str | None = None
    """The `WARC-Record-ID`, or the row's `id` column."""
    fetched: str | None = None
    """When the page was downloaded, in ISO 8601."""
    truncated: str | None = None
    """Why the page lacks its end, if it is known to."""

    def __str__(self) -> str:
        return self.input if self.position is None else f"{self.input}:{self.position}"


@dataclass(frozen=True, slots=True)
class RawPage:
    """The arguments of `extract` for one page."""

    content: bytes | str
    url: str | None = None
    content_type: str | None = None
    origin: Origin = Origin("")
    later_parts: tuple[RawPage, ...] = ()
    """The pages that `next_page` led to."""


@dataclass(frozen=True, slots=True)
class Failure:
    """A page that could not be read."""

    origin: Origin
    outcome: str
    """The kind of failure, in a word or two."""
    reason: str
    url: str | None = None

    @classmethod
    def of(cls, error: Exception, origin: Origin, url: str | None = None) -> Failure:
        """Describe an exception."""
        match error:
            case LimitError():
                return cls(origin, "too_large", str(error), url)
            case FetchError():
                return cls(origin, error.outcome, str(error), url)
            case UnhuskError():
                return cls(origin, "unreadable", str(error), url)
            case OSError():
                return cls(origin, "unreadable", error.strerror or str(error), url)
        return cls(origin, "crashed", f"{type(error).__name__}: {error}", url)

    def __str__(self) -> str:
        return f"{self.origin}: {self.reason}"


class FetchError(UnhuskError):
    """An address gave no page."""

    def __init__(self, reason: str, outcome: str = "unreachable") -> None:
        super().__init__(reason)
        self.outcome = outcome


def too_large(max_bytes: int) -> LimitError:
    """The error for a page over the limit."""
    return LimitError(f"the page is over the limit of {max_bytes:,} bytes; raise --max-bytes to read it")
