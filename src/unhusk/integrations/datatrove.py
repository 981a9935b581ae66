"""Steps for datatrove pipelines, with the readers and records of `unhusk batch`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Literal

from unhusk.extras import require

require("datatrove")

import pyarrow
from datatrove.data import Document
from datatrove.pipeline.base import PipelineStep
from datatrove.pipeline.readers.base import BaseDiskReader
from datatrove.pipeline.writers.disk_base import DiskWriter
from datatrove.utils.logging import logger
from datatrove.utils.typeshelper import StatHints

from unhusk import Template
from unhusk.batch.records import Extraction, arrow_fields, origin_record
from unhusk.batch.shards import error_line
from unhusk.errors import UnhuskError
from unhusk.inputs.entries import START
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.inputs.reading import Reading
from unhusk.inputs.warc import read_warc
from unhusk.options import Method, Options
from unhusk.page.decode import decode

_BODIES = ("text", "markdown", "html")


class WarcReader(BaseDiskReader):
    """Yields each HTML response as a document whose `text` is the HTML, with `url` and `origin` as metadata.

    It takes the arguments of datatrove's own readers, and `max_bytes`. It finds the compression by itself.
    """

    name = "🌾 unhusk WARC"

    def __init__(self, data_folder: Any, *, max_bytes: int = Options().max_bytes, **arguments: Any) -> None:
        super().__init__(data_folder, **arguments)
        self._reading = Reading(max_bytes=max_bytes)

    def read_file(self, filepath: str) -> Iterator[Document]:
        """The pages of one file. A failure of the disk or the network fails the task, so that it is run again."""
        with self.data_folder.open(filepath, "rb") as file:
            for entry in read_warc(file, self.data_folder.resolve_paths(filepath), self._reading, START):
                with self.track_time():
                    page = entry.load()
                    assert page is not None
                    html = page if isinstance(page, Failure) else self._decode(page)
                if isinstance(html, Failure):
                    _drop(self, html)
                    continue
                origin = origin_record(page.origin)
                row = {"text": html, "id": page.origin.id or str(page.origin), "url": page.url, "origin": origin}
                if document := self.get_document_from_dict(row, filepath, entry.position):
                    yield document

    def _decode(self, page: RawPage) -> str | Failure:
        try:
            html = decode(page.content, page.content_type, self._reading.max_bytes).html
        except UnhuskError as error:
            return Failure.of(error, page.origin, page.url)
        if html is None:
            return Failure(page.origin, "not_html", "it is some other kind of file", page.url)
        return html or Failure(page.origin, "empty", "the response has no body", page.url)


class Extractor(PipelineStep):
    """Replaces each document's HTML with its body, and adds the page's other fields to its metadata.

    A page that fails or has no body is counted, logged and dropped; the pages after it go on.

    Args:
        body: What `text` becomes.
        fields: The fields for the metadata. By default, all but the three forms of the body.
        method: As for `unhusk.extract`.
        template: As for `unhusk.extract`.
        options: As for `unhusk.extract`.
        exclusion_writer: Gets the dropped documents, with a `filter_reason`.
    """

    type = "🛢 - EXTRAC"
    name = "🌾 unhusk"

    def __init__(
        self,
        body: Literal["text", "markdown", "html"] = "text",
        fields: Iterable[str] | None = None,
        method: Method = "auto",
        template: Template | None = None,
        options: Options | None = None,
        exclusion_writer: DiskWriter | None = None,
    ) -> None:
        super().__init__()
        if body not in _BODIES:
            raise UnhuskError(f"body must be one of {', '.join(_BODIES)}, not {body!r}")
        if fields is None:
            fields = [name for name in Extraction().field_names() if name not in _BODIES]
        self._body, self.exclusion_writer = body, exclusion_writer
        # With `expand_metadata`, a field called `text` would take the body's place.
        names = (*(name for name in fields if name != "text"), body)
        self._extraction = Extraction(method, template, options or Options(), names)

    @property
    def schema(self) -> pyarrow.Schema:
        """The columns for `ParquetWriter(..., schema=step.schema, expand_metadata=True)`."""
        names = tuple(name for name in self._extraction.field_names() if name != self._body)
        return pyarrow.schema(arrow_fields(("id", "text", *names)))

    def run(self, data: Iterable[Document], rank: int = 0, world_size: int = 1) -> Iterator[Document]:
        """Extract each document of one task."""
        with self.exclusion_writer or nullcontext() as writer:
            for document in data:
                self.stat_update(StatHints.total)
                with self.track_time():
                    failure = self._extract(document)
                if failure is None:
                    self.stat_update(StatHints.forwarded)
                    self.update_doc_stats(document)
                    yield document
                    continue
                _drop(self, failure)
                if writer:
                    document.metadata["filter_reason"] = failure.outcome
                    writer.write(document, rank)

    def _extract(self, document: Document) -> Failure | None:
        metadata = document.metadata
        # datatrove's own WARC reader calls the time of the download `date`.
        date = metadata.get("date")
        origin = Origin(metadata.get("file_path", ""), id=str(document.id), fetched=date and str(date))
        if isinstance(known := metadata.get("origin"), dict) and known.keys() == origin_record(origin).keys():
            origin = replace(origin, **known)
        page = RawPage(document.text, metadata.get("url"), origin=origin)
        if isinstance(result := self._extraction.record(page), Failure):
            return result
        status, record = result
        if not (text := record.pop(self._body)):
            return Failure(origin, status, "the page has no body", page.url)
        document.text = text
        metadata.update(record)
        return None


def _drop(step: PipelineStep, failure: Failure) -> None:
    """A task's log file takes this level, and the console does not."""
    step.stat_update(StatHints.dropped, f"dropped_{failure.outcome}")
    logger.debug("dropped {}", error_line(failure).decode().rstrip())
