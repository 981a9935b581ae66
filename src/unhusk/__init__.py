"""A web page in, its content out."""

from importlib import import_module
from typing import TYPE_CHECKING

from unhusk.errors import LimitError, UnhuskError

__all__ = [
    "Block",
    "Document",
    "LimitError",
    "LineBlocks",
    "Options",
    "RawPage",
    "Template",
    "UnhuskError",
    "extract",
    "extract_many",
    "learn",
    "read_pages",
]

if TYPE_CHECKING:
    from unhusk.batch.many import extract_many
    from unhusk.document import Block, Document, extract
    from unhusk.inputs.pages import RawPage
    from unhusk.inputs.stream import read_pages
    from unhusk.options import LineBlocks, Options
    from unhusk.site import Template, learn
else:
    # Names load on first use, so that `unhusk --help` and a batch's parent process never pay for NumPy.
    _HOMES = {
        **dict.fromkeys(("Block", "Document", "extract"), "unhusk.document"),
        **dict.fromkeys(("LineBlocks", "Options"), "unhusk.options"),
        **dict.fromkeys(("Template", "learn"), "unhusk.site"),
        "extract_many": "unhusk.batch.many",
        "read_pages": "unhusk.inputs.stream",
        "RawPage": "unhusk.inputs.pages",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'unhusk' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
