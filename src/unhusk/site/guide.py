"""Read a page with the help of its site's template."""

from typing import TYPE_CHECKING

from unhusk.options import Method, Options
from unhusk.page.model import Page
from unhusk.select.body import Body, choose, find_body
from unhusk.select.selection import Selection
from unhusk.select.wording import Wording
from unhusk.site import paths
from unhusk.site.blend import blend
from unhusk.site.match import Match
from unhusk.site.template import Template

if TYPE_CHECKING:
    from unhusk.metadata import Hints


class Guide:
    """A template at work on one page. If it does not fit, the page is read as if there were none."""

    def __init__(self, template: Template, page: Page) -> None:
        self.match = Match(template, page)
        self.fits = self.match.fits

    def find_body(self, method: Method, options: Options) -> Body:
        """Choose the body. This settles `fits`."""
        if self.fits:
            return find_body(self.match.page, method, options, self._select)
        return find_body(self.match.page, "auto" if method == "paths" else method, options)

    def _select(self, page: Page, wording: Wording, method: Method, options: Options) -> Selection:
        if method == "paths":
            return paths.select(self.match, wording.headline, options.first_set_only)
        alone = choose(page, wording, method, options)
        if method == "blocks":
            return Selection(alone.scores * ~self.match.repeated, alone.keep & ~self.match.repeated)
        blended = blend(self.match, wording, alone, options.favor)
        self.fits = blended is not None
        return blended or alone

    def hints(self) -> Hints | None:
        """The site's name, and the blocks that lie where the samples had their authors and dates."""
        from unhusk.metadata import Hints

        if not self.fits:
            return None
        template, places = self.match.template, self.match.places
        authors, dates = template.index.author[places].nonzero()[0], template.index.date[places].nonzero()[0]
        return Hints(template.site_name, authors.tolist(), dates.tolist())
