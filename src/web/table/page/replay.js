// The controls that step through a recorded game.

/** @import {Replay} from "./types.js" */
import { button, make, withAttributes } from "./dom.js";
import { send } from "./server.js";
import { say } from "./words.js";

const BETWEEN_STEPS_MS = 600;

let isRunning = false;
let timer = 0;
/** @type {Replay} */
let now;

/** @param {number} step */
const seek = (step) => send({ do: "seek", step: Math.max(0, step) });

const slider = Object.assign(make("input", ""), { type: "range", min: "0", oninput: () => jump(slider.valueAsNumber) });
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
    () => (run(!runs), isRunning && seek(now.step < now.steps ? now.step + 1 : 0)),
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
  if (controls.length === 0) {
    games.append(...replay.games.map((number) => make("option", "", say("game", number))));
    const step = (/** @type {"first" | "previous" | "next" | "last"} */ sign, /** @type {() => number} */ to) =>
      button("quiet round", say(sign), () => jump(to()), sign);
    const next = step("next", () => now.step + 1);
    controls = [
      step("first", () => 0),
      step("previous", () => now.step - 1),
      runner,
      next,
      step("last", () => now.steps),
      slider,
    ];
    if (replay.games.length > 1) controls.push(withAttributes(games, { "aria-label": say("game") }));
    run(false);
  }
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
