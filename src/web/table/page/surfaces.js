// What has a geometry of its own, and can be drawn at any scale: a board, a grid and a score sheet.

/** @import {Look, Path, Sheet, Spot} from "./types.js" */
/** @import {Size} from "./pieces.js" */
/** @import {Box} from "./placing.js" */
/** @import {ZoneView} from "./zones.js" */
import { make, redraw, setChildren, setLengths, withAttributes } from "./dom.js";
import { along } from "./placing.js";
import { addressOf } from "./server.js";

const SVG = "http://www.w3.org/2000/svg";
/** In nominal millimetres, along a board's longer side, whatever its real size. */
const COMMON_BOARD = 260;
const OWN_BOARD = 175;
/** A larger grid is shown only as far as it is in use, as an open one is. */
const LARGEST_WHOLE_GRID = 100;
/** A space on a board that is this many times as long as it is wide is a route. */
const ROUTE_RATIO = 4;

let outlineCount = 0;

/**
 * Lengths are in the surface's own units. `core` is the part that holds the zones, `middle` is where one of them is
 * tapped, `nominal` is its nominal millimetres to a unit, and `mostScale` is the most pixels to a unit that it needs.
 * @typedef {{element: HTMLElement, views: () => ZoneView[], size: () => Size, core: () => Box,
 *   middle: (view: ZoneView) => number[], nominal: () => number, mostScale: () => number,
 *   draw: (scale: number) => void}} Surface
 */

/**
 * @param {number[]} area As shares.
 * @param {Size} size
 * @returns {Box}
 */
const boxOf = ([left, top, across, down], { width, height }) => ({
  x: left * width,
  y: top * height,
  width: across * width,
  height: down * height,
});

/**
 * @param {Box[]} boxes
 * @returns {Box}
 */
function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * The route that a zone is drawn on, if it is one. A thin space is a route along its length.
 * @param {Spot} spot
 * @param {Size} board
 * @returns {Path | null}
 */
function pathOf({ path, area }, board) {
  if (path) return path;
  const { x, y, width, height } = boxOf(area, board);
  if (Math.max(width, height) < Math.min(width, height) * ROUTE_RATIO) return null;
  const [across, down] = [x + width / 2, y + height / 2];
  const ends = width > height ? [x, down, x + width, down] : [across, y, across, y + height];
  return { points: [ends.slice(0, 2), ends.slice(2)], width: Math.max(Math.min(width, height), 5), slots: [] };
}

/**
 * A ring around a route, which leaves its colour to be seen, and a line along it to tap.
 * @param {Path} path
 */
function outline({ points, width }) {
  const id = `way-${outlineCount++}`;
  /** @type {(tag: string, attributes: Record<string, string>, ...children: Element[]) => Element} */
  const svg = (tag, attributes, ...children) => {
    const element = withAttributes(document.createElementNS(SVG, tag), attributes);
    element.append(...children);
    return element;
  };
  /** @type {(extra: number, attributes: Record<string, string>) => Element} */
  const line = (extra, attributes) =>
    svg("polyline", { points: points.join(" "), "stroke-width": String(width + extra), ...attributes });
  const box = around(points.map(([x, y]) => ({ x: x - width - 9, y: y - width - 9, width: 2 * width + 18, height: 2 * width + 18 })));
  const bounds = Object.fromEntries(Object.entries(box).map(([name, length]) => [name, String(length)]));
  const hole = svg("mask", { id, maskUnits: "userSpaceOnUse", ...bounds }, line(12, { stroke: "#fff" }), line(1, { stroke: "#000" }));
  const ring = svg("g", { mask: `url(#${id})` }, line(9, { stroke: "#0009" }), line(7, { class: "ring" }));
  return svg("svg", { class: "way", "aria-hidden": "true" }, hole, ring, line(16, { class: "reach" }));
}

/**
 * @param {HTMLImageElement} image
 * @param {Look} look
 */
const showFace = (image, look) =>
  withAttributes(image, { src: look.image && addressOf(look.image), alt: look.name ?? "", class: look.shape });

/**
 * @param {ZoneView[]} views The zones that lie on it.
 * @param {() => Look} look
 * @returns {Surface}
 */
export function board(views, look) {
  const image = Object.assign(new Image(), { draggable: false });
  const element = make("div", "board", image, ...views.map((view) => view.element));
  const spotOf = (/** @type {ZoneView} */ view) => /** @type {Spot} */ (view.zone.spot);
  const box = (/** @type {ZoneView} */ view) => boxOf(spotOf(view).area, look());
  const longer = () => Math.max(look().width, look().height);
  return {
    element,
    views: () => views,
    size: look,
    core: () => around(views.map(box)),
    nominal: () => (views[0].zone.owner === null ? COMMON_BOARD : OWN_BOARD) / longer(),
    mostScale: () => 1400 / longer(),
    middle(view) {
      const [path, { x, y, width, height }] = [pathOf(spotOf(view), look()), box(view)];
      const point = path ? along(path.points, 0.5) : { x: x + width / 2, y: y + height / 2 };
      return [point.x, point.y];
    },
    draw(scale) {
      showFace(image, look());
      setLengths(element, { width: look().width * scale, height: look().height * scale });
      for (const view of views) {
        const [route, { x, y, width, height }] = [pathOf(spotOf(view), look()), box(view)];
        const inZone = (/** @type {number[]} */ point) => [(point[0] - x) * scale, (point[1] - y) * scale];
        const path = route && { points: route.points.map(inZone), slots: route.slots.map(inZone), width: route.width * scale };
        view.setting = { scale, path: path ?? undefined };
        view.cell = { width: width * scale, height: height * scale };
        setLengths(view.element, { left: x * scale, top: y * scale });
        view.setRoom(view.cell.width, view.cell.height);
        if (path) setChildren(view.element, [outline(path), view.area, view.caption]);
      }
    },
  };
}

/**
 * A grid that lies on no board. Its unit is a nominal millimetre.
 * @param {() => ZoneView[]} all An open grid's cells come and go.
 * @param {() => Size} cell
 * @returns {Surface}
 */
export function grid(all, cell) {
  const element = make("div", "grid");
  const placeOf = (/** @type {ZoneView} */ { zone }) => {
    const [columns, index] = [zone.grid?.[0] ?? 1, (zone.number ?? 1) - 1];
    return zone.cell ?? [index % columns, Math.floor(index / columns)];
  };
  const unitBox = (/** @type {ZoneView} */ view, margin = 0) => {
    const [x, y] = placeOf(view);
    return { x: x - margin, y: y - margin, width: 1 + 2 * margin, height: 1 + 2 * margin };
  };
  /** In cells. It has a free one on each side, so that it does not shift when those are offered. */
  const extent = () => {
    const views = all();
    const whole = views[0]?.zone.grid && !views[0].zone.cell ? around(views.map((view) => unitBox(view))) : null;
    if (whole && views.length <= LARGEST_WHOLE_GRID) return whole;
    const used = views.filter((view) => view.pieces.length > 0 || view.isChosen);
    if (used.length === 0) return whole ?? { x: -1, y: -1, width: 3, height: 3 };
    return around(used.map((view) => unitBox(view, view.pieces.length > 0 ? 1 : 0)));
  };
  const size = () => {
    const [{ width, height }, one] = [extent(), cell()];
    return { width: width * one.width, height: height * one.height };
  };
  return {
    element,
    views: all,
    size,
    core: () => ({ x: 0, y: 0, ...size() }),
    nominal: () => (cell().height < 50 ? 1.3 : 0.7),
    mostScale: () => 130 / Math.min(cell().width, cell().height),
    middle(view) {
      const [[column, row], { x, y }, one] = [placeOf(view), extent(), cell()];
      return [(column - x + 0.5) * one.width, (row - y + 0.5) * one.height];
    },
    draw(scale) {
      const [{ x, y, width: columns, height: rows }, one] = [extent(), cell()];
      const [width, height] = [one.width * scale, one.height * scale];
      const isInside = (/** @type {number[]} */ [column, row]) =>
        column >= x && column < x + columns && row >= y && row < y + rows;
      const views = all().filter((view) => isInside(placeOf(view)));
      const isOpen = all().some((view) => view.zone.cell);
      const gap = isOpen ? 0 : Math.min(width * 0.05, 4);
      element.classList.toggle("open", isOpen);
      setLengths(element, { width: columns * width, height: rows * height });
      setChildren(
        element,
        views.map((view) => view.element),
      );
      for (const view of views) {
        const [column, row] = placeOf(view);
        view.setting = { fills: isOpen };
        view.cell = { width: width - gap, height: height - gap };
        setLengths(view.element, { left: (column - x) * width + gap / 2, top: (row - y) * height + gap / 2 });
        view.setRoom(view.cell.width, view.cell.height);
      }
    },
  };
}

/**
 * @param {() => Sheet} sheet
 * @param {() => Look} look
 * @param {(seat: number) => string} nameOf
 * @returns {Surface}
 */
export function scoreSheet(sheet, look, nameOf) {
  const image = Object.assign(new Image(), { draggable: false });
  const writing = make("div", "writing");
  const element = make("div", "board", image, writing);
  const longer = () => Math.max(look().width, look().height);
  return {
    element,
    views: () => [],
    size: look,
    core: () => ({ x: 0, y: 0, width: look().width, height: look().height }),
    nominal: () => COMMON_BOARD / longer(),
    mostScale: () => 760 / longer(),
    middle: () => [0, 0],
    draw(scale) {
      const size = { width: look().width * scale, height: look().height * scale };
      showFace(image, look());
      setLengths(element, size);
      redraw(writing, [sheet().entries, size], () =>
        sheet().entries.map(({ area, text, seat, line }) => {
          const { x, y, width, height } = boxOf(area, size);
          const entry = withAttributes(make("span", "", text), { "aria-label": `${nameOf(seat)}, ${line}: ${text}` });
          const fontSize = Math.min(height * 0.8, (width * 1.6) / Math.max(text.length, 2));
          setLengths(entry, { left: x, top: y, width, height, "font-size": fontSize });
          return entry;
        }),
      );
    },
  };
}
