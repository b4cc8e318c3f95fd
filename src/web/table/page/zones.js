// One zone on the table: its pieces, how much room it needs, and where each piece lies in that room.

/** @import {Look, Path, Zone} from "./types.js" */
/** @import {Placement, Size} from "./pieces.js" */
import { FINGER, clamp, groupBy, last, make, redraw, setChildren, setLengths, withAttributes } from "./dom.js";
import { Piece, keyOf, nominalSize } from "./pieces.js";
import { along, inCascade, inCell, onPath, onTile, ridesOn } from "./placing.js";
import { say } from "./words.js";

/** In pixels: between pieces, one line of a piece's notes, a letter of them, and the least size of a token. */
export const GAP = 5;
const TAG_LINE = 15;
const TAG_LETTER = 6.2;
const LEAST_TOKEN = 24;
/** In pixels: a narrower card cannot be told from the next. */
const LEAST_CLEAR_CARD = 30;
/** In nominal millimetres. A lower piece is a token or a die. */
export const CARD_HEIGHT = 50;
/** A row with more is a heap, and is not laid out piece by piece. */
const LONGEST_ROW = 16;
/** The share of its size that a card keeps when it lies sideways in a row. */
const SIDEWAYS_SHARE = 0.82;
/** A common zone keeps its room for this many steps, so that the table does not shift at every trick. */
const LINGER_STEPS = 6;

/**
 * How a zone that stands by itself is laid out. A `mini` one only shows how much there is, beside its owner's name.
 * @typedef {"apart" | "fan" | "heap" | "mini"} Style
 * @typedef {{style: Style, columns: number, rows: number, stride: number, pitch: number, scale: number}} Plan
 */

export class ZoneView {
  /** @type {Piece[]} From the bottom up. */
  pieces = [];
  area = make("div", "area");
  /** Lies over the zone while the zone itself can be chosen. */
  target = Object.assign(make("div", "target"), { hidden: true });
  caption = make("p", "caption");
  element = make("div", "zone", this.area, this.caption);
  /** @type {HTMLElement[]} What a choice in the making has laid over it. */
  overlays = [];
  /** How many stacks it has room for. */
  capacity = 0;
  /** @type {{position: number, count: number}[]} */
  recent = [];
  /** @type {Size | null} The largest piece that it has held, in nominal millimetres. */
  largest = null;
  /** Whether its pieces are offered, and so must each be in a finger's reach. */
  isChosenFrom = false;
  /** Whether the zone itself is offered. */
  isChosen = false;
  stacksCopies = false;
  /** @type {Size} */
  room = { width: 0, height: 0 };
  /** @type {Size} */
  cell = { width: 0, height: 0 };
  /** @type {Plan | null} `null` for one cell of a list, a grid or a board. */
  plan = null;
  /** @type {{scale?: number, fills?: boolean, cascades?: boolean, path?: Path}} How a cell holds its pieces. */
  setting = {};

  /**
   * @param {Zone} zone
   * @param {boolean} isYours
   */
  constructor(zone, isYours) {
    this.zone = zone;
    this.isYours = isYours;
    this.isCell = zone.number !== null || zone.spot !== null || zone.cell !== null || zone.isOneOfPiles;
    this.area.append(this.target);
  }

  /** Whether each piece has a place that stays empty when it is taken. */
  get keepsPlaces() {
    const areDice = this.pieces.length > 0 && this.pieces.every((piece) => piece.look.isDie);
    return !this.isCell && (this.zone.kind === "spread" || (areDice && this.zone.kind !== "pile"));
  }

  /**
   * Keeps the pieces that it has where it can, so that only what has changed moves.
   * @param {Zone} zone
   * @param {Look[]} looks
   */
  update(zone, looks) {
    this.zone = zone;
    const staysPut = zone.pieces.length === this.pieces.length && (this.keepsPlaces || !this.isYours);
    const spare = groupBy(staysPut ? [] : this.pieces, (piece) => keyOf(piece.look));
    const kept = zone.pieces.map((look, index) =>
      staysPut ? this.pieces[index] : spare.get(keyOf(looks[look]))?.shift(),
    );
    const others = [...spare.values()].flat();
    this.pieces = zone.pieces.map((look, index) => {
      const piece = kept[index] ?? others.shift() ?? new Piece(looks[look]);
      piece.turnTo(looks[look]);
      piece.lieAs(zone, index);
      return piece;
    });
  }

  /** The pieces that stand on another, or on the zone's cell. */
  riders() {
    if (this.setting.path || this.zone.kind === "pile") return [];
    const [bottom] = this.pieces;
    return this.pieces.filter((piece) => (this.isCell ? ridesOn(piece, bottom) : piece.spot && piece !== bottom));
  }

  /** Pieces that lie on one another, each stack from the bottom up, in the order in which they are shown. */
  stacks() {
    const { kind } = this.zone;
    if (kind === "away") return [];
    if (kind === "pile") {
      const covered = this.pieces.filter((piece) => !piece.isPeeked);
      const peeked = this.pieces.filter((piece) => piece.isPeeked).map((piece) => [piece]);
      if (peeked.length > 0 && this.pieces.length <= LONGEST_ROW && !this.isCell) return this.pieces.map((piece) => [piece]);
      return covered.length > 0 ? [covered, ...peeked] : peeked;
    }
    const riders = this.riders();
    const pieces = this.pieces.filter((piece) => !riders.includes(piece));
    const isSorted = kind === "hand" && this.isYours && pieces.every((piece) => !piece.isPeeked && !piece.look.isBack);
    if (isSorted) pieces.sort((a, b) => (a.look.order ?? 0) - (b.look.order ?? 0));
    const areCards = pieces.some((piece) => piece.look.isCard);
    const longest = !areCards ? 3 : this.isCell ? 1 : kind === "hand" ? 9 : 7;
    this.stacksCopies ||= pieces.length > longest && pieces.every((piece) => piece.look.name !== null);
    const staysApart = this.keepsPlaces || this.setting.path || (riders.length > 0 && !this.isCell);
    if (!this.stacksCopies || staysApart) return pieces.map((piece) => [piece]);
    return [...groupBy(pieces, (piece) => (piece.look.name === null ? piece : piece.likeness)).values()];
  }

  /**
   * Takes note of what it holds now, and settles how many stacks it has room for.
   * @param {number} position
   * @param {boolean} mayLinger
   * @param {Look[]} arriving What is on its way here.
   */
  measure(position, mayLinger, arriving = []) {
    const stacks = this.stacks();
    const taken = new Set(this.pieces.map((piece) => piece.slot));
    let free = 0;
    for (const piece of this.keepsPlaces ? this.pieces : []) {
      while (taken.has(free)) free++;
      if (piece.slot < 0) piece.slot = free++;
    }
    const filled = this.keepsPlaces ? Math.max(0, ...this.pieces.map((piece) => piece.slot + 1)) : stacks.length;
    const count = filled || Math.min(arriving.length, this.zone.kind === "pile" ? 1 : 5);
    const lingers = mayLinger && this.zone.owner === null;
    const since = this.zone.kind === "spread" && count > 0 ? 0 : lingers ? position - LINGER_STEPS : Infinity;
    this.recent = this.recent.filter((earlier) => earlier.position > since && earlier.count > count);
    this.recent.push({ position, count });
    this.capacity = this.recent[0].count;
    for (const look of [...this.pieces.slice(-LONGEST_ROW).map((piece) => piece.look), ...arriving]) {
      const { width, height } = nominalSize(look);
      this.largest = {
        width: Math.max(width, this.largest?.width ?? 0),
        height: Math.max(height, this.largest?.height ?? 0),
      };
    }
    this.writeCaption();
  }

  /** An empty zone gives up its room. */
  get isWanted() {
    return this.zone.kind !== "away" && (this.capacity > 0 || this.isChosen || this.zone.notes.length > 0);
  }

  /**
   * @param {boolean} isFolded Whether there is no room for more than a glimpse.
   * @returns {Style}
   */
  style(isFolded) {
    const { kind, owner, isDiscard } = this.zone;
    const isOpen = this.pieces.some((piece) => !piece.look.isBack);
    if (kind === "hand" && (this.isYours || this.isChosenFrom)) return this.tagLines(Infinity) > 0 ? "apart" : "fan";
    if (this.isChosenFrom || this.pieces.some((piece) => piece.isPeeked) || kind === "spread") return "apart";
    const isMinor = kind === "pile" || isDiscard || (kind === "hand" && !isOpen) || isFolded;
    if (owner !== null && isMinor && !this.isChosen) return "mini";
    return isDiscard || this.capacity > LONGEST_ROW ? "heap" : "apart";
  }

  /**
   * How many lines its pieces' notes take under them.
   * @param {number} width
   */
  tagLines(width) {
    const lines = (/** @type {string} */ tag) => Math.max(1, Math.ceil((tag.length * TAG_LETTER + 6) / width));
    const shown = this.zone.kind === "pile" ? this.pieces.slice(-1) : this.pieces;
    return Math.max(0, ...shown.map(({ tags }) => tags.reduce((sum, tag) => sum + lines(tag), 0)));
  }

  /** All that its size depends on, but for the screen. */
  get sizeKey() {
    const { capacity, isChosen, isChosenFrom, largest, isWanted } = this;
    const marks = [this.style(false), this.tagLines(60), this.hasSideways, this.caption.textContent?.length];
    return [capacity, isChosen, isChosenFrom, isWanted, largest?.width, largest?.height, ...marks].join();
  }

  get hasSideways() {
    return this.pieces.some(({ turn }) => turn % 180 !== 0);
  }

  /**
   * Sizes a zone that stands by itself.
   * @param {Size} piece In nominal millimetres.
   * @param {number} unit Pixels to such a millimetre, or 0 for as little room as can be.
   * @param {number} widest
   * @returns {number} How large a piece comes out, as a unit.
   */
  resize(piece, unit, widest) {
    const isToken = piece.height < CARD_HEIGHT;
    let style = this.style(unit === 0);
    if (style === "fan" && isToken) style = "apart";
    const count = Math.max(this.capacity, 1);
    const shorter = Math.min(piece.width, piece.height);
    const staysLarge = this.isChosenFrom || this.isChosen || style === "fan" || this.pieces.some(({ look }) => look.isDie);
    const least = (staysLarge ? FINGER : LEAST_TOKEN) / shorter;
    const isInline = style === "mini" || (isToken && this.zone.owner !== null && count <= 2);
    const share = this.prominence(style);
    const scale =
      style === "mini"
        ? clamp(unit * 32, 26, isToken ? 30 : 64) / piece.height
        : Math.max(Math.min(unit * share, widest / piece.width, isInline ? FINGER / shorter : Infinity), least);
    const height = piece.height * scale;
    const isTagged = style === "apart" && this.tagLines(Infinity) > 0;
    const sideways = this.hasSideways && style === "apart" ? height * SIDEWAYS_SHARE : 0;
    const width = Math.max(piece.width * scale, sideways, isTagged ? 50 : 0);
    const below = isTagged ? this.tagLines(width) * TAG_LINE + 2 : 0;

    // The ends of a fan lean outward.
    const lean = style === "fan" ? clamp((widest - width) / 2, 0, height * 0.04) : 0;
    const [closest, loosest, most] = {
      apart: [width + GAP, width + GAP, widest],
      fan: [clamp(width * 0.45, FINGER, width), Math.max(width * 0.96, FINGER), widest - 2 * lean],
      heap: [0, width * 0.2, Math.min(widest, width * (this.zone.isDiscard ? 1.5 : 3.6))],
      mini: [0, width * 0.2, width * 2],
    }[style];
    const rows = closest > 0 ? Math.ceil(count / (Math.floor(Math.max(most - width, 0) / closest) + 1)) : 1;
    const columns = Math.ceil(count / rows);
    const stride = Math.min(loosest, Math.max(most - width, 0) / Math.max(columns - 1, 1));
    const pitch = style === "fan" && count > 8 ? Math.max(height * 0.55, FINGER) : height + below + GAP;
    this.plan = { style, columns, rows, stride, pitch, scale };
    this.cell = { width, height };
    this.element.className = `zone ${this.zone.kind} ${style}${isInline ? " inline" : ""}`;
    this.area.style.marginInline = `${lean}px`;
    this.setRoom(width + (columns - 1) * stride, height + below + (rows - 1) * pitch + lean);
    const shown = style === "fan" && columns > 1 ? (stride / width) * (rows > 1 ? Math.min(pitch / height, 1) : 1) : 1;
    const clarity = style === "apart" && !isToken && width < LEAST_CLEAR_CARD ? 0.4 : 1;
    // A card of a large hand is known by its corner, and one of a small hand is read.
    return (style === "mini" ? scale : Math.min(scale / share, unit || scale)) * clarity * shown ** (count > 8 ? 0.4 : 0.9);
  }

  /**
   * Its pieces' size, as a share of that of the most important ones in its part of the table.
   * @param {Style} style
   */
  prominence(style) {
    if (this.zone.kind === "pile" && this.pieces.every((piece) => piece.look.isBack)) return 0.62;
    if (style === "heap") return 0.75;
    return this.isYours && style === "apart" && this.zone.kind !== "hand" && !this.isChosenFrom ? 0.7 : 1;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  setRoom(width, height) {
    this.room = { width, height };
    setLengths(this.area, this.room);
  }

  writeCaption() {
    const { name, kind, notes } = this.zone;
    const count = this.pieces.length;
    const isCounted = kind !== "pile" && count > 1 && this.style(false) !== "apart" && !(this.isYours && kind === "hand");
    const title = this.isCell ? [] : [isCounted ? `${name} · ${count}` : name];
    redraw(this.caption, [title, notes], () => [
      ...title.map((text) => make("span", "", text)),
      ...notes.map((note) => make("span", "note", note)),
    ]);
  }

  /** Puts the pieces in their places. */
  arrange() {
    const stacks = this.stacks();
    const riders = this.riders();
    const tops = stacks.map((stack) => stack[stack.length - 1]);
    setChildren(this.area, [...[...tops, ...riders].map((piece) => piece.element), this.target, ...this.overlays]);
    const placements = this.plan ? this.inRows(tops, this.plan) : this.inCell(tops, riders.length > 0);
    tops.forEach((piece, index) => piece.place(placements[index], stacks[index].length));

    const hostOf = (/** @type {Piece} */ rider) => {
      const under = this.pieces.slice(0, this.pieces.indexOf(rider));
      return this.isCell ? tops.length - 1 : tops.indexOf(last(under, (piece) => tops.includes(piece)) ?? tops[0]);
    };
    for (const [host, group] of groupBy(riders, hostOf)) {
      const tile = placements[host] ?? { x: 0, y: 0, ...this.cell };
      onTile(group, tile).forEach((placement, index) => group[index].place(placement, 1));
    }
    this.placeTarget();

    const { label, title, number, spot, grid, cell } = this.zone;
    const count = this.pieces.length;
    if (this.isCell) this.element.className = this.setting.path ? "zone cell route" : "zone cell";
    this.element.classList.toggle("empty", count === 0);
    const isWorthSaying = !this.isCell || count > 0;
    withAttributes(this.area, {
      role: isWorthSaying ? "group" : null,
      "aria-label": isWorthSaying ? `${label}: ${count || say("empty")}` : null,
    });
    this.area.dataset.number = spot || grid || cell || count > 0 ? "" : String(title ?? number ?? "");
  }

  /** The target covers the zone, or the middle of a route, and is never too small for a finger. */
  placeTarget() {
    const { path } = this.setting;
    const { x, y } = path ? along(path.points, 0.5) : { x: this.room.width / 2, y: this.room.height / 2 };
    const shown = path ? { width: 0, height: 0 } : this.room;
    const [width, height] = [Math.max(shown.width, FINGER), Math.max(shown.height, FINGER)];
    setLengths(this.target, { left: x - width / 2, top: y - height / 2, width, height });
    setLengths(this.target, { "--width": shown.width, "--height": shown.height });
  }

  /**
   * @param {Piece[]} pieces
   * @param {Plan} plan
   * @returns {Placement[]}
   */
  inRows(pieces, { style, rows, pitch, scale, ...plan }) {
    const { keepsPlaces, cell, room } = this;
    // While pieces are on the move, it may hold more than it has room for.
    const count = keepsPlaces ? Math.max(0, ...pieces.map((piece) => piece.slot + 1)) : pieces.length;
    const columns = Math.max(plan.columns, Math.ceil(count / rows));
    const stride = Math.min(plan.stride || cell.width, (room.width - cell.width) / Math.max(columns - 1, 1));
    return pieces.map((piece, index) => {
      const place = keepsPlaces && piece.slot >= 0 ? piece.slot : index;
      const [row, column] = [Math.floor(place / columns), place % columns];
      const filled = keepsPlaces ? columns : Math.min(columns, pieces.length - row * columns);
      const start = style === "fan" ? (room.width - cell.width - (filled - 1) * stride) / 2 : 0;
      const natural = nominalSize(piece.look);
      const shrink = piece.turn % 180 !== 0 && natural.width !== natural.height ? SIDEWAYS_SHARE : 1;
      const [width, height] = [natural.width * scale * shrink, natural.height * scale * shrink];
      const bend = style === "fan" && filled > 1 ? ((2 * column) / (filled - 1) - 1) * Math.min(1, filled / 7) : 0;
      const isCovered = row < Math.floor((count - 1) / columns);
      const isCentred = style === "apart" || width < cell.width;
      const across = column < filled - 1 ? Math.min(cell.width, stride) : cell.width;
      return {
        x: start + column * stride + (cell.width - width) / 2,
        y: row * pitch + (cell.height - height) / 2 + bend * bend * height * 0.04,
        width,
        height,
        open: { width: across, height: isCovered ? Math.min(cell.height, pitch) : cell.height },
        isCentred,
        angle: bend * 4,
      };
    });
  }

  /**
   * @param {Piece[]} pieces
   * @param {boolean} hasRiders
   * @returns {Placement[]}
   */
  inCell(pieces, hasRiders) {
    const { scale, fills, cascades, path } = this.setting;
    if (path) return onPath(pieces, path, scale ?? 1);
    const areCards = pieces.some((piece) => piece.look.isCard);
    if (cascades && areCards) return inCascade(pieces, this.cell, this.room.height);
    const board = { scale, fills: fills || hasRiders, turns: this.zone.spot?.turns };
    // Tiles lie on one another, as they would on a table.
    if (hasRiders || (areCards && !scale)) return pieces.flatMap((piece) => inCell([piece], this.cell, board));
    return inCell(pieces, this.cell, board);
  }
}
