-- The calls that take a function of the script's. Luau calls Luau faster than Rust does.
type Natives = {
	ask_together: (any, any, { any }) -> { any },
	needs_function: (string) -> (),
	first_step: (any, any, string?) -> number?,
	take_step: (any, any, number) -> ...any,
	matching: (any, any) -> { any },
	count_matching: (any, any) -> number,
	prepare_some: (any, any, any, any) -> ({ any }, { any }, number, number, Valid?),
	ask_for_one: (any, string, { any }, boolean, { any }, number, number) -> any,
	new_list: ({ any }?) -> { any },
	fail_search: (number) -> (),
	copy_list: ({ any }) -> { any },
}
type Valid = ({ any }) -> any

local natives: Natives, players: { any } = ...
local ask_together, needs_function = natives.ask_together, natives.needs_function
local first_step, take_step = natives.first_step, natives.take_step
local matching, count_matching = natives.matching, natives.count_matching
local prepare_some, ask_for_one, copy_list = natives.prepare_some, natives.ask_for_one, natives.copy_list
local new_list = natives.new_list
local select, type = select, type

local function where(list: { any }, test: any): { any }
	if type(test) == "table" then
		return matching(list, test)
	elseif type(test) ~= "function" then
		needs_function("zone:where(function(card) return card.suit == \"hearts\" end)")
	end
	local found, count = new_list(list), 0
	for _, item in list do
		if test(item) then
			count += 1
			found[count] = item
		end
	end
	return found
end

local function count(list: { any }, test: any): number
	return if type(test) == "function" then #where(list, test) else count_matching(list, test or {})
end

-- The lists that one step of `pick_some` may try. It stops well short of a turn's limit of steps.
local MAX_TRIES = 200_000
local tries = 0

-- Whether adding exactly `wanted` of `rest`, from `from` on, makes `list` valid. If so it keeps them.
-- Interchangeable options lie side by side, and one that follows a skipped one gives nothing new.
local function extend(list: { any }, wanted: number, rest: { any }, likeness: { [any]: any }, from: number, valid: Valid): boolean
	if wanted == 0 then
		tries += 1
		if tries > MAX_TRIES then
			natives.fail_search(MAX_TRIES)
		end
		return valid(copy_list(list)) and true or false
	end
	local place = #list + 1
	for index = from, #rest - wanted + 1 do
		if index == from or likeness[rest[index]] ~= likeness[rest[index - 1]] then
			list[place] = rest[index]
			if extend(list, wanted - 1, rest, likeness, index + 1, valid) then
				return true
			end
			list[place] = nil
		end
	end
	return false
end

-- Whether some of `rest` make `list` valid. If so it keeps them. The first few of `rest` are tried for
-- each length before all else, since the search by length finds a long list last.
local function complete(list: { any }, rest: { any }, likeness: { [any]: any }, min: number, max: number, valid: Valid): boolean
	local size = #list
	for added = 0, if max - size < #rest then max - size else #rest do
		if added > 0 then
			list[size + added] = rest[added]
		end
		if size + added >= min and valid(copy_list(list)) then
			return true
		end
	end
	for place = #list, size + 1, -1 do
		list[place] = nil
	end
	for wanted = if min > size then min - size else 1, max - size do
		if extend(list, wanted, rest, likeness, 1, valid) then
			return true
		end
	end
	return false
end

-- `items` less one of `taken`, and less those whose likeness is `dead`, with equal ones side by side.
local function others(items: { any }, taken: any, likeness: { [any]: any }, dead: { [any]: boolean }): { any }
	local groups: { { any } }, group_of: { [any]: { any } } = {}, {}
	for _, item in items do
		local like = likeness[item]
		if item == taken then
			taken = nil
		elseif group_of[like] then
			group_of[like][#group_of[like] + 1] = item
		elseif not dead[like] then
			group_of[like] = { item }
			groups[#groups + 1] = group_of[like]
		end
	end
	local rest = {}
	for _, group in groups do
		for _, item in group do
			rest[#rest + 1] = item
		end
	end
	return rest
end

-- The items after which a valid list can still be reached. Each valid list that is found vouches for
-- all its members, and an item that is in none is left out of the later searches.
local function viable(items: { any }, picked: { any }, likeness: { [any]: any }, min: number, max: number, valid: Valid): { any }
	local alive: { [any]: boolean }, dead: { [any]: boolean } = {}, {}
	local found = {}
	tries = 0
	for _, item in items do
		local like = likeness[item]
		if not alive[like] and not dead[like] then
			local list = copy_list(picked)
			list[#list + 1] = item
			if complete(list, others(items, item, likeness, dead), likeness, min, max, valid) then
				for place = #picked + 1, #list do
					alive[likeness[list[place]]] = true
				end
			else
				dead[like] = true
			end
		end
		if alive[like] then
			found[#found + 1] = item
		end
	end
	return found
end

local function pick_some(player: any, verb: string, options: any, limits: any): { any }
	local items, likenesses, min, max, valid = prepare_some(player, verb, options, limits)
	local picked = new_list()
	if min > max then
		return picked
	end
	local likeness = {}
	for index, item in items do
		likeness[item] = likenesses[index]
	end
	while true do
		if #picked == max then
			items = {}
		elseif valid then
			items = viable(items, picked, likeness, min, max, valid)
		end
		if #picked == 0 and #items == 0 then
			return picked
		end
		local may_end = #picked >= min and (not valid or valid(copy_list(picked)))
		local item = ask_for_one(player, verb, items, may_end, picked, min, max)
		if item == nil then
			return picked
		end
		picked[#picked + 1] = item
		local is_past = false
		for index = 1, #items do
			is_past = is_past or items[index] == item
			if is_past then
				items[index] = items[index + 1]
			end
		end
	end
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
	count = count,
	pick_some = pick_some,
	pick_together = pick_together,
	play = play,
	bind_effect = bind_effect,
	run_effects = run_effects,
}
