// Fits the table to the screen.
//
// The other players, the middle and your own area are each measured at a ladder of sizes, for each width that they may
// get. Then every arrangement is scored with every mix of sizes, and the main board takes the room that is left.

/** @import {Block} from "./blocks.js" */
import { byId, setLengths } from "./dom.js";
import { Viewport } from "./viewport.js";

/** In pixels to a nominal millimetre. At 0, zones that are not chosen from fold up. */
const UNITS = [0, ...Array.from({ length: 15 }, (_, rung) => 0.46 * 1.135 ** rung)];
/** In pixels: around and between the regions, what a seat's panel takes of its width, and the least height of a board. */
const MARGIN = 6;
const PADDING = 14;
const LEAST_BOARD = 150;
/** In pixels: the narrowest column of seats, and the gap between two. */
const LEAST_SEAT = 115;
const SEAT_GAP = 5;
/** How much the main board matters, beside a hand's 3. */
const BOARD_WEIGHT = 7;

/** @typedef {"others" | "centre" | "mine"} RegionName */
/** @typedef {{element: HTMLElement, blocks: Block[]}} Region */
/** @typedef {{share: number, names: (RegionName | "board")[]}} Column */
/** @typedef {{bands: Column[][], needsWidth?: boolean}} Shape Bands lie one above another. */
/** @typedef {{unit: number, columns: number, height: number, cost: number}} Rung With 1 column, seats flow freely. */
/** @typedef {{shape: Shape, rungs: Record<RegionName, Rung>, cost: number}} Arrangement */

/** @type {RegionName[]} */
const NAMES = ["others", "centre", "mine"];

/** @type {(share: number, ...names: Column["names"]) => Column} */
const column = (share, ...names) => ({ share, names });

/** @type {(left: Column["names"], right: Column["names"], ...shares: number[]) => Shape[]} */
const sideBySide = (left, right, ...shares) =>
  shares.map((share) => ({ bands: [[column(share, ...left), column(10 - share, ...right)]], needsWidth: true }));

/** @type {Shape[]} A share is in tenths of the width. The plainest comes first. */
const SHAPES = [
  { bands: [[column(10, "others", "board", "centre", "mine")]] },
  { bands: [[column(7, "others"), column(3, "centre")], [column(10, "board", "mine")]] },
  { bands: [[column(5, "others"), column(5, "centre")], [column(10, "board", "mine")]], needsWidth: true },
  { bands: [[column(10, "others", "board")], [column(3, "centre"), column(7, "mine")]] },
  { bands: [[column(10, "others", "board")], [column(5, "centre"), column(5, "mine")]] },
  ...sideBySide(["board"], ["others", "centre", "mine"], 5, 6, 7),
  ...sideBySide(["board", "centre"], ["others", "mine"], 4, 5, 6, 7),
  ...sideBySide(["others"], ["board", "centre", "mine"], 3, 4, 5),
  ...sideBySide(["others", "board"], ["centre", "mine"], 5, 6),
];

/** What it costs that something is drawn at this unit. It falls ever more slowly, so nothing is starved for the rest. */
const costOf = (/** @type {number} */ unit) => Math.max(unit, 0.05) ** -0.8;

export class Layout {
  /** @type {Arrangement | null} */
  chosen = null;
  fittedTo = "";
  screen = { width: 0, height: 0 };
  /** @type {Map<string, {key: string, rungs: Rung[]}>} By region and share. Most moves change only one region. */
  ladders = new Map();
  /** @type {Record<string, string>} All that each region's size depends on. */
  keys = {};

  /**
   * @param {Record<RegionName, Region>} regions
   * @param {Viewport | null} viewport
   */
  constructor(regions, viewport) {
    this.regions = regions;
    this.viewport = viewport;
  }

  /**
   * Searches again only when the screen, or the size of something on it, has changed.
   * @param {number} othersWeight How much another player's pieces matter, beside your own.
   */
  fit(othersWeight) {
    const { offsetWidth, offsetHeight } = byId("felt");
    this.screen = { width: offsetWidth - 2 * MARGIN, height: offsetHeight - 2 * MARGIN };
    for (const name of NAMES) {
      const { element, blocks } = this.regions[name];
      const words = [...element.querySelectorAll(".head, .remarks, .account, .notes, .text, .dice")];
      const lengths = words.map((words) => [words.matches("[hidden], .offered"), words.childElementCount, words.textContent?.length]);
      this.keys[name] = JSON.stringify([this.screen, blocks.map((block) => [block.key(), block.weight()]), lengths]);
    }
    const board = this.viewport?.surface.size();
    const key = JSON.stringify([this.keys, board?.width, board?.height, othersWeight]);
    if (!this.chosen || key !== this.fittedTo) this.chosen = this.search(othersWeight);
    this.fittedTo = key;
    this.apply(this.chosen);
  }

  /** Whether the screen has changed since the table was fitted to it. */
  isOutdated() {
    const { offsetWidth, offsetHeight } = byId("felt");
    return offsetWidth !== this.screen.width + 2 * MARGIN || offsetHeight !== this.screen.height + 2 * MARGIN;
  }

  /** @param {number} share */
  widthOf(share) {
    return (this.screen.width * share) / 10 - (share < 10 ? MARGIN / 2 : 0);
  }

  /**
   * Gives the cost of the sizes that the region's blocks then have.
   * @param {RegionName} name
   * @param {{unit: number, columns: number}} rung
   * @param {number} width
   */
  resize(name, { unit, columns }, width) {
    const { element, blocks } = this.regions[name];
    const seat = Math.floor((width + SEAT_GAP) / columns - SEAT_GAP);
    setLengths(element, { width, "--seat-width": seat });
    element.classList.toggle("columns", columns > 1);
    const widest = seat - (name === "centre" ? 0 : PADDING);
    return blocks.reduce((cost, block) => cost + costOf(block.resize(unit, widest)) * block.weight(), 0);
  }

  /**
   * A region's sizes at this share of the width, but for those that another beats in both height and cost.
   * @param {RegionName} name
   * @param {number} share
   */
  ladder(name, share) {
    const known = this.ladders.get(`${name} ${share}`);
    if (known?.key === this.keys[name]) return known.rungs;
    const { element, blocks } = this.regions[name];
    const width = this.widthOf(share);
    const seats = name === "others" ? element.childElementCount : 1;
    const most = Math.min(seats, Math.floor(width / LEAST_SEAT));
    // What lies beside a board must not dwarf the pieces on it.
    const largest = this.viewport && name === "centre" ? Math.min(this.screen.width, this.screen.height) / 340 : Infinity;
    const units = blocks.some((block) => block.weight() > 0) ? UNITS.filter((unit) => unit <= largest) : [0];
    /** @type {Rung[]} */
    let rungs = [];
    for (const columns of new Set([1, Math.min(most, Math.ceil(seats / 2)), most].filter((count) => count > 0))) {
      for (const unit of units) {
        const cost = this.resize(name, { unit, columns }, width) + this.overflowOf(element);
        const height = element.offsetHeight;
        if (!rungs.some((rung) => rung.height <= height && rung.cost <= cost))
          rungs = [...rungs.filter((rung) => rung.height < height || rung.cost < cost), { unit, columns, height, cost }];
        if (height > this.screen.height) break;
      }
    }
    this.ladders.set(`${name} ${share}`, { key: this.keys[name], rungs });
    return rungs;
  }

  /**
   * In pixels, how far a region's zones stick out sideways.
   * @param {HTMLElement} region
   */
  overflowOf(region) {
    const boxes = [region, ...region.querySelectorAll(".seat")];
    const excess = (/** @type {Element} */ box) =>
      Math.max(0, ...[...box.children].map((child) => /** @type {HTMLElement} */ (child).offsetWidth - box.clientWidth - 1));
    return Math.max(...boxes.map(excess));
  }

  /**
   * The height that each band needs, with the least board.
   * @param {Shape} shape
   * @param {Record<RegionName, Rung>} rungs
   */
  heights({ bands }, rungs) {
    return bands.map((band) => Math.max(...band.map((column) => this.heightOf(column, rungs))));
  }

  /**
   * With a margin under each region.
   * @param {Column} column
   * @param {Record<RegionName, Rung>} rungs
   */
  heightOf({ names }, rungs) {
    let sum = 0;
    for (const name of names) {
      const height = name === "board" ? (this.viewport ? LEAST_BOARD : 0) : rungs[name].height;
      sum += height && height + MARGIN;
    }
    return sum;
  }

  /**
   * @param {number} othersWeight
   * @returns {Arrangement}
   */
  search(othersWeight) {
    const { screen, viewport, chosen } = this;
    const isEmpty = (/** @type {Column} */ { names }) => !viewport && names.every((name) => name === "board");
    const shapes = SHAPES.filter(
      ({ needsWidth, bands }) => (!needsWidth || screen.width > screen.height) && !bands.flat().some(isEmpty),
    );
    const size = viewport?.surface.size();
    const [nominal, mostScale] = [viewport?.surface.nominal() ?? 1, viewport?.surface.mostScale() ?? 1];

    /** @type {Arrangement[]} */
    const best = [];
    for (const shape of shapes) {
      const columnOf = (/** @type {RegionName | "board"} */ name) =>
        /** @type {Column} */ (shape.bands.flat().find(({ names }) => names.includes(name)));
      const [others, centre, mine] = NAMES.map((name) => this.ladder(name, columnOf(name).share));
      const boardColumn = columnOf("board");
      const boardBand = shape.bands.findIndex((band) => band.includes(boardColumn));
      const mixes = others.flatMap((others) => centre.flatMap((centre) => mine.map((mine) => ({ others, centre, mine }))));
      for (const rungs of mixes) {
        const heights = this.heights(shape, rungs);
        const spare = screen.height + MARGIN - heights.reduce((sum, height) => sum + height);
        let cost = rungs.others.cost * othersWeight + rungs.centre.cost + rungs.mine.cost;
        if (size) {
          const height = LEAST_BOARD + Math.max(spare, 0) + heights[boardBand] - this.heightOf(boardColumn, rungs);
          const { scale } = Viewport.windowIn(this.widthOf(boardColumn.share), height, size);
          cost += BOARD_WEIGHT * costOf(Math.min(scale, mostScale) / nominal);
        }
        // What the players have got used to is worth keeping, and so is the plainest arrangement.
        cost *= (shape === chosen?.shape ? 0.94 : 1) * (shape === SHAPES[0] ? 0.96 : 1);
        for (const name of NAMES) cost *= rungs[name].unit === chosen?.rungs[name].unit ? 0.985 : 1;
        if (rungs.others.columns === chosen?.rungs.others.columns) cost *= 0.96;
        if (spare < 0) cost += 100 - spare;
        if (!(cost >= best[0]?.cost)) best[0] = { shape, rungs, cost };
      }
    }
    return best[0];
  }

  /** @param {Arrangement} arrangement */
  apply({ shape, rungs }) {
    const heights = this.heights(shape, rungs);
    const needed = heights.reduce((sum, height) => sum + height);
    const spare = Math.max(0, this.screen.height + MARGIN - needed);
    const hasBoard = (/** @type {Column} */ { names }) => this.viewport !== null && names.includes("board");
    let top = MARGIN;
    shape.bands.forEach((band, index) => {
      const height = heights[index] + (!this.viewport ? spare / heights.length : band.some(hasBoard) ? spare : 0);
      let left = MARGIN;
      for (const column of band) {
        this.fill(column, rungs, { left, top, slack: height - this.heightOf(column, rungs) }, hasBoard(column));
        left += this.widthOf(column.share) + MARGIN;
      }
      top += height;
    });
    const [felt, wasTall] = [byId("felt"), byId("layout").offsetHeight > this.screen.height + 2 * MARGIN + 1];
    setLengths(byId("layout"), { height: Math.floor(top) });
    // Where even the least sizes overflow, it is the other players who are scrolled out of view.
    if (!wasTall) felt.scrollTop = felt.scrollHeight;
  }

  /**
   * Places a column's regions. Its board takes the slack, or else that is spread around them.
   * @param {Column} column
   * @param {Record<RegionName, Rung>} rungs
   * @param {{left: number, top: number, slack: number}} place
   * @param {boolean} hasBoard
   */
  fill({ share, names }, rungs, { left, top, slack }, hasBoard) {
    const width = this.widthOf(share);
    const shown = names.filter((name) => name !== "board" && rungs[name].height > 0);
    const gap = hasBoard ? 0 : slack / Math.max(shown.length, 1);
    for (const name of names) {
      if (name !== "board") {
        this.resize(name, rungs[name], width);
        setLengths(this.regions[name].element, { left, top: top + gap / 2 });
        if (shown.includes(name)) top += rungs[name].height + MARGIN + gap;
      } else if (this.viewport) {
        const height = LEAST_BOARD + slack;
        setLengths(this.viewport.element, { left, top, width, height });
        this.viewport.resize(width, height);
        top += height + MARGIN;
      }
    }
  }
}
