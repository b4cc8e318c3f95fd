local rules = {}

local FOR_EACH = "Gain {n} point(s) for each {type} in your town"
local FOR_OTHERS = "Gain {n} point(s) for each other {type} in your town"
local NEXT_DOOR = "Gain {n} point(s) for each {type} in the town on your left"
local PENALTY = "Lose {n} point(s) for each {type} in your town"

-- These hold for as long as a card stands, so the script asks what a card says, and never plays it.
rules.phrases = { [FOR_EACH] = true, [FOR_OTHERS] = true, [NEXT_DOOR] = true, [PENALTY] = true }

-- `n` points for each card of a type in a town, but for `except`. A card without the sentence has no `n`.
local function bonus(town: Zone, except: Piece?, n: number?, kind: string?): number
	if not n then
		return 0
	end
	return n * #town:where(function(other: Piece) return other.type == kind and other ~= except end)
end

local function worth(player: Player, card: Piece): number
	local town = player.town
	return card.points
		+ bonus(town, nil, card:says(FOR_EACH))
		+ bonus(town, card, card:says(FOR_OTHERS))
		+ bonus(player.left.town, nil, card:says(NEXT_DOOR))
		- bonus(town, nil, card:says(PENALTY))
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
		player:earn(nil)
		for _, card in player.town do
			player:earn(worth(player, card), card)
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
