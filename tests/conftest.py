"""Fixtures and settings for every test."""

import os
import sqlite3  # noqa: F401  (in conda's builds it needs a newer C++ runtime than the one that NumPy would load first)
from typing import NamedTuple

import pytest
from hypothesis import settings

from unhusk.cli import main
from unhusk.threads import ONE_THREAD

os.environ.update(ONE_THREAD)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run `unhusk` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
