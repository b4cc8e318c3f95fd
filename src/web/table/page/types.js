// What the server tells a page. This file holds only types, and is never loaded.

/**
 * A face or a back. Zones name looks by their index in `Game.looks`.
 * @typedef {{image: string | null, name: string | null, isBack: boolean, width: number, height: number,
 *   shape: string, isCard: boolean, order: number | null}} Look
 */
/**
 * `area` is left, top, width and height, as shares of the board.
 * @typedef {{board: number, area: number[], turns: number}} Spot
 */
/**
 * @typedef {{name: string, label: string, owner: number | null, number: number | null, grid: number[] | null,
 *   spot: Spot | null, kind: "away" | "hand" | "row" | "spread" | "pile", pieces: number[], notes: string[],
 *   tags: [number, string][], isStock: boolean}} Zone
 */
/** @typedef {{label: string, hasPips: boolean, image?: string | null}} Throw */
/**
 * @typedef {{zones: Zone[], boards: {look: number | null, owner: number | null}[], notes: string[],
 *   seatNotes: string[][], scores: number[], throws: Throw[], text: string}} Table
 */
/**
 * @typedef {{kind: "move", from: number, to: number, index: number | null, face: number | null, landsAs: number | null}
 *   | {kind: "show", zone: number, index: number | null, face: number | null}
 *   | {kind: "throw", throw: Throw}
 *   | {kind: "shuffle", zone: number, from: number | null}} Motion
 */
/** @typedef {{milliseconds: number, motions: Motion[]}} Phase */
/** @typedef {{seat?: number, zone?: number, indexes?: number[], isAlsoButton?: boolean}} Anchor */
/** @typedef {{verb: string, option: string | null, target: string | null, at: Anchor | null, then: number | null}} Choice */
/** @typedef {{name: string, isBot: boolean, pawn: number | null}} Player */
/** @typedef {{seat: number, url: string, image: string, hasJoined: boolean}} Invitation */
/** @typedef {{games: number[], opened: number, step: number, steps: number, fault: string | null}} Replay */
/**
 * @typedef {{deal: number, position: number, you: number | null, players: Player[], mover: number | null, looks: Look[],
 *   table: Table, phases: Phase[], choices: Choice[], log: string[], news: number, mayThrow: boolean, curtain: number | null,
 *   hint: number | "thinking" | null, mayUndo: boolean, undo: {by: number, mayVote: boolean} | null,
 *   result: {text: string, winners: number[]} | null, hasFailed: boolean, haveRulesChanged: boolean,
 *   mayDealAgain: boolean, invitations: Invitation[], replay: Replay | null}} Game
 */
/** @typedef {{names: string[], label: string, mends: boolean, isChosen: boolean}} Variant */
/** @typedef {{players: number[], seats: string[], strategies: string[], variants: Variant[], languages: string[]}} Setup */
/**
 * @typedef {{title: string, lang: string, pace: number, isHost: boolean, isStale: boolean, hasRefused: boolean,
 *   isUnsaved?: boolean, rulebook: {image: string, text: string}[], setup: Setup | null, game: Game | null}} State
 */

export {};
