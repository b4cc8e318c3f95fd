local rules = {}

rules.lines = { turn = "{player} turns over {1}", match = "{player} then turns over {1}" }

local function face_down(game: Game, except: Piece?): { Piece }
	local cards = {}
	for _, place in game.place do
		for _, card in place do
			if card ~= except then
				table.insert(cards, card)
			end
		end
	end
	return cards
end

function rules.setup(game: Game)
	-- With more cards than places, some places hold two.
	while #game.pile > 0 do
		for _, place in game.place do
			game.pile:deal(place)
		end
	end
end

function rules.turn(game: Game, player: Player): Player?
	local first = player:pick("turn", face_down(game))
	first:show()
	game.wanted = first.name
	local second = player:pick("match", face_down(game, first))
	second:show()
	game.wanted = nil
	if first.name ~= second.name then
		return player.left
	end
	first:to(player.pairs)
	second:to(player.pairs)
	player.score += 1
	if #face_down(game) == 0 then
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
		return if card.name == game.wanted then 1 else -1
	end,
}

return rules
