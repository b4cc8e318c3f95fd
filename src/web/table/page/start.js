// The start screen: who plays, which variant, and in which language.

/** @import {Command, Setup, State} from "./types.js" */
/** @import {Icon} from "./dom.js" */
import { button, byId, capitalised, icon, last, make, redraw, withAttributes } from "./dom.js";
import { send } from "./server.js";
import { say } from "./words.js";

const BOTS = /** @type {const} */ (["random", "greedy", "mcts"]);

/** @type {string[] | null} The seats as chosen so far. The server hears of them at the start. */
let seats = null;

/**
 * A row of options, of which one is chosen.
 * @param {string} legend
 * @param {{content: (Node | string)[], isChosen: boolean, choose: () => void}[]} options
 * @param {string} [className]
 */
export function radios(legend, options, className = "") {
  const labels = options.map(({ content, isChosen, choose }) => {
    const input = Object.assign(make("input", ""), {
      type: "radio",
      name: legend,
      checked: isChosen,
      onchange: choose,
    });
    return make("label", "", input, make("span", "option", ...content));
  });
  return make("fieldset", className, make("legend", "", legend), make("div", "options", ...labels));
}

/** @param {string} code */
function nameOfLanguage(code) {
  try {
    return capitalised(new Intl.DisplayNames([code], { type: "language" }).of(code) ?? code);
  } catch {
    return code;
  }
}

/**
 * @param {Setup} setup
 * @param {string[]} chosen
 * @param {() => void} onChange
 */
function seatRows({ strategies, players: [fewest, most], seats: proposed }, chosen, onChange) {
  const bots = [...new Set(["human", ...BOTS, ...strategies, ...proposed])];
  const rows = chosen.map((occupant, seat) => {
    const options = bots.map((bot) => {
      const strength = BOTS.findIndex((name) => name === bot);
      const name = bot === "human" || bot === "learnt" ? say(bot) : strength >= 0 ? say(BOTS[strength]) : bot;
      const stars = withAttributes(make("span", "stars", "★".repeat(strength + 1)), { "aria-hidden": "true" });
      const content = [make("span", "signs", icon(bot === "human" ? "person" : "bot"), stars), make("span", "", name)];
      return { content, isChosen: bot === occupant, choose: () => ((chosen[seat] = bot), onChange()) };
    });
    return radios(say("player", seat + 1), options, "occupants");
  });
  const change = (
    /** @type {Icon} */ sign,
    /** @type {string} */ label,
    /** @type {boolean} */ disabled,
    /** @type {() => void} */ act,
  ) =>
    Object.assign(
      button("quiet", label, () => (act(), onChange()), sign),
      { disabled },
    );
  const add = change("plus", say("addPlayer"), chosen.length >= most, () => chosen.push(last(chosen) ?? "greedy"));
  const remove = change("minus", say("removePlayer"), chosen.length <= fewest, () => chosen.pop());
  return fewest < most ? [...rows, make("div", "actions", add, remove)] : rows;
}

/**
 * @param {State} state
 * @param {Setup} setup
 * @param {(command: Command) => void} commit
 */
export function showStart(state, setup, commit) {
  const { variants, languages, players } = setup;
  const chosen = (seats ??= [...setup.seats]);
  while (chosen.length < players[0]) chosen.push("greedy");
  chosen.length = Math.min(chosen.length, players[1]);
  const prepare = (/** @type {object} */ change) =>
    send({
      do: "prepare",
      variants: variants.find((variant) => variant.isChosen)?.names ?? [],
      lang: state.lang,
      ...change,
    });
  redraw(byId("cover"), [setup, chosen, state.title, state.isStale], () => {
    const versions = variants.map(({ names, label, about, mends, isChosen }) => ({
      content: [
        make("b", "", capitalised(label) || say("standard"), ...(mends ? [make("small", "", ` ★ ${say("mends")}`)] : [])),
        make("small", "", names.length > 0 ? about : say("asPrinted")),
      ],
      isChosen,
      choose: () => prepare({ variants: names }),
    }));
    const tongues = languages.map((lang) => ({
      content: [withAttributes(make("span", "", nameOfLanguage(lang)), { lang })],
      isChosen: lang === state.lang,
      choose: () => prepare({ lang }),
    }));
    const start = button("choice large", say("start"), () => commit({ do: "start", seats: chosen }));
    const sheet = make(
      "div",
      "sheet start",
      make("h2", "", state.title),
      make("h3", "", say("whoPlays")),
      ...seatRows(setup, chosen, () => showStart(state, setup, commit)),
      ...(versions.length > 1 ? [radios(say("variant"), versions, "versions")] : []),
      ...(tongues.length > 1 ? [radios(say("language"), tongues)] : []),
      make("div", "go", withAttributes(start, { "data-action": "start" })),
    );
    return [sheet];
  });
}
