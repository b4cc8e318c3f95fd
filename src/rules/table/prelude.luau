-- The calls that take a function of the script's. Luau calls Luau faster than Rust does.
local ask_together: (any, any, { any }) -> { any }, needs_function: (string) -> (), players: { any } = ...
local first_step: (any, any, string?) -> number?, take_step: (any, any, number) -> ...any = select(4, ...)
local select, type = select, type

local function where<T>(list: { T }, test: (T) -> any): { T }
	if type(test) ~= "function" then
		needs_function("zone:where(function(card) return card.suit == \"hearts\" end)")
	end
	-- Most answers fit in this much room, and growing a table is slow.
	local found, count = { nil, nil, nil, nil } :: { any }, 0
	for _, item in list do
		if test(item) then
			count += 1
			found[count] = item
		end
	end
	return found
end

local function pick_together(game: any, verb: string, options_of: (any) -> any): { any }
	if type(options_of) ~= "function" then
		needs_function("game:pick_together(\"pass\", function(player) return player.hand end)")
	end
	local options = {}
	for seat, player in players do
		options[seat] = not player.out and options_of(player) or false
	end
	return ask_together(game, verb, options)
end

local function call(following: number?, phrase: (...any) -> (), ...: any): number?
	phrase(...)
	return following
end

local function run_steps(piece: any, player: any, step: number?)
	while step do
		step = call(take_step(piece, player, step))
	end
end

local function play(piece: any, player: any, on: string?)
	run_steps(piece, player, first_step(piece, player, on))
end

-- With no player, an effect happens to whoever plays the piece.
local function bind_effect(piece: any, player: any, first: number?): (any) -> ()
	return function(other: any)
		run_steps(piece, other or player, first)
	end
end

-- What a phrase with an `on` and no function does.
local function run_effects(_game: any, player: any, _piece: any, ...: any)
	for index = 1, select("#", ...) do
		local slot = select(index, ...)
		if type(slot) == "function" then
			slot(player)
		end
	end
end

return {
	where = where,
	pick_together = pick_together,
	play = play,
	bind_effect = bind_effect,
	run_effects = run_effects,
}
