local rules = {}

local MELT = "Melt {n} snowflake(s)"

rules.phrases = {
	[MELT] = function(game: Game, player: Player, card: Piece, n: number)
		game.ground:deal(game.sky, n)
	end,
}

local function store_for(game: Game, card: Piece): Zone
	return game[string.lower(card.name)]
end

local function fits(game: Game, card: Piece): boolean
	if not card.number then
		return false
	end
	local store = store_for(game, card)
	return #store == 0 or #store < game.rules.store_holds and card.number >= store:top().number
end

function rules.setup(game: Game)
	-- More hands give more to choose from, so a large table starts with snow on the ground.
	game.sky:deal(game.ground, math.max(#game.players - 2, 0))
	for _, player in game.players do
		game.pile:deal(player.hand, game.rules.hand_size + (if #game.players == 1 then 1 else 0))
	end
end

function rules.turn(game: Game, player: Player)
	local verb, card = player:choose({
		store = player.hand:where(function(card: Piece) return fits(game, card) end),
		melt = #game.ground > 0 and player.hand:where(function(card: Piece) return card:says(MELT) ~= nil end),
		discard = player.hand,
	})
	card:to(if verb == "store" then store_for(game, card) else game.discard)
	if verb == "melt" then
		card:play(player)
	end
	local stored = #game.nuts + #game.apples + #game.berries
	for _, friend in game.players do
		friend.score = stored
	end
	if stored == 3 * game.rules.store_holds then
		game:finish(game.players)
	end
	game.pile:deal(player.hand)
	if game:roll("weather").name == "Snow" then
		game.sky:deal(game.ground)
	end
	if #game.sky == 0 then
		game:finish({})
	end
end

return rules
