// Shows each state that the server sends, after the motions that lead to it.

/** @import {Command, State} from "./types.js" */
/** @import {Draft} from "./choices.js" */
/** @import {Connection} from "./server.js" */
import { openDialog, showTools } from "./dialogs.js";
import { button, byId, icon, make, redraw, setText, sleep, withAttributes } from "./dom.js";
import { hideCloseup, keepFocus, listen, swallowSecondTap } from "./input.js";
import { actOn, litAt, putOut, settleLights } from "./lights.js";
import { markArrivals, playPhases } from "./motion.js";
import { glide, pieceAt } from "./pieces.js";
import { follow, send } from "./server.js";
import { showStart } from "./start.js";
import { latestOf, showStatus, statusOf } from "./status.js";
import { TableView, shapeOf } from "./table.js";
import { say } from "./words.js";

/** After a choice nothing can be chosen for this long, so that a double tap does not make the next one too. */
const DOUBLE_TAP_MS = 400;
/** The same after a command that puts something quite else under the finger, however fast the table is set to go. */
const NEW_SCREEN_MS = 550;
const SETTLE_MS = 260;

/** @type {State | null} */
let newest = null;
/** @type {State | null} */
let shown = null;
/** @type {TableView | null} */
let table = null;
/** @type {Draft | null} */
let draft = null;
/** @type {Connection} */
let connection = "online";
let isMoving = false;
let isCommitting = false;
/** @type {(() => void)[] | null} While a tick is on its way, the taps that came after it. */
let waitingTaps = null;
/** The deal whose result this screen has asked to leave. */
let leftDeal = -1;

/** Whether the others have gone on to another game while the people at this screen still look at the result. */
function holdsResult() {
  const game = shown?.game;
  if (!game?.result || game.seatsHere.length === 0) return false;
  return newest?.game?.deal !== game.deal && leftDeal !== game.deal;
}

async function catchUp() {
  if (isMoving) return;
  isMoving = true;
  try {
    while (newest && newest !== shown && !holdsResult()) await show(newest);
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
  document.body.classList.toggle("playing", game !== null);
  setText(byId("title"), title);
  showTools(state, commit, isCommitting);
  showNotice();
  byId("status").hidden = game === null;
  const isOtherPosition = game?.position !== table?.game.position || game?.you !== table?.game.you;
  putOut();
  if (isOtherPosition) {
    draft = null;
    hideCloseup();
    if (!game?.selection) table?.viewport?.backOut();
  }
  showCover(state);
  if (!game) {
    table = null;
    byId("layout").replaceChildren();
    if (setup) showStart(state, setup, commit);
    return;
  }
  const isSameTable = table !== null && shapeOf(table.game) === shapeOf(game);
  const view = (table = isSameTable && table ? table : new TableView(game));
  if (isSameTable && game.position === view.game.position + 1 && !document.hidden && game.phases.length > 0) {
    const prompt = byId("status").matches(".yours") ? "" : (byId("prompt").textContent ?? "");
    if (!game.replay) showStatus({ prompt, detail: latestOf(game) });
    await playPhases(view, game, pace, () => (newest?.game?.position ?? Infinity) > game.position + 1);
  }
  glide(
    () => view.pieces(),
    isSameTable ? SETTLE_MS * Math.min(pace, 1) : 0,
    () => view.update(game),
  );
  if (isOtherPosition) markArrivals(view, game);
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
  redraw(cover, [game === null, curtain], () => {
    if (!game) return [make("div", "sheet", make("p", "", say("waiting")))];
    if (curtain === null) return [];
    const reveal = button("choice large", say("showMine"), () => commit({ do: "reveal" }));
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
  const notices = /** @type {const} */ ([
    ["closed", connection === "closed"],
    ["offline", connection === "offline"],
    ["stale", shown?.isStale],
    ["refused", shown?.hasRefused],
    ["unsaved", shown?.isUnsaved],
    ["rulesChanged", game?.haveRulesChanged],
  ]);
  const word = notices.find(([, holds]) => holds)?.[0];
  const mayDeal = connection === "online" && !shown?.isStale && game?.haveRulesChanged && game.mayDealAgain;
  notice.hidden = word === undefined;
  redraw(notice, [word, mayDeal], () => [
    word ? say(word) : "",
    ...(mayDeal ? [button("quiet", say("newGame"), () => commit({ do: "rematch" }))] : []),
  ]);
}

function offerChoices() {
  if (!shown?.game || !table || isMoving) return;
  const [state, game, view] = [shown, shown.game, table];
  const offer = () => {
    putOut();
    const moveOn = holdsResult() ? leaveResult : null;
    const offered = isCommitting ? { ...game, choices: [], hint: null, mayThrow: false, mayProceed: false } : game;
    const status = statusOf(state, offered, view, draft, { commit, tick, revise, moveOn });
    showStatus(isCommitting && !game.replay ? { ...status, prompt: game.result ? status.prompt : "", buttons: [] } : status);
  };
  offer();
  // The bar's buttons may have taken room from the table, or given some back.
  if (view.layout.isOutdated()) {
    putOut();
    glide(
      () => view.pieces(),
      SETTLE_MS * Math.min(state.pace, 1),
      () => view.fit(),
    );
    offer();
  }
  settleLights(view, true);
  const result = isCommitting ? null : game.result;
  withAttributes(byId("words"), { "data-result": result && (result.text || say("stuck")) });
  keepFocus();
}

function leaveResult() {
  leftDeal = shown?.game?.deal ?? -1;
  void commit(null);
  void catchUp();
}

/**
 * Sends a command about the position on show. Until a double tap would be over, nothing else is offered.
 * @param {Command | null} command
 */
async function commit(command) {
  if (isCommitting || !shown) return;
  const isMove = command?.do === "act" || command?.do === "throw" || command?.do === "proceed";
  if (command?.do === "rematch" || command?.do === "leave") leftDeal = shown.game?.deal ?? -1;
  isCommitting = true;
  putOut();
  hideCloseup();
  showStatus({ prompt: "" });
  showTools(shown, commit, true);
  if (!isMove) swallowSecondTap();
  const wait = sleep(isMove ? DOUBLE_TAP_MS * Math.min(shown.pace * 3, 1) : NEW_SCREEN_MS);
  if (command) await send({ ...command, position: shown.game?.position });
  // A slow answer must not put cards under a finger that is still tapping.
  await Promise.all([wait, sleep(isMove ? 0 : NEW_SCREEN_MS / 2)]);
  [isCommitting, draft] = [false, null];
  showTools(shown, commit, false);
  offerChoices();
}

/**
 * Ticks or unticks. Taps that come before the answer are taken after it, so that a quick hand loses none.
 * @param {Command} command
 */
async function tick(command) {
  const taps = (waitingTaps ??= []);
  await send({ ...command, position: shown?.game?.position });
  while (isMoving) await sleep(10);
  waitingTaps = null;
  while (taps.length > 0 && waitingTaps === null) taps.shift()?.();
  // If one of them was a tick too, the rest wait for that.
  /** @type {(() => void)[] | null} */ (waitingTaps)?.push(...taps);
}

/** @param {Draft | null} revised */
function revise(revised) {
  const [first] = draft?.picked ?? [];
  draft = revised;
  offerChoices();
  if (!revised && first?.dataset.action) first.focus();
}

/**
 * @param {EventTarget | null} target
 * @param {MouseEvent} [event]
 */
function onTap(target, event) {
  const lit = litAt(target);
  if (lit) return waitingTaps ? void waitingTaps.push(() => actOn(lit)) : actOn(lit, event);
  if (!(target instanceof Element) || target.closest("#cover, .zooms")) return;
  if (draft?.before) return target.closest(".viewport") ? undefined : revise(null);
  const seat = Number(target.closest(".seat")?.getAttribute("data-seat") ?? -1);
  const isOwnCard = seat === shown?.game?.you && pieceAt(target);
  if (seat >= 0 && !isOwnCard && !isCommitting) openDialog("area", seat);
  else if (pieceAt(target)?.look.isCard && !pieceAt(target)?.look.isBack) setText(byId("tip"), say("holdToRead"));
}

listen(onTap, () => draft && revise(null));
// A button of the bar that is tapped while a tick is on its way will have been replaced when the answer comes.
byId("buttons").addEventListener(
  "click",
  (event) => {
    const tapped = event.target instanceof Element ? event.target.closest("button") : null;
    if (!waitingTaps || !tapped) return;
    event.stopPropagation();
    const isSame = (/** @type {Element} */ other) =>
      tapped.matches(".confirm") ? other.matches(".confirm") : other.textContent === tapped.textContent;
    waitingTaps.push(() => [...byId("buttons").querySelectorAll("button")].find(isSame)?.click());
  },
  true,
);
byId("words").addEventListener("click", () => shown?.game && openDialog("log"));
addEventListener("dialogchange", offerChoices);
addEventListener("zoomedin", () => (swallowSecondTap(), keepFocus()));
new ResizeObserver(() => {
  if (!table?.layout.isOutdated()) return;
  table.fit();
  if (!isCommitting) offerChoices();
}).observe(byId("felt"));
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
