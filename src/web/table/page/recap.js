// A short account of what has happened since this screen's player last chose.

/** @import {Game} from "./types.js" */
import { groupBy } from "./dom.js";

/**
 * The index in the log of the first line that is news.
 * @param {Game} game
 */
export function firstNews({ recap, log, news, seatsHere }) {
  if (seatsHere.length === 0) return Math.max(0, log.length - Math.max(news, 1));
  return recap.starts[recap.isFromSetup ? 1 : 0] ?? log.length;
}

/**
 * The news, each line with the seat that it starts with, if any, and a rank. The first line of a step says what was
 * chosen, and so comes before those about what followed. But a secret pick says nothing until the step that reveals all.
 * @param {Game} game
 */
function rankedLines(game) {
  const { log, recap, players, looks, you } = game;
  const first = firstNews(game);
  const starts = new Set(recap.starts);
  const names = looks.flatMap(({ name }) => (name ? [name.toLowerCase()] : []));
  let step = 0;
  const lines = log.slice(first).map((text, offset) => {
    const seat = players.findIndex(({ name }) => text.startsWith(name) && !/\d/.test(text.charAt(name.length)));
    const isFirst = starts.has(first + offset);
    const isOwnStep = !recap.isFromSetup && first + offset < (recap.starts[1] ?? log.length);
    const isOthers = seat >= 0 ? seat !== you : !isOwnStep;
    const namesPiece = names.some((name) => text.toLowerCase().includes(name));
    step += Number(isFirst);
    return { text, seat, step, offset, namesPiece, rank: !isOthers ? 3 : seat < 0 ? 2 : isFirst ? 0 : 1, round: 0 };
  });
  const telling = lines.filter(({ seat, namesPiece }) => seat >= 0 && namesPiece);
  for (const ofStep of groupBy(telling, ({ step }) => step).values()) {
    const bySeat = groupBy(ofStep, ({ seat }) => seat);
    if (bySeat.size < players.length) continue;
    for (const line of lines) if (line.rank === 0 && !line.namesPiece && line.step <= ofStep[0].step) line.rank = 4;
    for (const [seat, [line]] of bySeat) if (seat !== you) line.rank = 0;
  }
  return lines;
}

/**
 * The lines that matter most, in order, within so many letters. Each other player gets a line before any gets two.
 * @param {Game} game
 * @param {number} room
 */
export function recapOf(game, room) {
  const lines = rankedLines(game);
  // Each player's latest lines come first.
  const counts = new Map();
  for (const line of [...lines].reverse()) {
    const key = `${line.seat} ${line.rank}`;
    line.round = counts.get(key) ?? 0;
    counts.set(key, line.round + 1);
  }
  const kept = new Set();
  let left = room;
  for (const line of [...lines].sort((a, b) => a.rank - b.rank || a.round - b.round || b.offset - a.offset)) {
    if (line.text.length > left && kept.size > 0) break;
    kept.add(line);
    left -= line.text.length + 1;
  }
  const text = lines.flatMap((line) => (kept.has(line) ? [line.text] : [])).join(" ");
  return kept.size < lines.length ? `${text} …` : text;
}
