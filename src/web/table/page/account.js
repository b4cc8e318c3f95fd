// What each player's score is made of.

/** @import {Game} from "./types.js" */
import { capitalised, groupBy, make } from "./dom.js";
import { say } from "./words.js";

/** An account beside a player's cards has no more entries. The rest are summed. */
const MOST_BRIEF = 10;

/** @param {number} points */
export const pointsText = (points) => String(+points.toFixed(2)).replace("-", "−");

/**
 * One entry for each reason, and one for what the script added to the score with none.
 * @param {Game} game
 * @param {number} seat
 * @returns {{why: string, points: number}[]}
 */
function entriesOf({ table }, seat) {
  const { account } = table.standings[seat];
  if (account.length === 0) return [];
  const sum = (/** @type {{points: number}[]} */ all) => all.reduce((total, { points }) => total + points, 0);
  const stated = account.filter(({ why, isHidden }) => why !== null || isHidden);
  const entries = [...groupBy(stated, ({ why }) => why ?? say("hiddenCards"))].map(([why, earnings]) => {
    const count = earnings.reduce((total, earning) => total + earning.count, 0);
    return { why: capitalised(why) + (count > 1 ? ` ×${count}` : ""), points: sum(earnings) };
  });
  const rest = (table.scores[seat] ?? 0) - sum(entries);
  return Math.abs(rest) < 0.005 ? entries : [...entries, { why: say("otherPoints"), points: rest }];
}

/**
 * A line of the largest entries.
 * @param {Game} game
 * @param {number} seat
 */
export function briefAccount(game, seat) {
  const entries = entriesOf(game, seat).filter(({ points }) => points !== 0);
  entries.sort((a, b) => Math.abs(b.points) - Math.abs(a.points));
  if (entries.length > MOST_BRIEF) {
    const points = entries.splice(MOST_BRIEF - 1).reduce((total, entry) => total + entry.points, 0);
    entries.push({ why: "…", points });
  }
  return entries.map(({ why, points }) => make("span", "", `${why} `, make("b", "", pointsText(points))));
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {string} heading
 */
export function accountTable(game, seat, heading) {
  const row = (/** @type {"th" | "td"} */ cell, /** @type {string} */ why, /** @type {number} */ points) =>
    make("tr", "", make(cell, "", why), make(cell, "", pointsText(points)));
  const rows = entriesOf(game, seat).map(({ why, points }) => row("td", why, points));
  const head = make("thead", "", row("th", heading, game.table.scores[seat] ?? 0));
  return make("table", game.result?.winners.includes(seat) ? "ledger won" : "ledger", head, make("tbody", "", ...rows));
}

/**
 * Every player's account, the winners first.
 * @param {Game} game
 */
export function allAccounts(game) {
  const rank = (/** @type {number} */ seat) => Number(game.result?.winners.includes(seat) ?? false);
  const seats = [...game.players.keys()].sort((a, b) => rank(b) - rank(a) || game.table.scores[b] - game.table.scores[a]);
  return seats.map((seat) => accountTable(game, seat, game.players[seat].name));
}
