// One player's panel: the name, the score and the notes, over that player's zones.

/** @import {Game, Look} from "./types.js" */
import { briefAccount, pointsText } from "./account.js";
import { capitalised, icon, make, redraw, withAttributes } from "./dom.js";
import { addressOf } from "./server.js";
import { say } from "./words.js";

/** In pixels. A lower screen has no room for the accounts until the game is over. */
const SHORT_SCREEN = 500;

/** @param {string[]} notes */
export const chips = (notes) => notes.map((note) => make("span", "note", note));

export class SeatPanel {
  /** Lies under all else, so that a tap anywhere opens the player's area. */
  opener = withAttributes(make("button", "opener"), { type: "button" });
  /** Lies over the name while the player can be chosen. */
  target = Object.assign(make("div", "target"), { hidden: true });
  words = make("div", "words");
  head = make("div", "head", this.words, this.target);
  remarks = make("div", "remarks");
  account = make("p", "account");
  /** @type {Look | null} */
  pawn = null;

  /**
   * @param {number} seat
   * @param {HTMLElement[]} zones
   */
  constructor(seat, zones) {
    this.seat = seat;
    this.element = make("section", "seat", this.opener, this.head, this.remarks, ...zones, this.account);
    this.element.dataset.seat = String(seat);
  }

  /**
   * @param {Game} game
   * @param {boolean} keepsScore
   * @param {boolean} isOffered
   */
  show(game, keepsScore, isOffered) {
    const { players, looks, table, mover, you, result, replay } = game;
    const { seat } = this;
    const { name, isBot, pawn, hasPicked } = players[seat];
    const { side, mains, account } = table.standings[seat];
    this.pawn = pawn === null ? this.pawn : looks[pawn];
    const score = keepsScore && mains.length === 0 ? table.scores[seat] : undefined;
    const [notes, image] = [table.seatNotes[seat], this.pawn?.image];
    const hasWon = result?.winners.includes(seat) ?? false;
    this.element.classList.toggle("moving", seat === mover);
    this.element.classList.toggle("winner", hasWon);
    this.head.classList.toggle("offered", isOffered);
    withAttributes(this.element, { "aria-label": name, "aria-current": seat === mover ? "true" : null });
    withAttributes(this.opener, { "aria-label": say("lookAt", name) });

    redraw(this.words, [name, side, score, mains, hasWon, hasPicked, image], () => {
      const face = image
        ? Object.assign(new Image(), { src: addressOf(image), alt: "" })
        : icon(isBot ? "bot" : "person");
      const picked = withAttributes(make("span", "has-picked", icon("tick")), { role: "img", "aria-label": say("picked") });
      const marks = [...(hasWon ? [icon("crown")] : []), ...(hasPicked ? [picked] : [])];
      const role = [side && capitalised(side), seat === you && say("you")].filter(Boolean).join(", ");
      const points = (/** @type {number} */ score) =>
        withAttributes(make("b", "score", pointsText(score)), { role: "img", "aria-label": say("score", score) });
      return [
        make("span", image ? "avatar" : "avatar plain", face, ...marks),
        make("h2", "", name, ...(role ? [make("small", "", ` ${role}`)] : [])),
        ...mains.map((main) => make("b", "score", make("small", "", `${main.name} `), main.value)),
        ...(score === undefined ? [] : [points(score)]),
      ];
    });
    redraw(this.remarks, notes, () => chips(notes));
    const isAccountShown = result !== null || (replay !== null && innerHeight > SHORT_SCREEN);
    redraw(this.account, [isAccountShown, account, table.scores[seat]], () =>
      isAccountShown ? briefAccount(game, seat) : [],
    );
  }
}
