local rules = {}

function rules.setup(game)
	for _, player in game.players do
		game.pile:deal(player.hand, 1)
	end
end

function rules.turn(game, first)
	local second = first.left
	local function pay(winner, stake: number)
		winner.score, winner.left.score = stake, -stake
		game:finish(winner)
	end
	local higher = if first.hand[1].rank > second.hand[1].rank then first else second
	for _, player in { first, second } do
		if player:choose { check = true, bet = true } == "bet" then
			game.bettor = player
			if player.left:choose { fold = true, call = true } == "fold" then
				pay(player, 1)
			end
			pay(higher, 2)
		end
	end
	pay(higher, 1)
end

return rules
