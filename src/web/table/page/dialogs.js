// The tools in the top bar, and what they open: the rulebook, the log, the invitations and the menu.

/** @import {Game, State} from "./types.js" */
import { button, byId, make, redraw, withAttributes } from "./dom.js";
import { addressOf, send } from "./server.js";
import { radios } from "./start.js";
import { say } from "./words.js";

const PACES = /** @type {const} */ ([
  ["slow", 1.7],
  ["usual", 1],
  ["fast", 0.35],
]);

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
/** @type {"rules" | "log" | "menu" | "invite" | null} */
let opened = null;
/** The deal whose invitations have been shown unasked. */
let invitedFor = -1;
/** @type {State} */
let state;

export const isInviting = () => opened === "invite";

/** @param {typeof opened} name */
function open(name) {
  opened = name;
  showDialog();
  dispatchEvent(new Event("dialogchange"));
}

dialog.addEventListener("close", () => dialog.open || open(null));
dialog.addEventListener("click", ({ target }) => target === dialog && open(null));

/** @param {string[]} log */
const lines = (log) => make("ol", "lines", ...log.toReversed().map((line) => make("li", "", line)));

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

function menu() {
  const { game, isHost, pace } = state;
  const paces = PACES.map(([word, value]) => ({
    content: [say(word)],
    isChosen: value === pace,
    choose: () => send({ do: "pace", pace: value }),
  }));
  const leave = () => (open(null), send({ do: "leave", position: state.game?.position }));
  return [
    radios(say("pace"), paces),
    ...(game?.invitations.length ? [button("quiet", say("invite"), () => open("invite"), "phone")] : []),
    ...(isHost && game && !game.replay ? [button("quiet", say("leave"), leave)] : []),
  ];
}

function showDialog() {
  const { game } = state;
  const name = game || opened === "rules" ? opened : null;
  if (name === null) return dialog.close();
  const source = { rules: state.rulebook, log: game?.log, menu: state.pace, invite: game?.invitations }[name];
  dialog.className = name;
  redraw(dialog, [name, source], () => {
    const body =
      name === "rules"
        ? rulebook()
        : name === "menu" || !game
          ? menu()
          : name === "log"
            ? [lines(game.log)]
            : invitations(game);
    const title = Object.assign(make("h2", "", say(name)), { id: "dialog-title" });
    return [
      make(
        "div",
        "top",
        title,
        button("quiet round", say("close"), () => open(null), "close"),
      ),
      make("div", "body", ...body),
    ];
  });
  if (!dialog.open) dialog.showModal();
}

/** @param {State} newest */
export function showTools(newest) {
  const { game, rulebook } = (state = newest);
  const plays = game !== null && game.replay === null;
  const [mayHint, mayUndo] = [plays && game.choices.length > 0 && game.hint === null, game?.mayUndo];
  const command = (/** @type {string} */ name) => () => send({ do: name, position: state.game?.position });
  redraw(byId("tools"), [plays, game !== null, rulebook.length > 0], () => [
    ...(plays
      ? [
          button("tool hint", say("hint"), command("hint"), "hint"),
          button("tool undo", say("undo"), command("undo"), "undo"),
        ]
      : []),
    ...(rulebook.length > 0 ? [button("tool", say("rules"), () => open("rules"), "rules")] : []),
    ...(game
      ? [
          button("tool log", say("log"), () => open("log"), "log"),
          button("tool", say("menu"), () => open("menu"), "menu"),
        ]
      : []),
  ]);
  document.querySelector(".tool.hint")?.toggleAttribute("disabled", !mayHint);
  document.querySelector(".tool.undo")?.toggleAttribute("disabled", !mayUndo);

  const diary = withAttributes(byId("diary"), { "aria-label": say("log"), tabindex: "0" });
  diary.hidden = game === null;
  redraw(diary, game?.log, () => [make("h2", "", say("log")), lines(game?.log ?? [])]);

  const awaited = game?.invitations.filter((invitation) => !invitation.hasJoined).length ?? 0;
  const wasAwaiting = dialog.querySelector(".invitations figure:not(.joined)") !== null;
  if (game && awaited > 0 && invitedFor < 0) [opened, invitedFor] = ["invite", game.deal];
  else if (opened === "invite" && awaited === 0 && wasAwaiting) opened = null;
  if (!game) invitedFor = -1;
  showDialog();
}
