// Plays what happened in a step, one phase after another. Whatever this gets wrong, the step's own position puts right.

/** @import {Game, Look, Motion} from "./types.js" */
/** @import {TableView} from "./table.js" */
/** @import {ZoneView} from "./zones.js" */
import { tumble } from "./dice.js";
import { last, prefersCalm, sleep } from "./dom.js";
import { Piece, glide, keyOf } from "./pieces.js";

const LONGEST_GLIDE = 430;

/**
 * The piece that is meant: one that is ticked or pointed at, else one with that face, else the top one that lies face down.
 * @param {Piece[]} pieces
 * @param {Piece | undefined} pointedAt
 * @param {Look | undefined} face
 */
function find(pieces, pointedAt, face) {
  const hasFace = (/** @type {Piece} */ piece) => face !== undefined && keyOf(piece.look) === keyOf(face);
  const isOfRow = (/** @type {Piece} */ { look }) => face !== undefined && look.order === face.order;
  const ticked = pieces.find((piece) => piece.isTicked && isOfRow(piece));
  if (ticked) return ticked;
  if (pointedAt && pieces.includes(pointedAt) && (pointedAt.look.isBack || isOfRow(pointedAt))) return pointedAt;
  return last(pieces, hasFace) ?? last(pieces, isOfRow) ?? last(pieces, (piece) => piece.look.isBack) ?? last(pieces);
}

/** @param {ZoneView} view */
const whereIs = (view) =>
  view.element.offsetParent === null
    ? null
    : (last(view.pieces, (piece) => piece.element.isConnected)?.card ?? view.area).getBoundingClientRect();

/**
 * @param {TableView} table
 * @param {Motion} motion
 * @param {Game} game The step that it leads to.
 * @param {Map<number, Piece[]>} atFirst Each zone's pieces before the step, which indexes refer to.
 * @param {number} duration
 */
function apply(table, motion, game, atFirst, duration) {
  if (motion.kind === "throw") return;
  const view = table.zones.get(motion.kind === "move" ? motion.to : motion.zone);
  if (!view) return;
  if (motion.kind === "shuffle") return shuffle(table, view, table.zones.get(motion.from ?? -1));
  const face = game.looks[motion.face ?? -1];
  if (motion.kind === "move") {
    const from = table.zones.get(motion.from);
    const pointedAt = atFirst.get(motion.from)?.[motion.index ?? -1];
    const piece = find(from?.pieces ?? [], pointedAt, face) ?? (face && new Piece(face));
    if (!piece || !from) return;
    if (!piece.element.isConnected || piece.element.offsetParent === null)
      piece.origin = whereIs(from) ?? table.seats[from.zone.owner ?? table.game.mover ?? 0].head.getBoundingClientRect();
    from.pieces = from.pieces.filter((other) => other !== piece);
    piece.slot = -1;
    if (motion.landsAs !== null) piece.turnTo(game.looks[motion.landsAs]);
    const landed = game.table.zones.find((zone) => zone.id === motion.to);
    piece.lieAs(landed, motion.landsAt);
    if (view.zone.kind !== "away") view.pieces.push(piece);
  } else if (motion.kind === "roll") {
    const die = view.pieces[motion.index ?? -1];
    if (die && face) die.turnTo(face);
    for (const piece of die ? [die] : view.pieces) tumble(piece.card, duration);
  } else if (face) {
    const landed = game.table.zones.find((zone) => zone.id === motion.zone);
    const peeked = landed?.peeked.find((index) => landed.pieces[index] === motion.face);
    find(view.pieces, atFirst.get(motion.zone)?.[motion.index ?? peeked ?? -1], face)?.turnTo(face);
  }
}

/**
 * @param {TableView} table
 * @param {ZoneView} view
 * @param {ZoneView | undefined} from The zone that refills it.
 */
function shuffle(table, view, from) {
  const back = table.pieces().find((piece) => piece.look.isBack && piece.look.name === null)?.look;
  const keepsTop = from?.zone.owner === null && from.zone.kind === "pile" && last(from.pieces)?.look.isBack === false;
  const origin = from ? whereIs(from) : null;
  for (const piece of from?.pieces.splice(0, from.pieces.length - Number(keepsTop)) ?? []) {
    if (back) piece.turnTo(back);
    piece.origin = origin;
    view.pieces.unshift(piece);
  }
  if (!prefersCalm()) view.area.animate({ rotate: ["0deg", "-5deg", "5deg", "-3deg", "0deg"] }, LONGEST_GLIDE);
}

/**
 * @param {TableView} table
 * @param {Game} game
 * @param {number} pace
 * @param {() => boolean} isOvertaken Whether a later step is waiting.
 */
export async function playPhases(table, game, pace, isOvertaken) {
  if (game.phases.length === 0 || pace === 0 || isOvertaken()) return;
  const atFirst = new Map([...table.zones].map(([id, view]) => [id, [...view.pieces]]));
  const pieces = () => table.pieces();
  for (const { motions, milliseconds } of game.phases) {
    const duration = milliseconds * pace;
    const throws = motions.flatMap((motion) => (motion.kind === "throw" ? [motion.throw] : []));
    if (isOvertaken()) return;
    glide(pieces, Math.min(duration, LONGEST_GLIDE), () => {
      if (throws.length > 0) table.dice.roll(throws, duration);
      if (throws.length > 0 || motions === game.phases[0].motions) table.expect(game);
      for (const motion of motions) apply(table, motion, game, atFirst, duration);
      table.arrange();
    });
    await sleep(duration);
  }
}

/**
 * Marks the spaces that pieces have reached since this screen's own latest choice.
 * @param {TableView} table
 * @param {Game} game
 */
export function markArrivals(table, { phases, recap, seatsHere }) {
  if (recap.starts.length === 1 || seatsHere.length === 0) for (const view of table.views()) delete view.area.dataset.fresh;
  const moves = phases.flatMap(({ motions }) => motions.flatMap((motion) => (motion.kind === "move" ? [motion] : [])));
  for (const { to } of moves) table.zones.get(to)?.area.setAttribute("data-fresh", "");
}
