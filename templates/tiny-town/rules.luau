local rules = {}

local function worth(player: Player, card: Piece): number
	local town = if card.next_door then player.left.town else player.town
	local liked = town:where(function(other: Piece) return other.type == card.likes and other ~= card end)
	return card.points + card.bonus * #liked
end

local function deal(game: Game)
	game.deal += 1
	for _, player in game.players do
		game.pile:deal(player.hand, game.rules.hand_size)
	end
end

function rules.setup(game: Game)
	game.deal = 0
	deal(game)
end

-- A turn is one pick by everyone.
function rules.turn(game: Game)
	local picks = game:pick_together("build", function(player: Player) return player.hand end)
	for seat, card in picks do
		card:to(game.players[seat].town)
	end
	for _, player in game.players do
		player.hand:deal(player.passed, #player.hand)
		player.score = 0
		for _, card in player.town do
			player.score += worth(player, card)
		end
	end
	for _, player in game.players do
		local neighbour = if game.deal % 2 == 1 then player.left else player.right
		player.passed:deal(neighbour.hand, #player.passed)
	end
	if #game.players[1].hand > 0 then
		return
	elseif game.deal == game.rules.deals then
		game:finish()
	end
	deal(game)
end

rules.bots = {
	-- Takes what scores most at once.
	hasty = function(game: Game, player: Player, verb: string, card: Piece): number
		return worth(player, card)
	end,
	-- Takes parks whenever it can.
	gardener = function(game: Game, player: Player, verb: string, card: Piece): number
		return worth(player, card) + (if card.type == "Park" then 10 else 0)
	end,
}

return rules
