"""The one walk over the parsed tree, which fills a `Page`."""

from typing import Any

import cython
import turbohtml
from turbohtml import DocumentFragment, Element, Text

from unhusk.page import roles
from unhusk.page.head import read_head
from unhusk.page.hidden import drop_hidden
from unhusk.page.maths import formula
from unhusk.page.menus import read_menu
from unhusk.page.model import Page
from unhusk.page.names import ClassReader
from unhusk.page.ranges import find_ranges
from unhusk.page.styles import Styles, inline_flags

BLOCK = cython.declare(cython.int, roles.BLOCK)
SKIP = cython.declare(cython.int, roles.SKIP)
LINK = cython.declare(cython.int, roles.LINK)
PRE = cython.declare(cython.int, roles.PRE)
BREAK = cython.declare(cython.int, roles.BREAK)
IMAGE = cython.declare(cython.int, roles.IMAGE)
MATHS = cython.declare(cython.int, roles.MATHS)
SPACED = cython.declare(cython.int, roles.SPACED)
HIDDEN = cython.declare(cython.int, roles.HIDDEN)
CONTAINER = cython.declare(cython.int, roles.CONTAINER)
CHECK = cython.declare(cython.int, roles.CHECK)
FIELD = cython.declare(cython.int, roles.FIELD)
CODE_CHROME = cython.declare(cython.int, roles.CODE_CHROME)
MENU = cython.declare(cython.int, roles.MENU)
COMMENTS = cython.declare(cython.int, roles.COMMENTS)
TAGS = cython.declare(dict, roles.TAGS)

_attr = cython.declare(object, Element.attr)
_matches = cython.declare(object, Element.matches)
_TELLING = cython.declare(str, "[id],[style],[role],[itemprop],[hidden]")
"""The attributes that `read_attributes` wants. Asking for these costs less than listing an element's own."""


def parse(html: str) -> turbohtml.Document:
    """Build the tree as a browser with scripts enabled does, where a `<noscript>` cannot break what follows it."""
    return turbohtml.parse(html, scripting=True, allow_declarative_shadow_roots=False)


def read(html: str, url: str | None = None, drop: str | None = None, keep: str | None = None) -> Page:
    """Parse `html` and flatten it. Elements that match the selector `drop` are left out; those of `keep` are listed."""
    return flatten(parse(html), url, drop, keep)


def flatten(tree: turbohtml.Document, url: str | None = None, drop: str | None = None, keep: str | None = None) -> Page:
    """Flatten a parsed page."""
    page = Page(tree, url)
    walker: Walker = Walker(page, drop, keep)
    walker.walk()
    if walker.hidden_ranges:
        drop_hidden(page, walker.hidden_ranges)
    find_ranges(page)
    return page


@cython.final
@cython.cclass
class Open:
    """An element that the walk is inside. One object serves all elements at its depth, in turn."""

    number: Any
    """Its index, as the one Python integer that every list which mentions the element shares."""
    box: Any
    """The index of the nearest block-level element, this one included."""
    flags: cython.int
    children: Any
    count: cython.Py_ssize_t
    visited: cython.Py_ssize_t

    @cython.cfunc
    @cython.inline
    def hold(self, node: Any, count: cython.Py_ssize_t) -> None:
        """Indexing a node is the cheapest way to a few children, but it counts from the first one each time."""
        self.children, self.count, self.visited = node if count < 12 else node.children, count, 0


@cython.final
@cython.cclass
class Walker:
    """The state of the walk. It holds the page's lists itself, because compiled code reaches its own fields fastest."""

    page: Any
    nodes: list[Element]
    tags: list[str]
    parents: list[int]
    flags: list[int]
    classes: list[int]
    names: list[str]
    marks: dict[int, str]
    runs: list[str]
    run_elements: list[int]
    starts: list[int]
    stops: list[int]
    boxes: list[int]
    owners: list[int]
    sizes: list[int]
    link_sizes: list[int]
    link_counts: list[int]
    breaks: list[int]

    styles: Any
    hidden_ids: set[str]
    class_reader: Any
    mark: str | None
    """Of the element being entered: see `Page.marks`."""
    wanted: str | None
    dropped: set[Element]
    name_indexes: dict[str, int]
    name_flags: list[int]
    hidden_ranges: list[tuple[int, int, int, int, int]]
    """For each hidden container: its index, and its first and end block and picture."""
    hidden_starts: list[tuple[int, int]]

    path: list[Open]
    depth: cython.Py_ssize_t
    here: Open
    """`path[depth]`, the innermost open element. The document is `path[0]`."""
    open_links: cython.int
    open_code: cython.int
    open_menus: cython.int

    # The line being read
    start: cython.Py_ssize_t
    size: cython.Py_ssize_t
    link_size: cython.Py_ssize_t
    link_count: cython.int
    break_count: cython.int
    new_link: cython.bint
    has_image: cython.bint
    owner: object
    owner_depth: cython.Py_ssize_t
    low_water: cython.Py_ssize_t
    """The least depth since the line's first text."""

    def __init__(self, page: Page, drop: str | None, keep: str | None) -> None:
        self.page = page
        self.nodes, self.tags, self.parents, self.flags = page.nodes, page.tags, page.parents, page.flags
        self.classes, self.names, self.marks = page.classes, page.names, page.marks
        self.runs, self.run_elements = page.runs, page.run_elements
        self.starts, self.stops, self.boxes, self.owners = page.starts, page.stops, page.boxes, page.owners
        self.sizes, self.link_sizes = page.sizes, page.link_sizes
        self.link_counts, self.breaks = page.link_counts, page.breaks

        tree = page.tree
        self.styles = Styles(read_head(page))
        self.hidden_ids, self.class_reader = self.styles.ids, ClassReader(self.styles).flags
        self.wanted = keep
        self.dropped = set(tree.select(drop)) if drop else set()
        self.name_indexes, self.name_flags = {"": 0}, [0]
        self.hidden_ranges, self.hidden_starts = [], []
        self.here = Open()
        self.here.number = self.here.box = -1
        self.here.hold(tree, len(tree))
        self.path, self.depth = [self.here], 0
        self.open_links = self.open_code = self.open_menus = self.link_count = self.break_count = 0
        self.start = self.size = self.link_size = self.owner_depth = self.low_water = 0
        self.new_link = self.has_image = False

    @cython.cfunc
    def walk(self) -> None:
        """Visit every node, with a stack in place of recursion."""
        element_type, text_type = Element, Text
        while True:
            here: Open = self.here
            if here.visited == here.count:
                if not self.depth:
                    return
                self.leave()
                continue
            node: Any = here.children[here.visited]
            here.visited += 1
            kind: Any = type(node)
            if kind is text_type:
                self.add_text(node.data)
            elif kind is element_type:
                self.enter(node)
            elif kind is DocumentFragment:  # the only child of a <template>
                here.hold(node, len(node))

    @cython.cfunc
    def enter(self, node: Any) -> None:
        """List and open an element, if a reader can see it."""
        tag: str = node.tag
        flags: cython.int = TAGS.get(tag, 0)
        if flags & SKIP:
            if flags & FIELD and node.attr("type") != "hidden":
                self.page.controls.append(self.here.number)
            return
        if flags & CHECK:
            flags = self.check(node, tag, flags)
            if flags & SKIP:
                return
        if self.dropped and node in self.dropped:
            return
        count: cython.Py_ssize_t = len(node)
        if not count and not flags & (BLOCK | IMAGE | BREAK | MATHS) and not self.open_code:
            return

        name: object = 0
        value = None
        self.mark = None
        attributes = node.attrs
        others: cython.Py_ssize_t = len(attributes)
        if others and (value := _attr(node, "class")):
            name = self.name_indexes.get(value)
            if name is None:
                name = self.add_name(value)
            flags |= self.name_flags[name]  # type: ignore[call-overload]
            others -= 1
            if self.depth < 2:  # a class of <html> or <body> tells what the page uses, and not what it is
                flags &= ~(SKIP | PRE | MATHS)
        if others and _matches(node, _TELLING):
            flags = self.read_attributes(node, attributes, flags)
        if flags & (SKIP | HIDDEN) and (flags & SKIP or not flags & CONTAINER or self.open_code):
            return
        if self.open_code:
            if flags & CODE_CHROME or (tag != "code" and self.is_code_chrome(node, value)):
                return
            if flags & BLOCK:
                self.end_code_line()
            flags &= ~(PRE | LINK | SPACED)
        elif flags & BLOCK:
            if (
                tag == "td"
                and value == "gutter"
                and node.next_sibling is not None
                and not node.text.strip("0123456789 \t\n")
            ):
                return
            self.end_line()
            self.break_count = 0
        if flags & BREAK:
            self.add_break()
            return
        tex = formula(node) if flags & MATHS else None
        if tex is None:
            flags &= ~MATHS
        elif not tex:
            return

        outer: Open = self.here
        self.depth += 1
        if self.depth == len(self.path):
            self.path.append(Open.__new__(Open))
        here: Open = self.path[self.depth]
        self.here, here.number, here.flags = here, len(self.nodes), flags
        here.box = here.number if flags & BLOCK and not self.open_code else outer.box
        self.nodes.append(node)
        self.tags.append(tag)
        self.parents.append(outer.number)
        self.flags.append(flags)
        self.classes.append(name)  # type: ignore[arg-type]
        if self.mark:
            self.marks[here.number] = self.mark
        if flags & COMMENTS:
            self.page.threads.append(here.number)
        if flags & PRE:
            self.open_code = self.depth
        if flags & HIDDEN:
            self.hidden_starts.append((len(self.starts), len(self.page.pictures)))
        if flags & LINK:
            self.open_links += 1
            self.new_link = True
        if flags & SPACED:
            self.add_text(" ")
        if flags & (MATHS | IMAGE):
            if tex:
                self.add_text(tex)
            else:
                self.add_run("")
                self.has_image = True
            self.leave()
            return
        if flags & MENU:
            self.open_menus += 1
            # The bound keeps nested candidates from reading the same text over and over.
            if flags & BLOCK and self.open_menus < 4 and not self.open_code and self.add_menu(node, tag):
                self.leave()
                return
        here.hold(node, count)

    @cython.cfunc
    def add_menu(self, node: Any, tag: str) -> cython.bint:
        if self.wanted and (node.closest(self.wanted) or node.select_one(self.wanted)):
            return False
        if (menu := read_menu(node, tag)) is None:
            return False
        self.add_text(menu[0])
        self.link_size, self.link_count = self.size, menu[1] if self.size else 0
        self.flags[-1] |= roles.FOLDED
        self.page.menus.append(self.here.number)
        return True

    @cython.cfunc
    def leave(self) -> None:
        here: Open = self.here
        flags: cython.int = here.flags
        if flags & SPACED:
            self.add_text(" ")
        if flags & LINK:
            self.open_links -= 1
        if flags & MENU:
            self.open_menus -= 1
        if flags & PRE:
            self.open_code = 0
        if flags & BLOCK:
            if self.open_code:
                if self.size and self.run_elements[-1] < here.number and self.tags[here.number] != "td":
                    self.add_run("\n")  # an empty line
                self.end_code_line()
            else:
                self.end_line()
                self.break_count = 0
        self.depth -= 1
        self.here = self.path[self.depth]
        self.low_water = min(self.low_water, self.depth)
        if flags & HIDDEN:
            block, picture = self.hidden_starts.pop()
            self.hidden_ranges.append((here.number, block, len(self.starts), picture, len(self.page.pictures)))

    @cython.cfunc
    def check(self, node: Any, tag: str, flags: cython.int) -> cython.int:
        if tag == "script":
            return MATHS if (node.attr("type") or "").startswith("math/tex") else SKIP
        if tag == "noscript":
            if len(node) and type(node[0]) is Element:  # see `head`
                return flags
            return IMAGE if self.tags[-1] != "img" and "<img" in node.text else SKIP  # a script would add the image
        return SKIP if node.attr("open" if tag == "dialog" else "shadowrootmode") is None else flags

    @cython.cfunc
    def add_name(self, value: str) -> object:
        index = self.name_indexes[value] = len(self.names)
        self.names.append(value)
        self.name_flags.append(self.class_reader(value))
        return index

    @cython.cfunc
    def read_attributes(self, node: Any, attributes: Any, flags: cython.int) -> cython.int:
        """Set `mark`, and return the flags as the element's id and visibility leave them."""
        identity = role = item = style = None
        hidden: cython.bint = False
        key: str
        for key in attributes:
            if key == "id":
                identity = _attr(node, key)
            elif key == "style":
                style = _attr(node, key)
            elif key == "role":
                role = _attr(node, key)
            elif key == "itemprop":
                item = _attr(node, key)
            elif key == "hidden":
                hidden = True
        self.mark = " ".join([label for label in (identity, role, item) if label]) if role or item else identity
        if identity:
            if identity in self.hidden_ids and self.styles.stays_hidden("#" + identity):
                flags |= HIDDEN
            if flags & BLOCK:
                flags |= self.class_reader(identity) & (MENU | COMMENTS)
        if hidden:
            return flags | HIDDEN
        return self.read_style(style, flags) if style else flags

    @cython.cfunc
    def read_style(self, style: str, flags: cython.int) -> cython.int:
        if flags & BLOCK and "monospace" in style and roles.KEEPS_SPACE.search(style):
            flags |= PRE
        inline: cython.int = inline_flags(style)
        if inline == BLOCK:  # an inline style outranks the style sheet
            return flags & ~HIDDEN | (0 if flags & (IMAGE | BREAK | MATHS) else BLOCK)
        return flags | inline

    @cython.cfunc
    def is_code_chrome(self, node: Any, name: str | None) -> cython.bint:
        """A class such as `line-numbers` is also given to the code itself, so a gutter must hold little else."""
        if not name or not roles.CODE_CHROME_CLASS.search(name):
            return False
        text = "".join(node.text.split())
        return text.isdecimal() or (len(text) < 30 and "line" not in name.lower())

    @cython.cfunc
    def add_run(self, text: str) -> None:
        self.runs.append(text)
        self.run_elements.append(self.here.number)

    @cython.cfunc
    def add_text(self, text: str) -> None:
        size: cython.Py_ssize_t = 0
        letter: cython.Py_UCS4
        for letter in text:
            code: cython.uint = ord(letter)
            size += code > 32 and (code < 133 or not (letter.isspace() or code == 0x200B or code == 0xFEFF))
        if not size:
            if self.size or self.open_code:
                self.add_run(text)
            return
        self.add_run(text)
        if not self.size:
            self.owner = self.here.number
            self.owner_depth = self.low_water = self.depth
        elif self.low_water < self.owner_depth:
            around: Open = self.path[self.low_water]
            self.owner = around.number
            self.owner_depth = self.low_water
        self.size += size
        if self.open_links:
            self.link_size += size
            self.link_count += self.new_link
            self.new_link = False

    @cython.cfunc
    def add_break(self) -> None:
        if self.open_code:
            self.add_run("\n")
        else:
            self.end_line()
            self.break_count += 1

    @cython.cfunc
    def end_code_line(self) -> None:
        """Highlighters often wrap each line of code in a block-level element instead of ending it with a newline."""
        if len(self.runs) > self.start and not self.runs[-1].endswith("\n"):
            self.add_run("\n")

    @cython.cfunc
    def end_line(self) -> None:
        stop: cython.Py_ssize_t = len(self.runs)
        if self.size:
            self.starts.append(self.start)
            self.stops.append(stop)
            self.boxes.append(self.here.box)
            self.owners.append(self.owner)  # type: ignore[arg-type]
            self.sizes.append(self.size)
            self.link_sizes.append(self.link_size)
            self.link_counts.append(self.link_count)
            self.breaks.append(self.break_count)
            self.size = self.link_size = self.link_count = self.break_count = 0
        elif self.has_image:
            pictures: list[int] = self.page.pictures
            picture_blocks: list[int] = self.page.picture_blocks
            run: cython.Py_ssize_t
            for run in range(self.start, stop):
                if not self.runs[run]:
                    pictures.append(run)
                    picture_blocks.append(len(self.starts))
        self.has_image = False
        self.start = stop
