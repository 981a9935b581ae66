"""Read a page with the help of its site's template."""

from typing import TYPE_CHECKING

from unhusk.options import Method, Options
from unhusk.page.model import Page
from unhusk.select.body import choose
from unhusk.select.selection import Selection
from unhusk.select.wording import Wording
from unhusk.site import paths
from unhusk.site.match import Match
from unhusk.site.template import Template

if TYPE_CHECKING:
    from unhusk.metadata import Hints


class Guide:
    """A template at work on one page. If it does not fit, the page is read as if there were none."""

    def __init__(self, template: Template, page: Page) -> None:
        self.match = Match(template, page)
        self.fits = self.match.fits

    def select(self, page: Page, wording: Wording, method: Method, options: Options) -> Selection:
        """Choose the body."""
        if self.fits and method == "paths":
            return paths.select(self.match, wording.headline, options.first_set_only)
        selection = choose(page, wording, "auto" if method == "paths" else method, options)
        if self.fits:
            selection.keep &= ~self.match.repeated
            selection.scores[self.match.repeated] = 0
        return selection

    def hints(self) -> Hints | None:
        """The site's name, and the blocks that lie where the samples had their authors and dates."""
        from unhusk.metadata import Hints

        if not self.fits:
            return None
        template, places = self.match.template, self.match.places
        authors, dates = template.index.author[places].nonzero()[0], template.index.date[places].nonzero()[0]
        return Hints(template.site_name, authors.tolist(), dates.tolist())
