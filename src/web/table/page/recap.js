// A short account of what has happened since this screen's player last chose.

/** @import {Game} from "./types.js" */

/**
 * The index in the log of the first line that is news.
 * @param {Game} game
 */
export function firstNews({ recap, log, news, seatsHere }) {
  if (seatsHere.length === 0) return Math.max(0, log.length - Math.max(news, 1));
  return recap.starts[recap.isFromSetup ? 1 : 0] ?? log.length;
}

/**
 * The lines that matter most, in order, within so many letters. Each other player gets a line before any gets two. The
 * first line of a step says what was chosen, and so counts for more than those about what followed.
 * @param {Game} game
 * @param {number} room
 */
export function recapOf(game, room) {
  const { log, recap, players, you } = game;
  const first = firstNews(game);
  const starts = new Set(recap.starts);
  const isOwnStep = (/** @type {number} */ index) => !recap.isFromSetup && index < (recap.starts[1] ?? log.length);
  const lines = log.slice(first).map((text, offset) => {
    const seat = players.findIndex(({ name }) => text.startsWith(name) && !/\d/.test(text.charAt(name.length)));
    const isOthers = seat >= 0 ? seat !== you : !isOwnStep(first + offset);
    const rank = !isOthers ? 3 : seat < 0 ? 2 : starts.has(first + offset) ? 0 : 1;
    return { text, seat, rank, offset, round: 0 };
  });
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
