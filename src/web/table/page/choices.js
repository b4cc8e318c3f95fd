// Offers the choices. A tap plays one that has a single part, and the parts of any other are tapped in turn.
//
// A `Draft` holds the choices that the taps so far still allow. Their next parts glow, or become buttons if they have no
// place on the table. A tile is shown where it would lie, and can be turned, until it is confirmed.

/** @import {Choice, Command, Game, Part} from "./types.js" */
/** @import {TableView} from "./table.js" */
/** @import {ZoneView} from "./zones.js" */
/** @import {Word} from "./words.js" */
import { FINGER, button, capitalised, groupBy, last, make, setLengths, spacingOf, withAttributes } from "./dom.js";
import { LEAST_SPACING, light } from "./lights.js";
import { Piece, pieceAt } from "./pieces.js";
import { COMPASS, inCell } from "./placing.js";
import { say } from "./words.js";

/**
 * `depth` parts of each of the `candidates` have been tapped. `before` is the draft that Cancel goes back to.
 * @typedef {{candidates: number[], depth: number, picked: HTMLElement[], before: Draft | null, turn?: number}} Draft
 */
/** @typedef {{commit: (command: Command) => void, tick: (command: Command) => void, revise: (draft: Draft | null) => void}} Handlers */
/** @typedef {{buttons: HTMLElement[], task: string}} Offer */

/** @type {string[]} The labels of a selection's buttons, in the order in which they first came. */
let tickOrder = [];

/** @param {Part} part */
function partWords({ key, name, words, value }) {
  if (key === "spot" && typeof value === "string" && value in COMPASS) return say(/** @type {Word} */ (value));
  return [name, words].filter(Boolean).join(" ") + (key === "turn" ? "°" : "");
}

/** @param {Choice} choice */
export function wordsOf({ verb, parts: [first, ...rest] }) {
  const later = rest.map((part) => (part.key ? `, ${partWords(part)}` : ` → ${part.words}`));
  return [verb, first.words].filter(Boolean).join(" ") + later.join("");
}

/**
 * Each choice's parts in the order in which they are asked for: a tile is turned before a token is put on it.
 * @param {Choice[]} choices
 */
function orderedParts(choices) {
  const turning = new Set(choices.flatMap(({ verb, parts }) => (parts.some(({ key }) => key === "turn") ? [verb] : [])));
  const rank = (/** @type {Part} */ { key }) => (key === null ? 0 : key === "turn" ? 1 : key === "spot" ? 3 : 2);
  const upright = { key: "turn", name: null, words: "0", value: 0, at: null };
  return choices.map(({ verb, parts }) => {
    const lacksTurn = turning.has(verb) && !parts.some(({ key }) => key === "turn");
    return [...parts, ...(lacksTurn ? [upright] : [])].sort((a, b) => rank(a) - rank(b));
  });
}

export class Chooser {
  /**
   * @param {TableView} table
   * @param {Game} game
   * @param {Handlers} handlers
   */
  constructor(table, game, handlers) {
    this.table = table;
    this.game = game;
    this.handlers = handlers;
    this.parts = orderedParts(game.choices);
  }

  /**
   * The elements at which a part is tapped. There are none if it has no place, or its piece is buried.
   * @param {Part | undefined} part
   * @param {Set<number | undefined>} wholeZones Those that can be chosen themselves. Their target covers their pieces.
   * @returns {HTMLElement[]}
   */
  elementsOf(part, wholeZones) {
    const at = part?.at;
    if (at?.seat !== undefined) return [this.table.seats[at.seat].target];
    const view = this.table.zones.get(at?.zone ?? -1);
    if (!view || view.element.offsetParent === null) return [];
    if (!at?.indexes || view.isCell || wholeZones.has(at.zone)) return [view.target];
    const pieces = at.indexes.map((index) => view.pieces[index]);
    const tops = view.stacks().map((stack) => (view.zone.kind === "pile" ? stack.slice(-1) : stack));
    const tapped = tops.filter((stack) => stack.some((piece) => pieces.includes(piece) && !piece.isTicked));
    return tapped.map((stack) => stack[stack.length - 1].element);
  }

  /**
   * The draft's candidates by the element of their next part, and those whose next part has none.
   * @param {Draft} draft
   */
  sort({ candidates, depth, picked }) {
    const next = (/** @type {number} */ index) => this.parts[index][depth];
    const wholeZones = new Set(candidates.map((index) => (next(index)?.at?.indexes ? undefined : next(index)?.at?.zone)));
    const pairs = candidates.flatMap((index) => {
      const elements = this.elementsOf(next(index), wholeZones);
      const fresh = elements.filter((element) => !picked.includes(element));
      return (fresh.length > 0 ? fresh : elements).map((element) => ({ element, index }));
    });
    const placed = new Map(
      [...groupBy(pairs, ({ element }) => element)].map(([element, all]) => [element, all.map(({ index }) => index)]),
    );
    // Only the main board can be zoomed, so spaces of another that a finger cannot tell apart become buttons.
    const cells = this.table.views().filter((view) => view.isCell && placed.has(view.target) && !this.isZoomable(view));
    const corners = cells.map(({ area, target }) => {
      const { x, y } = area.getBoundingClientRect();
      return [x + parseFloat(target.style.left), y + parseFloat(target.style.top)];
    });
    if (spacingOf(corners) < LEAST_SPACING) for (const view of cells) placed.delete(view.target);
    const isPlaced = new Set([...placed.values()].flat());
    return { placed, placeless: candidates.filter((index) => !isPlaced.has(index) || next(index).at?.isAlsoButton) };
  }

  /** @param {ZoneView} view */
  isZoomable(view) {
    return this.table.viewport?.window.contains(view.element) ?? false;
  }

  /**
   * The piece that a choice lays and the zone that takes it, as far as its first `depth` parts tell.
   * @param {number} index
   * @param {number} depth
   */
  placement(index, depth) {
    const anchors = this.parts[index].slice(0, depth).flatMap(({ at }) => (at?.zone === undefined ? [] : [at]));
    const source = anchors.find((at) => at.indexes);
    const piece = this.table.zones.get(source?.zone ?? -1)?.pieces[source?.indexes?.[0] ?? -1];
    return { piece, view: this.table.zones.get(last(anchors)?.zone ?? -1) };
  }

  /**
   * Takes a tap on the next part of these choices. It plays one that has nothing more to ask.
   * @param {Draft} draft
   * @param {number[]} candidates
   * @param {HTMLElement} [element]
   */
  advance(draft, candidates, element) {
    const depth = draft.depth + 1;
    const asksMore = (/** @type {Part} */ { at, key }) => at !== null || key === "turn";
    if (candidates.length > 1 || this.parts[candidates[0]].slice(depth).some(asksMore)) {
      const picked = element ? [...draft.picked, element] : draft.picked;
      return this.handlers.revise({ candidates, depth, picked, before: draft });
    }
    this.play(candidates[0], element ?? draft.picked[0]);
  }

  /**
   * @param {number} choice
   * @param {HTMLElement} [element]
   */
  play(choice, element) {
    const { step } = this.game.choices[choice];
    const piece = pieceAt(element ?? null);
    if (piece) this.table.tapped.add(piece);
    if (step === "confirm") this.table.settleTicks();
    this.handlers[step === "tick" ? "tick" : "commit"]({ do: "act", choice });
  }

  /** @param {number[]} indexes */
  isHinted(indexes) {
    return indexes.some((index) => index === this.game.hint);
  }

  /**
   * @param {string} label
   * @param {number[]} indexes
   * @param {() => void} act
   */
  button(label, indexes, act) {
    const element = button("choice", this.table.zones.size > 0 ? capitalised(label) : label, act);
    const action = indexes.length === 1 ? wordsOf(this.game.choices[indexes[0]]) : label;
    return withAttributes(element, { "data-action": action, "data-hint": this.isHinted(indexes) ? "" : null });
  }

  /** @param {number[]} indexes */
  verbsOf(indexes) {
    return [...new Set(indexes.map((index) => this.game.choices[index].verb))];
  }

  /**
   * @param {Draft} draft
   * @param {Map<HTMLElement, number[]>} placed
   * @param {boolean} isAside
   */
  lightAll(draft, placed, isAside) {
    for (const [element, indexes] of placed) {
      const isLast = indexes.length === 1 && this.parts[indexes[0]].length === draft.depth + 1;
      const words = this.parts[indexes[0]][draft.depth].words;
      const label = isLast ? wordsOf(this.game.choices[indexes[0]]) : `${this.verbsOf(indexes).join(" / ")}: ${words}`;
      const act = () => this.advance(draft, indexes, element);
      light(element, { label, act, isAside, isHinted: this.isHinted(indexes) });
      element.closest(".zone")?.classList.add("choosing");
    }
  }

  /**
   * @param {Draft} draft
   * @param {number[]} indexes
   * @param {boolean} [namesVerb]
   */
  buttonsFor(draft, indexes, namesVerb = draft.depth === 0 || this.verbsOf(draft.candidates).length > 1) {
    const isOneThing = new Set(draft.candidates.map((index) => this.game.choices[index].option)).size === 1;
    const labelOf = (/** @type {number} */ index) => {
      const [choice, part] = [this.game.choices[index], this.parts[index][draft.depth]];
      if (!part) return isOneThing && choice.parts.length === 1 ? choice.verb : wordsOf(choice);
      return [namesVerb && choice.verb, partWords(part)].filter(Boolean).join(" ");
    };
    return [...groupBy(indexes, labelOf)].flatMap(([label, group]) => {
      const goesOn = group.some((index) => this.parts[index].length > draft.depth + 1);
      if (goesOn) return [this.button(label, group, () => this.advance(draft, group))];
      return group.map((index) => this.button(label, [index], () => this.play(index, draft.picked[0])));
    });
  }

  /**
   * Many buttons of one verb share it as a heading, which leaves room for the table.
   * @param {Draft} draft
   * @param {number[]} indexes
   */
  groupedButtons(draft, indexes) {
    if (draft.depth > 0) return this.buttonsFor(draft, indexes);
    return [...groupBy(indexes, (index) => this.game.choices[index].verb)].flatMap(([verb, group]) => {
      if (group.length < 4 || group.some((index) => !this.parts[index][0].words)) return this.buttonsFor(draft, group);
      return [make("b", "verb", `${capitalised(verb)}:`), ...this.buttonsFor(draft, group, false)];
    });
  }

  /**
   * Lays a picture of the piece where it would lie.
   * @param {Piece} piece
   * @param {ZoneView} view
   * @param {number} turn
   */
  preview(piece, view, turn) {
    const ghost = Object.assign(new Piece(piece.look), { turn });
    const [placement] = inCell([ghost], view.cell, { scale: view.setting.scale, fills: true });
    ghost.place(placement, 1);
    ghost.element.classList.add("ghost");
    view.overlays.push(ghost.element);
    view.area.append(ghost.element);
  }

  /**
   * The tile in its place, with a way to turn it. A tap on another space moves it there.
   * @param {Draft} draft
   * @returns {Offer | null}
   */
  offerTurns(draft) {
    const { candidates, depth, before } = draft;
    const { piece, view } = this.placement(candidates[0], depth);
    if (!piece || !view || !candidates.every((index) => this.parts[index][depth]?.key === "turn")) return null;
    const byTurn = groupBy(candidates, (index) => Number(this.parts[index][depth].value));
    const turns = [...byTurn.keys()].sort((a, b) => a - b);
    const turn = draft.turn ?? turns.find((turn) => this.isHinted(byTurn.get(turn) ?? [])) ?? turns[0];
    const group = byTurn.get(turn) ?? [];
    const turnOn = () => this.handlers.revise({ ...draft, turn: turns[(turns.indexOf(turn) + 1) % turns.length] });
    if (before && before.depth > 0) this.lightAll(before, this.sort(before).placed, true);
    this.preview(piece, view, turn);
    light(view.target, { label: say("turnIt"), act: turnOn, isAside: true });
    view.target.classList.add("picked");
    const turner = Object.assign(button("quiet", say("turnIt"), turnOn, "turn"), { disabled: turns.length < 2 });
    const confirm = this.button(say("layIt"), group, () => this.advance(draft, group));
    return { buttons: [turner, confirm], task: say(turns.length > 1 ? "turnAndLay" : "onlyWay") };
  }

  /**
   * Lights the points of the compass on a tile of the main board. Gives the choices that are left over.
   * @param {Draft} draft
   * @param {number[]} indexes
   */
  lightSpots(draft, indexes) {
    const spotOf = (/** @type {number} */ index) => {
      const part = this.parts[index][draft.depth];
      return part?.key === "spot" && String(part.value) in COMPASS ? String(part.value) : null;
    };
    const spotted = indexes.filter(spotOf);
    if (spotted.length === 0) return indexes;
    const { view } = this.placement(spotted[0], draft.depth);
    if (!view || !this.isZoomable(view) || view.setting.path) return indexes;
    const side = () => Math.min(view.cell.width, view.cell.height);
    this.table.viewport?.closeIn(view, (3 * FINGER + 4) / side());
    for (const [spot, group] of groupBy(spotted, spotOf)) {
      const [across, down] = COMPASS[spot ?? ""] ?? [0, 0];
      const mark = make("div", "spot");
      setLengths(mark, { width: FINGER, height: FINGER });
      Object.assign(mark.style, { left: `${50 + across * 33.3}%`, top: `${50 + down * 33.3}%` });
      view.overlays.push(mark);
      view.area.append(mark);
      const label = wordsOf(this.game.choices[group[0]]);
      light(mark, { label, act: () => this.advance(draft, group), isHinted: this.isHinted(group) });
    }
    return indexes.filter((index) => !spotOf(index));
  }

  /**
   * Lights what has been ticked, so that a tap takes it out again. Gives buttons for the ticks that have no place.
   * @returns {HTMLElement[]}
   */
  offerUnticks() {
    return (this.game.selection?.ticked ?? []).flatMap((choice, tick) => {
      const piece = this.table.ticks[tick];
      const act = () => (this.table.tapped.delete(piece), this.handlers.tick({ do: "untick", tick }));
      const view = this.table.zones.get(choice.parts[0].at?.zone ?? -1);
      const stack = view?.isCell ? undefined : view?.stacks().find((stack) => last(stack) === piece || stack.includes(piece));
      const [place] = choice.parts[0].at?.indexes && !view?.isCell ? [] : this.elementsOf(choice.parts[0], new Set());
      const element = stack && view?.zone.kind !== "pile" ? last(stack)?.element : place;
      if (!element || element.classList.contains("lit") !== element.classList.contains("aside") || choice.parts.length > 1)
        return [withAttributes(button("choice", capitalised(wordsOf(choice)), act, "tick"), { "aria-pressed": "true" })];
      light(element, { label: wordsOf(choice), act, isAside: true });
      withAttributes(element, { "aria-pressed": "true" });
      return [];
    });
  }

  /**
   * The draft to start from. While there is only one tile to lay, or one place for a token, nobody need tap it.
   * @returns {{draft: Draft, spare: HTMLElement[]}} With the buttons of the choices that it leaves out.
   */
  start() {
    const candidates = [...this.game.choices.keys()].filter((index) => this.game.choices[index].step !== "confirm");
    /** @type {Draft} */
    let draft = { candidates, depth: 0, picked: [], before: null };
    /** @type {HTMLElement[]} */
    const spare = [];
    for (;;) {
      const { placed, placeless } = this.sort(draft);
      const [[element, indexes] = []] = placed;
      const isPlacing = (/** @type {number} */ index) =>
        this.parts[index].slice(draft.depth + 1).some(({ key }) => key === "turn" || key === "spot");
      const isOneGroup = [...placed.values()].every((others) => others.join() === indexes?.join());
      if (!element || !indexes?.every(isPlacing) || !isOneGroup) return { draft, spare };
      spare.push(...this.groupedButtons(draft, placeless));
      draft = { candidates: indexes, depth: draft.depth + 1, picked: [...draft.picked, element], before: null };
    }
  }

  /**
   * Lights the table, and gives the buttons for the rest.
   * @param {Draft | null} begun
   * @returns {Offer}
   */
  offer(begun) {
    const { choices, selection } = this.game;
    const { draft, spare } = begun?.before ? { draft: begun, spare: [] } : this.start();
    if (begun) draft.turn = begun.turn;
    for (const element of draft.picked) element.classList.add("picked");
    const back = () => this.handlers.revise(draft.before?.before ? draft.before : null);
    const cancel = draft.before ? [button("quiet round", say("cancel"), back, "close")] : [];
    const turning = draft.candidates.length > 0 ? this.offerTurns(draft) : null;
    if (turning) return { ...turning, buttons: [...turning.buttons, ...spare, ...cancel] };

    const turned = this.parts[draft.candidates[0]]?.slice(0, draft.depth).find(({ key }) => key === "turn");
    const { placed, placeless } = this.sort(draft);
    const unspotted = this.lightSpots(draft, placeless);
    const { piece, view } = turned ? this.placement(draft.candidates[0], draft.depth) : {};
    if (piece && view) this.preview(piece, view, Number(turned?.value));
    this.lightAll(draft, placed, false);
    const verbs = this.verbsOf(draft.depth > 0 ? draft.candidates : [...placed.values()].flat());
    const task = verbs.length <= 3 ? capitalised(verbs.join(" / ")) : "";
    if (draft.depth > 0) {
      const buttons = [...this.buttonsFor(draft, unspotted), ...spare, ...cancel];
      const subject = choices[draft.candidates[0]].option ?? "";
      const isPointing = placed.size > 0 || unspotted.length < placeless.length;
      return { buttons, task: isPointing ? say("whereTo", `${task} ${subject}`.trim()) : say("whatNow", capitalised(subject)) };
    }
    if (!selection) return { buttons: this.groupedButtons(draft, unspotted), task };

    // A button keeps its place when it is ticked.
    const buttons = [...this.buttonsFor(draft, unspotted), ...this.offerUnticks()];
    const labelOf = (/** @type {HTMLElement} */ element) => element.textContent ?? "";
    tickOrder = [...new Set([...(selection.ticked.length > 0 ? tickOrder : []), ...buttons.map(labelOf)])];
    buttons.sort((a, b) => tickOrder.indexOf(labelOf(a)) - tickOrder.indexOf(labelOf(b)));
    return { buttons: [...buttons, this.confirmButton()], task: this.selectionTask() };
  }

  confirmButton() {
    const index = this.game.choices.findIndex(({ step }) => step === "confirm");
    const count = this.game.selection?.ticked.length ?? 0;
    const label = count > 0 ? say("doneWith", count) : say(index < 0 ? "done" : "doneWithNone");
    if (index < 0) return Object.assign(button("choice confirm", label, () => {}), { disabled: true });
    const confirm = this.button(label, [index], () => this.play(index));
    confirm.classList.add("confirm");
    return confirm;
  }

  selectionTask() {
    const { verb, min, max } = /** @type {NonNullable<Game["selection"]>} */ (this.game.selection);
    const range = min === max ? say("pickExactly", min) : min === 0 ? say("pickUpTo", max) : say("pickExactly", `${min}–${max}`);
    return `${capitalised(verb)}: ${range}`;
  }
}
