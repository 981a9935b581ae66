"""Title, authors, date and the other facts about a page."""

import datetime
from functools import cached_property

from unhusk.metadata.clues import Clues, Hints
from unhusk.metadata.ranking import choose, shipped_weights
from unhusk.metadata.site import Site, site_name
from unhusk.metadata.text import declared
from unhusk.options import Options
from unhusk.page.model import Page
from unhusk.select.body import Body

__all__ = ["Hints", "Metadata"]


class Metadata:
    """The facts about one page. Each is computed, and its module imported, on first use.

    Block numbers refer to `page`, which is not `body.page` when the body came from JSON-LD.
    """

    def __init__(self, page: Page, body: Body, options: Options, hints: Hints | None = None) -> None:
        self._page, self._options = page, options
        self._clues = Clues(page, body, hints)

    @cached_property
    def _site(self) -> Site:
        return Site(self._clues)

    @cached_property
    def title(self) -> str | None:
        """The headline, without the site's name."""
        from unhusk.metadata.titles import title_mentions
        from unhusk.metadata.vectors import load_vectors

        mentions = title_mentions(self._clues, self._site, load_vectors(self._options.vectors))
        return choose(mentions, shipped_weights()["title"])[0]

    @cached_property
    def _byline(self) -> tuple[tuple[str, ...] | None, int | None]:
        from unhusk.metadata.authors import author_mentions

        return choose(
            author_mentions(self._clues, self._site), shipped_weights()["author"], self._clues.hints.author_blocks
        )

    @property
    def authors(self) -> tuple[str, ...]:
        """The authors' names."""
        return self._byline[0] or ()

    @property
    def author_block(self) -> int | None:
        """The block that shows the authors, wherever their names were read."""
        return self._byline[1]

    @cached_property
    def _dateline(self) -> tuple[datetime.date | None, int | None]:
        from unhusk.metadata.published import date_mentions

        return choose(
            date_mentions(self._clues, self._site.host), shipped_weights()["date"], self._clues.hints.date_blocks
        )

    @property
    def date(self) -> datetime.date | None:
        """The day of first publication."""
        return self._dateline[0]

    @property
    def date_block(self) -> int | None:
        """The block that shows the date, wherever it was read."""
        return self._dateline[1]

    @cached_property
    def source(self) -> str | None:
        """The agency or publication that the page credits."""
        from unhusk.metadata.source import find_source

        return find_source(self._clues)

    @cached_property
    def site_name(self) -> str | None:
        """The site's name."""
        return self._site.names[0] if self._site.names else site_name(self._clues, self._site, self.title)

    @cached_property
    def description(self) -> str | None:
        """The page's own summary."""
        meta = self._page.meta
        stated = (declared(meta.get(key)) for key in ("description", "og:description", "twitter:description"))
        return next(filter(None, stated), None) or self._clues.linked.text("description") or None

    @cached_property
    def language(self) -> str | None:
        """The body's language, as a BCP 47 tag."""
        from unhusk.metadata.language import find_language

        return find_language(self._clues)

    @cached_property
    def url(self) -> str | None:
        """The canonical address, or else the one given."""
        from unhusk.metadata.links import canonical

        return canonical(self._page)

    @cached_property
    def image(self) -> str | None:
        """The lead image's address."""
        from unhusk.metadata.links import lead_image

        return lead_image(self._clues, self.url)

    @cached_property
    def next_page(self) -> str | None:
        """The address of the next part of a paged article."""
        from unhusk.metadata.paging import next_page

        return next_page(self._clues, self.url)

    @cached_property
    def comment_blocks(self) -> list[int]:
        """The blocks that hold the text of readers' comments."""
        from unhusk.metadata.comments import find_comments

        return find_comments(self._clues)

    @cached_property
    def comments(self) -> str:
        """Readers' comments as plain text."""
        from unhusk.render.text import to_text

        return to_text(self._page, self.comment_blocks) if self.comment_blocks else ""
