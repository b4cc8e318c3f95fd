// Where pieces lie within one cell of a board or a grid, along a route, and on top of a tile.

/** @import {Path} from "./types.js" */
/** @import {Piece, Placement, Size} from "./pieces.js" */
import { clamp } from "./dom.js";

/** @typedef {Size & {x: number, y: number}} Box */

/** @type {Record<string, number[] | undefined>} Across and down from the middle. */
export const COMPASS = {
  n: [0, -1],
  ne: [1, -1],
  e: [1, 0],
  se: [1, 1],
  s: [0, 1],
  sw: [-1, 1],
  w: [-1, 0],
  nw: [-1, -1],
  centre: [0, 0],
};
/** Where tokens that have no spot of their own go, so that the first few leave the middle of the tile clear. */
const FREE_SPOTS = ["se", "nw", "ne", "sw", "s", "n", "e", "w", "centre"];
/** A token on a tile, as a share of the tile's shorter side. */
const RIDER_SHARE = 0.36;

/** @param {Piece} piece */
const extentOf = ({ look }) => Math.max(look.width, look.height);

/**
 * Whether `piece` stands on `under` and not beside it: it has a spot, or is a token on a card or on a larger tile.
 * @param {Piece} piece
 * @param {Piece} under
 */
export const ridesOn = (piece, under) =>
  piece.spot !== null || (!piece.look.isCard && (under.look.isCard || extentOf(piece) < extentOf(under) * 0.7));

/**
 * @param {Piece[]} riders
 * @param {Box} tile
 * @returns {Placement[]}
 */
export function onTile(riders, tile) {
  const free = FREE_SPOTS.filter((spot) => !riders.some((rider) => rider.spot === spot));
  const side = Math.min(tile.width, tile.height) * RIDER_SHARE;
  const spots = riders.map(({ spot }) => spot ?? free.shift() ?? "centre");
  return riders.map((rider, index) => {
    const [across, down] = COMPASS[spots[index]] ?? [0, 0];
    const nudge = spots.slice(0, index).filter((spot) => spot === spots[index]).length * side * 0.25;
    const [width, height] = [rider.look.width, rider.look.height].map((length) => (length * side) / extentOf(rider));
    return {
      x: tile.x + ((1 + across * 0.94) * (tile.width - width)) / 2 + nudge * (across > 0 ? -1 : 1),
      y: tile.y + ((1 + down * 0.94) * (tile.height - height)) / 2,
      width,
      height,
    };
  });
}

/**
 * Cards that are dealt onto one another, each a little lower.
 * @param {Piece[]} pieces
 * @param {Size} cell
 * @param {number} room The height that they may take.
 * @returns {Placement[]}
 */
export function inCascade(pieces, cell, room) {
  const drop = Math.min(cell.height * 0.3, (room - cell.height) / Math.max(pieces.length - 1, 1));
  return pieces.map((piece, index) => {
    const [placement] = inCell([piece], cell, {});
    const open = index < pieces.length - 1 ? { width: placement.width, height: drop } : placement.open;
    return { ...placement, y: placement.y + index * drop, open, isCentred: index === pieces.length - 1 };
  });
}

/**
 * Pieces that share a cell side by side.
 * @param {Piece[]} pieces
 * @param {Size} cell
 * @param {{scale?: number, turns?: number, fills?: boolean}} board `scale` is its pixels to a millimetre.
 * @returns {Placement[]}
 */
export function inCell(pieces, cell, { scale: trueScale, turns = 0, fills = false }) {
  const columns = Math.ceil(Math.sqrt(pieces.length));
  const part = { width: cell.width / columns, height: cell.height / Math.ceil(pieces.length / columns) };
  return pieces.map(({ look, turn }, index) => {
    const isSideways = (turns * 90 + turn) % 180 === 90;
    const [across, down] = isSideways ? [look.height, look.width] : [look.width, look.height];
    const fitting = Math.min(part.width / across, part.height / down);
    const alone = Math.min(cell.width / across, cell.height / down);
    const wanted = trueScale ? Math.max(trueScale, alone * 0.8) : look.isCard || fills ? alone : alone * 0.86;
    // A pawn that really is larger than its space, or that shares it, may reach over the edge.
    const reach = !look.isCard && trueScale && trueScale > alone * 1.02 ? 1.5 : 1;
    const scale = Math.min(wanted, alone * reach, fitting * reach * (pieces.length > 1 && !look.isCard ? 1.3 : 1));
    const [width, height] = [look.width * scale, look.height * scale];
    return {
      x: ((index % columns) + 0.5) * part.width - width / 2,
      y: (Math.floor(index / columns) + 0.5) * part.height - height / 2,
      width,
      height,
      open: { width: Math.min(across * scale, part.width), height: Math.min(down * scale, part.height) },
      isCentred: true,
      angle: turns * 90,
    };
  });
}

/**
 * The point that lies this share of the way along a line, and the line's length.
 * @param {number[][]} points
 * @param {number} share
 */
export function along(points, share) {
  const lengths = points.slice(1).map(([x, y], index) => Math.hypot(x - points[index][0], y - points[index][1]));
  const length = lengths.reduce((sum, part) => sum + part, 0);
  let [left, index] = [length * share, 0];
  while (index < lengths.length - 1 && left > lengths[index]) left -= lengths[index++];
  const [from, to] = [points[index], points[index + 1] ?? points[index]];
  const part = left / (lengths[index] || 1);
  return { x: from[0] + (to[0] - from[0]) * part, y: from[1] + (to[1] - from[1]) * part, length };
}

/**
 * One piece to each box of a route, or else spread evenly along it.
 * @param {Piece[]} pieces
 * @param {Path} path In pixels from the zone's corner.
 * @param {number} scale The board's pixels to a millimetre.
 * @returns {Placement[]}
 */
export function onPath(pieces, { points, slots, width: thickness }, scale) {
  return pieces.map((piece, index) => {
    const even = along(points, (index + 0.5) / pieces.length);
    const [x, y] = pieces.length === slots.length ? slots[index] : [even.x, even.y];
    const side = clamp(extentOf(piece) * scale, thickness, Math.max(thickness, even.length / pieces.length));
    const [width, height] = [piece.look.width, piece.look.height].map((length) => (length * side) / extentOf(piece));
    return { x: x - width / 2, y: y - height / 2, width, height };
  });
}
