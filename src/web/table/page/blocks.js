// What a part of the table is made of: zones that stand alone, lists of zones, and boards.

/** @import {Size} from "./pieces.js" */
/** @import {Surface} from "./surfaces.js" */
/** @import {ZoneView} from "./zones.js" */
import { FINGER, make, spacingOf } from "./dom.js";
import { CARD_HEIGHT, GAP } from "./zones.js";

/**
 * `resize` takes pixels to a nominal millimetre, or 0 for as little room as can be, and gives how large the pieces then
 * come out, in the same measure. `weight` is how much that matters, and is 0 for a block that is not on show. Its size
 * changes only with its `key`.
 * @typedef {{element: HTMLElement, resize: (unit: number, widest: number) => number, weight: () => number,
 *   key: () => string}} Block
 */

/** The unit of a block that cannot fold up, when there is no room. */
const LEAST_UNIT = 0.36;

/** @param {ZoneView} view */
const isOffered = (view) => view.isChosen || view.isChosenFrom;

/**
 * @param {ZoneView} view
 * @param {() => Size} pieceSize
 * @returns {Block}
 */
export function loneZone(view, pieceSize) {
  return {
    element: view.element,
    key: () => view.sizeKey,
    weight() {
      if (!view.isWanted) return 0;
      const style = view.style(false);
      const isPlain = pieceSize().height < CARD_HEIGHT || view.pieces.every((piece) => piece.look.isBack);
      if (style === "mini") return 0.08;
      if (style === "fan") return 3;
      if (view.isChosenFrom) return isPlain && view.zone.kind !== "spread" ? 0.8 : 2;
      return isPlain || style === "heap" ? 0.25 : 1;
    },
    resize(unit, widest) {
      view.element.hidden = !view.isWanted;
      return view.resize(pieceSize(), unit, widest);
    },
  };
}

/**
 * @param {ZoneView[]} views
 * @param {() => Size} pieceSize
 * @returns {Block}
 */
export function listOfZones(views, pieceSize) {
  const cells = make("div", "cells", ...views.map((view) => view.element));
  const element = make("div", "zone", cells, make("p", "caption", make("span", "", views[0].zone.name)));
  const isWanted = () => views.some((view) => view.isWanted);
  const depth = () => Math.min(Math.max(1, ...views.map((view) => view.capacity)) - 1, 4);
  return {
    element,
    key: () => [isWanted(), views.some(isOffered), depth(), pieceSize().height].join(),
    weight: () => (isWanted() ? Math.min(1 + views.length / 8, 3) : 0),
    resize(unit, widest) {
      const piece = pieceSize();
      const isCard = piece.height >= CARD_HEIGHT;
      const least = views.some(isOffered) ? FINGER / Math.min(piece.width, piece.height) : LEAST_UNIT;
      const scale = Math.max(Math.min(unit * (isCard ? 1 : 1.3), widest / piece.width), least);
      const [width, height] = [piece.width * scale, piece.height * scale];
      const rows = Math.ceil(views.length / Math.max(1, Math.floor((widest + GAP) / (width + GAP))));
      element.hidden = !isWanted();
      cells.style.gridTemplateColumns = `repeat(${Math.ceil(views.length / rows)}, auto)`;
      for (const view of views) {
        view.cell = { width, height };
        view.setting = { cascades: true };
        view.setRoom(width, height * (1 + (isCard ? 0.22 * depth() : 0)));
      }
      return Math.min(scale, unit || scale);
    },
  };
}

/**
 * A board or a grid that is not the main one.
 * @param {Surface} surface
 * @returns {Block}
 */
export function surfaceBlock(surface) {
  const leastScale = () => FINGER / spacingOf(surface.views().filter(isOffered).map(surface.middle));
  return {
    element: surface.element,
    key: () => [surface.size().width, surface.size().height, leastScale()].join(),
    weight: () => 1.2,
    resize(unit, widest) {
      const wanted = Math.max(Math.max(unit, LEAST_UNIT) * surface.nominal(), leastScale());
      const scale = Math.min(wanted, widest / surface.size().width);
      surface.draw(scale);
      return Math.min(scale / surface.nominal(), unit || LEAST_UNIT);
    },
  };
}
