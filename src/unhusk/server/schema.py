"""The service's parameters and answers, from which FastAPI checks requests and writes the OpenAPI description."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from unhusk import Document
from unhusk.fields import FIELDS
from unhusk.options import Favor, Method
from unhusk.server.jobs import Format

MEDIA_TYPES = {"json": "application/json", "text": "text/plain", "markdown": "text/markdown", "html": "text/html"}


class PageQuery(BaseModel):
    """How to read a page."""

    model_config = ConfigDict(extra="forbid")

    url: str | None = Field(None, description="The page's address, which makes its links absolute. It is not fetched.")
    method: Method = Field("auto", description="The learned model, line blocks, or a template's paths alone.")
    template: str | None = Field(None, description="A template in the service's folder: its file name less `.json`.")
    favor: Favor | None = Field(None, description="Lean toward less furniture, or toward less lost text.")
    keep: str | None = Field(None, description="A CSS selector list: text inside these elements is always body.")
    drop: str | None = Field(None, description="A CSS selector list: these elements are left out.")


class ExtractQuery(PageQuery):
    """How to read a page, and what to answer with."""

    format: Format = Field("json", description="The whole document as JSON, or its body alone.")
    fields: list[str] = Field([], description="The JSON fields to compute, separated by commas. By default, all.")


class Health(BaseModel):
    """The service is answering."""

    status: Literal["ok"]
    version: str
    workers: int
    templates: list[str]


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str


def _document_model() -> type[BaseModel]:
    """`Document.to_dict`, described from the types and docstrings of the document's own properties."""
    fields: dict[str, Any] = {}
    for name in FIELDS:
        attribute = vars(Document)[name]
        getter = attribute.fget if isinstance(attribute, property) else attribute.func
        described = Field(default_factory=lambda: None, description=getter.__doc__)
        fields[name] = (getter.__annotations__["return"], described)
    return create_model("Document", __doc__="What a reader came for.", **fields)


_TEXT = {"schema": {"type": "string"}}
PAGE_BODY = {
    "requestBody": {
        "required": True,
        "description": "The page, with the `Content-Type` that it was served with. HTML, gzipped HTML or MHTML.",
        "content": {"text/html": _TEXT, "application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
_PROBLEMS = {
    400: "The body is empty or damaged, or the parameters do not fit together.",
    408: "The body stopped coming.",
    413: "The page is over the limit.",
    415: "The body is a form or JSON, or has an unknown `Content-Encoding`.",
    422: "A parameter is unknown, or has an unknown value.",
    500: "Extraction failed, or the worker died.",
    503: "The service was stopped before the page was done.",
}


def _responses(**success: Any) -> dict[int | str, dict[str, Any]]:
    headers = {"Unhusk-Status": {"description": "The document's `status`.", **_TEXT}}
    problems = {code: {"model": Problem, "description": description} for code, description in _PROBLEMS.items()}
    return dict([(200, {**success, "headers": headers}), *problems.items()])


DOCUMENT = _responses(
    description="The document, or its body in the chosen format.",
    model=_document_model(),
    content={media_type: _TEXT for format, media_type in MEDIA_TYPES.items() if format != "json"},
)
REPORT = _responses(description="One self-contained page.", content={"text/html": _TEXT})
