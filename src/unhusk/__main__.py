"""`python -m unhusk`."""

from unhusk.cli import run

run()
