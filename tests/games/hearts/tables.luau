local rules = {}

local function points(card)
	return if card.suit == "hearts" then 1 elseif card.suit == "spades" and card.rank == 12 then 13 else 0
end

function rules.setup(game)
	for _, player in game.players do
		game.pile:deal(player.hand, 13)
	end
	for _ = 1, 3 do
		local picks = game:pick_together("pass", function(player) return player.hand end)
		for seat, card in picks do
			card:to(game.players[seat].passed)
		end
	end
	for _, player in game.players do
		player.passed:deal(player.left.hand, 3)
	end
end

local function playable(game, hand)
	local lead = game.trick[1]
	local fits = if lead then hand:where { suit = lead.suit }
		elseif #hand == 13 then hand:where { suit = "clubs", rank = 2 }
		elseif game.broken then hand
		else hand:where { suit = { "clubs", "diamonds", "spades" } }
	if #fits == 0 and #hand == 13 then
		fits = hand:where(function(card) return points(card) == 0 end)
	end
	return if #fits > 0 then fits else hand
end

-- A turn is one trick.
function rules.turn(game, player)
	while #player.hand == 13 and player.hand:count { suit = "clubs", rank = 2 } == 0 do
		player = player.left
	end
	local taker, best, penalty = player, nil, 0
	for _ = 1, 4 do
		local card = player:pick("play", playable(game, player.hand))
		card:to(game.trick)
		if not best or card.suit == best.suit and card.rank > best.rank then
			taker, best = player, card
		end
		penalty += points(card)
		game.broken = game.broken or penalty > 0
		player = player.left
	end
	game.trick:deal(taker.taken, 4)
	taker.score -= penalty
	if #taker.hand == 0 then
		for _, shooter in game.players do
			if shooter.score == -26 then
				game:finish(shooter)
			end
		end
		game:finish()
	end
	return taker
end

return rules
