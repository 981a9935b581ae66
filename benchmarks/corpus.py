"""Read a folder of labelled pages. docs/benchmarks.md describes the format."""

import json
import zlib
from collections.abc import Iterator
from compression import zstd
from pathlib import Path
from typing import Any

type Labelled = dict[str, Any]

FOLDS = 5


def load(folder: Path, pattern: str = "*") -> Iterator[Labelled]:
    """The pages of the files whose names match `pattern`, such as `train-*`."""
    paths = sorted(folder.glob(f"{pattern}.jsonl.zst"))
    if not paths:
        raise SystemExit(f"{folder} holds no {pattern}.jsonl.zst")
    for path in paths:
        with zstd.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            yield from map(json.loads, lines)


def fold_of(page: Labelled) -> int:
    """The page's cross-validation fold. All of a site's pages share one."""
    return zlib.crc32(page["site"].encode()) % FOLDS
