"""The parts of unhusk that need more than the base install."""

from importlib.util import find_spec

from unhusk.errors import UnhuskError

_MODULES = {
    "urls": ("httpx2", "protego"),
    "warc": ("fastwarc",),
    "parquet": ("pyarrow",),
    "datatrove": ("datatrove", "fastwarc", "pyarrow"),
    "server": ("fastapi", "uvicorn"),
    "langchain": ("langchain_core",),
    "llamaindex": ("llama_index",),
}


def require(extra: str) -> None:
    """Check, without importing them, that an extra's libraries are installed."""
    for module in _MODULES[extra]:
        if find_spec(module) is None:
            raise UnhuskError(f"this needs {module}: install unhusk with its extra, as unhusk[{extra}]")
