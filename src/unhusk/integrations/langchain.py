"""A LangChain document loader."""

import os
from collections.abc import Iterator
from typing import Unpack

from unhusk.extras import require
from unhusk.integrations.loading import Inputs, Loading, Settings

require("langchain")

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document


class UnhuskLoader(BaseLoader):
    """Load the content of web pages, a document a page.

    Args:
        inputs: One or more files, folders, globs, WARC files, addresses, sitemaps or feeds.
        settings: `format`, `method`, `template`, `options`, `reading` and `strict`.
    """

    def __init__(self, inputs: Inputs, **settings: Unpack[Settings]) -> None:
        self._inputs = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
        self._loading = Loading(**settings)

    def lazy_load(self) -> Iterator[Document]:
        """Read and extract the pages one at a time."""
        for text, metadata in self._loading.load(self._loading.read(self._inputs)):
            yield Document(page_content=text, metadata=metadata)
