"""`unhusk serve`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from cyclopts.validators import Number

from unhusk.cli.flags import DEFAULT_SETTINGS
from unhusk.cli.messages import say
from unhusk.errors import UnhuskError
from unhusk.extras import require
from unhusk.options import Options

if TYPE_CHECKING:
    from unhusk.site import Template


def serve(
    *,
    port: Annotated[int, Parameter(validator=Number(gte=0, lte=65535))] = 8000,
    host: str = "127.0.0.1",
    workers: Annotated[int | None, Parameter(validator=Number(gte=1))] = None,
    templates: Path | None = None,
    max_bytes: int = DEFAULT_SETTINGS.max_bytes,
    vectors: Path | None = None,
) -> None:
    """Answer extraction requests over HTTP.

    Args:
        port: The port to listen on. With 0, a free one is chosen.
        host: The address to listen on. The service has no authentication, so take care with any but loopback.
        workers: The number of processes that extract. By default, one for each core but one, and at most 8.
        templates: A folder of files written by `unhusk learn`. A request names `site.json` as `template=site`.
        max_bytes: Refuse a page that is larger than this, before or after decompression.
        vectors: A word2vec file to rank titles with.
    """
    require("server")
    from unhusk.server.jobs import Settings
    from unhusk.server.run import run

    settings = Settings(Options(max_bytes=max_bytes, vectors=vectors), _load(templates) if templates else {})
    workers = workers or min(max((os.process_cpu_count() or 1) - 1, 1), 8)
    run(settings, host, port, workers, lambda address: say(f"listening on {address}"))


def _load(folder: Path) -> dict[str, Template]:
    """Every template in a folder. Requests choose among these, so no name of theirs reaches the file system."""
    from unhusk.site import Template

    paths = [path for path in folder.iterdir() if path.suffix.lower() == ".json" and not path.name.startswith(".")]
    if not paths:
        raise UnhuskError(f"{folder} holds no .json template; write one with `unhusk learn`")
    return {path.stem: Template.load(path) for path in sorted(paths)}
