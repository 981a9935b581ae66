"""From a page as it was read to its document and its record."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from unhusk.errors import UnhuskError
from unhusk.fields import FIELDS, check_fields
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.options import METHODS, Method, Options

if TYPE_CHECKING:
    import pyarrow

    from unhusk import Document, Template

type Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Extraction:
    """What to do with each page."""

    method: Method = "auto"
    template: Template | None = None
    options: Options = Options()
    fields: tuple[str, ...] | None = None
    """None stands for all of them."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UnhuskError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if self.fields is not None:
            check_fields(self.fields)

    def field_names(self) -> tuple[str, ...]:
        """The fields of a record, but for `origin`. `url` is always one of them."""
        return FIELDS if self.fields is None else tuple(dict.fromkeys(("url", *self.fields)))

    def document(self, page: RawPage) -> Document:
        """Extract a page. Its later parts, if any, continue its body."""
        from unhusk.document import extract

        first, *rest = (
            extract(part.content, part.url, part.content_type, self.method, self.template, self.options)
            for part in (page, *page.later_parts)
        )
        if not rest:
            return first
        from unhusk.batch.settled import join

        return join(first, rest)

    def record(self, page: RawPage) -> tuple[str, Record] | Failure:
        """The page's status, and `Document.to_dict()` with its origin. Whatever goes wrong is a `Failure`."""
        try:
            document = self.document(page)
            if document.status == "not_html":
                return Failure(page.origin, "not_html", "it is some other kind of file", page.url)
            record = document.to_dict(self.field_names())
        except Exception as error:
            return Failure.of(error, page.origin, page.url)
        record["url"] = page.url or record["url"]
        record["origin"] = origin_record(page.origin)
        return document.status, record


def origin_record(origin: Origin) -> Record:
    """An origin as values that JSON can hold."""
    return {name: getattr(origin, name) for name in Origin.__slots__}


def arrow_fields(names: tuple[str, ...]) -> list[pyarrow.Field]:
    """A record's Parquet columns. Guessing them from the rows would fail on a field that starts out null."""
    import pyarrow as pa

    types = {"authors": pa.list_(pa.string()), "confidence": pa.float64(), "template_fits": pa.bool_()}
    origin = pa.struct((name, pa.int64() if name == "position" else pa.string()) for name in Origin.__slots__)
    return [*(pa.field(name, types.get(name, pa.string())) for name in names), pa.field("origin", origin)]
