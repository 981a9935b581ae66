"""A LlamaIndex reader."""

from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from unhusk.extras import require
from unhusk.inputs.files import read_stream
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.integrations.loading import Inputs, Loading, Settings

require("llamaindex")

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document


class UnhuskReader(BaseReader):
    """Load the content of web pages, a document a page. It also serves as a `SimpleDirectoryReader` file extractor.

    Args:
        settings: `format`, `method`, `template`, `options`, `reading` and `strict`.
    """

    def __init__(self, **settings: Unpack[Settings]) -> None:
        self._loading = Loading(**settings)

    def lazy_load_data(
        self, inputs: Inputs, extra_info: dict[str, Any] | None = None, fs: Any = None
    ) -> Iterator[Document]:
        """Read and extract the pages one at a time.

        Args:
            inputs: One or more files, folders, globs, WARC files, addresses, sitemaps or feeds.
            extra_info: Metadata to add to each document.
            fs: An fsspec file system, on which `inputs` is the path of one page.
        """
        pages: Iterable[RawPage | Failure]
        if fs is None:
            pages = self._loading.read(inputs)
        else:
            with fs.open(str(inputs), "rb") as file:
                pages = [RawPage(read_stream(file, self._loading.options.max_bytes), origin=Origin(str(inputs)))]
        for text, metadata in self._loading.load(pages):
            # LlamaIndex repeats metadata in every chunk, and fails if that leaves no room for the text.
            yield Document(
                text=text,
                metadata=metadata | (extra_info or {}),
                excluded_embed_metadata_keys=[name for name in metadata if name != "title"],
                excluded_llm_metadata_keys=[name for name in metadata if name not in ("title", "date")],
            )
