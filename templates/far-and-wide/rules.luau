local rules = { lines = { watch = "{player} posts a lookout there", pass = "" } }

local SIDES, CLEAR = { "n", "e", "s", "w" }, { field = true, lake = true }
local ACROSS, DOWN, OPPOSITE = { 0, 1, 0, -1 }, { -1, 0, 1, 0 }, { 3, 4, 1, 2 }

local function edge(tile: Piece, turn: number, side: number): string
	return tile[SIDES[(side - 1 - turn // 90) % 4 + 1]]
end

-- Every way to lay a tile of the offer with its edges matching.
local function places(game: Game): { any }
	local found, edges = {}, {}
	for i, tile in game.offer do edges[i] = { tile.n, tile.e, tile.s, tile.w, tile = tile } end
	for _, cell in game.valley:frontier() do
		local needs = {}
		for side = 1, 4 do
			local other = game.valley:at(cell.column + ACROSS[side], cell.row + DOWN[side])[1]
			needs[side] = other and edge(other, other.turn, OPPOSITE[side]) or false
		end
		for _, own in edges do
			for turns = 0, 3 do
				local side = 1
				while side <= 4 and (not needs[side] or needs[side] == own[(side - 1 - turns) % 4 + 1]) do side += 1 end
				if side > 4 then table.insert(found, { own.tile, cell, turn = turns * 90 }) end
			end
		end
	end
	return found
end

-- The animals that are seen from a tile in a cell, and each other lookout in sight with the way that it faces.
local function view(game: Game, tile: Piece, from: Zone, turn: number): ({ [string]: number }, { any })
	local herds, lookouts, column, row = { [tile.art] = 1 }, {}, from.column, from.row
	for side = 1, 4 do
		local ahead, far = edge(tile, turn, side), 1
		while CLEAR[ahead] do
			local cell = game.valley:at(column + far * ACROSS[side], row + far * DOWN[side])
			if #cell == 0 then break end
			herds[cell[1].art] = (herds[cell[1].art] or 0) + 1
			if cell[2] then table.insert(lookouts, { seat = cell[2].seat, sees = cell[2].sees, facing = OPPOSITE[side] }) end
			ahead, far = edge(cell[1], cell[1].turn, side), far + 1
		end
	end
	return herds, lookouts
end

-- The kinds times the largest herd. A bot may ask what it would be with one `more` animal.
local function points(herds: { [string]: number }, more: string?): number
	local kinds, largest = if more and not herds[more] then 1 else 0, 1
	for animal, size in herds do kinds, largest = kinds + 1, math.max(largest, if animal == more then size + 1 else size) end
	return kinds * largest
end

function rules.setup(game: Game)
	game.pile:deal(game.valley:at(0, 0))
	game.pile:deal(game.offer, game.rules.on_offer)
end

function rules.turn(game: Game, player: Player)
	local place = player:pick("lay", places(game))
	if place then
		place[1]:to(place[2], place)
		local _, in_sight = view(game, place[1], place[2], place.turn)
		local _, cell = player:choose({ watch = #player.camp > 0 and #in_sight == 0 and { place[2] }, pass = true })
		if cell then player.camp:top():to(cell, { spot = "se" }) end
	else
		player:pick("discard", game.offer):to(game.box)
	end
	game.pile:deal(game.offer)
	for _, other in game.players do other:earn(nil) end
	for seat = 2, #game.players do game.players[seat]:earn(if #game.players == 2 then 2 else 1, "Head start") end
	for _, cell in game.valley do
		if #cell < 2 then continue end
		cell[2].sees = view(game, cell[1], cell, cell[1].turn)
		game.players[cell[2].seat]:earn(points(cell[2].sees), cell[1])
	end
	if #game.offer == 0 then game:finish() end
end

rules.bots = {
	-- Adds to its own views, cuts off the others', and waits for a good place for each lookout.
	greedy = function(game: Game, player: Player, verb: string, option: any): number
		if verb ~= "lay" and verb ~= "watch" then return 0 end
		local tile, left, players, hope = option[1], #game.pile, #game.players, math.min(2, #game.pile / 6)
		local turn = if verb == "lay" then option.turn else tile.turn
		local herds, lookouts = view(game, tile, if verb == "lay" then option[2] else option, turn)
		local rating = points(herds) - (if (left + #game.offer - 1) // players < #player.camp then -1 else 13 - 2 * #player.camp)
		for side = 1, 4 do rating += if CLEAR[edge(tile, turn, side)] then hope else 0 end
		if verb == "watch" then return rating end
		rating = if #player.camp > 0 and #lookouts == 0 then math.max(0, rating) else 0
		for _, seen in lookouts do
			local gain = points(seen.sees, tile.art) - points(seen.sees) - (if CLEAR[edge(tile, turn, seen.facing)] then 0 else 2 * hope)
			rating += if seen.seat == player.seat then gain else -gain / (players - 1)
		end
		return rating
	end,
}

return rules
