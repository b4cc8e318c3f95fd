// A player's area, or all the cards in sight, laid out large enough to read. Nothing here plays a card.

/** @import {Game, Zone} from "./types.js" */
import { accountTable } from "./account.js";
import { capitalised, groupBy, make } from "./dom.js";
import { Piece, nominalSize } from "./pieces.js";
import { chips } from "./seat.js";
import { board, grid } from "./surfaces.js";
import { groupOf } from "./table.js";
import { say } from "./words.js";
import { ZoneView } from "./zones.js";

/** In pixels: a card's width, and what the dialog's margins take of the screen. */
const CARD_WIDTH = 166;
const TOKEN_WIDTH = 64;
const MARGINS = 44;

/**
 * @param {Game} game
 * @param {Zone} zone
 */
function viewOf({ looks }, zone) {
  const view = new ZoneView(zone, false);
  view.update(zone, looks);
  return view;
}

/**
 * Each face once, with its count and its notes.
 * @param {Piece[]} pieces
 */
function gallery(pieces) {
  const figures = [...groupBy(pieces, (piece) => piece.likeness).values()].map(([{ look, remarks }, ...copies]) => {
    const piece = new Piece(look);
    const widest = Math.min((innerWidth - MARGINS - 8) / 2, CARD_WIDTH * 1.2);
    const width = look.isCard && !look.isBack ? widest * (look.width > look.height ? 1.5 : 1) : TOKEN_WIDTH;
    piece.place({ x: 0, y: 0, width, height: (width * look.height) / look.width }, copies.length + 1);
    const figure = make("figure", "", piece.element, make("figcaption", "notes", ...chips(remarks)));
    figure.style.width = `${width}px`;
    return figure;
  });
  return make("div", "gallery", ...figures);
}

/**
 * A board or a grid with its pieces.
 * @param {Game} game
 * @param {ZoneView[]} views
 */
function surfaceOf(game, views) {
  const { spot } = views[0].zone;
  const look = views.find((view) => view.pieces.length > 0)?.pieces[0].look;
  const surface = spot
    ? board(views, () => game.looks[game.table.boards[spot.board].look ?? 0])
    : grid(
        () => views,
        () => (look ? nominalSize(look) : { width: 30, height: 30 }),
      );
  const { width, height } = surface.size();
  surface.draw(Math.min((Math.min(innerWidth, 640) - MARGINS) / width, (innerHeight * 0.7) / height));
  for (const view of views) view.arrange();
  return surface.element;
}

/**
 * @param {Game} game
 * @param {Zone[]} zones
 * @param {boolean} isForReading Whether to show only cards, each by itself.
 */
function sections(game, zones, isForReading) {
  return [...groupBy(zones, groupOf).values()].flatMap((group) => {
    const [{ name, spot, grid, cell }] = group;
    const views = group.map((zone) => viewOf(game, zone));
    const pieces = views.flatMap((view) => view.pieces);
    const shown = isForReading ? pieces.filter(({ look }) => look.isCard && !look.isBack) : pieces;
    if (!isForReading && (spot || ((grid || cell) && pieces.length > 0))) return [surfaceOf(game, views)];
    if (shown.length === 0) return [];
    const notes = chips(group.flatMap((zone) => zone.notes));
    return [make("h3", "", `${capitalised(name)} · ${pieces.length} `, ...notes), gallery(shown)];
  });
}

/**
 * @param {Game} game
 * @param {number} seat
 */
export function areaOf(game, seat) {
  const { zones, seatNotes, standings, scores } = game.table;
  const { mains, account } = standings[seat];
  const notes = [...mains.map(({ name, value }) => `${name}: ${value}`), ...seatNotes[seat]];
  const own = zones.filter(({ owner }) => owner === seat);
  const isHidden = (/** @type {Zone} */ { pieces }) => pieces.every((look) => game.looks[look].isBack);
  own.sort((a, b) => Number(isHidden(a)) - Number(isHidden(b)));
  const hasScore = account.length > 0 || (mains.length === 0 && scores.some((score) => score !== 0));
  const body = [
    ...(notes.length > 0 ? [make("p", "notes", ...chips(notes))] : []),
    ...sections(game, own, false),
    ...(hasScore ? [accountTable(game, seat, say("scores"))] : []),
  ];
  return body.length > 0 ? body : [make("p", "", say("nothingHere"))];
}

/**
 * Your own cards, and then those in the middle.
 * @param {Game} game
 */
export function cardsToRead(game) {
  const of = (/** @type {number | null} */ owner) => game.table.zones.filter((zone) => zone.owner === owner);
  const own = game.you === null ? [] : of(game.you);
  own.sort((a, b) => Number(b.kind === "hand") - Number(a.kind === "hand"));
  return [make("p", "tip", say("howToRead")), ...sections(game, [...own, ...of(null)], true)];
}
