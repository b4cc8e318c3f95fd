// The window onto the table's main board. It fills the room that is left, and can be zoomed and panned.

/** @import {Size} from "./pieces.js" */
/** @import {Surface} from "./surfaces.js" */
/** @import {ZoneView} from "./zones.js" */
import { FINGER, button, clamp, make, setLengths, spacingOf } from "./dom.js";
import { say } from "./words.js";

/** In pixels: the strip that the zoom buttons take, and how far a mouse moves before that is a drag. */
const STRIP = FINGER + 4;
const DRAG_SLOP = 6;
const ZOOM_STEP = 1.5;
/** In pixels. At the most zoom, a cell is at least this large. */
const CLOSEST_CELL = 170;

export class Viewport {
  /** Lies over the board while its choices are too close together to tap. */
  magnifier = Object.assign(make("div", "magnifier"), { hidden: true });
  /** @type {Size} */
  room = { width: 0, height: 0 };
  /** The scales, in pixels to a unit of the surface, at which all of it shows and at which it is drawn. */
  whole = 1;
  scale = 1;
  /** @type {number | null} The scale that the player has chosen, or that a choice needs. */
  chosenScale = null;
  isZoomedForChoice = false;
  /** Whether the click that comes next only ends a drag. */
  wasDragged = false;
  /** Called when other parts of the board have come into view. */
  onChange = () => {};

  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
    this.window = make("div", "window", surface.element);
    this.closer = button("zoom round", say("zoomIn"), () => this.zoomBy(ZOOM_STEP), "plus");
    this.further = button("zoom round", say("zoomOut"), () => this.zoomBy(1 / ZOOM_STEP), "minus");
    this.element = make("div", "viewport", this.window, this.magnifier, make("div", "zooms", this.closer, this.further));
    this.window.addEventListener("scroll", () => this.onChange());
    this.followMouse();
    this.followPinch();
  }

  /**
   * The window within a box, with the buttons along whichever side costs the board less.
   * @param {number} width
   * @param {number} height
   * @param {Size} size The surface's.
   */
  static windowIn(width, height, size) {
    const beside = Math.min((width - STRIP) / size.width, height / size.height);
    const below = Math.min(width / size.width, (height - STRIP) / size.height);
    return beside > below
      ? { width: width - STRIP, height, scale: beside, isBeside: true }
      : { width, height: height - STRIP, scale: below, isBeside: false };
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const middle = this.chosenScale === null ? null : this.pointAt();
    const fitted = Viewport.windowIn(width, height, this.surface.size());
    this.room = { width: fitted.width, height: fitted.height };
    this.whole = Math.min(fitted.scale, this.surface.mostScale());
    this.element.classList.toggle("beside", fitted.isBeside);
    setLengths(this.window, this.room);
    setLengths(this.magnifier, this.room);
    this.draw(middle);
  }

  /** The distance between the nearest two zones, in the surface's units. */
  pitch() {
    const sizes = this.surface.views().flatMap(({ cell, setting }) => (setting.path ? [] : [cell.width]));
    return Math.min(...sizes.filter((size) => size > 0)) / this.scale;
  }

  /** With no zoom, a board's margin is left out of view if its spaces are too small for a finger otherwise. */
  restingScale() {
    const core = this.surface.core();
    const fitting = Math.min(this.room.width / core.width, this.room.height / core.height) * 0.99;
    const views = this.surface.views();
    const wanted = views[0]?.zone.spot ? FINGER / spacingOf(views.map(this.surface.middle)) : 0;
    return wanted * 0.9 <= fitting ? clamp(wanted, this.whole, fitting) : this.whole;
  }

  /**
   * @param {number[] | null} point The point of the surface to keep in place, or none to show the middle.
   * @param {number[]} [at] That place, in the window.
   */
  draw(point, at = [this.room.width / 2, this.room.height / 2]) {
    this.scale = Math.max(this.chosenScale ?? this.restingScale(), this.whole);
    this.surface.draw(this.scale);
    const core = this.surface.core();
    const [x, y] = point ?? [core.x + core.width / 2, core.y + core.height / 2];
    this.window.scrollTo(x * this.scale - at[0], y * this.scale - at[1]);
    this.further.disabled = this.scale <= this.whole * 1.01;
    this.closer.disabled = this.scale >= this.mostScale() * 0.99;
  }

  mostScale() {
    return Math.max(this.whole * 4, CLOSEST_CELL / this.pitch());
  }

  /**
   * The point of the surface that lies at a place on the screen, or else in the middle of the window.
   * @param {number[]} [client]
   */
  pointAt(client) {
    const [frame, drawn] = [this.window.getBoundingClientRect(), this.surface.element.getBoundingClientRect()];
    const [x, y] = client ?? [frame.x + frame.width / 2, frame.y + frame.height / 2];
    return [(x - drawn.x) / this.scale, (y - drawn.y) / this.scale];
  }

  /**
   * @param {number | null} scale
   * @param {number[] | null} point
   * @param {number[]} [at]
   */
  zoomTo(scale, point, at) {
    this.chosenScale = scale;
    this.draw(point, at);
    for (const view of this.surface.views()) view.arrange();
  }

  /**
   * @param {number} factor
   * @param {number[]} [client] The place on the screen that stays still.
   */
  zoomBy(factor, client) {
    const scale = clamp(this.scale * factor, this.whole, this.mostScale());
    const frame = this.window.getBoundingClientRect();
    const isAtRest = factor < 1 && scale === this.whole && this.scale > this.restingScale() * 1.01;
    this.isZoomedForChoice = false;
    const at = client && [client[0] - frame.x, client[1] - frame.y];
    this.zoomTo(isAtRest ? null : scale, isAtRest ? null : this.pointAt(client), at);
    this.onChange();
  }

  /**
   * Zooms in on a zone until the choice that needs this is made.
   * @param {ZoneView} view
   * @param {number} factor
   */
  closeIn(view, factor) {
    this.isZoomedForChoice ||= this.chosenScale === null;
    this.zoomTo(this.scale * Math.max(factor, 1), this.surface.middle(view));
  }

  backOut() {
    if (this.isZoomedForChoice) this.zoomTo(null, null);
    this.isZoomedForChoice = false;
  }

  /**
   * Whether a place on the screen is well inside the window.
   * @param {number[]} client
   */
  shows([x, y]) {
    const { left, top, right, bottom } = this.window.getBoundingClientRect();
    return x > left + 4 && x < right - 4 && y > top + 4 && y < bottom - 4;
  }

  /** A finger pans it as it would any page. A mouse drags it, and its wheel zooms. */
  followMouse() {
    const pane = this.window;
    let travelled = 0;
    pane.addEventListener("pointerdown", () => ([travelled, this.wasDragged] = [0, false]));
    pane.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
      if (pointerType !== "mouse" || buttons !== 1 || this.scale <= this.whole) return;
      travelled += Math.hypot(movementX, movementY);
      this.wasDragged ||= travelled > DRAG_SLOP;
      if (this.wasDragged) pane.scrollBy(-movementX, -movementY);
    });
    pane.addEventListener("click", (event) => this.wasDragged && event.detail > 0 && event.stopPropagation());
    const onWheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -60, 60) / 250), [event.clientX, event.clientY]);
    };
    this.element.addEventListener("wheel", onWheel, { passive: false });
  }

  followPinch() {
    let span = 0;
    const onTouch = (/** @type {TouchEvent} */ event) => {
      const before = span;
      const [one, other] = [event.touches[0], event.touches[1]];
      span = other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
      if (span === 0) return;
      if (event.cancelable) event.preventDefault();
      const middle = [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2];
      if (event.type === "touchmove" && before > 0) this.zoomBy(span / before, middle);
    };
    this.element.addEventListener("touchstart", onTouch, { passive: false });
    this.element.addEventListener("touchmove", onTouch, { passive: false });
  }
}
