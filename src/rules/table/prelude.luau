-- The calls that take a function of the script's. Luau calls Luau faster than Rust does.
local ask_together: (any, any, { any }) -> { any }, needs_function: (string) -> (), players: { any } = ...
local type = type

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

return { where = where, pick_together = pick_together }
