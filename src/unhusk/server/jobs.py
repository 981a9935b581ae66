"""What a worker does with a request. Nothing here imports the web framework, which keeps workers small."""

import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from unhusk import LimitError, Options, UnhuskError, extract
from unhusk.options import Method
from unhusk.site import Template

type Format = Literal["json", "text", "markdown", "html"]

ENCODINGS = ("identity", "gzip", "x-gzip", "deflate", "zstd")


@dataclass(frozen=True, slots=True)
class Settings:
    """What the service was started with."""

    options: Options = field(default_factory=Options)
    templates: Mapping[str, Template] = field(default_factory=dict)


class Job(NamedTuple):
    """All of a request but its body."""

    format: Format | Literal["report"]
    fields: tuple[str, ...]
    url: str | None
    content_type: str | None
    encoding: str
    method: Method
    template: str | None
    options: dict[str, Any]
    """The request's changes to the service's options."""


class Answer(NamedTuple):
    """An HTTP status code with the result, or with the reason why there is none."""

    code: int
    content: bytes
    status: str | None = None
    """The document's status."""


def too_large(max_bytes: int) -> str:
    """The message of a 413."""
    return f"the page is over this service's limit of {max_bytes:,} bytes, which its --max-bytes sets"


def answer(job: Job, body: bytes, settings: Settings) -> Answer:
    """Extract one page."""
    try:
        options = replace(settings.options, **job.options) if job.options else settings.options
        template = None if job.template is None else settings.templates[job.template]
        page = _decompress(body, job.encoding, options.max_bytes)
        document = extract(page, job.url, job.content_type, job.method, template, options)
        match job.format:
            case "json":
                content = json.dumps(document.to_dict(job.fields), ensure_ascii=False)
            case "report":
                from unhusk.inspector import report

                content = report(document)
            case _:
                content = getattr(document, job.format)
        return Answer(200, content.encode(errors="replace"), document.status)
    except LimitError:
        return Answer(413, too_large(settings.options.max_bytes).encode())
    except UnhuskError as error:
        return Answer(400, str(error).encode(errors="replace"))


def _decompress(body: bytes, encoding: str, max_bytes: int) -> bytes:
    """Undo a `Content-Encoding`, stopping just past the limit. `extract` unpacks gzip, and refuses what is too long."""
    if encoding == "deflate":
        inflater = zlib.decompressobj()
        try:
            body = inflater.decompress(body, max_bytes + 1)
        except zlib.error as error:
            raise UnhuskError(f"the deflate data is damaged: {error}") from error
        if not inflater.eof and len(body) <= max_bytes:
            raise UnhuskError("the deflate data is cut short")
    elif encoding == "zstd":
        from compression import zstd

        try:
            body = zstd.ZstdFile(io.BytesIO(body)).read(max_bytes + 1)
        except (zstd.ZstdError, EOFError) as error:
            raise UnhuskError(f"the zstd data is damaged: {error}") from error
    return body
