"""The `unhusk` command."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError

from unhusk.cli.messages import say
from unhusk.cli.page import page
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
        status = _app()(arguments or ["--help"])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        _drop_output()
        status = 141  # what a shell reports for SIGPIPE
    except CycloptsError as error:
        say(str(error))
        status = 2
    except UnhuskError as error:
        say(str(error))
        status = 1
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        _drop_output()
        status = 1
    sys.exit(status)


def _app() -> App:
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
    return app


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
