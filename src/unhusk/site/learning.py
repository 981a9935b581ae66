"""Learn a template from sample pages."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil

from unhusk.errors import UnhuskError
from unhusk.options import Options
from unhusk.site import fields
from unhusk.site.counting import Tally
from unhusk.site.samples import Served, distinct, gather
from unhusk.site.template import Template

REPEATED_SHARE = 0.05


def learn(
    pages: Iterable[bytes | str | Served],
    options: Options | None = None,
    *,
    first_threshold: int | None = None,
    second_threshold: int | None = None,
) -> Template:
    """Learn a site's template from two or more of its pages. Their order does not matter.

    Args:
        pages: Pages as `extract` takes them, or objects with `content` and `content_type`. They are read once, and
            those without text are passed over.
        options: Its `drop` and `max_bytes` apply to the samples.
        first_threshold: Text that fewer samples than this have on a path puts the path in the first set.
            By default it equals the second threshold.
        second_threshold: Text that this many samples have on a path is furniture, and puts the path in the second set.
            By default it is 5% of the samples, and at least 2.

    Raises:
        LimitError: A page is larger than `options.max_bytes`.
        UnhuskError: There are fewer than two different pages, or an archive is damaged.
    """
    if isinstance(pages, bytes | str):
        raise UnhuskError("learning needs at least two different pages of one site: pass a list of pages, not one")
    for name, threshold in (("first", first_threshold), ("second", second_threshold)):
        if threshold is not None and threshold < 2:
            raise UnhuskError(f"the {name} threshold counts pages and must be 2 or more, not {threshold}")
    options = replace(options or Options(), favor="balance", keep=None)
    samples, count = gather(pages, options)
    samples = distinct(samples)
    if len(samples) < 2:
        got = ("no HTML page with text", "only one", f"{count:,} copies of one article")[min(count, 2)]
        raise UnhuskError(f"learning needs at least two different pages of one site (ten are better), and got {got}")
    second = second_threshold or max(2, ceil(REPEATED_SHARE * len(samples)))
    tally = Tally(samples, first_threshold or second, second)
    repeats = sorted(
        len(set(sample.leaves.prints[flags].tolist())) for sample, flags in zip(samples, tally.repeated, strict=True)
    )
    return Template(
        samples=len(samples),
        site_name=fields.site_name([sample.title for sample in samples]),
        repeats_per_page=repeats[len(repeats) // 4],
        places=tally.places(*fields.positions(tally, options)),
    )
