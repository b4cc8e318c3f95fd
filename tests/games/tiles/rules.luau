local rules = {}
local SIDES = { "n", "e", "s", "w" }
local DX, DY, OPPOSITE = { 0, 1, 0, -1 }, { -1, 0, 1, 0 }, { 3, 4, 1, 2 }

local function edge(tile, side, turn) return tile[SIDES[(side - 1 - (turn or tile.turn) // 90) % 4 + 1]] end
local function beside(game, cell, side) return game.map:at(cell.column + DX[side], cell.row + DY[side])[1] end

local function fits(game, tile, cell, turn)
	for side = 1, 4 do
		local other = beside(game, cell, side)
		if other and edge(other, OPPOSITE[side]) ~= edge(tile, side, turn) then return false end
	end
	return true
end

-- The sides of a laid tile that belong to the same road or town as `side`.
local function linked(tile, side)
	local kind, list = edge(tile, side), {}
	for s = 1, 4 do if edge(tile, s) == kind then table.insert(list, s) end end
	return if (kind == "town" and tile.joined) or (kind == "road" and #list == 2) then list else { side }
end

-- Walks a road or town. Gives its `size` in tiles, its `meeples`, and whether it is `open`.
local function feature(game, tile, side, found)
	found = found or { size = 0, meeples = {}, seen = {} }
	if not found.seen[tile] then found.seen[tile] = {}; found.size += 1 end
	for _, s in linked(tile, side) do
		if found.seen[tile][s] then continue end
		found.seen[tile][s] = true
		local meeple, other = tile.zone[2], beside(game, tile.zone, s)
		if meeple and meeple.spot == SIDES[s] then table.insert(found.meeples, meeple) end
		if other then feature(game, other, OPPOSITE[s], found) else found.open = true end
	end
	return found
end

local function abbey(game, cell)
	local size = 0
	for i = 0, 8 do size += math.min(1, #game.map:at(cell.column + i % 3 - 1, cell.row + i // 3 - 1)) end
	return { size = size, meeples = { cell[2] }, open = size < 9 }
end

local function score(game, cell, ending)
	local side, n = table.find(SIDES, cell[2].spot), { 0, 0 }
	local kind = if side then edge(cell[1], side) else "abbey"
	local found = if side then feature(game, cell[1], side) else abbey(game, cell)
	if found.open and not ending then return end
	for _, m in found.meeples do n[m.seat] += 1; m:to(game.players[m.seat].camp) end
	for seat, p in game.players do
		if n[seat] == math.max(n[1], n[2]) then p:earn(found.size * (if kind == "town" and not found.open then 2 else 1), kind) end
	end
end

function rules.setup(game)
	game.bag:where { name = "Gate road" }[1]:to(game.map:at(0, 0))
	game.bag:shuffle()
end

function rules.turn(game, p)
	local tile, places = game.bag:deal(game.drawn), {}
	for _, cell in game.map:frontier() do
		for turn = 0, 270, 90 do if fits(game, tile, cell, turn) then table.insert(places, { tile, cell, turn = turn }) end end
	end
	local place = p:pick("place", places)
	tile:to(if place then place[2] else game.box, place)
	if place and #p.camp > 0 then
		local claims = if tile.name == "Abbey" then { { p.camp:top(), tile.zone, spot = "centre" } } else {}
		for side, spot in SIDES do
			local is_free = edge(tile, side) ~= "field" and linked(tile, side)[1] == side and #feature(game, tile, side).meeples == 0
			if is_free then table.insert(claims, { p.camp:top(), tile.zone, spot = spot }) end
		end
		local _, claim = p:choose { claim = claims, pass = true }
		if claim then claim[1]:to(tile.zone, claim) end
	end
	for _, cell in game.map do if cell[2] then score(game, cell, #game.bag == 0) end end
	if #game.bag == 0 then game:finish() end
	return if place then p.left else p
end

return rules
