// The controls that step through a recorded game.

/** @import {Replay} from "./types.js" */
import { button, clamp, make, withAttributes } from "./dom.js";
import { send } from "./server.js";
import { say } from "./words.js";

const BETWEEN_STEPS_MS = 600;

let isRunning = false;
let timer = 0;
/** @type {Replay} */
let now;

/** The step that the controls have asked for. Quick clicks count on from it, and not from the step on show. */
let wanted = 0;
let isSeeking = false;

/**
 * One request at a time, so that none overtakes another.
 * @param {number} step
 */
async function seek(step) {
  wanted = clamp(step, 0, now.steps);
  if (isSeeking) return;
  isSeeking = true;
  for (let sent = -1; sent !== wanted; ) await send({ do: "seek", step: (sent = wanted) });
  isSeeking = false;
}

const slider = Object.assign(make("input", ""), { type: "range", min: "0", oninput: () => jump(slider.valueAsNumber) });
const flag = button("quiet round", "", () => jump(now.findings[now.opened]?.step ?? 0), "flag");
const runner = make("span", "");
const games = Object.assign(make("select", ""), { onchange: () => send({ do: "open", game: games.selectedIndex }) });
/** @type {HTMLElement[]} */
let controls = [];

/** @param {number} step */
function jump(step) {
  run(false);
  void seek(step);
}

/** @param {boolean} runs */
function run(runs) {
  isRunning = runs;
  clearTimeout(timer);
  const sign = runs ? "pause" : "play";
  const hadFocus = runner.contains(document.activeElement);
  const toggle = button(
    "choice round",
    say(sign),
    () => (run(!runs), isRunning && seek(wanted < now.steps ? wanted + 1 : 0)),
    sign,
  );
  runner.replaceChildren(toggle);
  if (hadFocus) toggle.focus();
}

/**
 * The same elements each time, so that the focus and a drag survive a step.
 * @param {Replay} replay
 * @param {number} pace
 */
export function replayControls(replay, pace) {
  now = replay;
  if (!isSeeking) wanted = replay.step;
  if (controls.length === 0) {
    const names = replay.games.map((number, index) => [say("game", number), replay.findings[index]?.code]);
    games.append(...names.map((name) => make("option", "", name.filter(Boolean).join(": "))));
    const step = (/** @type {"first" | "previous" | "next" | "last"} */ sign, /** @type {() => number} */ to) =>
      button("quiet round", say(sign), () => jump(to()), sign);
    const next = step("next", () => wanted + 1);
    controls = [
      step("first", () => 0),
      step("previous", () => wanted - 1),
      runner,
      next,
      step("last", () => now.steps),
      slider,
      flag,
    ];
    if (replay.games.length > 1) controls.push(withAttributes(games, { "aria-label": say("game") }));
    run(false);
  }
  flag.hidden = typeof replay.findings[replay.opened]?.step !== "number";
  withAttributes(flag, { "aria-label": say("toFinding"), title: say("toFinding") });
  games.selectedIndex = replay.opened;
  Object.assign(withAttributes(slider, { "aria-label": say("step") }), {
    max: String(replay.steps),
    value: String(replay.step),
  });
  withAttributes(controls[3], { "data-action": replay.step < replay.steps ? "next" : null });
  clearTimeout(timer);
  if (isRunning && replay.step === replay.steps) run(false);
  else if (isRunning) timer = setTimeout(() => seek(replay.step + 1), BETWEEN_STEPS_MS * pace);
  return controls;
}
