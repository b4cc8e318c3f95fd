local rules = {}

function rules.turn(game, player)
	game.total = 0
	repeat
		local throw = game:roll(6)
		if throw == 1 then
			return
		end
		game.total += throw
	until player:choose { roll = true, hold = true } == "hold"
	player.score += game.total
	if player.score >= game.rules.goal then
		game:finish(player)
	end
end

rules.bots = {
	twenty = function(game, player, verb)
		local holds = game.total >= 20 or player.score + game.total >= game.rules.goal
		return if (verb == "hold") == holds then 1 else 0
	end,
}

return rules
