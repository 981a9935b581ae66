// The report. Whatever comes from the page goes into text nodes, except the body's HTML, which `inert` copies.

const ROWS = 1000; // blocks in the list at once
const NODES = 4000; // nodes of the rendered result at first
const CHARACTERS = 200_000; // characters of any one text at first
const STEPS = {
  ...{ ArrowDown: 1, j: 1, PageDown: 10, End: Infinity },
  ...{ ArrowUp: -1, k: -1, PageUp: -10, Home: -Infinity },
  Enter: 0,
};
const METHODS = { auto: "Model", blocks: "Line blocks", paths: "Paths" };
const VIEWS = { rendered: "Rendered", markdown: "Markdown", text: "Text", html: "HTML", comments: "Comments" };
const METADATA = {
  title: "Title",
  authors: "Authors",
  date: "Date",
  source: "Source",
  site_name: "Site",
  language: "Language",
  kind: "Kind",
  confidence: "Confidence",
  description: "Description",
  image: "Image",
  next_page: "Next page",
};
const WIDE = ["title", "description", "image", "next_page"];
const STATUSES = {
  empty: "This method found no content in the page.",
  needs_javascript: "The page builds its content with JavaScript. Save it from a browser, and inspect that file.",
  blocked: "This is a block or challenge page, not the content that was asked for.",
  not_html: "The input is not an HTML page.",
};

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("findings").textContent);
const { texts, template, factors } = data;
const everyBlock = [...texts.keys()];
const plot = new Plot($("plot"), factors);
const state = { method: data.method, filter: "all", view: "rendered", listed: [], start: 0, current: -1, budget: 1 };
const verdict = () => data.methods[state.method];
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 0 });
const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

const isDisputed = (block) => Object.values(data.methods).some(({ kept }) => kept[block] !== verdict().kept[block]);
const FILTERS = {
  all: ["All", () => true],
  kept: ["Kept", (block) => verdict().kept[block]],
  dropped: ["Dropped", (block) => !verdict().kept[block]],
  disputed: ["Disputed", isDisputed],
  ...(template && { furniture: ["Furniture", (block) => template.furniture[block]] }),
};

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// Mark an element as holding the page's words, so that it gets the right glyphs and direction.
function quoted(element) {
  return Object.assign(element, { dir: "auto", lang: verdict().document.language ?? "" });
}

// A row of buttons, one of which is pressed.
function choice(id, key, labels, changed) {
  const press = () => {
    for (const button of $(id).children) button.ariaPressed = button.value === state[key];
  };
  for (const [value, label] of Object.entries(labels)) {
    const onclick = () => {
      state[key] = value;
      press();
      changed();
    };
    $(id).append(Object.assign(make("button", "", label), { value, onclick }));
  }
  press();
}

// The list of blocks

// A chain of [parent, ...labels] rows, from the root down to `row`.
function chain(rows, row, column, most = Infinity) {
  const labels = [];
  for (; row >= 0 && labels.length < most; row = rows[row][0]) labels.push(rows[row][column]);
  return (row >= 0 ? [...labels, "…"] : labels).reverse().filter(Boolean);
}

function rowOf(block) {
  const { scores, kept } = verdict();
  const open = block === state.current;
  const [steps, last] = state.filter === "furniture" ? [template.steps, template.paths] : [data.elements, data.owners];
  const where = chain(steps, last[block], 1, 24).join(" > ");
  const row = make(
    "li",
    kept[block] ? "kept" : "dropped",
    make("div", "verdict", make("span", "score", scores[block].toFixed(2)), kept[block] ? "kept" : "dropped"),
    quoted(make("div", "text", clip(texts[block], open ? CHARACTERS : 400))),
    make(
      "div",
      "place",
      ...(block === data.headline ? [make("span", "tag", "headline")] : []),
      ...(template?.furniture[block] ? [make("span", "tag", "furniture")] : []),
      make("span", "line", data.lines[block] ? `line ${data.lines[block]}` : "no line"),
      make("span", "where", make("bdi", "", where)),
    ),
  );
  Object.assign(row, { value: block + 1, tabIndex: open ? 0 : -1 });
  if (open) {
    row.ariaCurrent = "true";
    row.append(detailsOf(block));
  }
  return row;
}

function detailsOf(block) {
  const owner = data.owners[block];
  const names = chain(data.elements, owner, 2).slice(-4);
  const verdicts = Object.entries(data.methods).map(
    ([method, { scores, kept }]) => `${METHODS[method]} ${scores[block].toFixed(2)}, ${kept[block] ? "kept" : "dropped"}`,
  );
  const rows = {
    Selector: make("code", "selector", chain(data.elements, owner, 1).join(" > ")),
    Inside: names.length > 0 && make("code", "", names.join(" ")),
    Path: template && make("code", "path", chain(template.steps, template.paths[block], 1).join(" > ")),
    Methods: verdicts.join(" · "),
    Factors: factorsOf(block),
  };
  const shown = Object.entries(rows).filter(([, value]) => value);
  return make("dl", "details", ...shown.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]));
}

function factorsOf(block) {
  return `gravity ${number(factors.gravity[block])} · relatedness ${number(factors.relatedness[block])}`;
}

const rowFor = (block) => $("blocks").querySelector(`li[value="${block + 1}"]`);

function showRows(start) {
  const { listed } = state;
  const focused = $("blocks").contains(document.activeElement);
  state.start = start;
  $("blocks").replaceChildren(...listed.slice(start, start + ROWS).map(rowOf));
  if (listed.length && !rowFor(state.current)) $("blocks").firstChild.tabIndex = 0;
  if (focused) $("blocks").querySelector('[tabindex="0"]')?.focus({ preventScroll: true });
  $("no-blocks").hidden = listed.length > 0;
  $("pager").hidden = listed.length <= ROWS;
  $("earlier").disabled = start === 0;
  $("later").disabled = start + ROWS >= listed.length;
  const end = Math.min(start + ROWS, listed.length);
  $("range").textContent = `${number(start + 1)}–${number(end)} of ${number(listed.length)}`;
}

// Bring a block, or the first listed one after it, to near the top of the list.
function reveal(block) {
  const found = state.listed.findIndex((each) => each >= block);
  const at = found < 0 ? Math.max(state.listed.length - 1, 0) : found;
  showRows(at - (at % ROWS));
  $("list").scrollTop = $("blocks").children[Math.max((at % ROWS) - 3, 0)]?.offsetTop ?? 0;
  drawPlot();
}

function filterBlocks(anchor = Math.max(state.current, 0)) {
  const words = $("search").value.trim().toLowerCase();
  const [, wanted] = FILTERS[state.filter];
  state.listed = everyBlock.filter((block) => wanted(block) && (!words || texts[block].toLowerCase().includes(words)));
  reveal(anchor);
}

function select(block) {
  const before = state.current;
  state.current = block;
  if (!state.listed.includes(block)) {
    $("search").value = "";
    $("filters").firstChild.click();
  } else if (!rowFor(block)) reveal(block);
  for (const row of $("blocks").querySelectorAll('[tabindex="0"]')) row.tabIndex = -1;
  for (const each of [before, block]) rowFor(each)?.replaceWith(rowOf(each));
  rowFor(block).focus();
  drawPlot();
}

// The first and last blocks on screen.
function seen() {
  const { scrollTop, clientHeight } = $("list");
  const rows = [...$("blocks").children].filter(
    (row) => row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight,
  );
  return rows.length ? [rows[0].value - 1, rows.at(-1).value - 1] : null;
}

function drawPlot() {
  const model = state.method === "auto" ? null : data.methods.auto.scores;
  plot.draw({ ...verdict(), model, seen: seen(), current: state.current });
}

function showReadout(block) {
  const { scores, kept } = verdict();
  const parts =
    block >= 0
      ? [`Block ${number(block + 1)}`, `score ${scores[block].toFixed(2)}`, factorsOf(block), clip(texts[block], 200)]
      : [`${number(kept.filter(Boolean).length)} of ${number(texts.length)} blocks kept. Click the plot to go to one.`];
  $("readout").textContent = parts.join(" · ");
}

// The result

const TAGS = new Set(
  `a blockquote br caption code dd del dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre strong sub sup table
  tbody td th thead tr ul`.split(/\s+/),
);

// Copy up to `budget` nodes of some HTML, with no attribute that could load anything. Returns whether that was all.
function inert(html, target, budget) {
  const holder = document.createElement("template"); // what is parsed into a template neither runs nor loads
  holder.innerHTML = html.slice(0, budget * 200);
  const copies = new Map([[holder.content, target]]);
  const walker = document.createTreeWalker(holder.content, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (copies.size > budget) return false;
    let copy = node.nodeValue;
    if (node.localName === "img") copy = make("span", "picture", `Image: ${node.getAttribute("alt") || "not loaded"}`);
    else if (node.localName) copy = make(TAGS.has(node.localName) ? node.localName : "span");
    if (node.localName) {
      for (const name of ["start", "type", "value"]) {
        if (node.hasAttribute(name)) copy.setAttribute(name, node.getAttribute(name));
      }
      const address = node.getAttribute("href") ?? node.getAttribute("src");
      if (address) copy.title = clip(address, 500);
    }
    copies.get(node.parentNode).append(copy);
    copies.set(node, copy);
  }
  return html.length <= budget * 200;
}

function showResult(budget = 1) {
  state.budget = budget;
  const rendered = state.view === "rendered";
  const content = verdict().document[rendered ? "html" : state.view];
  const target = rendered ? make("div") : make("pre", "", content.slice(0, budget * CHARACTERS));
  $("more").hidden = rendered ? inert(content, target, budget * NODES) : content.length <= budget * CHARACTERS;
  quoted($("result")).replaceChildren(content ? target : make("p", "nothing", "Nothing was found."));
}

function showMetadata() {
  const rows = Object.entries(METADATA).flatMap(([field, label]) => {
    let value = verdict().document[field] ?? "";
    value = typeof value === "number" ? value.toFixed(2) : [value].flat().join("; ");
    if (!value && !["title", "authors", "date"].includes(field)) return [];
    const names = WIDE.includes(field) ? `${field} wide` : field;
    return [make("dt", "", label), quoted(make("dd", names, clip(value, 500) || "–"))];
  });
  $("metadata").replaceChildren(...rows);
}

function showMethod() {
  const { document: result, kept, recovered } = verdict();
  const origin = recovered && "The body comes from the page's JSON-LD, so none of the blocks that it shows is kept.";
  const misfit = template && !template.fits && "The template does not fit this page, so it was not used.";
  $("note").textContent = [STATUSES[result.status], origin, misfit].filter(Boolean).join(" ");
  $("note").hidden = !$("note").textContent;
  $("page").textContent = clip(result.url ?? result.title ?? "", 300);
  const lane = state.method === "auto" ? ["Model score"] : ["Score", make("small", "", "dashes: model")];
  $("score-lane").replaceChildren(...lane);
  for (const button of $("filters").children) {
    const [label, wanted] = FILTERS[button.value];
    button.replaceChildren(label, make("small", "", number(everyBlock.filter(wanted).length)));
  }
  showReadout(-1);
  showMetadata();
  showResult();
  const onScreen = seen();
  filterBlocks(onScreen ? (state.listed[state.listed.indexOf(onScreen[0]) + 3] ?? 0) : kept.indexOf(1));
}

// Wiring

choice("methods", "method", METHODS, showMethod);
choice("views", "view", VIEWS, showResult);
const filterLabels = Object.fromEntries(Object.entries(FILTERS).map(([name, [label]]) => [name, label]));
choice("filters", "filter", filterLabels, filterBlocks);
for (const button of $("methods").children) {
  if (!data.methods[button.value]) Object.assign(button, { disabled: true, title: "Needs a template" });
}
$("filters").querySelector('[value="disputed"]').title = "Blocks on which the methods disagree";
$("search").oninput = () => filterBlocks(0);
$("more").onclick = () => showResult(state.budget * 4);
$("earlier").onclick = () => reveal(state.listed[state.start - ROWS]);
$("later").onclick = () => reveal(state.listed[state.start + ROWS]);
$("list").onscroll = drawPlot;
$("blocks").onclick = ({ target }) => {
  const row = target.closest("li");
  if (row && !row.ariaCurrent && getSelection().isCollapsed) select(row.value - 1);
};
$("blocks").onkeydown = (event) => {
  const at = state.listed.indexOf(event.target.closest("li").value - 1);
  if (!(event.key in STEPS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  select(state.listed[Math.max(0, Math.min(state.listed.length - 1, at + STEPS[event.key]))]);
};
document.onkeydown = (event) => {
  if (event.target === $("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[123]$/.test(event.key)) $("methods").children[event.key - 1].click();
  if (event.key === "/") {
    event.preventDefault();
    $("search").focus();
  }
};
if (texts.length) {
  $("plot").onpointermove = (event) => showReadout(plot.blockAt(event));
  $("plot").onpointerleave = () => showReadout(-1);
  $("plot").onclick = (event) => select(plot.blockAt(event));
}
showMethod();
new ResizeObserver(drawPlot).observe($("plot"));
matchMedia("(prefers-color-scheme: dark)").onchange = drawPlot;
