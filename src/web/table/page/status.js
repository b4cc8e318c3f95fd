// The bar under the table: whose turn it is, what just happened, the buttons, and the result.

/** @import {Game, State} from "./types.js" */
/** @import {TableView} from "./table.js" */
import { light, offer, wordsOf } from "./choices.js";
import { isInviting } from "./dialogs.js";
import { button, byId, capitalised, make, prefersCalm, setText, withAttributes } from "./dom.js";
import { replayControls } from "./replay.js";
import { send } from "./server.js";
import { say } from "./words.js";

/** @typedef {{commit: (command: {do: string, choice?: number}) => void, pick: (element: HTMLElement | null) => void}} Handlers */
/** @typedef {{prompt: string, detail?: string, buttons?: HTMLElement[], isYours?: boolean}} Status */

let celebrated = -1;

/** @param {Status} status */
export function showStatus({ prompt, detail, buttons = [], isYours = false }) {
  setText(byId("prompt"), prompt);
  if (detail !== undefined) setText(byId("latest"), detail);
  byId("status").classList.toggle("yours", isYours);
  const bar = byId("buttons");
  if (buttons.length === 0 || buttons[0] !== bar.firstElementChild) bar.replaceChildren(...buttons);
}

/**
 * The first lines that the latest step added, which tell what was chosen.
 * @param {Game} game
 */
export const latestOf = ({ log, news }) => log.slice(-Math.max(news, 1)).slice(0, 2).join(" ");

/**
 * @param {State} state
 * @param {Game} game
 * @param {TableView} table
 * @param {HTMLElement | null} picked
 * @param {Handlers} handlers
 * @returns {Status}
 */
export function statusOf(state, game, table, picked, { commit, pick }) {
  const { position, players, mover, you, result, undo, hint, choices, replay } = game;
  const command = (/** @type {{do: string, agrees?: boolean}} */ command) => () => send({ ...command, position });
  const [detail, name] = [latestOf(game), players[mover ?? 0].name];
  if (replay) {
    const [buttons, fault] = [
      replayControls(replay, state.pace),
      replay.step >= replay.steps - Number(replay.fault !== null) && replay.fault,
    ];
    return {
      prompt: result ? result.text || say("stuck") : say("step", `${replay.step} / ${replay.steps}`),
      detail: fault || detail,
      buttons,
    };
  } else if (undo?.mayVote) {
    const vote = (/** @type {boolean} */ agrees) =>
      button(agrees ? "choice" : "quiet", say(agrees ? "agree" : "refuse"), command({ do: "vote", agrees }));
    return {
      prompt: say("undoAsked", players[undo.by].name),
      detail,
      buttons: [vote(true), vote(false)],
      isYours: true,
    };
  } else if (undo) {
    const cancel = you === undo.by ? [button("quiet", say("cancel"), command({ do: "vote", agrees: false }))] : [];
    return { prompt: say("undoWaits"), detail, buttons: cancel };
  } else if (result || game.hasFailed) {
    const buttons = [
      ...(game.mayDealAgain ? [button("choice", say("again"), command({ do: "rematch" }))] : []),
      ...(state.isHost ? [button("quiet", say("newGame"), command({ do: "leave" }))] : []),
    ];
    const hasWon = result?.winners.some((seat) => (you === null ? !players[seat].isBot : seat === you));
    if (hasWon && celebrated !== position) celebrate(position);
    const prompt = you !== null && hasWon ? say("youWin") : say("gameOver");
    return { prompt, detail: result ? result.text || say("stuck") : say("failed"), buttons, isYours: true };
  } else if (isInviting() || game.curtain !== null || (choices.length === 0 && !game.mayThrow)) {
    return { prompt: say("turnOf", name), detail };
  }

  const prompt = you === mover ? say("yourTurn") : say("turnOfHere", name);
  if (game.mayThrow) {
    const act = () => commit({ do: "throw" });
    light(table.dice.element, "throw", say("throwDie"), act);
    return {
      prompt,
      detail,
      buttons: [withAttributes(button("choice", say("throwDie"), act), { "data-action": "throw" })],
      isYours: true,
    };
  }
  const offered = offer(table, game, picked, { act: (choice) => commit({ do: "act", choice }), pick });
  const advice = hint === "thinking" ? say("thinking") : hint === null ? null : say("tryThis", wordsOf(choices[hint]));
  const guide = position === game.deal + 1 && offered.buttons.length < choices.length ? say("tapGlow") : detail;
  const verbs = [...new Set(choices.filter((choice) => choice.at).map((choice) => choice.verb))];
  const task = verbs.length > 0 && verbs.length <= 3 ? ` ${capitalised(verbs.join(" / "))}` : "";
  return {
    prompt: offered.picked === null ? prompt + task : say("whatNow", capitalised(offered.picked)),
    detail: advice ?? guide,
    buttons: offered.buttons,
    isYours: true,
  };
}

/** @param {number} position */
function celebrate(position) {
  celebrated = position;
  if (prefersCalm()) return;
  for (let count = 0; count < 70; count++) {
    const scrap = make("i", "confetti");
    scrap.style.cssText = `left: ${Math.random() * 100}%; background: hsl(${count * 47} 90% 62%)`;
    const fall = `translate(${(Math.random() - 0.5) * 200}px, 105vh) rotate3d(1, ${Math.random()}, 1, ${600 + Math.random() * 600}deg)`;
    const timing = { duration: 2200 + Math.random() * 1500, delay: Math.random() * 900, easing: "ease-in" };
    document.body.appendChild(scrap).animate({ transform: ["none", fall] }, timing).onfinish = () => scrap.remove();
  }
}
