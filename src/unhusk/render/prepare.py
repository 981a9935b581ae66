"""What Markdown and HTML both start from."""

from unhusk.page.model import Page
from unhusk.render.inline import Inliner
from unhusk.render.model import Part
from unhusk.render.notes import find_notes, find_rules, span_of
from unhusk.render.outline import outline
from unhusk.render.pictures import Images, choose_pictures


def prepare(page: Page, blocks: list[int]) -> tuple[list[Part], Inliner]:
    """The parts of the chosen blocks, with their pictures, footnotes and rules, and the reader of their lines."""
    images = Images(page)
    span = span_of(page, blocks)
    notes, references = find_notes(page, blocks, span)
    rules = [block for block in find_rules(page, blocks, span) if not _opens_notes(page, block, notes)]
    parts = outline(page, blocks, choose_pictures(page, blocks, images), notes, rules)
    return parts, Inliner(page, images, references)


def _opens_notes(page: Page, block: int, notes: dict[int, str]) -> bool:
    box = page.boxes[block]
    return box in notes or page.parents[box] in notes
