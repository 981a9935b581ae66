"""A web page in, its content out."""

from unhusk.document import Block, Document, extract
from unhusk.errors import LimitError, UnhuskError
from unhusk.options import LineBlocks, Options

__all__ = ["Block", "Document", "LimitError", "LineBlocks", "Options", "UnhuskError", "extract"]
