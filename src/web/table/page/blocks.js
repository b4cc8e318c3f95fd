// What a part of the table is made of: zones that stand alone, lists of zones, and boards.

/** @import {Look} from "./types.js" */
/** @import {Size} from "./pieces.js" */
/** @import {ZoneView} from "./zones.js" */
import { make, setLengths, withAttributes } from "./dom.js";
import { addressOf } from "./server.js";
import { GAP } from "./zones.js";

/** In nominal millimetres, along a board's longer side, whatever its real size. */
const COMMON_BOARD = 300;
const OWN_BOARD = 175;
/** In pixels to a nominal millimetre. A board may fill the screen, but a card need not. */
const LARGEST_UNIT = 2.7;

/**
 * `size` is the height of one of its pieces or cells in pixels, and 0 if it is not on show.
 * @typedef {{element: HTMLElement, resize: (unit: number, widest: number) => void, size: () => number}} Block
 */

/**
 * A player's zone comes onto the table when it is first used. So does a stock that was all dealt out.
 * @param {ZoneView} view
 * @param {() => Size} pieceSize
 * @returns {Block}
 */
export function loneZone(view, pieceSize) {
  return {
    element: view.element,
    size: () => (view.element.hidden ? 0 : view.cell.height),
    resize(unit, widest) {
      const { kind, owner, isStock } = view.zone;
      view.element.hidden =
        kind === "away" || ((owner !== null || isStock) && view.capacity === 0 && !view.isChosenFrom);
      view.resize(pieceSize(), Math.min(unit, LARGEST_UNIT), widest);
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
  const { name, grid } = views[0].zone;
  return {
    element: make("div", "zone", cells, make("p", "caption", make("span", "", name))),
    size: () => views[0].cell.height,
    resize(unit, widest) {
      const piece = pieceSize();
      const isCard = piece.height >= 50;
      const wanted = piece.width * (isCard ? Math.min(unit, LARGEST_UNIT) : unit * 1.3);
      const rows = Math.ceil(views.length / Math.max(1, Math.floor((widest + GAP) / (wanted + GAP))));
      const columns = grid?.[0] ?? Math.ceil(views.length / rows);
      const width = Math.min(wanted, (widest + GAP) / columns - GAP);
      const height = (width * piece.height) / piece.width;
      const deepest = isCard ? Math.min(Math.max(1, ...views.map((view) => view.capacity)) - 1, 4) : 0;
      cells.style.gridTemplateColumns = `repeat(${columns}, auto)`;
      for (const view of views) {
        view.cell = { width, height };
        view.setRoom(width, height * (1 + 0.22 * deepest));
      }
    },
  };
}

/**
 * @param {ZoneView[]} views The zones that lie on it.
 * @param {() => Look} currentLook
 * @returns {Block}
 */
export function board(views, currentLook) {
  const image = Object.assign(new Image(), { draggable: false });
  const element = make("div", "board", image, ...views.map((view) => view.element));
  return {
    element,
    size: () => views[0].cell.height,
    resize(unit, widest) {
      const look = currentLook();
      const longer = views[0].zone.owner === null ? COMMON_BOARD : OWN_BOARD;
      const scale = Math.min((unit * longer) / Math.max(look.width, look.height), widest / look.width);
      const [width, height] = [look.width * scale, look.height * scale];
      withAttributes(image, { src: look.image && addressOf(look.image), alt: look.name ?? "", class: look.shape });
      setLengths(element, { width, height });
      for (const view of views) {
        const [left, top, across, down] = view.zone.spot?.area ?? [0, 0, 0, 0];
        [view.unit, view.cell] = [scale, { width: across * width, height: down * height }];
        setLengths(view.element, { left: left * width, top: top * height });
        view.setRoom(view.cell.width, view.cell.height);
      }
    },
  };
}
