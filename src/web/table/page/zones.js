// One zone on the table: its pieces, how much room it needs, and where each piece lies in that room.

/** @import {Look, Zone} from "./types.js" */
/** @import {Placement, Size} from "./pieces.js" */
import { make, redraw, setLengths, withAttributes } from "./dom.js";
import { Piece, keyOf, nominalSize } from "./pieces.js";
import { say } from "./words.js";

/** In pixels: between pieces, and the narrowest strip of a card that a finger can still hit. */
export const GAP = 5;
const NARROWEST = 23;
/** A row with more is a heap, and is not laid out piece by piece. */
const LONGEST_ROW = 12;

/** @typedef {{columns: number, mostInRow: number, rows: number, stride: number, pitch: number, isFan: boolean}} Plan */

export class ZoneView {
  /** @type {Piece[]} From the bottom up. */
  pieces = [];
  area = make("div", "area");
  /** Lies over the zone while the zone itself can be chosen. */
  target = Object.assign(make("div", "target"), { hidden: true });
  caption = make("p", "caption");
  element = make("div", "zone", this.area, this.caption);
  /** The most that it has shown side by side. It keeps that room, so that the table does not shift at every move. */
  capacity = 0;
  /** @type {Size | null} The largest piece that it has held, in nominal millimetres. */
  largest = null;
  /** Whether its pieces have ever been offered, and so must each be in reach. */
  isChosenFrom = false;
  stacksCopies = false;
  /** Pixels to a nominal millimetre, or on a board to a real one. */
  unit = 1;
  /** @type {Size} */
  room = { width: 0, height: 0 };
  /** @type {Size} */
  cell = { width: 0, height: 0 };
  /** @type {Plan | null} `null` for one cell of a list or a board. */
  plan = null;

  /**
   * @param {Zone} zone
   * @param {boolean} isYours
   */
  constructor(zone, isYours) {
    this.zone = zone;
    this.isYours = isYours;
    this.area.append(this.target);
  }

  /**
   * Keeps the pieces that it has where it can, so that only what has changed moves.
   * @param {Zone} zone
   * @param {Look[]} looks
   */
  update(zone, looks) {
    this.zone = zone;
    /** @type {Map<string, Piece[]>} */
    const spare = new Map();
    const isSameLength = zone.pieces.length === this.pieces.length;
    const keepsPlaces = isSameLength && zone.kind === "spread";
    for (const piece of this.pieces)
      if (!spare.get(keyOf(piece.look))?.push(piece)) spare.set(keyOf(piece.look), [piece]);
    const kept = zone.pieces.map((look, index) =>
      keepsPlaces ? this.pieces[index] : spare.get(keyOf(looks[look]))?.shift(),
    );
    const others = keepsPlaces ? [] : [...spare.values()].flat();
    this.pieces = zone.pieces.map((look, index) => {
      const piece = kept[index] ?? others.shift() ?? new Piece(looks[look]);
      piece.turnTo(looks[look]);
      piece.tag.textContent = zone.tags.flatMap(([at, text]) => (at === index ? [text] : [])).join(", ");
      return piece;
    });
  }

  /** Pieces that lie on one another, each stack from the bottom up, in the order in which they are shown. */
  stacks() {
    const { kind } = this.zone;
    if (kind === "away") return [];
    if (kind === "pile") return this.pieces.length > 0 ? [this.pieces] : [];
    const order = (/** @type {Piece} */ piece) => piece.look.order ?? 0;
    const pieces = kind === "hand" && this.isYours ? [...this.pieces].sort((a, b) => order(a) - order(b)) : this.pieces;
    const areCards = pieces.some((piece) => piece.look.isCard);
    const isHeap = areCards ? kind === "row" && pieces.length > (this.zone.number ? 1 : 7) : pieces.length > 3;
    this.stacksCopies ||= isHeap && kind !== "spread" && pieces.every((piece) => piece.look.name !== null);
    if (!this.stacksCopies) return pieces.map((piece) => [piece]);
    /** @type {Map<string | Piece, Piece[]>} */
    const stacks = new Map();
    for (const piece of pieces) {
      const key = piece.look.name === null ? piece : keyOf(piece.look) + piece.tag.textContent;
      if (!stacks.get(key)?.push(piece)) stacks.set(key, [piece]);
    }
    return [...stacks.values()];
  }

  /** Takes note of what it holds now. */
  measure() {
    this.capacity = Math.max(this.capacity, this.stacks().length);
    for (const { width, height } of this.pieces.slice(-LONGEST_ROW).map((piece) => nominalSize(piece.look))) {
      this.largest = {
        width: Math.max(width, this.largest?.width ?? 0),
        height: Math.max(height, this.largest?.height ?? 0),
      };
    }
  }

  /**
   * Sizes a zone that stands by itself.
   * @param {Size} piece In nominal millimetres.
   * @param {number} unit
   * @param {number} widest
   */
  resize(piece, unit, widest) {
    this.unit = Math.min(unit, widest / piece.width);
    const [width, height, count] = [piece.width * this.unit, piece.height * this.unit, Math.max(this.capacity, 1)];
    const { kind, owner } = this.zone;
    const isSmall = piece.height < 50;
    const isApart = kind === "spread" || (kind === "row" && (isSmall || owner === null) && count <= LONGEST_ROW);
    const isReadable = isApart || this.isChosenFrom || (kind === "hand" && this.isYours);
    const closest = isApart ? width + GAP : isReadable ? Math.min(width, Math.max(width * 0.22, NARROWEST)) : 0;
    const isOpen = kind === "row" || this.pieces.some((piece) => !piece.look.isBack);
    const overlapped = this.isYours || this.isChosenFrom ? (kind === "hand" && count < 8 ? 0.92 : 0.62) : isOpen ? 0.45 : 0.17;
    const loosest = Math.max(closest, width * overlapped);
    // The ends of a fan lean outward.
    const lean = kind === "hand" && !isSmall ? Math.min(height * 0.06, (widest - width) / 2) : 0;
    this.area.style.marginInline = `${lean}px`;
    const most = isReadable ? widest - 2 * lean : Math.min(widest, width * (this.isYours ? 5 : isOpen ? 3.6 : 2.3));
    const mostInRow = closest > 0 ? Math.floor(Math.max(most - width, 0) / closest) + 1 : count;
    const rows = Math.ceil(count / mostInRow);
    const columns = Math.ceil(count / rows);
    const pitch = isApart ? height + GAP : height * 0.55;
    this.plan = { columns, mostInRow, rows, stride: loosest, pitch, isFan: kind === "hand" && !isSmall };
    this.cell = { width, height };
    this.setRoom(
      Math.min(most, width + (columns - 1) * loosest),
      height + (rows - 1) * pitch + (this.plan.isFan ? height * 0.07 : 0),
    );
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  setRoom(width, height) {
    this.room = { width, height };
    setLengths(this.area, this.room);
  }

  /** Puts the pieces in their places. */
  arrange() {
    const stacks = this.stacks();
    const tops = stacks.map((stack) => stack[stack.length - 1]);
    const elements = [...tops.map((piece) => piece.element), this.target];
    for (const child of [...this.area.children]) if (!elements.some((element) => element === child)) child.remove();
    elements.forEach(
      (element, index) =>
        this.area.children[index] === element || this.area.insertBefore(element, this.area.children[index] ?? null),
    );
    const placements = this.plan ? this.inRows(tops, this.plan) : this.inCell(tops);
    tops.forEach((piece, index) => piece.place(placements[index], stacks[index].length));

    const { name, label, kind, number, notes } = this.zone;
    const count = this.pieces.length;
    this.element.className = `zone ${this.plan ? kind : "cell"}${count === 0 ? " empty" : ""}`;
    const isWorthSaying = this.plan !== null || count > 0;
    withAttributes(this.area, {
      role: isWorthSaying ? "group" : null,
      "aria-label": isWorthSaying ? `${label}: ${count || say("empty")}` : null,
    });
    const isCounted = this.plan && kind !== "pile" && count > 1 && !this.isYours && (kind === "hand" || count > 6);
    const title = this.plan ? [isCounted ? `${name} · ${count}` : name] : [];
    this.area.dataset.number = number && !this.zone.spot && !this.zone.grid ? String(number) : "";
    redraw(this.caption, [title, notes], () => [
      ...title.map((text) => make("span", "", text)),
      ...notes.map((note) => make("span", "note", note)),
    ]);
  }

  /**
   * @param {Piece[]} pieces
   * @param {Plan} plan
   * @returns {Placement[]}
   */
  inRows(pieces, { mostInRow, stride: loosest, pitch, isFan, ...plan }) {
    const isSpread = this.zone.kind === "spread";
    // A hand closes up as it is played out.
    const rows = isFan ? Math.ceil(pieces.length / mostInRow) : plan.rows;
    const columns = isFan ? Math.ceil(pieces.length / rows) : plan.columns;
    const taken = new Set(pieces.map((piece) => piece.slot));
    let free = 0;
    return pieces.map((piece, index) => {
      while (taken.has(free)) free++;
      if (isSpread && piece.slot < 0) piece.slot = free++;
      const place = isSpread ? piece.slot : index;
      const [row, column] = [Math.floor(place / columns), place % columns];
      const filled = isSpread ? columns : Math.min(columns, pieces.length - row * columns);
      const stride = filled > 1 ? Math.min(loosest, (this.room.width - this.cell.width) / (filled - 1)) : loosest;
      const start = this.zone.kind === "hand" ? (this.room.width - this.cell.width - (filled - 1) * stride) / 2 : 0;
      const natural = nominalSize(piece.look);
      const [width, height] = [natural.width * this.unit, natural.height * this.unit];
      const bend = isFan && filled > 1 ? ((2 * column) / (filled - 1) - 1) * Math.min(1, filled / 6) : 0;
      const isCovered = !isSpread && (row + 1) * columns < pieces.length;
      return {
        x: start + column * stride + (this.cell.width - width) / 2,
        y: (row + (plan.rows - rows) / 2) * pitch + (this.cell.height - height) / 2 + bend * bend * height * 0.06,
        width,
        height,
        open: {
          width: column < filled - 1 ? Math.min(width, stride) : width,
          height: isCovered ? Math.min(height, pitch) : height,
        },
        angle: bend * 6,
      };
    });
  }

  /**
   * Cards in a list cascade. All else shares the cell.
   * @param {Piece[]} pieces
   * @returns {Placement[]}
   */
  inCell(pieces) {
    const { spot } = this.zone;
    const cascades = !spot && pieces.some((piece) => piece.look.isCard);
    const columns = cascades ? 1 : Math.ceil(Math.sqrt(pieces.length));
    const rows = cascades ? 1 : Math.ceil(pieces.length / columns);
    const part = { width: this.cell.width / columns, height: this.cell.height / rows };
    const drop =
      cascades && pieces.length > 1
        ? Math.min(part.height * 0.3, (this.room.height - part.height) / (pieces.length - 1))
        : 0;
    return pieces.map(({ look }, index) => {
      const turns = spot?.turns ?? 0;
      const [across, down] = turns % 2 === 1 ? [look.height, look.width] : [look.width, look.height];
      const fitting = Math.min(part.width / across, part.height / down);
      const alone = Math.min(this.cell.width / across, this.cell.height / down);
      const wanted = spot ? Math.max(this.unit, alone * 0.8) : look.isCard ? alone : alone * 0.86;
      // A pawn that really is larger than its space, or that shares it, may reach over the edge.
      const reach = !look.isCard && spot && this.unit > alone * 1.02 ? 1.5 : 1;
      const scale = Math.min(wanted, alone * reach, fitting * reach * (pieces.length > 1 && !cascades ? 1.3 : 1));
      const [width, height] = [look.width * scale, look.height * scale];
      const [column, row] = cascades ? [0, 0] : [index % columns, Math.floor(index / columns)];
      const isCovered = cascades && index < pieces.length - 1;
      return {
        x: (column + 0.5) * part.width - width / 2,
        y: (row + 0.5) * part.height - height / 2 + index * drop,
        width,
        height,
        open: {
          width: Math.min(across * scale, part.width),
          height: isCovered ? drop : Math.min(down * scale, part.height),
        },
        isCentred: !cascades,
        angle: turns * 90,
      };
    });
  }
}
