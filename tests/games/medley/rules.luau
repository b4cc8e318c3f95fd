local rules = {}

local history = {}

function rules.setup(game)
	for _, player in game.players do
		game.pile:deal(player.hand, 3)
	end
end

local function act(game, player)
	local odd = player.hand:where(function(card) return (card.rank or 0) % 2 == 1 end)
	local layings, pairs_to_hide = {}, {}
	for index, card in player.hand do
		table.insert(layings, { card, game.map:frontier()[1], turn = 90 * index })
		table.insert(pairs_to_hide, index > 1 and { player.hand[1], card, game.place[1] })
	end
	local verb, option = player:choose {
		lay = layings,
		hide_two = pairs_to_hide,
		drop = true,
		roll = true,
		buy = game.supply:tops(),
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
	elseif verb == "lay" then
		option[1]:to(option[2], option)
	elseif verb == "hide_two" then
		option[1]:to(option[3])
		option[2]:to(option[3])
	elseif verb == "drop" then
		local is_even = function(list) return #list % 2 == 0 end
		for _, card in player:pick_some("drop", player.hand, { max = 2, valid = is_even }) do
			player:earn(1, card)
			card:to(game.place[2])
		end
	elseif verb == "roll" then
		player.cup:deal(game.tray)
		game.tray:deal(player.cup)
		for _, die in player.cup do
			die:roll()
		end
	elseif verb == "buy" then
		option:to(player.crown)
		player:earn(nil)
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
