"""Title, authors, date and the other facts about a page."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from unhusk.options import Options
from unhusk.page.model import Page
from unhusk.select.body import Body


@dataclass(frozen=True, slots=True)
class Hints:
    """What a site's template knows about one of its pages."""

    site_name: str | None = None
    author_blocks: Sequence[int] = ()
    date_blocks: Sequence[int] = ()


class Metadata:
    """The facts about one page."""

    def __init__(self, page: Page, body: Body, options: Options, hints: Hints | None = None) -> None:
        self.title: str | None = page.title or None
        self.authors: tuple[str, ...] = ()
        self.author_block: int | None = None
        self.date: datetime.date | None = None
        self.date_block: int | None = None
        self.source: str | None = None
        self.site_name: str | None = page.meta.get("og:site_name")
        self.description: str | None = page.meta.get("description")
        self.language: str | None = None
        self.image: str | None = None
        self.url: str | None = page.url
        self.next_page: str | None = None
        self.comments: str = ""
