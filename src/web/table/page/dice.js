// The dice in the middle of the table.

/** @import {Throw} from "./types.js" */
import { make, prefersCalm, redraw, withAttributes } from "./dom.js";
import { addressOf } from "./server.js";
import { say } from "./words.js";

/** Which of a face's nine places hold a pip. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const MOST_SHOWN = 6;

/** @param {Throw} thrown */
function die({ label, hasPips, image }) {
  const pips = hasPips ? PIPS[Number(label) - 1] : undefined;
  if (image) return make("span", "die", Object.assign(new Image(), { src: addressOf(image), alt: "" }));
  if (!pips) return make("span", label.length > 2 ? "die wordy" : "die", label);
  return make(
    "span",
    "die pipped",
    ...Array.from({ length: 9 }, (_, place) => make("i", pips.includes(place) ? "pip" : "")),
  );
}

export class Dice {
  element = Object.assign(make("div", "dice"), { hidden: true });
  /** @type {Throw[]} */
  throws = [];

  /**
   * Dice stay on the table once they are there.
   * @param {Throw[]} throws
   * @param {boolean} areAwaited
   */
  show(throws, areAwaited) {
    this.throws = throws.slice(-MOST_SHOWN);
    this.element.hidden &&= throws.length === 0 && !areAwaited;
    redraw(this.element, this.throws, () =>
      (throws.length > 0 ? this.throws : [{ label: "?", hasPips: false }]).map(die),
    );
    this.describe();
  }

  describe() {
    const label = say("thrown", this.throws.map((thrown) => thrown.label).join(", ") || "—");
    withAttributes(this.element, { role: "img", "aria-label": label });
  }

  /**
   * @param {Throw[]} throws
   * @param {number} duration
   */
  roll(throws, duration) {
    this.show(throws, true);
    if (prefersCalm()) return;
    for (const element of this.element.children) {
      const tumble = [
        "translate(-40px, -50px) rotate(-400deg) scale(1.4)",
        "translate(8px, 4px) rotate(30deg)",
        "none",
      ];
      element.animate({ transform: tumble, offset: [0, 0.75, 1] }, { duration: duration * 0.7, easing: "ease-out" });
    }
  }
}
