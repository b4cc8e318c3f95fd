// Small helpers. A game's words only ever go into the page as text.

const SVG = "http://www.w3.org/2000/svg";

/** In pixels: the least width and height of anything that is tapped. */
export const FINGER = 44;

/** Strokes on a grid of 24. */
const ICONS = {
  person: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4.5 21c.5-4 3.5-6 7.5-6s7 2 7.5 6",
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4M9 12.5v1M15 12.5v1M9.5 16.7h5",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6.5a6 6 0 0 1 12 0c0 3.5-3 4.5-3 6.5z",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  rules: "M12 6C10 4.5 7 4 3 4.5v14c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5v-14c-4-.5-7 0-9 1.5zM12 6v14",
  log: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6 6 18",
  phone: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 18h2",
  crown: "M4 18 3 7l5 4 4-7 4 7 5-4-1 11z",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  first: "M6 5v14M19 5l-9 7 9 7z",
  previous: "M15 5l-7 7 7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M5 5l9 7-9 7z",
  read: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM15.5 15.5 21 21",
  turn: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 14",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  eye: "M2 12c3-5 6-7 10-7s7 2 10 7c-3 5-6 7-10 7s-7-2-10-7zM12 15a3 3 0 1 0 0-6 3 3 0 0 0 0 6z",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {Icon} name */
export function icon(name) {
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return withAttributes(svg, { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" });
}

/**
 * `null` removes an attribute.
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string | null>} attributes
 */
export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  return element;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {() => void} onClick
 * @param {Icon} [sign]
 */
export function button(className, label, onClick, sign) {
  const element = make("button", className, ...(sign ? [icon(sign)] : []), make("span", "label", label));
  element.addEventListener("click", onClick);
  return withAttributes(element, { type: "button", "aria-label": sign ? label : null, title: sign ? label : null });
}

/**
 * Leaves the same text alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills an element anew only if what it shows has changed, and keeps the focus on the control in the same place.
 * @param {Element} element
 * @param {unknown} source
 * @param {() => (Node | string)[]} draw
 */
export function redraw(element, source, draw) {
  const key = JSON.stringify([document.documentElement.lang, source]);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("button, input, select")]);
  const focused = controls().findIndex((control) => control === document.activeElement);
  element.replaceChildren(...draw());
  controls()[focused]?.focus();
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} lengths In pixels.
 */
export function setLengths(element, lengths) {
  for (const [name, length] of Object.entries(lengths)) element.style.setProperty(name, `${length.toFixed(1)}px`);
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const prefersCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Safari 15 has neither `at` nor `findLast`.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => unknown} [test]
 * @returns {Item | undefined}
 */
export function last(items, test = () => true) {
  for (let index = items.length - 1; index >= 0; index--) if (test(items[index])) return items[index];
  return undefined;
}

/**
 * In the order in which the keys first come up.
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {Element} element */
export function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * How far apart the nearest two of some points are, across or down.
 * @param {number[][]} points
 */
export function spacingOf(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0]);
  let least = Infinity;
  sorted.forEach(([x, y], index) => {
    for (let next = index + 1; next < sorted.length && sorted[next][0] - x < least; next++)
      least = Math.min(least, Math.max(sorted[next][0] - x, Math.abs(sorted[next][1] - y)));
  });
  return least;
}

/**
 * Makes these the children, and leaves alone those that are in place, so that they keep their focus and animations.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}
