// Plays what happened in a step, one phase after another. Whatever this gets wrong, the step's own position puts right.

/** @import {Game, Look, Motion} from "./types.js" */
/** @import {TableView} from "./table.js" */
/** @import {ZoneView} from "./zones.js" */
import { prefersCalm, sleep } from "./dom.js";
import { Piece, glide, keyOf } from "./pieces.js";

const LONGEST_GLIDE = 430;

/**
 * The piece that is meant: the one pointed at, else one with that face, else the top one that lies face down.
 * @param {Piece[]} pieces
 * @param {Piece | undefined} pointedAt
 * @param {Look | undefined} face
 */
function find(pieces, pointedAt, face) {
  const hasFace = (/** @type {Piece} */ piece) => face !== undefined && keyOf(piece.look) === keyOf(face);
  if (pointedAt && pieces.includes(pointedAt) && (pointedAt.look.isBack || hasFace(pointedAt))) return pointedAt;
  return pieces.findLast(hasFace) ?? pieces.findLast((piece) => piece.look.isBack) ?? pieces.at(-1);
}

/** @param {ZoneView} view */
const whereIs = (view) =>
  view.element.hidden
    ? null
    : (view.pieces.findLast((piece) => piece.element.isConnected)?.card ?? view.area).getBoundingClientRect();

/**
 * @param {TableView} table
 * @param {Motion} motion
 * @param {Look[]} looks
 * @param {Piece[][]} atFirst Each zone's pieces before the step, which indexes refer to.
 */
function apply(table, motion, looks, atFirst) {
  if (motion.kind === "move") {
    const [from, to] = [table.zones[motion.from], table.zones[motion.to]];
    const [face, landsAs] = [looks[motion.face ?? -1], looks[motion.landsAs ?? -1]];
    const piece = find(from.pieces, atFirst[motion.from][motion.index ?? -1], face) ?? (face && new Piece(face));
    if (!piece) return;
    if (!piece.element.isConnected)
      piece.origin = whereIs(from) ?? table.seats[table.game.mover ?? 0].head.getBoundingClientRect();
    from.pieces = from.pieces.filter((other) => other !== piece);
    piece.slot = -1;
    if (landsAs) piece.turnTo(landsAs);
    if (to.zone.kind !== "away") to.pieces.push(piece);
    to.area.dataset.fresh = "";
  } else if (motion.kind === "show" && motion.face !== null) {
    const face = looks[motion.face];
    find(table.zones[motion.zone].pieces, atFirst[motion.zone][motion.index ?? -1], face)?.turnTo(face);
  } else if (motion.kind === "shuffle") {
    const [view, from] = [table.zones[motion.zone], table.zones[motion.from ?? -1]];
    const back = table.pieces().find((piece) => piece.look.isBack && piece.look.name === null)?.look;
    const keepsTop = from?.zone.owner === null && from.pieces.at(-1)?.look.isBack === false;
    for (const piece of from?.pieces.splice(0, from.pieces.length - Number(keepsTop)) ?? []) {
      if (back) piece.turnTo(back);
      piece.origin = whereIs(from);
      view.pieces.unshift(piece);
    }
    if (!prefersCalm()) view.area.animate({ rotate: ["0deg", "-5deg", "5deg", "-3deg", "0deg"] }, LONGEST_GLIDE);
  }
}

/**
 * @param {TableView} table
 * @param {Game} game
 * @param {number} pace
 * @param {() => boolean} isOvertaken Whether a later step is waiting.
 */
export async function playPhases(table, { phases, looks }, pace, isOvertaken) {
  const atFirst = table.zones.map((view) => [...view.pieces]);
  for (const view of table.zones) delete view.area.dataset.fresh;
  for (const { motions, milliseconds } of phases) {
    const duration = milliseconds * pace;
    const throws = motions.flatMap((motion) => (motion.kind === "throw" ? [motion.throw] : []));
    if (isOvertaken() || duration === 0) return;
    if (throws.length > 0) table.dice.roll(throws, duration);
    glide(
      () => table.pieces(),
      Math.min(duration, LONGEST_GLIDE),
      () => {
        motions.forEach((motion) => apply(table, motion, looks, atFirst));
        table.arrange();
      },
    );
    await sleep(duration);
  }
}
