// The table as one viewer sees it: a panel for each player, and what lies in the middle.

/** @import {Game, Look} from "./types.js" */
/** @import {Block} from "./blocks.js" */
/** @import {Regions} from "./layout.js" */
import { board, listOfZones, loneZone } from "./blocks.js";
import { Dice } from "./dice.js";
import { byId, icon, make, redraw, setText, withAttributes } from "./dom.js";
import { Layout } from "./layout.js";
import { nominalSize } from "./pieces.js";
import { addressOf } from "./server.js";
import { say } from "./words.js";
import { ZoneView } from "./zones.js";

const A_TOKEN = { width: 30, height: 30 };

/** @param {string[]} notes */
const chips = (notes) => notes.map((note) => make("span", "note", note));

/**
 * A table is built anew when this changes.
 * @param {Game} game
 */
export const shapeOf = ({ deal, you, table }) =>
  JSON.stringify([deal, you, table.zones.map((zone) => zone.spot?.board)]);

export class TableView {
  dice = new Dice();
  notes = make("p", "notes");
  text = make("pre", "text");
  keepsScore = false;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.zones = game.table.zones.map((zone) => new ZoneView(zone, zone.owner !== null && zone.owner === game.you));
    this.seats = game.players.map(() => ({
      head: make("div", "head"),
      element: make("section", "seat"),
      /** @type {Look | null} */
      pawn: null,
    }));
    const region = (/** @type {string} */ name) => ({
      element: make("div", name),
      blocks: /** @type {Block[]} */ ([]),
    });
    /** @type {Regions} */
    const regions = { others: region("others"), centre: region("centre"), mine: region("mine") };
    const fill = (/** @type {keyof Regions} */ name, /** @type {number | null} */ owner) => {
      const blocks = this.blocksOf(owner);
      regions[name].blocks.push(...blocks);
      return blocks.map((block) => block.element);
    };
    // Round the table from your left, so that the turn passes from left to right.
    const order = game.players.map((_, index) => (index + (game.you ?? -1) + 1) % game.players.length);
    for (const seat of order) {
      const { element, head } = this.seats[seat];
      const name = seat === game.you ? "mine" : "others";
      element.append(head, make("div", "zones", ...fill(name, seat)));
      regions[name].element.append(element);
    }
    regions.centre.element.append(this.text, ...fill("centre", null), this.dice.element, this.notes);
    withAttributes(regions.centre.element, { role: "region", "aria-label": say("table") });
    byId("layout").replaceChildren(regions.others.element, regions.centre.element, regions.mine.element);
    this.layout = new Layout(regions, game.you !== null);
  }

  /**
   * @param {number | null} owner
   * @returns {Block[]}
   */
  blocksOf(owner) {
    /** @type {Map<string | number | ZoneView, ZoneView[]>} */
    const groups = new Map();
    for (const view of this.zones.filter(({ zone }) => zone.owner === owner)) {
      const key = view.zone.spot?.board ?? (view.zone.number === null ? view : view.zone.name);
      if (!groups.get(key)?.push(view)) groups.set(key, [view]);
    }
    // Boards first and hands last, so that your hand lies nearest to you.
    const rank = (/** @type {ZoneView[]} */ [{ zone }]) => (zone.spot ? 0 : zone.kind === "hand" ? 2 : 1);
    return [...groups.values()]
      .sort((a, b) => rank(a) - rank(b))
      .map((views) => {
        const [{ spot, number, name }, looks] = [views[0].zone, () => this.game.looks];
        if (spot) return board(views, () => looks()[this.game.table.boards[spot.board].look ?? 0]);
        const size = () => this.pieceSize(name);
        return number === null ? loneZone(views[0], size) : listOfZones(views, size);
      });
  }

  /**
   * Zones of one name are of one size. One that has held nothing yet expects a card, if the game has any.
   * @param {string} name
   */
  pieceSize(name) {
    const held = this.zones.flatMap(({ zone, largest }) => (zone.name === name && largest ? [largest] : []));
    const card = this.game.looks.find((look) => look.isCard);
    if (held.length === 0) return card ? nominalSize(card) : A_TOKEN;
    return { width: Math.max(...held.map((size) => size.width)), height: Math.max(...held.map((size) => size.height)) };
  }

  pieces() {
    return this.zones.flatMap((view) => view.pieces);
  }

  /** @param {Game} game */
  update(game) {
    const { table, looks, choices } = (this.game = game);
    this.zones.forEach((view, index) => view.update(table.zones[index], looks));
    for (const { at } of choices) if (at?.zone !== undefined && at.indexes) this.zones[at.zone].isChosenFrom = true;
    this.keepsScore ||= table.scores.some((score) => score !== 0);
    game.players.forEach((_, seat) => this.showPlayer(seat));
    redraw(this.notes, table.notes, () => chips(table.notes));
    setText(this.text, table.text.trimEnd());
    this.dice.show(table.throws, game.mayThrow);
    this.arrange();
  }

  arrange() {
    this.zones.forEach((view) => view.measure());
    this.layout.fit();
    this.zones.forEach((view) => view.arrange());
    // Captions are written only now, and may have taken room.
    const { unit } = this.layout.chosen ?? {};
    this.layout.fit();
    if (this.layout.chosen?.unit !== unit) this.zones.forEach((view) => view.arrange());
  }

  /** @param {number} seat */
  showPlayer(seat) {
    const { players, looks, table, mover, you, result } = this.game;
    const [{ name, isBot, pawn }, panel] = [players[seat], this.seats[seat]];
    panel.pawn = pawn === null ? panel.pawn : looks[pawn];
    const [score, notes] = [this.keepsScore ? table.scores[seat] : undefined, table.seatNotes[seat]];
    const [hasWon, image] = [result?.winners.includes(seat) ?? false, panel.pawn?.image];
    panel.element.classList.toggle("moving", seat === mover);
    panel.element.classList.toggle("winner", hasWon);
    withAttributes(panel.element, { "aria-label": name, "aria-current": seat === mover ? "true" : null });
    redraw(panel.head, [name, score, notes, hasWon, image], () => {
      const face = image
        ? Object.assign(new Image(), { src: addressOf(image), alt: "" })
        : icon(isBot ? "bot" : "person");
      const role = seat === you ? say("you") : isBot ? say("bot") : "";
      const points =
        score === undefined
          ? []
          : [
              withAttributes(make("b", "score", String(+score.toFixed(2))), {
                role: "img",
                "aria-label": say("score", score),
              }),
            ];
      return [
        make("span", image ? "avatar" : "avatar plain", face, ...(hasWon ? [icon("crown")] : [])),
        make("h2", "", name, ...(role ? [make("small", "", ` ${role}`)] : [])),
        ...points,
        ...chips(notes),
      ];
    });
  }
}
