"""Flags that several commands share. A command takes a set as `settings: Settings = DEFAULT_SETTINGS`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from unhusk.batch.records import Extraction
from unhusk.inputs.reading import Reading
from unhusk.options import Favor, Method, Options

if TYPE_CHECKING:
    from unhusk import Document, Template
    from unhusk.inputs.pages import RawPage


@Parameter(name="*", group="Extraction")
@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to extract.

    Args:
        method: `auto` is the learned model, `blocks` the line-block method, `paths` a template alone.
        template: A file written by `unhusk learn`.
        first_set_only: With `--method paths`, count a line as content only if its path is in the first set.
        favor: Lean toward less furniture (`precision`) or less lost text (`recall`).
        keep: CSS selectors of elements whose text is always body.
        drop: CSS selectors of elements to leave out.
        max_bytes: Refuse a page that is larger than this after decompression.
        vectors: A word2vec file to rank titles with.
    """

    method: Method = "auto"
    template: Path | None = None
    first_set_only: Annotated[bool, Parameter(negative=())] = False
    favor: Favor = "balance"
    keep: str | None = None
    drop: str | None = None
    max_bytes: int = Options().max_bytes
    vectors: Path | None = None

    def options(self) -> Options:
        """The flags that belong to `Options`."""
        return Options(
            favor=self.favor,
            keep=self.keep,
            drop=self.drop,
            max_bytes=self.max_bytes,
            vectors=self.vectors,
            first_set_only=self.first_set_only,
        )

    def load_template(self) -> Template | None:
        """The template that `--template` names, if any."""
        if self.template is None:
            return None
        from unhusk.site import Template

        return Template.load(self.template)

    def extract(self, page: RawPage) -> Document:
        """Extract one page with these settings."""
        return Extraction(self.method, self.load_template(), self.options()).document(page)


@Parameter(name="*", group="Fetching")
@dataclass(frozen=True, kw_only=True)
class Fetching:
    """How to fetch a URL.

    Args:
        follow: Fetch the later parts of a paged article too, and join them.
        timeout: Seconds for one request, from looking up the name to the last byte.
        retries: Further tries after a lost connection or a passing HTTP error.
        user_agent: The `User-Agent` header.
    """

    follow: Annotated[bool, Parameter(negative=())] = False
    timeout: float = Reading().timeout
    retries: int = Reading().retries
    user_agent: str = Reading().user_agent

    def reading(self, max_bytes: int) -> Reading:
        """The flags as the readers take them."""
        return Reading(max_bytes=max_bytes, **vars(self))


DEFAULT_SETTINGS, DEFAULT_FETCHING = Settings(), Fetching()
