local rules = {}

local COURT = { J = 11, Q = 12, K = 13, A = 14 }

-- Trumps beat the suit that was led, which beats the others.
local function strength(game: Game, card: Piece): number
	local lead = game.trick[1] or card
	local suit = if card.suit == game.trumps then 200 elseif card.suit == lead.suit then 100 else 0
	return suit + (COURT[card.rank] or card.rank)
end

function rules.setup(game: Game)
	game.trumps = game.pile:top().suit
	game.pile:shuffle()
	for _, player in game.players do
		game.pile:deal(player.hand, 13)
	end
end

-- A turn is one trick, and whoever takes it leads the next.
function rules.turn(game: Game, player: Player): Player
	local taker, best = player, 0
	for _ = 1, 4 do
		local lead = game.trick[1]
		local follows = player.hand:where(function(card: Piece) return lead ~= nil and card.suit == lead.suit end)
		local card = player:pick("play", if #follows > 0 then follows else player.hand)
		card:to(game.trick)
		if strength(game, card) > best then
			taker, best = player, strength(game, card)
		end
		player = player.left
	end
	game.trick:deal(taker.taken, 4)
	local partner = taker.left.left
	taker.score += 1
	partner.score += 1
	if taker.score == 7 then
		game:finish({ taker, partner })
	end
	return taker
end

rules.bots = {
	-- Leads an ace or else low, wins as cheaply as it can, and plays low under its partner.
	greedy = function(game: Game, player: Player, verb: string, card: Piece): number
		local own, best, place = strength(game, card), 0, 0
		for index, other in game.trick do
			if strength(game, other) > best then
				best, place = strength(game, other), index
			end
		end
		if place == 0 then
			return if card.rank == "A" then own else -own
		end
		return if own > best and place ~= #game.trick - 1 then 1000 - own else -own
	end,
}

return rules
