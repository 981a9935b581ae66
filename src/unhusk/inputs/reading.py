"""The settings for getting at pages."""

from dataclasses import dataclass

from unhusk.errors import UnhuskError
from unhusk.options import Options


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """How to read tables and fetch addresses."""

    max_bytes: int = Options().max_bytes
    """A larger page, measured after decompression, is a failure."""
    html_column: str = "html"
    """The column of a JSON Lines or Parquet file that holds the page."""
    url_column: str = "url"
    """The column that holds its address, if there is one."""
    timeout: float = 30
    """Seconds for one request, from connecting to the last byte."""
    retries: int = 2
    """Further tries after a lost connection or a passing HTTP error."""
    delay: float = 1
    """Seconds between requests to one host. A longer `Crawl-delay` wins."""
    follow: bool = False
    """Fetch the later parts of a paged article too."""
    user_agent: str = "Mozilla/5.0 (compatible; unhusk)"
    """The `User-Agent` header."""

    def __post_init__(self) -> None:
        if not (self.timeout > 0 and self.retries >= 0 and self.delay >= 0):
            raise UnhuskError("timeout must be positive, and retries and delay must not be negative")
        if not (self.user_agent.isascii() and self.user_agent.isprintable()):
            raise UnhuskError("the user agent must be printable ASCII")
