"""What the LangChain and LlamaIndex loaders share: from pages to text with flat metadata."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict

from unhusk import Options, Template, UnhuskError, extract
from unhusk.inputs.pages import Failure, RawPage
from unhusk.inputs.reading import Reading
from unhusk.inputs.stream import PathOrUrl, read_pages
from unhusk.options import Method

type Inputs = PathOrUrl | Iterable[PathOrUrl]
type Format = Literal["markdown", "text", "html"]

_FIELDS = ("url", "title", "authors", "date", "site_name", "description", "language", "kind", "confidence")

_log = logging.getLogger("unhusk")


class Settings(TypedDict, total=False):
    """A loader's keyword arguments. `Loading` describes them."""

    format: Format
    method: Method
    template: Template | None
    options: Options
    reading: Reading
    strict: bool


@dataclass(frozen=True, kw_only=True)
class Loading:
    """How a loader reads and extracts."""

    format: Format = "markdown"
    method: Method = "auto"
    template: Template | None = None
    options: Options = field(default_factory=Options)
    reading: Reading = field(default_factory=Reading)
    """How to read tables and fetch addresses. The size limit is that of `options`."""
    strict: bool = False
    """Raise at the first page that gives no document, where the default is to log a warning and go on."""

    def __post_init__(self) -> None:
        if self.format not in ("markdown", "text", "html"):
            raise UnhuskError(f"format must be markdown, text or html, not {self.format!r}")
        extract("", method=self.method, template=self.template)  # so that bad settings are not blamed on each page

    def read(self, inputs: Inputs) -> Iterator[RawPage | Failure]:
        """The pages of anything that `unhusk batch` reads. Each part of a paged article is a page."""
        for page in read_pages(inputs, replace(self.reading, max_bytes=self.options.max_bytes)):
            yield page
            if isinstance(page, RawPage):
                yield from page.later_parts

    def load(self, pages: Iterable[RawPage | Failure]) -> Iterator[tuple[str, dict[str, Any]]]:
        """The body and the metadata of each page that has content.

        Raises:
            UnhuskError: Pages could not be read, and none could. With `strict`, a page gave no document.
        """
        first_failure, any_read = None, False
        for page in pages:
            result = page if isinstance(page, Failure) else self._extract(page)
            if not isinstance(result, Failure):
                any_read = True
                yield result
                continue
            if self.strict:
                raise UnhuskError(str(result))
            _log.warning("Skipped %s", result)
            any_read |= result.outcome == "no_content"
            first_failure = first_failure or result
        if first_failure and not any_read:
            raise UnhuskError(f"no page could be read; the first was {first_failure}")

    def _extract(self, page: RawPage) -> tuple[str, dict[str, Any]] | Failure:
        try:
            document = extract(page.content, page.url, page.content_type, self.method, self.template, self.options)
            if document.status != "ok":
                return Failure(page.origin, "no_content", f"its status is {document.status}")
            # Several vector stores refuse a list or None as a value.
            metadata = document.to_dict(_FIELDS) | {"authors": "; ".join(document.authors), "credit": document.source}
            known = {name: value for name, value in metadata.items() if value not in (None, "")}
            return getattr(document, self.format), {"source": str(page.origin), **known}
        except UnhuskError as error:
            return Failure.of(error, page.origin)
