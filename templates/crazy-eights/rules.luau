local rules = {}

local SUITS = { "spades", "hearts", "diamonds", "clubs" }

function rules.setup(game: Game)
	local hand_size = if #game.players == 2 then game.rules.hand_size_for_two else game.rules.hand_size
	for _, player in game.players do
		game.pile:deal(player.hand, hand_size)
	end
	game.suit = game.pile:deal(game.discard, 1).suit
end

function rules.turn(game: Game, player: Player)
	local top = game.discard:top()
	local fits = player.hand:where(function(card: Piece)
		return card.rank == 8 or card.suit == game.suit or card.rank == top.rank
	end)
	local verb, card = player:choose({ play = fits, draw = true })
	if verb == "draw" then
		game.pile:deal(player.hand)
		return
	end
	card:to(game.discard)
	if #player.hand == 0 then
		game:finish(player)
	end
	game.suit = if card.rank == 8 then player:pick("name", SUITS) else card.suit
end

rules.bots = {
	-- Keeps its eights for last, and steers toward its longest suit.
	greedy = function(game: Game, player: Player, verb: string, option: any): number
		if verb == "draw" then
			return -2
		elseif verb == "play" and option.rank == 8 then
			return -1
		end
		local suit = if verb == "name" then option else option.suit
		return #player.hand:where(function(card: Piece) return card.suit == suit end)
	end,
}

return rules
