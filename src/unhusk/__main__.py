"""`python -m unhusk`."""

from unhusk.cli import main

main()
