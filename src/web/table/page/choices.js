// Makes what can be chosen glow. A tap plays it; where it stands for several choices, a second tap picks.

/** @import {Choice, Game} from "./types.js" */
/** @import {TableView} from "./table.js" */
import { button, capitalised, withAttributes } from "./dom.js";
import { pieceAt } from "./pieces.js";
import { say } from "./words.js";

/** @type {Map<HTMLElement, () => void>} The elements of the table that glow now. */
const glowing = new Map();
/** @type {TableView | null} */
let litTable = null;

/** @param {Choice} choice */
export const wordsOf = ({ verb, option, target }) => [verb, option, target && `→ ${target}`].filter(Boolean).join(" ");

/** @param {EventTarget | null} target */
export function choose(target) {
  const element = target instanceof Element ? target.closest("[data-action]") : null;
  const act = element instanceof HTMLElement ? glowing.get(element) : undefined;
  act?.();
  return element !== null;
}

export function putOut() {
  for (const element of glowing.keys()) {
    withAttributes(element, {
      "data-action": null,
      "data-hint": null,
      "data-verbs": null,
      role: null,
      tabindex: null,
      "aria-label": null,
    });
    if (element.classList.contains("target")) element.hidden = true;
    pieceAt(element)?.describe();
  }
  glowing.clear();
  litTable?.dice.describe();
  document.querySelectorAll(".picked").forEach((element) => element.classList.remove("picked"));
}

/**
 * @param {HTMLElement} element
 * @param {string} action
 * @param {string} label
 * @param {() => void} act
 */
export function light(element, action, label, act) {
  element.hidden = false;
  glowing.set(element, act);
  withAttributes(element, { "data-action": action, role: "button", tabindex: "0", "aria-label": label });
}

/**
 * The elements at which a choice is made. There are none if it has no place, or its piece is buried.
 * @param {TableView} table
 * @param {Choice} choice
 * @param {Set<number | undefined>} wholeZones Those that can be chosen themselves. Their target covers their pieces.
 * @returns {HTMLElement[]}
 */
function elementsOf(table, { at }, wholeZones) {
  if (at?.seat !== undefined) return [table.seats[at.seat].head];
  const view = table.zones[at?.zone ?? -1];
  if (!view || view.element.hidden) return [];
  if (!at?.indexes || wholeZones.has(at.zone)) return [view.target];
  const pieces = at.indexes.map((index) => view.pieces[index]);
  const isTapped = (/** @type {typeof pieces} */ stack) =>
    (view.zone.kind === "pile" ? stack.slice(-1) : stack).some((piece) => pieces.includes(piece));
  return view
    .stacks()
    .filter(isTapped)
    .map((stack) => stack[stack.length - 1].element);
}

/**
 * Lights the table, and gives the buttons for the rest.
 * @param {TableView} table
 * @param {Game} game
 * @param {HTMLElement | null} picked What the first tap chose.
 * @param {{act: (choice: number) => void, pick: (element: HTMLElement | null) => void}} handlers
 * @returns {{buttons: HTMLElement[], picked: string | null}}
 */
export function offer(table, { choices, hint }, picked, { act, pick }) {
  litTable = table;
  const wholeZones = new Set(choices.map(({ at }) => (at?.indexes ? undefined : at?.zone)));
  const elements = choices.map((choice) => elementsOf(table, choice, wholeZones));
  const all = [...choices.keys()];
  const at = (/** @type {HTMLElement} */ element) => all.filter((index) => elements[index].includes(element));
  const hinted = (/** @type {HTMLElement} */ element, /** @type {number[]} */ indexes) =>
    withAttributes(element, { "data-hint": indexes.some((index) => index === hint) ? "" : null });
  const asButton = (/** @type {number} */ index, /** @type {string} */ label) => {
    const element = button("choice", table.zones.length > 0 ? capitalised(label) : label, () => act(index));
    return hinted(withAttributes(element, { "data-action": wordsOf(choices[index]) }), [index]);
  };

  const second = picked ? at(picked) : [];
  if (picked && second.length > 1) {
    picked.classList.add("picked");
    const options = new Set(second.map((index) => choices[index].option));
    const buttons = second.map((index) =>
      asButton(index, wordsOf({ ...choices[index], option: options.size > 1 ? choices[index].option : null })),
    );
    for (const index of second) {
      const view = table.zones[choices[index].then ?? -1];
      const isOnly = second.filter((other) => choices[other].then === choices[index].then).length === 1;
      if (view && isOnly)
        light(hinted(view.target, [index]), wordsOf(choices[index]), wordsOf(choices[index]), () => act(index));
    }
    return {
      buttons: [...buttons, button("quiet round", say("cancel"), () => pick(null), "close")],
      picked: choices[second[0]].option ?? "",
    };
  }

  for (const element of new Set(elements.flat())) {
    const indexes = at(element);
    const [first, verbs] = [choices[indexes[0]], [...new Set(indexes.map((index) => choices[index].verb))].join(" / ")];
    const label = indexes.length === 1 ? wordsOf(first) : `${verbs}: ${first.option}`;
    light(hinted(element, indexes), label, label, () => (indexes.length === 1 ? act(indexes[0]) : pick(element)));
    element.dataset.verbs = verbs;
  }
  const placeless = all.filter((index) => elements[index].length === 0 || choices[index].at?.isAlsoButton);
  return { buttons: placeless.map((index) => asButton(index, wordsOf(choices[index]))), picked: null };
}
