// What the server tells a page. This file holds only types, and is never loaded.

/**
 * A face or a back. Zones name looks by their index in `Game.looks`.
 * @typedef {{image: string | null, name: string | null, isBack: boolean, width: number, height: number,
 *   shape: string, isCard: boolean, isDie: boolean, order: number | null}} Look
 */
/**
 * A route on a board, in millimetres. Each slot is the middle of a box that takes one piece.
 * @typedef {{points: number[][], width: number, slots: number[][]}} Path
 */
/**
 * `area` is left, top, width and height, as shares of the board.
 * @typedef {{board: number, area: number[], turns: number, path?: Path | null}} Spot
 */
/** @typedef {{index: number, turn: number, spot: string | null}} Pose */
/**
 * A note that is shown on the piece's face, or by how it lies. `change` is from the printed figure.
 * @typedef {{index: number, name: string, value: string | null, change: number}} Figure
 */
/**
 * Anchors and motions name a zone by its `id`. `cell` is its column and row in an open grid.
 * @typedef {{id: number, name: string, label: string, title: string | null, owner: number | null, number: number | null,
 *   grid: number[] | null, cell: number[] | null, spot: Spot | null, kind: "away" | "hand" | "row" | "spread" | "pile",
 *   pieces: number[], poses: Pose[], peeked: number[], notes: string[], tags: [number, string][], figures: Figure[],
 *   isStock: boolean, isDiscard: boolean, isOneOfPiles: boolean}} Zone
 */
/** @typedef {{label: string, hasPips: boolean, image?: string | null}} Throw */
/** @typedef {{look: number | null, entries: {area: number[], text: string, seat: number, line: string}[]}} Sheet */
/** @typedef {{points: number, why: string | null, isHidden: boolean, count: number}} Earning */
/** @typedef {{side: string | null, mains: {name: string, value: string}[], account: Earning[]}} Standing */
/**
 * @typedef {{zones: Zone[], boards: {look: number | null, owner: number | null}[], sheets: Sheet[], notes: string[],
 *   seatNotes: string[][], standings: Standing[], scores: number[], throws: Throw[], text: string}} Table
 */
/**
 * @typedef {{kind: "move", from: number, to: number, index: number | null, face: number | null, landsAs: number | null,
 *     landsAt: number | null}
 *   | {kind: "show" | "roll", zone: number, index: number | null, face: number | null}
 *   | {kind: "throw", throw: Throw}
 *   | {kind: "shuffle", zone: number, from: number | null}} Motion
 */
/** @typedef {{milliseconds: number, motions: Motion[]}} Phase */
/**
 * The first of `indexes` is the piece itself, and the rest are copies that may be tapped in its place.
 * @typedef {{seat?: number, zone?: number, indexes?: number[], isAlsoButton?: boolean}} Anchor
 */
/**
 * Only a part with a name, such as `turn`, has a `key`.
 * @typedef {{words: string | null, at: Anchor | null, key: string | null, name: string | null,
 *   value: number | string | null}} Part
 */
/** @typedef {{verb: string, option: string | null, parts: Part[], step: "whole" | "tick" | "confirm"}} Choice */
/** @typedef {{verb: string, min: number, max: number, ticked: Choice[]}} Selection */
/** @typedef {{name: string, isBot: boolean, pawn: number | null, hasPicked: boolean, hasPhone: boolean}} Player */
/** @typedef {{seat: number, url: string, image: string, hasJoined: boolean}} Invitation */
/** @typedef {{code: string, message: string, step: number | null}} Finding */
/**
 * @typedef {{games: number[], findings: (Finding | null)[], opened: number, step: number, steps: number,
 *   fault: string | null}} Replay
 */
/**
 * `recap.starts` are the indexes in `log` of each step's first line, from this screen's own latest choice on.
 * @typedef {{deal: number, position: number, you: number | null, seatsHere: number[], players: Player[],
 *   mover: number | null, looks: Look[], table: Table, phases: Phase[], choices: Choice[], selection: Selection | null,
 *   secretPick: Choice | null, log: string[], news: number, recap: {starts: number[], isFromSetup: boolean},
 *   mayThrow: boolean, mayProceed: boolean, curtain: number | null, hint: number | "thinking" | null, mayUndo: boolean,
 *   undo: {by: number, mayVote: boolean} | null, undoVote: {voters: number[], givesALook: boolean} | null,
 *   takenBack: {by: number, gaveALook: boolean} | null, result: {text: string, winners: number[]} | null,
 *   hasFailed: boolean, haveRulesChanged: boolean, mayDealAgain: boolean, invitations: Invitation[],
 *   replay: Replay | null}} Game
 */
/** @typedef {{names: string[], label: string, about: string, mends: boolean, isChosen: boolean}} Variant */
/** @typedef {{players: number[], seats: string[], strategies: string[], variants: Variant[], languages: string[]}} Setup */
/**
 * @typedef {{title: string, lang: string, pace: number, isHost: boolean, isStale: boolean, hasRefused: boolean,
 *   isUnsaved?: boolean, rulebook: {image: string, text: string}[], setup: Setup | null, game: Game | null}} State
 */
/** @typedef {{do: string} & Record<string, unknown>} Command */

export {};
