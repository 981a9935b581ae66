"""Messages for the person at the terminal."""

import sys


def say(message: str) -> None:
    """Print one line to stderr. It may quote a page or a server, so control characters are spelled out."""
    line = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(message.split()))
    print(f"unhusk: {line}", file=sys.stderr)
