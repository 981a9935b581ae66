"""`extract` and the `Document` that it returns."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from unhusk.errors import UnhuskError
from unhusk.fields import FIELDS, check_fields
from unhusk.options import METHODS, Method, Options
from unhusk.page.decode import decode
from unhusk.page.model import Page
from unhusk.page.selectors import SelectorWriter
from unhusk.page.walk import read
from unhusk.render.text import to_text
from unhusk.select.body import Body, find_body
from unhusk.select.selection import Kind
from unhusk.select.status import Status

if TYPE_CHECKING:
    from unhusk.metadata import Metadata
    from unhusk.site.guide import Guide
    from unhusk.site.template import Template

_DEFAULTS = Options()
_JSON_LD = 'script[type="application/ld+json"]'


@dataclass(frozen=True, slots=True)
class Block:
    """One laid-out line of the page, and the verdict on it."""

    text: str
    score: float
    kept: bool
    selector: str
    """A CSS selector for the element around the block."""
    line: int | None
    """The source line where that element starts; None if the markup only implies the element."""


@dataclass(eq=False)
class Document:
    """What a reader came for. Each field is computed on first use."""

    _html: str | None = field(repr=False)
    _url: str | None
    _method: Method
    _options: Options = field(repr=False)
    _template: Template | None = field(default=None, repr=False)

    @cached_property
    def _page(self) -> Page:
        return read(self._html or "", self._url, self._options.drop, self._options.keep)

    @cached_property
    def _guide(self) -> Guide | None:
        if self._template is None:
            return None
        from unhusk.site.guide import Guide

        return Guide(self._template, self._page)

    @cached_property
    def _body(self) -> Body:
        if self._guide:
            return self._guide.find_body(self._method, self._options)
        return find_body(self._page, self._method, self._options)

    @cached_property
    def _metadata(self) -> Metadata:
        from unhusk.metadata import Metadata

        return Metadata(self._page, self._body, self._options, self._guide.hints() if self._guide else None)

    @cached_property
    def status(self) -> Status:
        """`ok`, or why there is no content."""
        return "not_html" if self._html is None else self._body.status

    @cached_property
    def text(self) -> str:
        """The body as plain text, without the headline or readers' comments."""
        return to_text(self._body.page, self._body.kept)

    @cached_property
    def markdown(self) -> str:
        """The body as GitHub-flavoured Markdown."""
        from unhusk.render.markdown import to_markdown

        return to_markdown(self._body.page, self._body.kept)

    @cached_property
    def html(self) -> str:
        """The body as a sanitised HTML fragment."""
        from unhusk.render.html import to_html

        return to_html(self._body.page, self._body.kept)

    @property
    def title(self) -> str | None:
        """The headline, without the site's name."""
        return self._metadata.title

    @property
    def authors(self) -> tuple[str, ...]:
        """The authors' names."""
        return self._metadata.authors

    @property
    def date(self) -> datetime.date | None:
        """The day of first publication."""
        return self._metadata.date

    @property
    def source(self) -> str | None:
        """The agency or publication that the page credits."""
        return self._metadata.source

    @property
    def site_name(self) -> str | None:
        """The site's name."""
        return self._metadata.site_name

    @property
    def description(self) -> str | None:
        """The page's own summary."""
        return self._metadata.description

    @property
    def language(self) -> str | None:
        """The body's language, as a BCP 47 tag."""
        return self._metadata.language

    @property
    def image(self) -> str | None:
        """The lead image's address."""
        return self._metadata.image

    @property
    def url(self) -> str | None:
        """The canonical address, or else the one given."""
        return self._metadata.url

    @property
    def next_page(self) -> str | None:
        """The address of the next part of a paged article."""
        return self._metadata.next_page

    @property
    def comments(self) -> str:
        """Readers' comments as plain text. On a forum the posts are the body instead."""
        return self._metadata.comments

    @property
    def kind(self) -> Kind | None:
        """What sort of page this is."""
        return self._body.selection.kind

    @property
    def confidence(self) -> float | None:
        """The F1 to expect of the body, from 0 to 1."""
        return self._body.selection.confidence

    @cached_property
    def template_fits(self) -> bool | None:
        """Whether the template was used. If not, the result is that of the page alone. None without a template."""
        return self._guide.fits if self._guide and self._body else None

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """Every block in order, kept or not."""
        body, selector = self._body, SelectorWriter()
        shown = body.shown or body
        page, selection = shown.page, shown.selection
        verdicts = zip(page.owners, selection.scores.tolist(), selection.keep.tolist(), strict=True)
        blocks = [
            Block(page.text(block), score, kept, selector(page.nodes[owner]), page.nodes[owner].source_line)
            for block, (owner, score, kept) in enumerate(verdicts)
        ]
        if body.shown:
            blocks += [Block(body.page.text(block), 1.0, True, _JSON_LD, None) for block in body.kept]
        return tuple(blocks)

    def to_dict(self, fields: Iterable[str] = FIELDS) -> dict[str, Any]:
        """The named fields, by default all but `blocks`, as values that JSON can hold."""
        record = dict.fromkeys([fields] if isinstance(fields, str) else fields)
        check_fields(record)
        for name in record:
            match value := getattr(self, name):
                case datetime.date():
                    value = value.isoformat()
                case tuple():
                    value = list(value)
            record[name] = value
        return record

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the source and the fields computed so far; the parsed tree is rebuilt if it is needed again."""
        rebuilt = ("_page", "_guide", "_body", "_metadata")
        return {name: value for name, value in vars(self).items() if name not in rebuilt}


def extract(
    page: bytes | str,
    url: str | None = None,
    content_type: str | None = None,
    method: Method = "auto",
    template: Template | None = None,
    options: Options | None = None,
) -> Document:
    """Read a web page.

    Args:
        page: HTML, or the bytes of an HTML, gzipped HTML or MHTML file.
        url: The page's address, which makes its links absolute.
        content_type: The HTTP `Content-Type` header, for its charset.
        method: `auto` (the learned model), `blocks` (line blocks) or `paths` (a template alone).
        template: What `learn` found out about the page's site.
        options: Further settings.

    Raises:
        LimitError: The page is larger than `options.max_bytes`.
        UnhuskError: The arguments do not fit together, or an archive is damaged.
    """
    if isinstance(page, bytearray | memoryview):
        page = bytes(page)
    if not isinstance(page, bytes | str):
        raise TypeError(f"page must be bytes or str, not {type(page).__name__}")
    if method not in METHODS:
        raise UnhuskError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if template is not None:
        from unhusk.site.template import Template

        if not isinstance(template, Template):
            raise TypeError(f"template must come from learn or Template.load, not be a {type(template).__name__}")
    elif method == "paths":
        raise UnhuskError("the paths method needs a template: learn one from two or more pages of the site")
    options = options or _DEFAULTS
    source = decode(page, content_type, options.max_bytes)
    return Document(source.html, url or source.url, method, options, template)
