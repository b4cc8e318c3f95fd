local rules = {}

rules.phrases = {
	["Draw(s) {n} card(s)"] = function(game, player, piece, n) game.pile:deal(player.hand, n) end,
	["Score(s) {n} point(s)"] = function(game, player, piece, n) player:earn(n, piece) end,
	["Each other player {effect}"] = function(game, player, piece, effect) effect(player.left) end,
	["When this is sold, {effect}"] = { on = "sale" },
	["Tall"] = true,
}

rules.lines = { lay = "{player} sets {1} up" }

function rules.setup(game)
	for _, player in game.players do game.pile:deal(player.hand, 4) end
	game.turns = if game.has.die then 2 * #game.rows.cards + 4 else 0
end

local function lay(game, player, option)
	local card, cell = option[1], option[2]
	card:to(cell, option)
	card:play(player)
	for _, beside in cell:neighbours() do
		player:earn(beside:count { kind = card.kind } + (if card:says("Tall") then #beside else 0), "neighbours")
	end
end

local function sell(game, player)
	local limits = { min = 1, max = 2, valid = function(cards) return cards:sum("coins") >= 2 end }
	for _, card in player:pick_some("sell", player.hand, limits) do
		card:to(game.supply)
		card:play(player, "sale")
	end
	player:earn(#game.supply:tops(), "market")
end

local function walk(game, player)
	local link = game.path:named("Lawn", player:pick("walk", game.place:named("Lawn"):neighbours()))
	for _, die in game.tray do
		die:roll()
		if die.value > link.length + (if player.side == "sun" then 1 else 0) then player:earn(1, link.ends[2]) end
	end
end

function rules.turn(game, player)
	local layings = {}
	for _, card in player.hand:where { kind = { "shop", "ride", "show" } } do
		for _, cell in game.field:frontier() do table.insert(layings, { card, cell, turn = 90 * card.coins }) end
	end
	local verb, option = player:choose { lay = layings, stroll = true }
	if verb == "lay" and game:roll(2) == 1 then
		lay(game, player, option)
	elseif verb == "lay" then
		sell(game, player)
	end
	walk(game, player)
	game.turns -= 1
	if game.turns == 0 then game:finish() end
end

function rules.value(game, player)
	return player.score + #player.hand
end

return rules
