"""The `unhusk` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from unhusk.cli.messages import say
from unhusk.errors import UnhuskError
from unhusk.threads import ONE_THREAD

_COMMANDS = {
    "batch": "Extract folders, WARC files, tables or lists of URLs on every core.",
    "learn": "Learn a site's template from some of its pages.",
    "inspect": "Write a report that shows what was kept of a page, and why.",
    "serve": "Answer extraction requests over HTTP.",
}


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command and exit: with 0 on success, 1 on bad input and 2 on bad arguments."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        is_plain = len(arguments) == 1 and not arguments[0].startswith("-") and arguments[0] not in _COMMANDS
        status = _show_plainly(arguments[0]) if is_plain else _parse_and_run(arguments or ["--help"])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        _drop_output()
        status = 141  # what a shell reports for SIGPIPE
    except UnhuskError as error:
        say(str(error))
        status = 1
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        _drop_output()
        status = 1
    sys.exit(status)


def run() -> NoReturn:
    """The process's entry point."""
    if _COMMANDS.keys().isdisjoint(sys.argv[1:2]):
        gc.disable()  # for one page, most of the work is imports, which make many objects and no garbage
    try:
        main()
    finally:
        gc.freeze()  # which spares the collection at exit


def _show_plainly(name: str) -> int:
    """`unhusk PAGE` has no flags to parse, and loading the parser would take a fifth of its time."""
    from unhusk.batch.records import Extraction
    from unhusk.cli.argument import read_page
    from unhusk.cli.show import show

    extraction = Extraction()
    raw = read_page(name, None, extraction.options.max_bytes)
    show(raw, extraction.document(raw), "text")
    return 0


def _parse_and_run(arguments: Sequence[str]) -> int:
    from cyclopts import App, CycloptsError

    from unhusk.cli.page import page

    app = App(
        name="unhusk",
        usage="Usage: unhusk PAGE [OPTIONS]\n\n       unhusk COMMAND [ARGUMENTS]",
        version=_version,
        default_command=page,
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_int_as_exit_code_else_zero",
    )
    for name, summary in _COMMANDS.items():
        app.command(f"unhusk.cli.{name}:{name}", help=summary)
    try:
        return int(app(arguments))
    except CycloptsError as error:
        say(str(error))
        return 2


def _version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("unhusk")
    except PackageNotFoundError:
        return "unknown: unhusk is running from a source tree"


def _drop_output() -> None:
    """Keep Python from failing again, with a traceback, when it flushes stdout at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
