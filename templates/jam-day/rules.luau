local rules = {}

rules.lines = { taste = "{player} tastes some, down to the brim", spill = "{player} lets it spill" }

-- A player's empty jars, as lines of the sheet.
local function empty_jars(game: Game, player: Player): { any }
	local jars, shelf = {}, player.shelf
	for _, line in game.rows.shelf do
		if line.holds and not shelf[line.name] then table.insert(jars, line) end
	end
	return jars
end

local function write(player: Player, line: string, points: number)
	player.shelf[line] = points
	player:earn(points, line)
end

local function pour(game: Game, player: Player, amount: number)
	local names, sizes = {}, {}
	for i, jar in empty_jars(game, player) do names[i], sizes[jar.name] = jar.name, jar.holds end
	player.jam = amount
	local jar = player:pick("fill", names)
	local holds = sizes[jar]
	local spoons = math.ceil((amount - holds) / game.rules.spoon_takes)
	if spoons > 0 and spoons <= #player.drawer and player:choose({ taste = true, spill = true }) == "taste" then
		player.drawer:deal(game.box, spoons)
		amount = holds
	end
	player.jam = nil
	write(player, jar, if amount > holds then 0 elseif amount == holds then holds + game.rules.ribbon else amount)
end

function rules.setup(game: Game)
	game.throws_left = game.rules.throws
	for _, player in game.players do player.shelf = {} end
	-- With two players, the one who throws second has the better of it.
	if #game.players == 2 then write(game.players[1], "Head start", game.rules.head_start) end
end

function rules.turn(game: Game, cook: Player)
	game.pan:deal(game.basket, #game.pan)
	for _, die in game.basket do die:roll() end
	for _, die in cook:pick_some("keep", game.basket, { min = 2, max = #game.basket - 2 }) do die:to(game.pan) end
	local player = cook
	repeat
		pour(game, player, (if player == cook then game.pan else game.basket):sum("value"))
		player = player.left
	until player == cook
	game.throws_left -= 1
	if game.throws_left > 0 then return end
	for _, player in game.players do write(player, "Spoons", #player.drawer * game.rules.spoon_points) end
	game:finish()
end

-- Gives a function of an amount of jam: what the best jar for it gains over waiting, and which that is.
local function judge(game: Game, player: Player): (number) -> (number, any)
	local jars, spoons, later = empty_jars(game, player), #player.drawer, math.min(0.9, (game.throws_left - 1) / 3)
	local ribbon, takes, spoon = game.rules.ribbon, game.rules.spoon_takes, game.rules.spoon_points + 1
	return function(amount: number)
		local best, best_jar = -math.huge, nil
		for _, jar in jars do
			local holds = jar.holds
			local tastes = math.ceil((amount - holds) / takes)
			local points = if amount < holds then amount elseif tastes <= spoons then holds + ribbon - tastes * spoon else 0
			if points - holds * later > best then best, best_jar = points - holds * later, jar end
		end
		return best, best_jar
	end
end

rules.bots = {
	-- Weighs each share of the dice by what it gives the cook, and what it leaves the next player.
	greedy = function(game: Game, player: Player, verb: string, option: any, kept: { Piece }): number
		if verb == "taste" or verb == "spill" then return if verb == "taste" then 1 else 0 end
		local mine = judge(game, player)
		if verb == "fill" then return if select(2, mine(player.jam)).name == option then 1 else 0 end
		local theirs, total, dice = judge(game, player.left), game.basket:sum("value"), #game.basket
		local held, rest, amounts, best = 0, {}, {}, -math.huge
		for _, die in game.basket do
			if die == option or table.find(kept, die) then held += die.value else table.insert(rest, die.value) end
		end
		local function add(from: number, count: number, amount: number)
			if count >= 2 then amounts[amount] = true end
			if not option or count == dice - 2 then return end
			for i = from, #rest do add(i + 1, count + 1, amount + rest[i]) end
		end
		add(1, dice - #rest, held)
		for amount in amounts do best = math.max(best, mine(amount) - theirs(total - amount) / (#game.players - 1)) end
		return best
	end,
}

return rules
