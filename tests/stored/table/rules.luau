local rules = {}

function rules.setup(game)
	for _, player in game.players do game.pile:deal(player.hand, 4) end
	for _, place in game.blanket do game.pile:deal(place) end
	for seat, card in game:pick_together("give", function(player) return player.hand end) do
		card:to(game.players[seat].left.hand, "bottom")
	end
	return game.players[math.random(#game.players)]
end

function rules.turn(game, player)
	local small = player.hand:where(function(card) return card.size <= 2 end)
	local verb, option = player:choose { eat = small, lift = game.blanket, rob = { player.right }, wish = { "apple", "bun" }, bet = { 1, 2 }, rest = true }
	if verb == "eat" then
		player.score += option.size + (if option.kind == game.wish then 2 else 0)
		option:to(game.discard)
	elseif verb == "lift" then
		option:top():show()
		option:deal(player.hand)
		game.pile:deal(option)
	elseif verb == "rob" and #option.hand > 0 then
		option.hand:shuffle()
		player:pick("take", option.hand):to(player.hand)
	elseif verb == "wish" then
		game.wish = option
	elseif verb == "bet" and game:roll(6) > 2 * option then
		player.score += option
	end
	if game:roll("weather").name == "Rain" then
		game:say("Rain!")
		player.score += player.hand:sum("size") // 4
		player.hand:deal(game.discard, #player.hand)
		game.pile:deal(player.hand, 3)
	end
	if player.score >= game.rules.goal then game:finish() end
end

rules.bots = {
	hungry = function(game, player, verb, option) return if verb == "eat" then option.size else 0 end,
}

return rules
