local rules = {}

local COLOURS = table.freeze({ "blue", "green", "red", "yellow" })

local function after(game: Game, player: Player): Player
	return if game.reversed then player.right else player.left
end

function rules.setup(game: Game)
	for _, player in game.players do
		game.pile:deal(player.hand, 7)
	end
	game.colour = game.pile:deal(game.discard, 1).colour
end

function rules.turn(game: Game, player: Player): Player
	if player.misses then
		player:choose({ miss_a_turn = true })
		player.misses = nil
		return after(game, player)
	end
	local colour = game.colour
	local top = game.discard:top()
	local rank = top.rank
	local fits = player.hand:where(function(card: Piece)
		-- A rank of +2 reads as the number 2, and only its text tells them apart.
		local has_rank = card.rank == rank and card.text == top.text
		return card.colour == colour or has_rank or card.colour == "wild" or colour == "wild"
	end)
	if #fits == 0 then
		player:choose({ draw = true })
		game.pile:deal(player.hand)
		return after(game, player)
	end

	local card = player:pick("play", fits)
	card:to(game.discard)
	if #player.hand == 0 then
		game:finish(player)
	end
	if card.rank == "Skip" then
		after(game, player).misses = true
	elseif card.rank == "Reverse" then
		game.reversed = not game.reversed
	elseif card.text == "The next player draws 2 cards." then
		game.pile:deal(after(game, player).hand, 2)
	end
	game.colour = if card.colour == "wild" then player:pick("name", COLOURS) else card.colour
	return if card.rank == "Reverse" and #game.players == 2 then player else after(game, player)
end

return rules
