// The bar by the table: whose turn it is, what the others have done, the buttons, and the result.

/** @import {Game, Replay, State} from "./types.js" */
/** @import {Draft, Handlers} from "./choices.js" */
/** @import {TableView} from "./table.js" */
import { Chooser, wordsOf } from "./choices.js";
import { hasAccounts, isInviting, openDialog } from "./dialogs.js";
import { button, byId, make, prefersCalm, setChildren, setText, withAttributes } from "./dom.js";
import { hasReadACard } from "./input.js";
import { light } from "./lights.js";
import { recapOf } from "./recap.js";
import { replayControls } from "./replay.js";
import { send } from "./server.js";
import { say } from "./words.js";

/**
 * `detail` is the account of the latest moves, or the result. `tip` is a word from the page itself.
 * @typedef {{prompt: string, detail?: string, tip?: string, buttons?: HTMLElement[], isYours?: boolean,
 *   isMarked?: boolean}} Status
 */

/** About how many letters the account of the latest moves has room for on a phone. */
const RECAP_LETTERS = 170;
/** With more buttons, the bar takes more of a phone that lies on its side. */
const FEW_BUTTONS = 6;

let celebrated = -1;

/** @param {Status} status */
export function showStatus({ prompt, detail, tip = "", buttons = [], isYours = false, isMarked = false }) {
  const bar = byId("status");
  // Between your choices the bar keeps its size, so that the table holds still.
  const keepsSize = buttons.length === 0 && !isYours;
  bar.style.setProperty("--kept-height", keepsSize ? `${bar.offsetHeight}px` : "0px");
  if (!keepsSize) bar.classList.toggle("full", buttons.filter((one) => one.matches(".choice")).length > FEW_BUTTONS);
  setText(byId("prompt"), prompt);
  setText(byId("tip"), tip);
  if (detail !== undefined) setText(byId("latest"), detail);
  bar.classList.toggle("yours", isYours);
  bar.classList.toggle("marked", isMarked);
  const row = byId("buttons");
  const focused = row.contains(document.activeElement) ? document.activeElement?.textContent : null;
  setChildren(row, buttons);
  if (focused) buttons.find((element) => element.textContent === focused)?.focus();
}

/** @param {Game} game */
export const latestOf = (game) => recapOf(game, RECAP_LETTERS * (innerWidth > 900 ? 1.4 : 1));

/**
 * @param {State} state
 * @param {Game} game
 * @param {Replay} replay
 * @returns {Status}
 */
function replayStatus({ pace }, game, replay) {
  const { result } = game;
  const finding = replay.findings[replay.opened];
  const isMarked = finding?.step === replay.step;
  const fault = replay.step >= replay.steps - Number(replay.fault !== null) && replay.fault;
  const step = result ? result.text || say("stuck") : say("step", `${replay.step} / ${replay.steps}`);
  const when = isMarked ? say("comesTrue") : finding?.step ? say("comesTrueAt", finding.step) : "";
  return {
    prompt: step,
    detail: fault || latestOf(game),
    tip: finding ? `⚑ ${finding.code}: ${finding.message}. ${when}` : "",
    buttons: replayControls(replay, pace),
    isMarked,
  };
}

/**
 * @param {Game} game
 * @param {NonNullable<Game["undo"]>} undo
 * @param {Handlers} handlers
 * @returns {Status}
 */
function undoStatus({ players, seatsHere, undoVote }, undo, { commit }) {
  const vote = (/** @type {boolean} */ agrees, /** @type {string} */ label) =>
    button(agrees ? "choice" : "quiet", label, () => commit({ do: "vote", agrees }));
  const { name } = players[undo.by];
  const detail = undoVote?.givesALook ? say("wouldLook", name) : "";
  if (!undo.mayVote)
    return { prompt: say("undoWaits"), detail, buttons: seatsHere.includes(undo.by) ? [vote(false, say("cancel"))] : [] };
  const voters = (undoVote?.voters ?? []).filter((seat) => seatsHere.includes(seat)).map((seat) => players[seat].name);
  return {
    prompt: say("undoAsked", name),
    detail,
    tip: seatsHere.length > 1 ? say("whoAgrees", voters.join(", ")) : "",
    buttons: [vote(true, say("agree")), vote(false, say("refuse"))],
    isYours: true,
  };
}

/**
 * @param {State} state
 * @param {Game} game
 * @param {Handlers & {moveOn: (() => void) | null}} handlers
 * @returns {Status}
 */
function endStatus({ isHost }, game, { commit, moveOn }) {
  const { result, players, you, position } = game;
  const again = game.mayDealAgain ? [button("choice", say("again"), () => commit({ do: "rematch" }))] : [];
  const setUp = isHost ? [button("quiet", say("newGame"), () => commit({ do: "leave" }))] : [];
  const scores = hasAccounts(game) ? [button("quiet", say("scores"), () => openDialog("scores"))] : [];
  const hasWon = result?.winners.some((seat) => (you === null ? !players[seat].isBot : seat === you));
  if (hasWon && celebrated !== position) celebrate(position);
  return {
    prompt: you !== null && hasWon ? say("youWin") : say("gameOver"),
    detail: result ? result.text || say("stuck") : say("failed"),
    tip: moveOn ? say("othersWentOn") : "",
    buttons: [...(moveOn ? [button("choice", say("again"), moveOn)] : [...again, ...setUp]), ...scores],
    isYours: true,
  };
}

/**
 * What the page has to say beside the game, if anything.
 * @param {Game} game
 */
function tipOf(game) {
  const { hint, choices, takenBack, secretPick, players, looks } = game;
  if (hint !== null) return hint === "thinking" ? say("thinking") : say("tryThis", wordsOf(choices[hint]));
  if (takenBack) return say(takenBack.gaveALook ? "tookBackAndLooked" : "tookBack", players[takenBack.by].name);
  if (secretPick) return say("yourPick", wordsOf(secretPick));
  const isFirst = game.recap.isFromSetup && !game.mayProceed && choices.some(({ parts }) => parts[0].at);
  const hasCards = looks.some((look) => look.isCard && !look.isBack) && !hasReadACard();
  return [isFirst && say("tapGlow"), hasCards && say("holdToRead")].filter(Boolean).join(" ");
}

/**
 * Lights what can be chosen, too.
 * @param {State} state
 * @param {Game} game
 * @param {TableView} table
 * @param {Draft | null} draft
 * @param {Handlers & {moveOn: (() => void) | null}} handlers `moveOn` leaves a result, if the others have.
 * @returns {Status}
 */
export function statusOf(state, game, table, draft, handlers) {
  const { players, mover, you, result, undo, choices, replay } = game;
  if (replay) return replayStatus(state, game, replay);
  if (undo) return undoStatus(game, undo, handlers);
  if (result || game.hasFailed) return endStatus(state, game, handlers);

  const { name, hasPhone } = players[mover ?? 0];
  const said = { detail: latestOf(game), tip: tipOf(game) };
  const action = (/** @type {string} */ name, /** @type {string} */ label) =>
    withAttributes(
      button("choice", label, () => handlers.commit({ do: name })),
      { "data-action": name },
    );
  if (game.mayProceed && game.curtain === null && !isInviting())
    return { ...said, prompt: say("lookWell"), buttons: [action("proceed", say("goOn"))], isYours: true };
  if (isInviting() || game.curtain !== null || (choices.length === 0 && !game.mayThrow)) {
    const recall = button("quiet", say("playHere", name), () => send({ do: "recall", seat: mover }), "phone");
    return { ...said, prompt: say("turnOf", name), buttons: hasPhone ? [recall] : [] };
  }

  const prompt = you === mover ? say("yourTurn") : say("turnOfHere", name);
  if (game.mayThrow) {
    light(table.dice.element, { label: say("throwDie"), act: () => handlers.commit({ do: "throw" }) });
    return { ...said, prompt, buttons: [action("throw", say("throwDie"))], isYours: true };
  }
  const { buttons, task } = new Chooser(table, game, handlers).offer(draft);
  return { ...said, prompt: draft?.before ? task : `${prompt} ${task}`.trim(), buttons, isYours: true };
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
