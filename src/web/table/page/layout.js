// Fits the table to the screen. It tries a few arrangements, and takes the one in which the pieces are largest.

/** @import {Block} from "./blocks.js" */
import { byId, setLengths } from "./dom.js";

/** In pixels to a nominal millimetre. Below the least, the table scrolls instead. */
const LEAST_UNIT = 0.5;
const MOST_UNIT = 4;
const TRIES = 7;
/** In pixels: around the table, and what a seat's panel takes of its width. */
const MARGIN = 8;
const PADDING = 18;

/** @typedef {"others" | "centre" | "mine"} Region */
/** @typedef {Record<Region, {element: HTMLElement, blocks: Block[]}>} Regions */
/** @typedef {{name: string, shares: Record<Region, number>, others: number, unit: number}} Arrangement */

/** Each region's share of the width. The style sheet puts the regions in their places. */
const SHAPES = [
  { name: "stack", shares: { others: 1, centre: 1, mine: 1 } },
  { name: "top", shares: { others: 0.55, centre: 0.45, mine: 1 } },
  { name: "top", shares: { others: 0.72, centre: 0.28, mine: 1 } },
  { name: "side", shares: { others: 0.36, centre: 0.64, mine: 0.36 } },
];

export class Layout {
  /** @type {Arrangement | null} */
  chosen = null;
  fittedTo = "";

  /**
   * @param {Regions} regions
   * @param {boolean} hasOwnSeat Without one, every player's pieces matter as much.
   */
  constructor(regions, hasOwnSeat) {
    this.regions = regions;
    this.scales = hasOwnSeat ? [0.6, 0.4] : [0.8];
  }

  /** Searches again only when the screen has changed, or the table no longer fits it. */
  fit() {
    const { offsetWidth, offsetHeight } = byId("felt");
    const [width, height] = [offsetWidth - 2 * MARGIN, offsetHeight - 2 * MARGIN];
    const fits = (/** @type {Arrangement} */ arrangement) => this.apply(arrangement, width) <= height;
    const isSameScreen = this.fittedTo === `${width} ${height}`;
    if (this.chosen && isSameScreen && (fits(this.chosen) || this.chosen.unit === LEAST_UNIT)) return;

    const shapes = SHAPES.filter(({ name }) => name !== "side" || width > height);
    const candidates = shapes.flatMap((shape) => this.scales.map((others) => ({ ...shape, others, unit: LEAST_UNIT })));
    const rated = candidates.map((candidate) => {
      let tooLarge = MOST_UNIT;
      for (let tries = 0; tries < TRIES; tries++) {
        const unit = Math.sqrt(candidate.unit * tooLarge);
        if (fits({ ...candidate, unit })) candidate.unit = unit;
        else tooLarge = unit;
      }
      const overflow = Math.max(1, this.apply(candidate, width) / height);
      // What the players have got used to is worth keeping, and so is the plainest arrangement.
      const isKnown = candidate.shares === this.chosen?.shares && candidate.others === this.chosen.others;
      const favour = (isKnown ? 1.1 : 1) * (candidate.name === "stack" ? 1.06 : 1);
      return { candidate, worth: (this.size() * favour) / overflow };
    });
    this.chosen = rated.reduce((best, other) => (other.worth > best.worth ? other : best)).candidate;
    this.fittedTo = `${width} ${height}`;
    this.apply(this.chosen, width);
  }

  /** How large the pieces come out, weighted by how much they matter. */
  size() {
    const weights = { others: this.scales.length > 1 ? 0.3 : 1, centre: 1, mine: 1 };
    let [sum, total] = [0, 0];
    for (const [name, { blocks }] of Object.entries(this.regions)) {
      const heights = blocks.map((block) => block.size()).filter((size) => size > 0);
      const weight = heights.length > 0 ? weights[/** @type {Region} */ (name)] : 0;
      sum += (weight * heights.reduce((all, size) => all + Math.log(size), 0)) / Math.max(heights.length, 1);
      total += weight;
    }
    return Math.exp(sum / Math.max(total, 0.01));
  }

  /**
   * Gives the height that the table then has.
   * @param {Arrangement} arrangement
   * @param {number} width
   */
  apply({ name, shares, others, unit }, width) {
    const layout = byId("layout");
    layout.className = name;
    for (const region of /** @type {Region[]} */ (["others", "centre", "mine"])) {
      const { element, blocks } = this.regions[region];
      const widest = width * shares[region] - (shares[region] < 1 ? MARGIN : 0);
      setLengths(element, { "max-width": widest });
      const scale = { others, centre: 0.92, mine: 1 }[region];
      for (const block of blocks) block.resize(unit * scale, widest - (region === "centre" ? 0 : PADDING));
    }
    return layout.offsetHeight;
  }
}
