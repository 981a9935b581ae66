"""The exceptions that unhusk raises."""


class UnhuskError(Exception):
    """Input or settings that unhusk cannot use. The message names the cause."""


class LimitError(UnhuskError):
    """A page is larger than `Options.max_bytes`."""
