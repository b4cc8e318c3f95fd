local rules = {}
local WORTH, POINTS = "Worth {n} :coin:", "{n} point(s)"
local DEFENCE = "When another player plays an Attack, you may reveal this to be unaffected"

local function actions(p) return p.hand:where(function(c) return c.type:find("Action") end) end
local function draw(p, n) p.deck:deal(p.hand, n) end
local function supply(game, most) return game.supply:tops():where(function(c) return c.cost <= most end) end

local function gain(p, card, zone)
	if not card then return end
	card:to(zone or p.discard)
	if card:says(POINTS) then p:earn(card:says(POINTS), card) end
end

local function trash(game, p, cards)
	for _, card in cards do
		card:to(game.trash)
		if card:says(POINTS) then p:earn(-card:says(POINTS), card) end
	end
	p.trashed = cards[1]
end

local function discard(p, limits)
	local cards = p:pick_some("discard", p.hand, limits)
	for _, card in cards do card:to(p.discard) end
	return #cards
end

rules.phrases = {
	[POINTS] = true, [DEFENCE] = true,
	[WORTH] = function(game, p, card, n) p.coins += n end,
	["+{n} :coin:"] = function(game, p, card, n) p.coins += n end,
	["+{n} action(s)"] = function(game, p, card, n) p.actions += n end,
	["+{n} buy(s)"] = function(game, p, card, n) p.buys += n end,
	["Draw {n} card(s)"] = function(game, p, card, n) draw(p, n) end,
	["Gain(s) a {name}"] = function(game, p, card, name) gain(p, game.supply:pile(name):top()) end,
	["Gain a card costing up to {n} more"] = function(game, p, card, n)
		gain(p, p:pick("gain", p.trashed and supply(game, p.trashed.cost + n)))
	end,
	["Trash a card from your hand"] = function(game, p) trash(game, p, { p:pick("trash", p.hand) }) end,
	["Trash up to {n} cards from your hand"] = function(game, p, card, n) trash(game, p, p:pick_some("trash", p.hand, { max = n })) end,
	["Discard any number of cards, then draw as many"] = function(game, p) draw(p, discard(p)) end,
	["Discard(s) down to {n} cards"] = function(game, p, card, n)
		if #p.hand > n then discard(p, { min = #p.hand - n, max = #p.hand - n }) end
	end,
	["Each other player {effect}"] = function(game, p, card, effect)
		local _, ditch = p.left:choose { reveal = p.left.hand:where(function(c) return c:says(DEFENCE) end), suffer = true }
		if ditch then ditch:show() else effect(p.left) end
	end,
	["You may play an Action from your hand twice"] = function(game, p)
		local _, card = p:choose { double = actions(p), done = true }
		if card then card:to(p.played); card:play(p); card:play(p) end
	end,
}

function rules.setup(game)
	for _, p in game.players do
		for i = 1, 10 do gain(p, game.supply:pile(if i <= 7 then "Penny" else "Croft"):top(), p.deck) end
		p.deck:shuffle()
		draw(p, game.rules.hand_size)
	end
end

function rules.turn(game, p)
	p.actions, p.buys, p.coins = 1, 1, 0
	while p.actions > 0 do
		local _, card = p:choose { play = actions(p), done = true }
		if not card then break end
		p.actions -= 1
		card:to(p.played); card:play(p)
	end
	for _, card in p.hand:where { type = "Treasure" } do card:to(p.played); card:play(p) end
	while p.buys > 0 do
		local _, card = p:choose { buy = supply(game, p.coins), stop = true }
		if not card then break end
		p.buys, p.coins = p.buys - 1, p.coins - card.cost
		gain(p, card)
	end
	for _, zone in { p.hand, p.played } do zone:deal(p.discard, #zone) end
	draw(p, game.rules.hand_size)
	p.actions, p.buys, p.coins = nil, nil, nil
	if #game.supply:pile("Shire") == 0 or #game.supply:piles() - #game.supply:tops() >= 3 then
		game:finish(if p.seat == 1 and p.score == p.left.score then p.left else nil)
	end
end

-- Shire, Crown, Shilling, and at most `most` of one Action. `greens` adds the usual late Manors and Crofts.
local function money(extra, most, greens)
	return function(game, p, verb, card)
		if verb == "discard" then return -(card:says(WORTH) or (if card.name == extra then 2.5 else 0)) end
		if verb ~= "buy" then return if verb == "play" or verb == "reveal" then 1 else 0 end
		local name, shires, owned = card.name, #game.supply:pile("Shire"), 0
		if greens and name == "Manor" then return if shires <= 4 then 8 elseif shires <= 5 then 4 else -1 end
		if greens and name == "Croft" and shires <= 2 then return 7 end
		for _, zone in { p.deck, p.hand, p.played, p.discard } do owned += zone:count { name = name } end
		if name == extra and owned < most then return if extra == "Hag" then 6.5 else 5 end
		return ({ Shire = 9, Crown = 6, Shilling = 3 })[name] or -1
	end
end

rules.bots = { bm = money(), forge = money("Forge", 1), bmu = money(nil, 0, true), hag = money("Hag", 2, true) }

return rules
