// The tools in the top bar, and what they open: the rulebook, the log, the cards, the scores, the invitations and the menu.

/** @import {Command, Game, State} from "./types.js" */
import { allAccounts } from "./account.js";
import { areaOf, cardsToRead } from "./area.js";
import { button, byId, make, redraw, withAttributes } from "./dom.js";
import { firstNews } from "./recap.js";
import { addressOf, send } from "./server.js";
import { radios } from "./start.js";
import { say } from "./words.js";

const PACES = /** @type {const} */ ([
  ["slow", 1.7],
  ["usual", 1],
  ["fast", 0.35],
]);

/** @typedef {"rules" | "log" | "menu" | "invite" | "read" | "area" | "scores" | "leave"} DialogName */

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
/** Safari has dialogs only from 15.4 on. */
const hasDialogs = typeof dialog.showModal === "function";
/** @type {DialogName | null} */
let opened = null;
/** Whose area is open. */
let areaSeat = 0;
/** Whether the invitations have been shown unasked since the start screen. */
let hasInvited = false;
/** @type {State} */
let state;
/** @type {(command: Command) => void} Sends a command that a double tap must not send twice. */
let commit = () => {};

export const isInviting = () => opened === "invite";

/**
 * @param {DialogName | null} name
 * @param {number} [seat]
 */
export function openDialog(name, seat = 0) {
  [opened, areaSeat] = [name, seat];
  showDialog();
  dispatchEvent(new Event("dialogchange"));
}

const close = () => openDialog(null);
dialog.addEventListener("close", () => dialog.hasAttribute("open") || close());
dialog.addEventListener("click", ({ target }) => target === dialog && close());

/**
 * Brings a list up to date with the log, the newest line first. A long game's older lines are left alone.
 * @param {HTMLElement} list
 * @param {Game} game
 */
function showLog(list, game) {
  const { log } = game;
  const items = [...list.children].reverse();
  const differs = items.findIndex((item, index) => item.textContent !== log[index]);
  const kept = differs < 0 ? items.length : differs;
  for (const item of items.splice(kept)) item.remove();
  for (const line of log.slice(kept)) items.push(list.insertBefore(make("li", "", line), list.firstChild));
  const first = firstNews(game);
  items.forEach((item, index) => item.classList.toggle("news", index >= first));
  return list;
}

function rulebook() {
  return state.rulebook.map(({ image, text }, index) => {
    const page = Object.assign(new Image(), { src: addressOf(image), alt: say("page", index + 1) });
    return withAttributes(make("figure", "page", page, make("figcaption", "unseen", text)), { tabindex: "0" });
  });
}

/** @param {Game} game */
function invitations({ invitations, players }) {
  const cards = invitations.map(({ seat, url, image, hasJoined }) => {
    const code = Object.assign(new Image(), { src: addressOf(image), alt: url, className: "qr" });
    const name = make("b", "", players[seat].name + (hasJoined ? ` ✓ ${say("joined")}` : ""));
    return make("figure", hasJoined ? "joined" : "", code, make("figcaption", "", name, make("small", "", url)));
  });
  return [make("p", "", say("scan")), make("div", "invitations", ...cards)];
}

/** @param {Game} game */
function menu(game) {
  const paces = PACES.map(([word, value]) => ({
    content: [say(word)],
    isChosen: value === state.pace,
    choose: () => send({ do: "pace", pace: value }),
  }));
  const recalls = game.players.flatMap(({ name, hasPhone }, seat) =>
    hasPhone ? [button("quiet", say("playHere", name), () => (close(), send({ do: "recall", seat })))] : [],
  );
  const isOver = game.result !== null || game.hasFailed;
  const leave = () => (isOver ? (close(), commit({ do: "leave" })) : openDialog("leave"));
  return [
    radios(say("pace"), paces),
    ...(hasAccounts(game) ? [button("quiet", say("scores"), () => openDialog("scores"))] : []),
    ...(game.invitations.length > 0 ? [button("quiet", say("invite"), () => openDialog("invite"), "phone")] : []),
    ...recalls,
    ...(state.isHost && !game.replay ? [button("quiet", say("leave"), leave)] : []),
  ];
}

/** @param {Game} game */
export const hasAccounts = ({ table }) => table.standings.some(({ account }) => account.length > 0);

function askToLeave() {
  const stay = button("choice", say("keepPlaying"), close);
  const leave = button("quiet", say("endIt"), () => (close(), commit({ do: "leave" })));
  return [make("p", "", say("leaveWarning")), make("div", "actions", stay, leave)];
}

/**
 * A dialog's title, what it is drawn from, and how.
 * @param {DialogName} name
 * @param {Game | null} game
 * @returns {[string, unknown, () => HTMLElement[]] | null}
 */
function contentOf(name, game) {
  if (name === "rules") return [say(name), state.rulebook, rulebook];
  if (!game) return null;
  const position = [game.table, game.looks, innerWidth];
  switch (name) {
    case "log":
      return [say(name), [game.position, game.you], () => [showLog(make("ol", "lines"), game)]];
    case "menu":
      return [say(name), [state.pace, game.players, game.result], () => menu(game)];
    case "invite":
      return [say(name), game.invitations, () => invitations(game)];
    case "read":
      return [say(name), position, () => cardsToRead(game)];
    case "area":
      return [game.players[areaSeat]?.name ?? "", [areaSeat, position], () => areaOf(game, areaSeat)];
    case "scores":
      return [say(name), position, () => allAccounts(game)];
    case "leave":
      return [say("leaveAsked"), null, askToLeave];
  }
}

function showDialog() {
  const content = opened && contentOf(opened, state.game);
  if (!content) {
    opened = null;
    if (hasDialogs) dialog.close();
    else dialog.removeAttribute("open");
    // What it showed may be one player's secret.
    return redraw(dialog, null, () => []);
  }
  const [title, source, draw] = content;
  const scrolled = dialog.className === opened ? (dialog.querySelector(".body")?.scrollTop ?? 0) : 0;
  dialog.className = opened ?? "";
  redraw(dialog, [opened, source], () => {
    const heading = Object.assign(make("h2", "", title), { id: "dialog-title" });
    const closer = button("quiet round", say("close"), close, "close");
    return [make("div", "top", heading, closer), make("div", "body", ...draw())];
  });
  if (!hasDialogs) dialog.setAttribute("open", "");
  else if (!dialog.open) dialog.showModal();
  dialog.querySelector(".body")?.scrollTo(0, scrolled);
}

/**
 * @param {State} newest
 * @param {typeof commit} committer
 * @param {boolean} isBusy Whether a command has just been sent.
 */
export function showTools(newest, committer, isBusy) {
  const isOtherViewer = state?.game?.you !== newest.game?.you || state?.game?.deal !== newest.game?.deal;
  if (isOtherViewer && (opened === "area" || opened === "leave")) opened = null;
  const { game, rulebook } = (state = newest);
  commit = committer;
  const plays = game !== null && game.replay === null;
  const hasCards = game?.looks.some((look) => look.isCard) ?? false;
  const tool = (/** @type {"read" | "rules" | "log" | "menu"} */ name) =>
    button(`tool ${name}`, say(name), () => openDialog(name), name);
  redraw(byId("tools"), [plays, game !== null, rulebook.length > 0, hasCards], () => [
    ...(plays ? [button("tool hint", say("hint"), () => send({ do: "hint", position: state.game?.position }), "hint")] : []),
    ...(plays ? [button("tool undo", say("undo"), () => commit({ do: "undo" }), "undo")] : []),
    ...(hasCards ? [tool("read")] : []),
    ...(rulebook.length > 0 ? [tool("rules")] : []),
    ...(game ? [tool("log"), tool("menu")] : []),
  ]);
  const mayHint = plays && game.choices.length > 0 && game.hint === null;
  document.querySelector(".tool.hint")?.toggleAttribute("disabled", !mayHint);
  document.querySelector(".tool.undo")?.toggleAttribute("disabled", !game?.mayUndo || isBusy);

  const diary = withAttributes(byId("diary"), { "aria-label": say("log"), tabindex: "0" });
  diary.hidden = game === null;
  redraw(diary, null, () => [make("h2", "", say("log")), make("ol", "lines")]);
  if (game) showLog(/** @type {HTMLElement} */ (diary.lastElementChild), game);

  const awaited = game?.invitations.filter((invitation) => !invitation.hasJoined).length ?? 0;
  const wasAwaiting = dialog.querySelector(".invitations figure:not(.joined)") !== null;
  if (game && awaited > 0 && !hasInvited) [opened, hasInvited] = ["invite", true];
  else if (opened === "invite" && awaited === 0 && wasAwaiting) opened = null;
  if (!game) hasInvited = false;
  showDialog();
}
