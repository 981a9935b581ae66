"""Where a site puts its name, its authors and its dates."""

from collections import Counter

from unhusk.options import Options
from unhusk.site.counting import Tally


def site_name(titles: list[str]) -> str | None:
    """The part that ends most of the titles, or else begins them."""
    from unhusk.metadata.site import SEPARATOR

    parts = [[part.strip() for part in SEPARATOR.split(title) if part.strip()] for title in sorted(set(titles))]
    parts = [title for title in parts if len(title) > 1]
    for end in (-1, 0):
        for name, count in Counter(title[end] for title in parts).most_common(1):
            if count >= 2 and count * 2 > len(parts):
                return name
    return None


def positions(tally: Tally, options: Options) -> tuple[set[int], set[int]]:
    """The paths on which two or more samples show their authors, and those for their dates."""
    from unhusk.metadata import Metadata

    authors: Counter[int] = Counter()
    dates: Counter[int] = Counter()
    # Reading these fields costs about as much as finding the body, so only a quarter of the samples are asked.
    whole = [(sample.body, paths) for sample, paths in zip(tally.samples, tally.paths, strict=True) if sample.body]
    whole.sort(key=lambda pair: pair[0].selection.kind != "article")
    for body, paths in whole[: max(2, len(tally.samples) // 4)]:
        metadata = Metadata((body.shown or body).page, body, options)
        for block, votes in ((metadata.author_block, authors), (metadata.date_block, dates)):
            if block is not None:
                votes[int(paths[block])] += 1
    return {path for path, count in authors.items() if count > 1}, {path for path, count in dates.items() if count > 1}
