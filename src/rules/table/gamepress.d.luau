-- The types of a gamepress table script. Only editors read this file.
-- Zones, fields and notes have the names that your game gives them, so any other key is `any`.

-- What may stand after a verb. `true` is a verb with no option; `false`, nil or an empty list leaves the verb out.
export type Options = Zone | { any } | Piece | Player | boolean | nil

export type Piece = {
	-- Where it lies.
	zone: Zone,
	-- Its row, also the columns called `to`, `show`, `zone` or `fields`.
	fields: { [string]: any },
	-- Moves it to the top of a zone, or to the bottom.
	to: (self: Piece, zone: Zone, place: "bottom"?) -> (),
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
	-- A plain list of the pieces that pass the test.
	where: (self: Zone, test: (piece: Piece) -> any) -> { Piece },
	-- Adds up a field or a note, passing over the pieces that lack it.
	sum: (self: Zone, field: string) -> number,
	-- In a list of zones, its place from 1.
	number: number,
	column: number,
	row: number,
	-- On a generated board, the row of its space.
	fields: { [string]: any },
	-- On a generated board, as for a piece.
	play: (self: Zone, player: Player, on: string?) -> (),
	says: (self: Zone, phrase: string) -> ...any,
	[any]: any,
}

-- A zone with a `count`.
export type Zones = {
	-- Nil off the edge.
	at: (self: Zones, column: number, row: number) -> Zone?,
	where: (self: Zones, test: (zone: Zone) -> any) -> { Zone },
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
	-- Asks the player. Returns the verb and the option, or nil if there was nothing to choose.
	choose: (self: Player, verbs: { [string]: Options }) -> (string?, any),
	-- The same with one verb. Returns the option.
	pick: (self: Player, verb: string, options: Options) -> any,
	-- In a strategy, whether its player knows the piece, and so may read its fields.
	knows: (self: Player, piece: Piece) -> boolean,
	[string]: any,
}

export type Game = {
	players: { Player },
	-- The keys of [rules] in the game file.
	rules: { [string]: any },
	-- True for the name of each component that the game has.
	has: { [string]: boolean? },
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

-- Rates one action. Its bot picks among the highest.
export type Strategy = (game: Game, player: Player, verb: string, option: any) -> number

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
	bots: { [string]: Strategy }?,
	phrases: { [string]: Phrase }?,
}
