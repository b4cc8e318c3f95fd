local rules = {}

-- A throw that would pass the last space is lost.
local function landing(game: Game, player: Player, steps: number): Zone
	return game.space[player.pawn.zone.number + steps] or player.pawn.zone
end

local function after_snake_or_ladder(game: Game, space: Zone): Zone
	return if space.fields.to then game.space[space.fields.to] else space
end

function rules.setup(game: Game)
	for _, player in game.players do
		player.pawn = player.home:deal(game.space[1], 1)
	end
end

function rules.turn(game: Game, player: Player)
	local reach = {}
	for _ = 1, game.rules.dice do
		table.insert(reach, landing(game, player, game:roll("die").value))
	end
	local space = player:pick("move", reach)
	player.pawn:to(space)
	local last = after_snake_or_ladder(game, space)
	if last ~= space then
		player.pawn:to(last)
		game:say(if last.number > space.number then "Up the ladder!" else "Down the snake!")
	end
	player.score = last.number
	if last.number == #game.space then
		game:finish(player)
	end
end

rules.bots = {
	greedy = function(game: Game, player: Player, verb: string, space: Zone): number
		return after_snake_or_ladder(game, space).number
	end,
}

return rules
