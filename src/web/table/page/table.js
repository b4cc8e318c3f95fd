// The table as one viewer sees it: a panel for each player, the main board, and what else lies in the middle.

/** @import {Anchor, Choice, Game, Zone} from "./types.js" */
/** @import {Block} from "./blocks.js" */
/** @import {Piece, Size} from "./pieces.js" */
/** @import {Surface} from "./surfaces.js" */
import { listOfZones, loneZone, surfaceBlock } from "./blocks.js";
import { Dice } from "./dice.js";
import { byId, groupBy, make, redraw, setText, withAttributes } from "./dom.js";
import { Layout } from "./layout.js";
import { nominalSize } from "./pieces.js";
import { SeatPanel, chips } from "./seat.js";
import { board, grid, scoreSheet } from "./surfaces.js";
import { Viewport } from "./viewport.js";
import { say } from "./words.js";
import { ZoneView } from "./zones.js";

const A_TOKEN = { width: 30, height: 30 };
/** How much the other players' pieces matter together while you play, beside your own. */
const OTHERS_WEIGHT = 1.2;
/** A smaller grid is not worth zooming. */
const LEAST_MAIN_GRID = 16;

/**
 * Zones with the same key are laid out together.
 * @param {Zone} zone
 */
export const groupOf = ({ spot, owner, name }) => (spot ? `board ${spot.board}` : `${owner} ${name}`);

/**
 * A table is built anew when this changes.
 * @param {Game} game
 */
export const shapeOf = ({ deal, you, table }) =>
  JSON.stringify([deal, you, table.sheets.length, [...new Set(table.zones.map(groupOf))]]);

export class TableView {
  dice = new Dice();
  notes = make("p", "notes");
  text = make("pre", "text");
  keepsScore = false;
  /** @type {Map<number, ZoneView>} By id. */
  zones = new Map();
  /** @type {Piece[]} The piece that stands for each tick of the selection, if one does. */
  ticks = [];
  /** @type {Set<Piece>} Of like copies, these are the ones to show as ticked. */
  tapped = new Set();
  /** @type {Map<string, Size>} The largest piece that zones of each name have held. */
  sizes = new Map();

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.addZones(game);
    const region = (/** @type {string} */ name) => ({
      element: make("div", `region ${name}`),
      blocks: /** @type {Block[]} */ ([]),
    });
    const regions = { others: region("others"), centre: region("centre"), mine: region("mine") };

    this.seats = game.players.map((_, seat) => {
      const { surfaces, blocks } = this.partsOf(seat);
      const all = [...surfaces.map(surfaceBlock), ...blocks];
      regions[seat === game.you ? "mine" : "others"].blocks.push(...all);
      return new SeatPanel(
        seat,
        all.map((block) => block.element),
      );
    });
    // Round the table from your left, so that the turn passes from left to right.
    for (const index of game.players.keys()) {
      const seat = (index + (game.you ?? -1) + 1) % game.players.length;
      regions[seat === game.you ? "mine" : "others"].element.append(this.seats[seat].element);
    }

    const { surfaces, blocks } = this.partsOf(null);
    surfaces.sort((a, b) => b.views().length - a.views().length);
    surfaces.push(...game.table.sheets.map((_, index) => this.sheet(index)));
    const isSmall = (/** @type {ZoneView[]} */ views) =>
      views.length > 0 && views.length < LEAST_MAIN_GRID && !views[0].zone.spot && !views[0].zone.cell;
    const main = surfaces.find((surface) => !isSmall(surface.views()));
    this.viewport = main ? new Viewport(main) : null;
    const { centre } = regions;
    centre.blocks.push(...surfaces.filter((surface) => surface !== main).map(surfaceBlock), ...blocks);
    centre.element.append(this.text, ...centre.blocks.map((block) => block.element), this.dice.element, this.notes);
    withAttributes(centre.element, { role: "region", "aria-label": say("table") });
    const stage = this.viewport ? [this.viewport.element] : [];
    byId("layout").replaceChildren(regions.others.element, ...stage, centre.element, regions.mine.element);
    this.layout = new Layout(regions, this.viewport);
  }

  /**
   * Makes an empty view for each zone that has none.
   * @param {Game} game
   */
  addZones({ table, you }) {
    for (const zone of table.zones)
      if (!this.zones.has(zone.id)) this.zones.set(zone.id, new ZoneView(zone, zone.owner !== null && zone.owner === you));
  }

  views() {
    return [...this.zones.values()];
  }

  pieces() {
    return this.views().flatMap((view) => view.pieces);
  }

  /**
   * @param {number | null} owner
   * @returns {{surfaces: Surface[], blocks: Block[]}}
   */
  partsOf(owner) {
    const own = this.views().filter(({ zone }) => zone.owner === owner);
    /** @type {{surfaces: Surface[], blocks: Block[]}} */
    const { surfaces, blocks } = { surfaces: [], blocks: [] };
    // Hands come last, so that yours lies nearest to you.
    const rank = (/** @type {ZoneView} */ { zone }) => Number(zone.kind === "hand");
    own.sort((a, b) => rank(a) - rank(b));
    for (const [key, views] of groupBy(own, ({ zone }) => groupOf(zone))) {
      const { spot, name, cell } = views[0].zone;
      const size = () => this.pieceSize(name);
      const cells = () => this.views().filter(({ zone }) => groupOf(zone) === key);
      if (spot) surfaces.push(board(views, () => this.game.looks[this.game.table.boards[spot.board].look ?? 0]));
      else if (cell || views[0].zone.grid) surfaces.push(grid(cell ? cells : () => views, size));
      else if (views[0].isCell) blocks.push(listOfZones(views, size));
      else blocks.push(...views.map((view) => loneZone(view, size)));
    }
    return { surfaces, blocks };
  }

  /** @param {number} index */
  sheet(index) {
    const sheet = () => this.game.table.sheets[index];
    const nameOf = (/** @type {number} */ seat) => this.game.players[seat].name;
    return scoreSheet(sheet, () => this.game.looks[sheet().look ?? 0], nameOf);
  }

  /**
   * Zones of one name are of one size. One that has held nothing yet expects a card, if the game has any.
   * @param {string} name
   */
  pieceSize(name) {
    const card = this.game.looks.find((look) => look.isCard);
    return this.sizes.get(name) ?? (card ? nominalSize(card) : A_TOKEN);
  }

  /** @param {Game} game */
  update(game) {
    const { table, looks, choices, selection, result } = (this.game = game);
    const sent = new Set(table.zones.map((zone) => zone.id));
    for (const id of this.zones.keys()) if (!sent.has(id)) this.zones.delete(id);
    this.addZones(game);
    for (const zone of table.zones) this.zones.get(zone.id)?.update(zone, looks);
    const anchors = [...choices, ...(selection?.ticked ?? [])].flatMap(({ parts }) => parts.flatMap(({ at }) => at ?? []));
    this.noteOffers(anchors);
    this.markTicks(game);

    this.keepsScore ||= table.scores.some((score) => score !== 0);
    for (const panel of this.seats) panel.show(game, this.keepsScore, anchors.some(({ seat }) => seat === panel.seat));
    redraw(this.notes, table.notes, () => chips(table.notes));
    setText(this.text, table.text.trimEnd());
    this.dice.follow(game);
    for (const view of this.views()) view.measure(game.position, result === null);
    this.fit();
  }

  /**
   * Your own zones and the common ones stay in reach between your turns, so that the table holds still.
   * @param {Anchor[]} anchors
   */
  noteOffers(anchors) {
    const isOver = this.game.result !== null;
    for (const view of this.views()) {
      view.isChosen = false;
      view.isChosenFrom &&= !isOver && !view.zone.isDiscard && (view.isYours || view.zone.owner === null);
    }
    for (const { zone, indexes } of anchors) {
      const view = this.zones.get(zone ?? -1);
      if (view && indexes) view.isChosenFrom = true;
      else if (view) view.isChosen = true;
    }
  }

  /**
   * Like copies are one action, so which of them is shown as ticked is up to the page.
   * @param {Game} game
   */
  markTicks({ selection, secretPick }) {
    const mark = (/** @type {Choice} */ { parts: [{ at }] }) => {
      const copies = (at?.indexes ?? []).map((index) => this.zones.get(at?.zone ?? -1)?.pieces[index]);
      const free = copies.flatMap((piece) => (piece && !piece.isTicked ? [piece] : []));
      const piece = free.find((piece) => this.tapped.has(piece)) ?? free[0];
      if (piece) piece.isTicked = true;
      return piece;
    };
    this.ticks = (selection?.ticked ?? []).map(mark);
    if (secretPick) mark(secretPick);
    else if (!selection) this.tapped.clear();
  }

  /** Before a selection is confirmed: makes the copies that were tapped the ones that the game has ticked. */
  settleTicks() {
    this.game.selection?.ticked.forEach(({ parts: [{ at }] }, tick) => {
      const [pieces, piece] = [this.zones.get(at?.zone ?? -1)?.pieces, this.ticks[tick]];
      if (!pieces || !piece || !at?.indexes) return;
      pieces[pieces.indexOf(piece)] = pieces[at.indexes[0]];
      pieces[at.indexes[0]] = piece;
    });
  }

  /**
   * Before a step's motions: brings out the empty zones that pieces are about to reach.
   * @param {Game} next
   */
  expect(next) {
    this.addZones(next);
    const moves = next.phases.flatMap(({ motions }) => motions.flatMap((motion) => (motion.kind === "move" ? [motion] : [])));
    const filled = new Set(next.table.zones.flatMap(({ id, pieces }) => (pieces.length > 0 ? [id] : [])));
    for (const [id, arrivals] of groupBy(moves, (move) => move.to)) {
      const view = this.zones.get(id);
      const looks = arrivals.flatMap(({ landsAs }) => next.looks[landsAs ?? -1] ?? []);
      if (!view || view.capacity > 0 || (view.zone.kind === "hand" && !filled.has(id))) continue;
      view.isChosen ||= view.zone.cell !== null;
      view.measure(next.position, true, looks);
    }
    this.fit();
  }

  fit() {
    for (const { zone, largest } of this.views()) {
      const known = this.sizes.get(zone.name);
      if (largest && !(known && known.width * known.height >= largest.width * largest.height))
        this.sizes.set(zone.name, largest);
    }
    const { you, result, players } = this.game;
    this.layout.fit(you === null || result ? 1 : OTHERS_WEIGHT / Math.max(players.length - 1, 1));
    this.arrange();
  }

  arrange() {
    for (const view of this.views()) view.arrange();
  }
}
