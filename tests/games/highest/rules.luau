local rules = {}

function rules.turn(game, player)
	game.pile:deal(game.row, 3)
	player:pick("take", game.row):to(player.taken)
	game.row:deal(game.box, 2)
	if #game.players[2].taken == 3 then
		for _, each in game.players do
			each.score = each.taken:sum("value")
		end
		game:finish()
	end
end

rules.bots = {
	perfect = function(game, player, verb, card)
		return card.value
	end,
}

return rules
