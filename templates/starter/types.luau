--!strict
-- The types of what gamepress gives a rule script, and takes from it. Only editors read this file.

-- The only chance. The same seed always gives the same numbers.
export type Rng = {
	-- A whole number from `low` to `high`, both included.
	int: (self: Rng, low: number, high: number) -> number,
	-- Shuffles a list in place, and returns it.
	shuffle: <T>(self: Rng, list: { T }) -> { T },
}

-- `rules` is the game file's [rules]. `pieces.NAME` has a table of fields for each copy of each row.
export type Game = {
	rules: { [string]: any },
	pieces: { [string]: { any } },
}

-- Either a winner or a draw. Seats count from 1, and `scores` has a number for each.
export type Result = {
	winner: number?,
	draw: boolean?,
	scores: { number }?,
}

return (nil :: any) :: { Game: Game, Rng: Rng, Result: Result }
