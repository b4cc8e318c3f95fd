-- The types of a gamepress table script. Only editors read this file.
-- Zones, fields and notes have the names that your game gives them, so any other key is `any`.

-- What may stand after a verb. `true` is a verb with no option; `false`, nil or an empty list leaves the verb out.
export type Options = Zone | { any } | Piece | Player | boolean | nil

-- Fields and notes with the values that they must have, or a test.
export type Filter<T> = { [string]: any } | (item: T) -> any

-- A list that gamepress returns.
export type List<T> = {
	where: (self: List<T>, filter: Filter<T>) -> List<T>,
	count: (self: List<T>, filter: Filter<T>?) -> number,
	sum: (self: List<T>, field: string) -> number,
	[number]: T,
}

export type Spot = "n" | "ne" | "e" | "se" | "s" | "sw" | "w" | "nw" | "centre"

-- `turn` is in degrees, clockwise.
export type Placement = { turn: number?, spot: Spot?, bottom: boolean?, [any]: any }

export type Limits = { min: number?, max: number?, valid: ((list: List<any>) -> any)? }

export type Piece = {
	-- Where it lies.
	zone: Zone,
	-- Its row, also the columns called `to`, `show`, `zone` or `fields`.
	fields: { [string]: any },
	-- Moves it to the top of a zone, or to the bottom.
	to: (self: Piece, zone: Zone, place: ("bottom" | Placement)?) -> (),
	-- How `to` laid it.
	turn: number,
	spot: Spot?,
	-- For a die: throws it, and returns the row that comes up.
	roll: (self: Piece) -> { [string]: any },
	-- For a die: what it shows.
	value: any,
	-- Lets everyone, or one player, see it until the turn ends.
	show: (self: Piece, player: Player?) -> (),
	-- Runs its sentences in order, or with `on` those whose phrase has that `on`.
	play: (self: Piece, player: Player, on: string?) -> (),
	-- For a phrase as `rules.phrases` declares it: nil, or its slots, or true if it has none.
	says: (self: Piece, phrase: string) -> ...any,
	[string]: any,
}

-- It reads as a list of pieces, with the top last.
export type Zone = {
	top: (self: Zone) -> Piece?,
	-- Moves `count` pieces (1 by default) from the top, or as many as there are. Returns the last.
	deal: (self: Zone, to: Zone, count: number?) -> Piece?,
	shuffle: (self: Zone) -> (),
	where: (self: Zone, filter: Filter<Piece>) -> List<Piece>,
	count: (self: Zone, filter: Filter<Piece>?) -> number,
	-- Adds up a field or a note, passing over the pieces that lack it.
	sum: (self: Zone, field: string) -> number,
	-- In a list of zones, its place from 1.
	number: number,
	column: number,
	row: number,
	neighbours: (self: Zone) -> List<Zone>,
	-- On a map's links, the two places.
	ends: { any },
	-- On a generated board, the row of its space.
	fields: { [string]: any },
	-- On a generated board, as for a piece.
	play: (self: Zone, player: Player, on: string?) -> (),
	says: (self: Zone, phrase: string) -> ...any,
	[any]: any,
}

-- A zone with `piles`.
export type Piles = Zone & {
	-- The top piece of each stack that has one.
	tops: (self: Piles) -> List<Piece>,
	pile: (self: Piles, value: string | number) -> Zone?,
	piles: (self: Piles) -> List<Zone>,
}

-- A zone with a `count`, or on a board.
export type Zones = {
	-- Nil off the edge.
	at: (self: Zones, column: number, row: number) -> Zone?,
	where: (self: Zones, filter: Filter<Zone>) -> List<Zone>,
	count: (self: Zones, filter: Filter<Zone>?) -> number,
	-- The empty ones beside a piece, or the middle one while there is no piece.
	frontier: (self: Zones) -> List<Zone>,
	-- The zone of a space by its name, or the link between two places.
	named: (self: Zones, name: string | Zone, other: (string | Zone)?) -> Zone?,
	[number]: Zone,
}

export type Player = {
	-- From 1.
	seat: number,
	-- The next player who is not out, and the one before.
	left: Player,
	right: Player,
	score: number,
	out: boolean,
	-- With `sides` under [playtest], this player's.
	side: string?,
	-- Adds to the score and to the player's account. Nil takes all that was earned off again.
	earn: (self: Player, points: number?, why: (Piece | Zone | string)?) -> (),
	-- Asks the player. Returns the verb and the option, or nil if there was nothing to choose.
	choose: (self: Player, verbs: { [string]: Options }) -> (string?, any),
	-- The same with one verb. Returns the option.
	pick: (self: Player, verb: string, options: Options) -> any,
	-- Several at once, in the order picked.
	pick_some: (self: Player, verb: string, options: Options, limits: Limits?) -> List<any>,
	-- In a strategy, whether its player knows the piece, and so may read its fields.
	knows: (self: Player, piece: Piece) -> boolean,
	[string]: any,
}

export type Game = {
	players: List<Player>,
	-- The keys of [rules] in the game file.
	rules: { [string]: any },
	-- True for the name of each component that the game has.
	has: { [string]: boolean? },
	-- For each component, the fields of its rows.
	rows: { [string]: { { [string]: any } } },
	-- The pieces that start nowhere. Everyone sees them.
	box: Zone,
	-- Every player picks in secret. Returns the picks by seat.
	pick_together: (self: Game, verb: string, options: (player: Player) -> Options) -> { [number]: any },
	-- A number from 1 to so many, or the row that comes up on the die or spinner of this name.
	roll: (self: Game, die: number | string) -> any,
	-- Ends the game at once. With `{}` all lose, and with nothing the highest score wins.
	finish: (self: Game, winners: Player | { Player } | "draw" | nil) -> (),
	-- A line for everyone's log.
	say: (self: Game, text: string) -> (),
	[string]: any,
}

-- Rates one action. Its bot picks among the highest. `ticked` is the list so far, in `pick_some`.
export type Strategy = (game: Game, player: Player, verb: string, option: any, ticked: List<any>?) -> number

-- What an {effect} gives.
export type Effect = (player: Player) -> ()

-- Plays a sentence of a piece, a space or a thrown face. The phrase's slots follow.
export type PhraseFunction = (game: Game, player: Player, piece: any, ...any) -> ()

-- `true` is a keyword, which only `says` finds. `check` returns what is wrong with a sentence, or nil.
export type Phrase = PhraseFunction | boolean | {
	play: PhraseFunction?,
	on: string?,
	check: ((game: Game, row: any, ...any) -> string?)?,
}

-- What the script returns. Either function may return who goes next.
export type Rules = {
	setup: ((game: Game) -> Player?)?,
	turn: (game: Game, player: Player) -> Player?,
	-- How well a player stands, for bots.
	value: ((game: Game, player: Player) -> number)?,
	bots: { [string]: Strategy }?,
	phrases: { [string]: Phrase }?,
	-- The log's line for a verb, such as "{player} sends {1} against {2}", or one for each language.
	lines: { [string]: string | { [string]: string } }?,
}
