local rules = {}

local history = {}

function rules.setup(game)
	for _, player in game.players do
		game.pile:deal(player.hand, 3)
	end
end

local function act(game, player)
	local odd = player.hand:where(function(card) return (card.rank or 0) % 2 == 1 end)
	local verb, option = player:choose {
		draw = true,
		play = player.hand,
		hide = odd,
		give = player.hand,
		mark = game.place[1],
		peek = game.place[2],
		take = player.left.hand,
		recall = game.discard:top(),
		shuffle = { game.place[1], game.place[2], player.hand, game.discard },
		swap = true,
	}
	if verb == "draw" then
		game.pile:deal(if game:roll(2) == 1 then player.hand else player.crown)
		player.crown:deal(game.discard, #player.crown - 1)
	elseif verb == "play" then
		option:to(game.discard)
		option.marked = nil
		player.score += option.rank or math.random(3)
		table.insert(history, option.rank or 0)
	elseif verb == "hide" then
		option:to(game.place[game:roll(2)], "bottom")
	elseif verb == "give" then
		option:to(player.right.hand)
	elseif verb == "mark" then
		option.marked = player
		game.marked = { option }
	elseif verb == "peek" then
		option:show(player)
	elseif verb == "shuffle" then
		option:shuffle()
		option:deal(player.hand)
	elseif verb == "swap" then
		for seat, card in game:pick_together("pass", function(other) return other.hand end) do
			card:to(game.players[seat].left.hand)
		end
	else
		option:to(player.hand)
	end
end

function rules.turn(game, player)
	for _ = 1, game:roll(5) - 1 do
		act(game, player)
	end
	if #history >= 20 then
		game:finish()
	end
end

return rules
