-- Turn over two cards, and keep them if they show the same item.
local rules = {}

rules.lines = {
	turn = { en = "{player} turns over {1}", ru = "{player} открывает: {1}", bg = "{player} обръща: {1}" },
	match = { en = "{player} then turns over {1}", ru = "{player} затем открывает: {1}", bg = "{player} после обръща: {1}" },
}

-- The item of the card that is face up.
local wanted: string? = nil

local function face_down(game: Game, except: Piece?): { Piece }
	local cards = {}
	for _, place in game.place do
		local card = place:top()
		if card and card ~= except then
			table.insert(cards, card)
		end
	end
	return cards
end

function rules.setup(game: Game)
	for _, place in game.place do
		game.pile:deal(place)
	end
end

function rules.turn(game: Game, player: Player): Player?
	local cards = face_down(game)
	local first = player:pick("turn", cards)
	first:show()
	wanted = first.items[1]
	local second = player:pick("match", face_down(game, first))
	second:show()
	if second.items[1] ~= wanted then
		return player.left
	end
	first:to(player.pairs)
	second:to(player.pairs)
	player.score += 1
	if #cards == 2 then
		game:finish()
	end
	return player
end

rules.bots = {
	-- It often forgets a card that it has seen, as people do. `learnt` never does.
	greedy = function(game: Game, player: Player, verb: string, card: Piece): number
		if verb == "turn" or not player:knows(card) or math.random() > game.rules.recall then
			return 0
		end
		return if card.items[1] == wanted then 1 else -1
	end,
}

return rules
