// Shows each state that the server sends, after the motions that lead to it.

/** @import {State} from "./types.js" */
/** @import {Connection} from "./server.js" */
import { choose, putOut } from "./choices.js";
import { showTools } from "./dialogs.js";
import { button, byId, icon, make, redraw, setText, sleep, withAttributes } from "./dom.js";
import { hideCloseup, keepFocus, listen } from "./input.js";
import { playPhases } from "./motion.js";
import { glide, pieceAt } from "./pieces.js";
import { follow, send } from "./server.js";
import { showStart } from "./start.js";
import { latestOf, showStatus, statusOf } from "./status.js";
import { TableView, shapeOf } from "./table.js";
import { say } from "./words.js";

/** After a choice nothing can be chosen for this long, so that a double tap does not make the next one too. */
const DOUBLE_TAP_MS = 400;
const SETTLE_MS = 260;

/** @type {State | null} */
let newest = null;
/** @type {State | null} */
let shown = null;
/** @type {TableView | null} */
let table = null;
/** @type {HTMLElement | null} */
let picked = null;
/** @type {Connection} */
let connection = "online";
let isMoving = false;
let isCommitting = false;

async function catchUp() {
  if (isMoving) return;
  isMoving = true;
  try {
    while (newest && newest !== shown) await show(newest);
  } finally {
    isMoving = false;
  }
  offerChoices();
}

/** @param {State} state */
async function show(state) {
  const { game, setup, title, lang, pace } = (shown = state);
  document.documentElement.lang = lang;
  document.title = `${title} · gamepress`;
  setText(byId("title"), title);
  showTools(state);
  showNotice();
  byId("status").hidden = game === null;
  if (game?.position !== table?.game.position || game?.you !== table?.game.you) {
    picked = null;
    hideCloseup();
  }
  putOut();
  showCover(state);
  if (!game) {
    table = null;
    byId("layout").replaceChildren();
    if (setup) showStart(state, setup);
    return;
  }
  const isSameTable = table !== null && shapeOf(table.game) === shapeOf(game);
  const view = (table = isSameTable && table ? table : new TableView(game));
  if (isSameTable && game.position === view.game.position + 1 && !document.hidden) {
    if (!game.replay)
      showStatus({
        prompt: byId("status").matches(".yours") ? "" : (byId("prompt").textContent ?? ""),
        detail: latestOf(game),
      });
    await playPhases(view, game, pace, () => (newest?.game?.position ?? Infinity) > game.position + 1);
  }
  glide(
    () => view.pieces(),
    isSameTable ? SETTLE_MS * Math.min(pace, 1) : 0,
    () => view.update(game),
  );
}

/**
 * The curtain, or a word to a phone that waits for the next game.
 * @param {State} state
 */
function showCover({ game, setup }) {
  const [cover, curtain] = [byId("cover"), game?.curtain ?? null];
  cover.hidden = game !== null && curtain === null;
  cover.className = curtain === null ? "" : "curtain";
  byId("layout").inert = !cover.hidden;
  if (setup) return;
  redraw(cover, [game && curtain], () => {
    if (!game) return [make("div", "sheet", make("p", "", say("waiting")))];
    if (curtain === null) return [];
    const reveal = button("choice large", say("showMine"), () =>
      send({ do: "reveal", position: shown?.game?.position }),
    );
    const heading = make("h2", "", say("passTo", game.players[curtain].name));
    return [
      make(
        "div",
        "sheet",
        icon("eye"),
        heading,
        make("p", "", say("noPeeking")),
        withAttributes(reveal, { "data-action": "reveal" }),
      ),
    ];
  });
}

function showNotice() {
  const [notice, game] = [byId("notice"), shown?.game];
  const word =
    connection !== "online"
      ? connection
      : shown?.isStale
        ? "stale"
        : shown?.hasRefused
          ? "refused"
          : shown?.isUnsaved
            ? "unsaved"
            : game?.haveRulesChanged
              ? "rulesChanged"
              : null;
  const mayDeal = word === "rulesChanged" && game?.mayDealAgain;
  notice.hidden = word === null;
  redraw(notice, [word, mayDeal], () => [
    word ? say(word) : "",
    ...(mayDeal
      ? [button("quiet", say("newGame"), () => send({ do: "rematch", position: shown?.game?.position }))]
      : []),
  ]);
}

function offerChoices() {
  if (!shown?.game || !table || isMoving) return;
  const { result } = shown.game;
  putOut();
  const game = isCommitting ? { ...shown.game, choices: [], mayThrow: false } : shown.game;
  showStatus(statusOf(shown, game, table, picked, { commit, pick }));
  withAttributes(byId("words"), { "data-result": result && (result.text || say("stuck")) });
  keepFocus();
}

/** @param {{do: string, choice?: number}} command */
async function commit(command) {
  const position = shown?.game?.position;
  isCommitting = true;
  putOut();
  hideCloseup();
  showStatus({ prompt: "" });
  await Promise.all([send({ ...command, position }), sleep(DOUBLE_TAP_MS * Math.min((shown?.pace ?? 1) * 3, 1))]);
  [isCommitting, picked] = [false, null];
  offerChoices();
}

/** @param {HTMLElement | null} element */
function pick(element) {
  const before = picked;
  picked = element;
  offerChoices();
  if (!element && before?.dataset.action) before.focus();
}

/** @param {EventTarget | null} target */
function onTap(target) {
  if (choose(target) || !picked || pieceAt(target)?.element === picked) return;
  pick(null);
  // A tap on another card picks that one in its place, but plays nothing by surprise.
  const other = pieceAt(target)?.element;
  if (other?.dataset.action) pick(other);
}

listen(onTap, () => picked && pick(null));
addEventListener("dialogchange", offerChoices);
new ResizeObserver(() => table?.arrange()).observe(byId("felt"));
void follow(
  (state) => {
    newest = state;
    void catchUp();
  },
  (now) => {
    connection = now;
    showNotice();
  },
);
