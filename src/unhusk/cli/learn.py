"""`unhusk learn`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from unhusk.cli.messages import say
from unhusk.errors import UnhuskError
from unhusk.inputs.pages import Failure, RawPage
from unhusk.inputs.reading import Reading
from unhusk.inputs.stream import read_pages
from unhusk.options import Options


def learn(
    pages: list[str],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    drop: str | None = None,
    max_bytes: int = Options().max_bytes,
    first_threshold: int | None = None,
    second_threshold: int | None = None,
) -> None:
    """Learn a site's template from some of its pages.

    Args:
        pages: Two or more pages of one site: files, folders, WARC files, or any other input of `unhusk batch`.
        output: The JSON file to write. Pass it to other commands as `--template`.
        drop: CSS selectors of elements to leave out of the samples.
        max_bytes: Pass over a page that is larger than this after decompression.
        first_threshold: Text that fewer samples than this have on a path is the page's own. By default the same as
            the second threshold.
        second_threshold: Text that this many samples have on a path is furniture. By default 5% of them, at least 2.
    """
    from unhusk import site
    from unhusk.site.storage import is_template

    # A forgotten name after --output would otherwise make the first sample the file to replace.
    if output.is_file() and output.stat().st_size and output.suffix.lower() != ".json" and not is_template(output):
        raise UnhuskError(f"{output} exists and is not a template; give --output another name")
    if not output.resolve().parent.is_dir():
        raise UnhuskError(f"cannot write the template to {output}: its folder does not exist")
    options = Options(drop=drop, max_bytes=max_bytes)
    samples = _decoded(read_pages(pages, Reading(max_bytes=max_bytes)), max_bytes)
    template = site.learn(samples, options, first_threshold=first_threshold, second_threshold=second_threshold)
    template.save(output)
    repeats = sum(len(place.repeats) for place in template.places)
    say(f"wrote {output}: {len(template.places):,} paths and {repeats:,} repeated lines from {template.samples} pages")
    if not repeats:
        say("the samples have no text in common: are they pages of one site?")


def _decoded(pages: Iterable[RawPage | Failure], max_bytes: int) -> Iterator[str]:
    """The pages as text. One that cannot be read is reported, and does not stop the rest."""
    from unhusk.page.decode import decode

    for page in pages:
        if isinstance(page, Failure):
            say(f"skipped {page}")
            continue
        try:
            if html := decode(page.content, page.content_type, max_bytes).html:
                yield html
        except UnhuskError as error:
            say(f"skipped {page.origin}: {error}")
