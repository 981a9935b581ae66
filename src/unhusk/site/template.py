"""What `learn` finds out about a site."""

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, Self

from unhusk.site import storage
from unhusk.site.index import Index, Place


@dataclass(frozen=True)
class Template:
    """A site's paths and its repeated text. Make one with `learn` or `load`, and pass it to `extract`."""

    samples: int
    """The number of different pages that it was learned from."""
    site_name: str | None
    repeats_per_page: int
    """The number of repeated lines that a sample has, at the low end. A page with far fewer does not fit."""
    places: tuple[Place, ...] = field(repr=False)
    """Sorted by path."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the template as JSON. The file is replaced whole or not at all."""
        storage.write(path, self.__getstate__())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` wrote.

        Raises:
            UnhuskError: The file is missing, damaged, not a template, or from a later release.
        """
        return cls(**storage.read(path))

    @cached_property
    def index(self) -> Index:
        """The tables that pages are matched against."""
        return Index(self.places)

    def __getstate__(self) -> dict[str, Any]:
        """The fields, without the index."""
        return {name: value for name, value in vars(self).items() if name != "index"}
