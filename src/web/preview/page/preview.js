// Asks the server for news and shows it. A game's words only ever go into the page as text.

/** @typedef {{id: string, name: string, count: number, front: string, back: string | null, width: number, height: number, guides: string}} Row */
/** @typedef {{name: string, kind: string, size: string, width: number, height: number, rows: Row[]}} Component */
/** @typedef {{label: string, image: string, width: number, height: number}} Page */
/** @typedef {{title: string, designs: string[], design: string | null, components: Component[], sheets: Page[], rulebook: Page[]}} View */
/**
 * @typedef {{severity: string, code: string, message: string, file: string | null, line: number | null,
 *   hint: string | null, excerpt: string | null, ids: string[]}} Finding
 */
/** @typedef {{version: number, stale: boolean, playing: boolean, hasRules: boolean, findings: Finding[], view: View | null}} State */
/**
 * A piece or a page, as it is shown.
 * @typedef {{key: string, label: string, note: string, tone: string, images: string[], guides: string | null,
 *   width: number, height: number, scale: number}} Exhibit
 */

const POLL_MS = 80;
const RETRY_MS = 1000;
/** How many pieces of a component, or pages, are added to the page at a time. */
const BATCH = 400;
/** Boards and pages are shown as if no larger than this, in millimetres. */
const LARGEST = 190;
const TABS = ["pieces", "sheets", "rulebook"];

/** @type {State | null} */
let state = null;
let isConnected = true;
let lastRetry = 0;
let limit = BATCH;
let closeupKey = "";
let shownTab = "";
/** @type {Map<string, number>} How far each tab is scrolled. */
const scrolled = new Map();
/** @type {WeakMap<HTMLElement, string>} All that each figure shows, but for its pictures. */
const shownFrames = new WeakMap();

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (byId(id));
const closeup = /** @type {HTMLDialogElement} */ (byId("closeup"));

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Gives `parent` one child for each item. Children are reused, so an old picture stays until the new one has come.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {() => HTMLElement} create
 * @param {(child: HTMLElement, item: Item, index: number) => void} update
 */
function fill(parent, items, create, update) {
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  children.slice(items.length).forEach((child) => child.remove());
  items.forEach((item, index) => update(children[index] ?? parent.appendChild(create()), item, index));
}

const newImage = () => Object.assign(new Image(), { loading: "lazy" });
const newFigure = () => make("figure", "", make("button", ""), make("figcaption", ""));
const newSection = () => make("section", "", make("h2", ""), make("p", ""), make("div", "pieces"));

/**
 * @param {HTMLElement} figure
 * @param {Exhibit} exhibit
 */
function showExhibit(figure, exhibit) {
  const [button, caption] = figure.children;
  const style = `--width: ${exhibit.width}; --height: ${exhibit.height}; --scale: ${exhibit.scale}`;
  // Writing even the same again would have the browser lay out hundreds of figures at each save.
  const frame = JSON.stringify([exhibit.tone, exhibit.key, style, exhibit.label, exhibit.note]);
  if (shownFrames.get(figure) !== frame) {
    shownFrames.set(figure, frame);
    figure.className = exhibit.tone;
    figure.dataset.key = exhibit.key;
    figure.style.cssText = style;
    caption.replaceChildren(exhibit.label, make("span", "", exhibit.note));
  }
  fill(button, exhibit.images, () => make("span", ""), (face, image, side) => {
    face.className = side === 0 ? "face" : "face back";
    fill(face, exhibit.guides ? [image, exhibit.guides] : [image], newImage, (layer, name, depth) => {
      layer.className = depth === 0 ? "" : "guides";
      layer.setAttribute("alt", depth > 0 ? "" : exhibit.label + (side === 0 ? "" : ", back"));
      if (layer.getAttribute("src") !== `/image/${name}`) layer.setAttribute("src", `/image/${name}`);
    });
  });
}

/**
 * The worst finding's severity, by a row's id.
 * @param {Finding[]} findings Errors first.
 */
function tonesOf(findings) {
  /** @type {Map<string, string>} */
  const tones = new Map();
  for (const { ids, severity } of [...findings].reverse()) {
    for (const id of ids) tones.set(id, severity);
  }
  return tones;
}

/**
 * @param {Component} component
 * @param {Map<string, string>} tones
 * @returns {Exhibit[]}
 */
function piecesOf({ name, rows, width, height }, tones) {
  const wanted = input("search").value.trim().toLowerCase();
  const scale = Math.min(1, LARGEST / Math.max(width, height)) * (Math.max(width, height) < 40 ? 1.5 : 1);
  const exhibits = rows.map((row) => ({
    key: row.id,
    label: row.name,
    note: `× ${row.count}`,
    tone: tones.get(row.id) ?? "",
    images: row.back ? [row.front, row.back] : [row.front],
    guides: row.guides,
    width: row.width,
    height: row.height,
    scale,
  }));
  return exhibits.filter((exhibit) => `${name} ${exhibit.label}`.toLowerCase().includes(wanted));
}

/**
 * @param {Page[]} pages
 * @returns {Exhibit[]}
 */
function pagesOf(pages) {
  return pages.map(({ label, image, width, height }) => {
    return { key: label, label, note: "", tone: "", images: [image], guides: null, width, height, scale: LARGEST / 1.1 / width };
  });
}

/** @param {View} view */
function showDesigns({ designs, design }) {
  const select = /** @type {HTMLSelectElement} */ (byId("design"));
  byId("designs").hidden = designs.length === 0;
  if (select.length !== designs.length + 1) {
    select.replaceChildren(new Option("as in the file", ""), ...designs.map((name) => new Option(name)));
  }
  select.value = design ?? "";
  byId("keep").hidden = design === null;
  byId("keep").textContent = `To print this look, add --design ${design}, or write design = "${design}" under [game].`;
}

/**
 * @param {View} view
 * @param {Finding[]} findings
 */
function showView(view, findings) {
  document.title = `${view.title} · gamepress`;
  byId("title").textContent = view.title;
  showDesigns(view);
  byId("tab-rulebook").hidden = view.rulebook.length === 0;
  const tab = TABS.find((name) => location.hash === `#${name}` && !byId(`tab-${name}`).hidden) ?? "pieces";
  const main = byId("main");
  scrolled.set(shownTab, main.scrollTop);
  for (const name of TABS) {
    byId(`tab-${name}`).setAttribute("aria-current", String(name === tab));
    byId(`view-${name}`).hidden = name !== tab;
  }
  for (const id of ["search", "backs", "guides"]) input(id).disabled = tab !== "pieces";

  /** @type {Exhibit[][]} */
  let groups;
  if (tab === "pieces") {
    const tones = tonesOf(findings);
    groups = view.components.map((component) => piecesOf(component, tones));
    fill(byId("view-pieces"), view.components, newSection, (section, { name, kind, size, rows }, index) => {
      const [heading, summary, pieces] = section.children;
      section.hidden = groups[index].length === 0;
      heading.textContent = name;
      summary.textContent = `${kind} · ${counted(rows.reduce((sum, row) => sum + row.count, 0), "piece")} · ${size}`;
      fill(pieces, groups[index].slice(0, limit), newFigure, showExhibit);
    });
  } else {
    groups = [pagesOf(tab === "sheets" ? view.sheets : view.rulebook)];
    fill(byId(`view-${tab}`), groups[0].slice(0, limit), newFigure, showExhibit);
  }
  byId("more").hidden = groups.every((group) => group.length <= limit);
  byId("unmatched").hidden = tab !== "pieces" || input("search").value === "" || groups.some((group) => group.length > 0);
  if (tab !== shownTab) main.scrollTop = scrolled.get(tab) ?? 0;
  shownTab = tab;
  const chosen = groups.flat().filter((exhibit) => exhibit.key === closeupKey);
  fill(byId("enlarged"), chosen, newFigure, showExhibit);
  closeup.classList.toggle("page", tab !== "pieces");
  if (chosen.length === 0) closeup.close();
  else if (!closeup.open) {
    closeup.showModal();
    closeup.scrollTo(0, 0);
  }
}

/**
 * What stands between backticks becomes code.
 * @param {string} text
 */
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));

/** @param {Finding} finding */
function describe({ severity, code, message, file, line, excerpt, hint, ids }) {
  const place = file && (line ? `${file}:${line}` : file);
  const parts = Object.entries({ code: `${severity} · ${code}`, message, place, excerpt, hint: hint && `Hint: ${hint}` });
  const lines = parts.flatMap(([name, text]) => (text ? [make("p", name, ...(name === "excerpt" ? [text] : withCode(text)))] : []));
  const link = make("button", "", "Show the piece");
  link.dataset.piece = ids[0];
  return make("li", severity, ...lines, ...(ids.length > 0 ? [link] : []));
}

/** @param {State} state */
function showFindings({ findings, playing, hasRules }) {
  const errors = findings.filter((finding) => finding.severity === "error").length;
  const warnings = findings.length - errors;
  const counts = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  byId("verdict").textContent = counts.join(", ") || (playing ? "Checking…" : "Nothing to mend");
  byId("verdict").className = findings[0]?.severity ?? (playing ? "" : "fine");
  byId("playing").hidden = !playing;
  const unchecked = hasRules
    ? "Not checked here: whether a card is too strong, and whether a back gives its card away. `gamepress check` does both."
    : "Only the print is checked, since no game was played.";
  byId("unchecked").replaceChildren(...withCode(unchecked));
  byId("unchecked").hidden = playing;
  byId("findings").replaceChildren(...findings.slice(0, BATCH).map(describe));
}

function notice() {
  if (!isConnected) return "The preview has stopped. Run gamepress preview again, and this page will carry on.";
  if (!state?.stale) return "";
  return state.view ? "The files have an error, so this is the last good view." : "Mend the error and save, and the game will appear here.";
}

function show() {
  document.body.style.setProperty("--zoom", input("zoom").value);
  document.body.classList.toggle("no-guides", !input("guides").checked);
  document.body.classList.toggle("no-backs", !input("backs").checked);
  byId("notice").textContent = notice();
  byId("notice").hidden = notice() === "";
  if (state) showFindings(state);
  if (state?.view) showView(state.view, state.findings);
}

/** A browser never asks again for a picture that it could not get, as when the server was stopped. */
function retryImages() {
  for (const image of document.querySelectorAll("img[data-failed]")) {
    image.removeAttribute("data-failed");
    image.setAttribute("src", image.getAttribute("src") ?? "");
  }
}

async function follow() {
  const [known, wasConnected] = [state, isConnected];
  try {
    const response = await fetch(`/state?known=${known?.version ?? ""}`);
    if (response.status === 200) state = /** @type {State} */ (await response.json());
    isConnected = true;
  } catch {
    isConnected = false;
  }
  setTimeout(follow, isConnected ? POLL_MS : RETRY_MS);
  if (state !== known || isConnected !== wasConnected) show();
  if (isConnected && Date.now() - lastRetry > RETRY_MS) {
    lastRetry = Date.now();
    retryImages();
  }
}

document.addEventListener("error", ({ target }) => target instanceof Image && target.toggleAttribute("data-failed", true), true);
addEventListener("hashchange", show);
// The switch of designs is set from the server's answer, which would undo the choice being made.
addEventListener("input", ({ target }) => target === byId("design") || show());
addEventListener("click", ({ target }) => {
  const key = /** @type {Element} */ (target).closest("figure")?.dataset.key;
  const piece = /** @type {HTMLElement} */ (target).dataset.piece;
  if (target === byId("more")) limit += BATCH;
  else if (piece) {
    input("search").value = "";
    location.hash = "pieces";
    closeupKey = piece;
  } else if (closeup.open) closeupKey = "";
  else if (key) closeupKey = key;
  else return;
  show();
});
byId("design").addEventListener("change", () => fetch("/design", { method: "POST", body: input("design").value }));
byId("options").addEventListener("click", () => {
  byId("options").setAttribute("aria-expanded", String(document.body.classList.toggle("with-options")));
});
// On a phone the findings lie folded, so that the pieces get the screen.
const narrow = matchMedia("(max-width: 55rem)");
const foldFindings = () => byId("panel").toggleAttribute("open", !narrow.matches);
narrow.addEventListener("change", foldFindings);
foldFindings();
closeup.addEventListener("close", () => (closeupKey = ""));
void follow();
