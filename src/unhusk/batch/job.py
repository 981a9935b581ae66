"""What a batch run is asked to do, and where its files go."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from unhusk.batch.records import Extraction
from unhusk.errors import UnhuskError
from unhusk.extras import require
from unhusk.inputs.reading import Reading

type Format = Literal["jsonl", "parquet", "markdown"]
type Compression = Literal["gzip", "zstd"]

_OPTIONS_WITH_FLAGS = ("favor", "keep", "drop", "max_bytes", "vectors")


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """Everything about a run but its inputs."""

    output: Path
    extraction: Extraction = Extraction()
    template_file: Path | None = None
    """Where the extraction's template was loaded from."""
    reading: Reading = Reading()
    format: Format = "jsonl"
    compression: Compression | None = None
    by_site: bool = False
    shard_size: int = 1000

    def __post_init__(self) -> None:
        if self.shard_size < 1:
            raise UnhuskError(f"the shard size must be at least 1, not {self.shard_size}")
        if self.format == "markdown" and self.compression:
            raise UnhuskError("Markdown files are not compressed; leave out --compression")
        if self.by_site and self.extraction.template:
            raise UnhuskError("--by-site learns its own templates; leave out --template")
        if self.extraction.method == "paths" and not (self.by_site or self.extraction.template):
            raise UnhuskError("the paths method needs --template or --by-site")
        if self.format == "parquet":
            require("parquet")

    @property
    def scratch(self) -> Path:
        """The folder for progress and unfinished files."""
        return self.output / ".unhusk"

    @property
    def error_log(self) -> Path:
        """Parquet readers that are given a folder pass by names that start with an underscore."""
        return self.output / ("_errors.log" if self.format == "parquet" else "errors.log")

    @property
    def templates(self) -> Path:
        """The folder for what `by_site` learns."""
        return self.output / ("_templates" if self.format == "parquet" else "templates")

    def shard_name(self, number: int) -> str:
        """The name of a finished shard."""
        suffix = {"gzip": ".gz", "zstd": ".zst", None: ""}[self.compression if self.format == "jsonl" else None]
        return f"part-{number:06d}.{self.format}{suffix}"

    def identity(self) -> dict[str, Any]:
        """The settings that shape the output. A run goes on with another's work only if these are the same."""
        extraction, reading, options = self.extraction, self.reading, self.extraction.options
        identity: dict[str, Any] = {name: getattr(options, name) for name in _OPTIONS_WITH_FLAGS}
        identity |= {
            "format": self.format,
            "compression": self.compression,
            "by_site": self.by_site,
            "method": extraction.method,
            "fields": extraction.fields,
            "html_column": reading.html_column,
            "url_column": reading.url_column,
            "follow": reading.follow,
            "template": self.template_file and hashlib.sha256(self.template_file.read_bytes()).hexdigest(),
        }
        if options.vectors is not None:
            status = Path(options.vectors).stat()
            identity["vectors"] = [status.st_size, status.st_mtime_ns]
        return dict(json.loads(json.dumps(identity)))
