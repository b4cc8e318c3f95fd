local rules = {}

rules.phrases = {
	["You may put {n} starting card(s) that you played back in the box"] = function(game: Game, player: Player, card: Piece, n: number)
		player.banish += n
	end,
}

local function restock(game: Game)
	game.stock:deal(game.market, game.rules.market_size - #game.market)
	game.wilds:deal(game.lair, game.rules.lair_size - #game.lair)
end

function rules.setup(game: Game)
	game.round = 1
	restock(game)
end

function rules.turn(game: Game, player: Player)
	-- Those who start get first pick of the market, and pay for it with a card.
	local size = game.rules.hand_size - (if game.round == 1 and player.seat <= #game.players // 2 then 1 else 0)
	repeat
		local owed = size + player.played:sum("draw") - #player.played
	until owed == 0 or not player.deck:deal(player.played, owed)
	player.coins, player.attack = player.played:sum("coins"), player.played:sum("attack")
	player.banish = 0
	for _, card in player.played do
		card:play(player)
	end
	repeat
		local verb, card = player:choose({
			hire = game.market:where(function(card: Piece) return card.cost <= player.coins end),
			fight = game.lair:where(function(card: Piece) return card.health <= player.attack end),
			banish = player.banish > 0 and player.played:where(function(card: Piece) return card.cost == nil end),
			stop = true,
		})
		if verb == "hire" then
			player.coins -= card.cost
			card:to(player.discard)
		elseif verb == "fight" then
			player.attack -= card.health
			player.score += card.glory
			card:to(player.trophies)
		elseif verb == "banish" then
			player.banish -= 1
			card:to(game.box)
		end
	until verb == "stop"
	player.played:deal(player.discard, #player.played)
	player.coins, player.attack, player.banish = nil, nil, nil
	restock(game)
	game.ending = game.ending or player.score >= game.rules.glory_to_win or #game.lair == 0
	if player.left.seat == 1 then
		if game.ending or game.round == game.rules.last_round then
			local best = game.players[1]
			for _, other in game.players do
				best = if other.score > best.score then other else best
			end
			game:finish(best)
		end
		game.round += 1
	end
end

rules.bots = {
	-- Hires the dearest card that it can afford.
	spender = function(game: Game, player: Player, verb: string, card: Piece): number
		return if verb == "stop" then 0 else card.glory or card.cost or 1
	end,
	-- Hires only those who fight.
	fighter = function(game: Game, player: Player, verb: string, card: Piece): number
		return if verb == "stop" then 0.5 elseif verb == "banish" then 0 else card.glory or card.attack or 0
	end,
}

return rules
