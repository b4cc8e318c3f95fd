-- Buy cards for your own deck, and own the most points at the end. Each phrase has one wording here,
-- and game.toml has the others, and the words that fill {sort}, {place}, {source}, {who} and {bonus}.
local rules = {}

local WORTH_COINS = "Worth {n} coin(s)"
local WORTH_POINTS = "Worth {n} point(s)"
local POINTS_PER = "Worth {n} point(s) for every {n} {sort}"
local DRAW = "+{n} card(s)"
local DRAW_UNTIL = "Draw until you have {n} cards"
local ACTIONS = "+{n} action(s)"
local BUYS = "+{n} buy(s)"
local COINS = "+{n} coin(s)"
local SCORE = "Score {n} point(s)"
local CHOOSE = "Choose {bonus} or {bonus}"
local CHOOSE_OF_THREE = "Choose {bonus}, {bonus} or {bonus}"
local CHEAPER = "Cards cost {n} less"
local DISCARD = "Discard {n} {sort}"
local DISCARD_UP_TO = "Discard up to {n} {sort}"
local DISCARD_ANY = "Discard any number of cards"
local DISCARD_HAND = "Discard your hand"
local FOR_EACH = "{bonus} for each"
local TRASH = "Trash {n} {sort} {source}"
local TRASH_UP_TO = "Trash up to {n} {sort} {source}"
local TRASH_THIS = "Trash this"
local GAIN = "Gain from the supply {n} {name} {place}"
local GAIN_UP_TO = "Gain a {sort} costing up to {n} {place}"
local UPGRADE = "Gain a {sort} costing up to {n} more {place}"
local UPGRADE_EXACTLY = "Gain a {sort} costing exactly {n} more {place}"
local PUT_BACK = "Put {n} card(s) from your hand onto your deck"
local RECOVER = "Put a card from your discard pile {place}"
local REPLAY = "Play a {sort} {n} times"
local THEY_DRAW = "{who} draws {n}"
local THEY_DISCARD = "{who} discards {n}"
local THEY_DISCARD_TO = "{who} discards down to {n}"
local THEY_TRASH = "{who} trashes {n}"
local THEY_GAIN = "{who} gains {n} {name} {place}"
local THEY_LOSE = "{who} loses {n} point(s)"
local MAY = "You may {effect}"
local IF_SO = "If you do, {effect}"
local WHEN_GAINED = "When you gain this, {effect}"
local MAY_REVEAL = "When another player plays an {sort}, you may reveal this"
local UNAFFECTED = "If you do, you are unaffected"

local OPTIONS = table.freeze({
	"hand_size", "actions", "buys", "market", "action_piles",
	"best_pile_ends", "empty_piles", "points_to_end", "rounds", "finish_round",
})

-- A turn stops when it has had this many plays, buys and picks, so that no cards make it endless.
local MAX_STEPS = 400
-- The game ends when nobody has gained a card for so many rounds.
local MAX_IDLE_ROUNDS = 10
-- The bots expect a pile of so few cards to run out.
local LOW_PILE = 4

-- The beginnings of the words of a `type`, and what the kit calls each.
local TYPE_WORDS = table.freeze({
	action = "action", ["действ"] = "action",
	treasure = "treasure", money = "treasure", currency = "treasure",
	["сокровищ"] = "treasure", ["деньги"] = "treasure", ["съкровищ"] = "treasure", ["пари"] = "treasure",
	attack = "attack", ["атак"] = "attack",
})

-- What the bots take a phrase to be worth, in coins, where that does not hang on its numbers.
local ROUGH_WORTH = table.freeze({
	[CHOOSE] = 2.1, [CHOOSE_OF_THREE] = 2.2, [CHEAPER] = 1, [FOR_EACH] = 0.5, [DRAW_UNTIL] = 2,
	[DISCARD] = -0.3, [DISCARD_UP_TO] = 0, [DISCARD_ANY] = 0, [DISCARD_HAND] = -2, [PUT_BACK] = -0.4,
	[TRASH] = 0.6, [TRASH_UP_TO] = 0.9, [TRASH_THIS] = -1, [RECOVER] = 1, [REPLAY] = 1,
	[GAIN] = 1, [GAIN_UP_TO] = 1.2, [UPGRADE] = 1, [UPGRADE_EXACTLY] = 0.6,
	[THEY_DRAW] = -0.5, [MAY] = 0.3, [IF_SO] = 1.2,
})
-- The same for the phrases that make an attack, where no `type` says which cards are.
local HARMS = table.freeze({
	[THEY_DISCARD] = 0.3, [THEY_DISCARD_TO] = 1.1, [THEY_TRASH] = 0, [THEY_GAIN] = 0, [THEY_LOSE] = 1.5,
})

-- What a row does, read once from its columns and its phrases.
type Profile = {
	name: string,
	-- Nil if it is not for sale.
	cost: number?,
	points: number,
	-- For "1 point for every 10 cards".
	scaling: { points: number, every: number, sort: string }?,
	-- Its name and its types, in lower case.
	sorts: { [string]: boolean },
	is_action: boolean,
	is_treasure: boolean,
	is_harmful: boolean,
	-- Its "+3 points" is in `points`, and is not scored when it is played.
	scores_once: boolean,
	has_effects: boolean,
	has_gain_effect: boolean,
	stops: string?,
	-- What it gives when it is played, beside its effects.
	gives: { cards: number, actions: number, buys: number, coins: number },
	-- For the bots: all that it gives.
	cards: number,
	actions: number,
	worth: number,
}

-- All the cards that a player owns. Everyone has seen them bought.
type Holdings = {
	size: number,
	copies: { [Profile]: number },
	scaled: { [Profile]: number },
	-- Sums for the bots. A terminal is an Action that gives no action back.
	terminals: number,
	spare_actions: number,
	free_worth: number,
	free_cards: number,
	terminal_worth: number,
	terminal_cards: number,
}

-- A copy of `game.rules`, which is quicker to read.
local options: { [string]: any } = {}
local profile_of: { [Piece]: Profile } = {}
local holdings: { [Player]: Holdings } = {}
local piles: { Zone } = {}
-- The piles of the cards with the most points, unless those are in the market.
local best_piles: { Zone } = {}
local best: Profile? = nil
local market_size = 0
local has_scaling = false

local round = 0
local is_last_round = false
local idle_turns = 0
-- For the bots: about how many more cards must go before enough piles are empty.
local cards_to_end = math.huge
local steps_left = 0
local discount = 0

-- The card that is being played.
local unaffected: { [Player]: boolean } = {}
local did = false
local given_up = 0
local trashed_cost: number? = nil

-- `string.lower` knows only ASCII. Russian is typed both with and without the dots of ё.
local function fold_case(text: string): string
	local lower = string.lower(text)
	if utf8.len(lower) == #lower then
		return lower
	end
	local letters = {}
	for _, code in utf8.codes(lower) do
		if code == 0x401 or code == 0x451 then
			code = 0x435
		elseif code >= 0x410 and code <= 0x42F then
			code += 0x20
		end
		table.insert(letters, utf8.char(code))
	end
	return table.concat(letters)
end

-- A cell may be "$3" or "3 coins".
local function number_in(fields: { [string]: any }, column: string): number?
	local cell = rawget(fields, column)
	if type(cell) ~= "string" then
		return tonumber(cell)
	end
	local plain = string.gsub(string.gsub(cell, "−", "-"), "–", "-")
	return tonumber(string.match(plain, "%-?%d+") or "")
end

local function read_sorts(name: string, types: any): { [string]: boolean }
	local words = fold_case(tostring(types or ""))
	local sorts = { card = true, [fold_case(name)] = true, [words] = true }
	local plain = string.gsub(string.gsub(words, "—", "-"), "–", "-")
	for part in string.gmatch(plain, "[^-,/;:%s][^-,/;:]*") do
		sorts[string.match(part, "^(.-)%s*$")] = true
	end
	for beginning, sort in TYPE_WORDS do
		if string.find(plain, "%f[^%z%s%p]" .. beginning) then
			sorts[sort] = true
		end
	end
	return sorts
end

local function read_profile(card: Piece): Profile
	local fields = card.fields
	local name = tostring(card.name)
	local sorts = read_sorts(name, rawget(fields, "type"))
	local cards, actions, buys, coins = card:says(DRAW), card:says(ACTIONS), card:says(BUYS), card:says(COINS)
	local scored = card:says(SCORE)
	local worth = 0
	local has_other_effects = false
	local is_harmful = false
	for phrase, rough in ROUGH_WORTH do
		if card:says(phrase) then
			worth += rough
			has_other_effects = true
		end
	end
	for phrase, rough in HARMS do
		if card:says(phrase) then
			worth += rough
			is_harmful = true
		end
	end

	-- A column counts only where no sentence says the same.
	local offers = if card:says(CHOOSE) then { card:says(CHOOSE) } else { card:says(CHOOSE_OF_THREE) }
	local function column(heading: string, kind: string): number?
		local number = number_in(fields, heading)
		return if table.find(offers, `+{number} {kind}`) then nil else number
	end
	local gives = {
		cards = not cards and card:says(THEY_DRAW) ~= "each player" and column("draw", "cards") or 0,
		actions = not actions and column("actions", "actions") or 0,
		buys = not buys and column("buys", "buys") or 0,
		coins = card:says(WORTH_COINS) or not coins and column("coins", "coins") or 0,
	}
	local all_cards = gives.cards + (cards or 0)
	local all_actions = gives.actions + (actions or 0)
	local all_buys = gives.buys + (buys or 0)
	local all_coins = gives.coins + (coins or 0)
	local does_more = has_other_effects or is_harmful or all_cards + all_actions + all_buys > 0

	-- "+3 points" is what a card is worth, unless the card is played for something.
	local column_points = number_in(fields, "points")
	local points, every, sort = card:says(POINTS_PER)
	local scaling = points and table.freeze({ points = points, every = every, sort = fold_case(sort) })
	local scores_once = scored and (column_points ~= nil or not (does_more or sorts.action or all_coins > 0))
	local fixed_points = card:says(WORTH_POINTS) or scores_once and scored or not scaling and column_points or 0
	if scored and not scores_once then
		worth += 1.3 * scored
		does_more = true
	end

	local is_treasure = not sorts.action and (if does_more then sorts.treasure == true else all_coins ~= 0)
	local is_action = not is_treasure and (does_more or all_coins ~= 0)
	sorts.treasure = sorts.treasure or is_treasure
	sorts.action = sorts.action or is_action
	sorts.victory = sorts.victory or fixed_points > 0 or scaling ~= nil
	sorts.curse = sorts.curse or fixed_points < 0
	local stops = card:says(MAY_REVEAL)
	return {
		name = name,
		cost = number_in(fields, "cost"),
		points = fixed_points,
		scaling = scaling,
		sorts = sorts,
		is_action = is_action,
		is_treasure = is_treasure,
		is_harmful = is_harmful,
		scores_once = scores_once or false,
		has_effects = does_more or coins ~= nil,
		has_gain_effect = card:says(WHEN_GAINED) ~= nil,
		stops = stops and fold_case(stops),
		gives = table.freeze(gives),
		cards = all_cards,
		actions = all_actions,
		worth = worth + all_coins + 0.15 * math.min(all_buys, 2) + (if stops then 0.15 else 0),
	}
end

local function read_cards(game: Game)
	local by_row = {}
	local has_attacks = false
	for _, zone in { game.supply, game.box } do
		for index = 1, #zone do
			local card = zone[index]
			local row = card.fields
			local profile = by_row[row]
			-- Tokens and the like of the user's own lie in the box too.
			if not profile and (zone ~= game.box or number_in(row, "start")) then
				profile = read_profile(card)
				by_row[row] = profile
				has_attacks = has_attacks or profile.sorts.attack == true
				has_scaling = has_scaling or profile.scaling ~= nil
			end
			profile_of[card] = profile
		end
	end
	for _, profile in by_row do
		profile.sorts.attack = profile.sorts.attack or profile.is_harmful and not has_attacks
		table.freeze(profile.sorts)
		table.freeze(profile)
	end
	table.freeze(profile_of)
end

-- Owning cards

local function add_to_sums(held: Holdings, profile: Profile, copies: number)
	held.size += copies
	if profile.is_action and profile.actions == 0 then
		held.terminals += copies
		held.terminal_worth += copies * profile.worth
		held.terminal_cards += copies * profile.cards
	else
		held.spare_actions += copies * math.max(profile.actions - (if profile.is_action then 1 else 0), 0)
		held.free_worth += copies * profile.worth
		held.free_cards += copies * profile.cards
	end
end

local function count_owned(held: Holdings, sort: string): number
	local total = 0
	for profile, copies in held.copies do
		if profile.sorts[sort] then
			total += copies
		end
	end
	return total
end

local function own(player: Player, card: Piece, copies: number)
	local profile = profile_of[card]
	local held = holdings[player]
	held.copies[profile] = (held.copies[profile] or 0) + copies
	add_to_sums(held, profile, copies)
	if profile.points ~= 0 then
		player:earn(copies * profile.points, profile.name)
	end
	if not has_scaling then
		return
	end
	for other, count in held.copies do
		local scaling = other.scaling
		if scaling then
			local points = count * scaling.points * (count_owned(held, scaling.sort) // scaling.every)
			if points ~= (held.scaled[other] or 0) then
				player:earn(points - (held.scaled[other] or 0), other.name)
				held.scaled[other] = points
			end
		end
	end
end

local function take_step(): boolean
	steps_left -= 1
	return steps_left >= 0
end

local function cost_of(profile: Profile): number
	return math.max((profile.cost or 0) - discount, 0)
end

-- The cards on sale whose cost in this turn is from `least` to `most`.
local function on_sale(game: Game, least: number, most: number, sort: string): { Piece }
	local found = table.create(#piles)
	local market = game.market
	for index = 1, #piles + #market do
		local pile = piles[index]
		local size = if pile then #pile else 1
		if size > 0 then
			local card = if pile then pile[size] else market[index - #piles]
			local profile = profile_of[card]
			local cost = profile.cost and math.max(profile.cost - discount, 0)
			if cost and cost >= least and cost <= most and profile.sorts[sort] then
				table.insert(found, card)
			end
		end
	end
	return found
end

local function zone_for(player: Player, place: string): Zone
	return if place == "" then player.discard elseif place == "to your hand" then player.hand else player.deck
end

local function gain(game: Game, player: Player, card: Piece?, place: string): boolean
	if not card then
		return false
	end
	local is_from_market = market_size > 0 and card.zone == game.market
	card:to(zone_for(player, place))
	own(player, card, 1)
	idle_turns = 0
	if is_from_market then
		game.stock:deal(game.market)
	end
	if profile_of[card].has_gain_effect and take_step() then
		card:play(player, "gain")
	end
	return true
end

local function gain_named(game: Game, player: Player, count: number, name: any, place: string): boolean
	local pile = game.supply:pile(name)
	local has_gained = false
	for _ = 1, count do
		local card = pile and pile:top() or game.market:where({ name = name })[1]
		if not take_step() or not gain(game, player, card, place) then
			break
		end
		has_gained = true
	end
	return has_gained
end

local function of_sort(zone: Zone, sort: string, found: { Piece }): { Piece }
	for index = 1, #zone do
		if profile_of[zone[index]].sorts[sort] then
			table.insert(found, zone[index])
		end
	end
	return found
end

-- Has a player pick from `least` to `most` of the cards, or all if there are too few.
local function pick_cards(player: Player, verb: string, cards: { Piece }, least: number, most: number): { Piece }
	most = math.min(most, #cards, MAX_STEPS)
	least = math.min(least, most)
	if most <= 0 or not take_step() then
		return {}
	elseif least == #cards then
		return cards
	elseif most > 1 then
		steps_left -= most
		return player:pick_some(verb, cards, { min = least, max = most })
	end
	local _, card = player:choose({ [verb] = cards, decline = least == 0 })
	return { card }
end

local function discard(player: Player, cards: { Piece })
	for _, card in cards do
		card:to(player.discard)
	end
end

local function trash(game: Game, player: Player, cards: { Piece })
	for _, card in cards do
		card:to(game.trash)
		own(player, card, -1)
	end
end

-- Effects

local function take_bonus(player: Player, kind: string, count: number)
	if kind == "cards" then
		player.deck:deal(player.hand, count)
	else
		player[kind] = (player[kind] or 0) + count
	end
end

-- A {bonus} is such as "+2 coins".
local function read_bonus(bonus: string): (string, number)
	local count, kind = string.match(bonus, "(%d+) (%a+)")
	return kind, tonumber(count) :: number
end

local function choose_bonus(game: Game, player: Player, card: Piece, ...: string)
	local verbs = {}
	for _, bonus in { ... } do
		local kind, count = read_bonus(bonus)
		verbs["take_" .. kind] = { count }
	end
	if take_step() then
		local verb, count = player:choose(verbs)
		take_bonus(player, string.sub(verb, 6), count)
	end
end

-- Those whom a {who} names and who have not shown a Reaction, in the order of play.
local function affected(player: Player, who: string): { Player }
	local found = if who == "each player" then { player } else {}
	local other = player.left
	while other ~= player do
		if not unaffected[other] then
			table.insert(found, other)
		end
		other = if who == "the next player" then player else other.left
	end
	return found
end

local function ask_reactions(player: Player, played: Profile)
	local other = player.left
	while other ~= player do
		local reactions = nil
		for _, card in other.hand do
			local stops = profile_of[card].stops
			if stops and played.sorts[stops] then
				reactions = reactions or {}
				table.insert(reactions, card)
			end
		end
		if reactions and take_step() then
			local _, card = other:choose({ reveal = reactions, decline = true })
			if card then
				card:show()
				unaffected[other] = true
			end
		end
		other = other.left
	end
end

local function resolve(player: Player, card: Piece)
	local profile = profile_of[card]
	local gives = profile.gives
	if gives.cards > 0 then
		player.deck:deal(player.hand, gives.cards)
	end
	if gives.actions + gives.buys > 0 then
		player.actions += gives.actions
		player.buys += gives.buys
	end
	if gives.coins ~= 0 then
		player.coins += gives.coins
	end
	if not profile.has_effects then
		return
	end
	did, given_up, trashed_cost = false, 0, nil
	if profile.is_harmful or profile.sorts.attack then
		ask_reactions(player, profile)
	end
	card:play(player)
	table.clear(unaffected)
end

local function upgrade(is_exact: boolean): PhraseFunction
	return function(game: Game, player: Player, card: Piece, sort: string, more: number, place: string)
		did = false
		if trashed_cost and take_step() then
			local most = trashed_cost + more
			local cards = on_sale(game, if is_exact then most else 0, most, fold_case(sort))
			did = gain(game, player, player:pick("gain", cards), place)
		end
	end
end

local function trash_some(is_forced: boolean): PhraseFunction
	return function(game: Game, player: Player, card: Piece, count: number, sort: string, source: string)
		local cards = of_sort(player.hand, fold_case(sort), {})
		if source ~= "" then
			of_sort(player.discard, fold_case(sort), cards)
		end
		local picked = pick_cards(player, "trash", cards, if is_forced then count else 0, count)
		trash(game, player, picked)
		given_up = #picked
		did = given_up > 0 and (given_up == count or not is_forced)
		trashed_cost = picked[1] and cost_of(profile_of[picked[1]])
	end
end

local function discard_some(player: Player, sort: string, least: number, most: number)
	local picked = pick_cards(player, "discard", of_sort(player.hand, fold_case(sort), {}), least, most)
	discard(player, picked)
	given_up = #picked
	did = given_up >= math.max(least, 1)
end

local function adds(kind: string): PhraseFunction
	return function(game: Game, player: Player, card: Piece, count: number)
		take_bonus(player, kind, count)
		did = true
	end
end

-- Checks, which run once before any game

local function says_any(card: Piece, phrases: { string }): boolean
	for _, phrase in phrases do
		if card:says(phrase) then
			return true
		end
	end
	return false
end

local function check_counts(game: Game, card: Piece, ...: any): string?
	for _, slot in { ... } do
		if type(slot) == "number" and slot < 0 or type(slot) == "string" and string.find(slot, "^+%-") then
			return "its number is below 0: write it without the minus sign"
		end
	end
	return nil
end

local function said_once(phrase: string): Phrase
	return {
		check = function(game: Game, card: Piece, count: number, every: number?, sort: string?): string?
			local first, first_every, first_sort = card:says(phrase)
			if first ~= count or first_every ~= every or first_sort ~= sort then
				return "the card says what it is worth twice, in two ways: keep one of them"
			end
			return if every and every < 1 then "it cannot count cards in groups of fewer than 1" else nil
		end,
	}
end

local function needs(phrases: { string }, problem: string): (Game, Piece, ...any) -> string?
	return function(game: Game, card: Piece, ...: any): string?
		return if says_any(card, phrases) then check_counts(game, card, ...) else problem
	end
end

local needs_trashing = needs(
	{ TRASH, TRASH_UP_TO, TRASH_THIS, MAY, IF_SO, WHEN_GAINED },
	"the card trashes nothing to compare the cost with. Begin with \"Trash a card from your hand.\""
)

rules.phrases = {
	[WORTH_COINS] = said_once(WORTH_COINS),
	[WORTH_POINTS] = said_once(WORTH_POINTS),
	[POINTS_PER] = said_once(POINTS_PER),

	[DRAW] = adds("cards"),
	[ACTIONS] = adds("actions"),
	[BUYS] = adds("buys"),
	[COINS] = adds("coins"),
	[CHEAPER] = function(game: Game, player: Player, card: Piece, coins: number)
		discount += coins
		player.discount = discount
	end,
	[CHOOSE] = choose_bonus,
	[CHOOSE_OF_THREE] = choose_bonus,
	[DRAW_UNTIL] = function(game: Game, player: Player, card: Piece, count: number)
		did = #player.hand < count
		take_bonus(player, "cards", math.max(count - #player.hand, 0))
	end,
	[SCORE] = {
		play = function(game: Game, player: Player, card: Piece, points: number)
			local profile = profile_of[card]
			if not profile.scores_once then
				player:earn(points, profile.name)
			end
		end,
	},

	[DISCARD] = function(game: Game, player: Player, card: Piece, count: number, sort: string)
		discard_some(player, sort, count, count)
	end,
	[DISCARD_UP_TO] = function(game: Game, player: Player, card: Piece, count: number, sort: string)
		discard_some(player, sort, 0, count)
	end,
	[DISCARD_ANY] = function(game: Game, player: Player)
		discard_some(player, "card", 0, #player.hand)
	end,
	[DISCARD_HAND] = function(game: Game, player: Player)
		discard_some(player, "card", #player.hand, #player.hand)
	end,
	[FOR_EACH] = {
		play = function(game: Game, player: Player, card: Piece, bonus: string)
			local kind, count = read_bonus(bonus)
			take_bonus(player, kind, count * given_up)
		end,
		check = needs(
			{ DISCARD, DISCARD_UP_TO, DISCARD_ANY, DISCARD_HAND, TRASH, TRASH_UP_TO, MAY, IF_SO, WHEN_GAINED },
			"the card discards and trashes nothing to count. Begin with \"Discard any number of cards.\""
		),
	},

	[TRASH] = trash_some(true),
	[TRASH_UP_TO] = trash_some(false),
	[TRASH_THIS] = function(game: Game, player: Player, card: Piece)
		did = card.zone ~= game.trash
		if did then
			trash(game, player, { card })
			trashed_cost = cost_of(profile_of[card])
		end
	end,

	[GAIN] = function(game: Game, player: Player, card: Piece, count: number, name: any, place: string)
		did = gain_named(game, player, count, name, place)
	end,
	[GAIN_UP_TO] = function(game: Game, player: Player, card: Piece, sort: string, most: number, place: string)
		did = take_step() and gain(game, player, player:pick("gain", on_sale(game, 0, most, fold_case(sort))), place)
	end,
	[UPGRADE] = { play = upgrade(false), check = needs_trashing },
	[UPGRADE_EXACTLY] = { play = upgrade(true), check = needs_trashing },

	[PUT_BACK] = function(game: Game, player: Player, card: Piece, count: number)
		local picked = pick_cards(player, "put_back", table.clone(player.hand), count, count)
		for _, other in picked do
			other:to(player.deck)
		end
		did = #picked == count
	end,
	[RECOVER] = {
		play = function(game: Game, player: Player, card: Piece, place: string)
			local other = pick_cards(player, "take", table.clone(player.discard), 1, 1)[1]
			did = other ~= nil
			if other then
				other:to(zone_for(player, place))
			end
		end,
		check = function(game: Game, card: Piece, place: string): string?
			return if place == "" then "it does not say where: add \"into your hand\" or \"onto your deck\"" else nil
		end,
	},
	[REPLAY] = function(game: Game, player: Player, card: Piece, sort: string, times: number)
		local playable = {}
		for _, other in of_sort(player.hand, fold_case(sort), {}) do
			if profile_of[other].is_action or profile_of[other].is_treasure then
				table.insert(playable, other)
			end
		end
		local other = pick_cards(player, "play", playable, 0, 1)[1]
		if other then
			other:to(player.played)
			while times > 0 and take_step() do
				resolve(player, other)
				times -= 1
			end
		end
		did = other ~= nil
	end,

	[THEY_DRAW] = function(game: Game, player: Player, card: Piece, who: string, count: number)
		for _, other in affected(player, who) do
			take_bonus(other, "cards", count)
		end
	end,
	[THEY_DISCARD] = function(game: Game, player: Player, card: Piece, who: string, count: number)
		for _, other in affected(player, who) do
			discard(other, pick_cards(other, "discard", table.clone(other.hand), count, count))
		end
	end,
	[THEY_DISCARD_TO] = function(game: Game, player: Player, card: Piece, who: string, kept: number)
		for _, other in affected(player, who) do
			local count = #other.hand - kept
			discard(other, pick_cards(other, "discard", table.clone(other.hand), count, count))
		end
	end,
	[THEY_TRASH] = function(game: Game, player: Player, card: Piece, who: string, count: number)
		for _, other in affected(player, who) do
			trash(game, other, pick_cards(other, "trash", table.clone(other.hand), count, count))
		end
	end,
	[THEY_GAIN] = function(game: Game, player: Player, card: Piece, who: string, count: number, name: any, place: string)
		for _, other in affected(player, who) do
			gain_named(game, other, count, name, place)
		end
	end,
	[THEY_LOSE] = function(game: Game, player: Player, card: Piece, who: string, points: number)
		for _, other in affected(player, who) do
			other:earn(-points, profile_of[card].name)
		end
	end,

	[MAY] = function(game: Game, player: Player, card: Piece, effect: Effect)
		did = take_step() and player:choose({ accept = true, decline = true }) == "accept"
		if did then
			effect(player)
		end
	end,
	[IF_SO] = function(game: Game, player: Player, card: Piece, effect: Effect)
		if did then
			effect(player)
		end
	end,
	[WHEN_GAINED] = { on = "gain" },

	[MAY_REVEAL] = { check = needs({ UNAFFECTED }, "it does not say what for. End it with \"to be unaffected\"") },
	[UNAFFECTED] = {
		check = needs({ MAY_REVEAL }, "it does not say when. Begin with \"When another player plays an Attack, you may reveal this.\""),
	},
}

for phrase, play in rules.phrases do
	if type(play) == "function" then
		rules.phrases[phrase] = { play = play, check = check_counts }
	end
end

-- The game

local function deal_starting_decks(game: Game)
	local by_row = {}
	for _, card in game.box do
		if profile_of[card] then
			by_row[card.fields] = by_row[card.fields] or {}
			table.insert(by_row[card.fields], card)
		end
	end
	for _, player in game.players do
		holdings[player] = {
			size = 0, copies = {}, scaled = {}, terminals = 0, spare_actions = 0,
			free_worth = 0, free_cards = 0, terminal_worth = 0, terminal_cards = 0,
		}
		for row, cards in by_row do
			local copies = number_in(row, "start") :: number
			own(player, cards[1], copies)
			for _ = 1, copies do
				(table.remove(cards) :: Piece):to(player.deck)
			end
		end
		player.deck:shuffle()
		player.deck:deal(player.hand, options.hand_size)
	end
end

-- Such a card keeps its pile, whatever the options.
local function is_staple(card: Piece): boolean
	local always = rawget(card.fields, "always")
	local is_marked = always and always ~= 0 and not table.find({ "no", "n", "-", "–", "—", "нет", "не" }, fold_case(tostring(always)))
	return is_marked or (number_in(card.fields, "start") or 0) > 0 or (profile_of[card].cost or 0) == 0
end

local function lay_out_supply(game: Game)
	local market, action_piles = options.market, options.action_piles
	local actions = {}
	for _, pile in game.supply:piles() do
		local card = pile:top()
		if card and profile_of[card].points > (if best then best.points else 0) then
			best = profile_of[card]
		end
		if not card or market + action_piles == 0 or is_staple(card) then
			continue
		elseif market > 0 then
			pile:deal(game.stock, #pile)
		elseif profile_of[card].is_action then
			table.insert(actions, pile)
		end
	end
	while #actions > action_piles do
		local pile = table.remove(actions, math.random(#actions)) :: Zone
		pile:deal(game.box, #pile)
	end
	if #game.stock > 0 then
		game.stock:shuffle()
		market_size = math.min(market, #game.stock)
		game.stock:deal(game.market, market_size)
	end

	for _, pile in game.supply:piles() do
		local profile = #pile > 0 and profile_of[pile:top()]
		if profile then
			table.insert(piles, pile)
			if best and profile.points == best.points then
				table.insert(best_piles, pile)
			end
		end
	end
end

function rules.setup(game: Game)
	for _, name in OPTIONS do
		options[name] = game.rules[name]
	end
	table.freeze(options)
	read_cards(game)
	deal_starting_decks(game)
	lay_out_supply(game)
end

local function best_cards_left(): number
	local left = 0
	for _, pile in best_piles do
		left += #pile
	end
	return left
end

local function is_over(game: Game, player: Player): boolean
	local empty, low, in_low = 0, 0, 0
	for _, pile in piles do
		local size = #pile
		if size <= LOW_PILE then
			empty += if size == 0 then 1 else 0
			low += 1
			in_low += size
		end
	end
	cards_to_end = if options.empty_piles > 0 and low >= options.empty_piles then in_low else math.huge
	return options.empty_piles > 0 and empty >= options.empty_piles
		or options.best_pile_ends and #best_piles > 0 and best_cards_left() == 0
		or #game.market < market_size
		or empty == #piles and market_size == 0
		or options.points_to_end > 0 and player.score >= options.points_to_end
		or round == options.rounds and player.seat == #game.players
		or idle_turns >= MAX_IDLE_ROUNDS * #game.players
end

-- A tie goes to whoever started later.
local function finish(game: Game)
	local winner = game.players[1]
	for _, player in game.players do
		if player.score >= winner.score then
			winner = player
		end
	end
	game:finish(winner)
end

local function play_actions(player: Player)
	local is_limited = options.actions > 0
	local hand = player.hand
	while steps_left > MAX_STEPS / 4 do
		local playable = nil
		for index = 1, #hand do
			if profile_of[hand[index]].is_action then
				playable = playable or {}
				table.insert(playable, hand[index])
			end
		end
		if not playable or is_limited and player.actions == 0 then
			return
		end
		local _, card = player:choose({ play = playable, go_shopping = true })
		if not card then
			return
		end
		steps_left -= 1
		if is_limited then
			player.actions -= 1
		end
		card:to(player.played)
		resolve(player, card)
	end
end

local function play_treasures(player: Player)
	local hand, played = player.hand, player.played
	local coins = 0
	-- One that may use another card of the hand goes first.
	for _, card in table.clone(hand) do
		local is_first = profile_of[card].is_treasure and says_any(card, { REPLAY, TRASH_UP_TO, DISCARD_UP_TO, DISCARD_ANY, MAY })
		if is_first and card.zone == hand and take_step() then
			card:to(played)
			resolve(player, card)
		end
	end
	-- One Treasure may draw or trash another.
	repeat
		local with_effects = nil
		for index = #hand, 1, -1 do
			local card = hand[index]
			local profile = profile_of[card]
			if not profile.is_treasure then
				continue
			elseif profile.has_effects then
				with_effects = card
			else
				card:to(played)
				coins += profile.gives.coins
			end
		end
		if with_effects then
			with_effects:to(played)
			resolve(player, with_effects)
		end
	until not with_effects or not take_step()
	player.coins += coins
end

local function buy_cards(game: Game, player: Player)
	-- However long the actions took, there is time to buy.
	steps_left = math.max(steps_left, MAX_STEPS / 4)
	local is_limited = options.buys > 0
	while (not is_limited or player.buys > 0) and take_step() do
		local coins = player.coins
		local _, card = player:choose({ buy = on_sale(game, 0, coins, "card"), end_turn = true })
		if not card then
			return
		end
		if is_limited then
			player.buys -= 1
		end
		player.coins = coins - cost_of(profile_of[card])
		gain(game, player, card, "")
	end
end

function rules.turn(game: Game, player: Player)
	if player.seat == 1 then
		round += 1
	end
	idle_turns += 1
	steps_left = MAX_STEPS
	-- A card that was gained in another's turn may have given some already.
	player.actions = (player.actions or 0) + options.actions
	player.buys = (player.buys or 0) + options.buys
	player.coins = player.coins or 0

	play_actions(player)
	play_treasures(player)
	buy_cards(game, player)

	player.actions, player.buys, player.coins = nil, nil, nil
	if discount > 0 then
		discount, player.discount = 0, nil
	end
	player.played:deal(player.discard, #player.played)
	player.hand:deal(player.discard, #player.hand)
	player.deck:deal(player.hand, options.hand_size)
	is_last_round = is_last_round or is_over(game, player)
	if is_last_round and (player.seat == #game.players or not options.finish_round) then
		finish(game)
	end
end

rules.lines = {
	go_shopping = "",
	accept = "",
	decline = "",
	end_turn = { en = "{player} ends the turn", ru = "{player} заканчивает ход", bg = "{player} завършва хода си" },
	put_back = { en = "{player} puts {1} on their deck", ru = "{player} кладёт на колоду: {1}", bg = "{player} слага върху тестето: {1}" },
	take_cards = { en = "{player} chooses cards: +{1}", ru = "{player} выбирает карты: +{1}", bg = "{player} избира карти: +{1}" },
	take_coins = { en = "{player} chooses coins: +{1}", ru = "{player} выбирает монеты: +{1}", bg = "{player} избира монети: +{1}" },
	take_actions = { en = "{player} chooses actions: +{1}", ru = "{player} выбирает действия: +{1}", bg = "{player} избира действия: +{1}" },
	take_buys = { en = "{player} chooses buys: +{1}", ru = "{player} выбирает покупки: +{1}", bg = "{player} избира покупки: +{1}" },
}

-- The bots. They price a card by its points, and by what it adds to the coins of an average hand.

-- The coins of an average turn, once `copies` of a card are added to a deck.
local function income(held: Holdings, profile: Profile?, copies: number): number
	if profile then
		held = table.clone(held)
		add_to_sums(held, profile, copies)
	end
	local size = math.max(held.size, 1)
	local hand = math.min(options.hand_size, size)
	-- Terminals that meet in a hand cannot all be played.
	local used = 1
	if options.actions > 0 then
		local crowding = hand * held.terminals / (options.actions * size + hand * held.spare_actions)
		used = 1 / (1 + 0.4 * crowding + 0.5 * crowding * crowding)
	end
	local seen = hand * (1 + used * held.terminal_cards / size) / (1 - math.min(held.free_cards / size, 0.6))
	return math.min(seen / size, 1) * (held.free_worth + used * held.terminal_worth)
end

-- A guess at how many more turns each player will have.
local function turns_left(game: Game): number
	local players = #game.players
	local turns = math.min(math.max(28 - round, 2), 1.5 * cards_to_end / players)
	if #best_piles > 0 and options.best_pile_ends then
		turns = math.min(turns, 2.3 * best_cards_left() / players + math.max(6 - round, 0))
	end
	if market_size > 0 then
		turns = math.min(turns, #game.stock / players)
	end
	if options.rounds > 0 then
		turns = math.min(turns, options.rounds - round)
	end
	if options.points_to_end > 0 then
		for _, player in game.players do
			turns = math.min(turns, (options.points_to_end - player.score) / 2)
		end
	end
	return if is_last_round then 0 else math.max(turns, 0)
end

-- The points that one more coin in each turn would bring from now on.
local function points_per_coin(game: Game): number
	local rate = if best then best.points / math.max(best.cost or 1, 1) else 0.6
	return rate * turns_left(game)
end

-- Whether taking this card would end the game while another player leads.
local function would_lose(game: Game, player: Player, card: Piece, points: number): boolean
	if not options.best_pile_ends or not table.find(best_piles, card.zone) or best_cards_left() > 1 then
		return false
	end
	for _, other in game.players do
		if other ~= player and other.score > player.score + points then
			return round < 30
		end
	end
	return false
end

local function rate_gain(game: Game, player: Player, card: Piece): number
	local profile = profile_of[card]
	local held = holdings[player]
	local points = profile.points
	local scaling = profile.scaling
	if scaling then
		points += scaling.points * (count_owned(held, scaling.sort) + turns_left(game) / 2) // scaling.every
	end
	if would_lose(game, player, card, points) then
		return -1
	end
	local now = income(held, nil, 0)
	local rating = points + (income(held, profile, 1) - now) * points_per_coin(game)
	-- Handing out bad cards pays only while there are some, and a second such card adds less.
	local _, _, given = card:says(THEY_GAIN)
	local pile = given and game.supply:pile(given)
	if pile and #pile > 0 and profile_of[pile:top()].worth < 1 then
		local share = math.min(#pile / (#game.players - 1), turns_left(game))
		rating += 0.8 * share / 3 ^ (held.copies[profile] or 0)
	end
	-- The best cards run out, so a deck that is ready takes them when it can.
	if best and points >= best.points and now >= 0.6 * (best.cost or 0) then
		rating += points
	end
	if idle_turns > 4 * #game.players then
		return math.max(rating, points)
	end
	-- A card that helps a poor deck now may be far too weak for the best cards later.
	local is_weak = best and (profile.worth + 1.5 * profile.cards) * options.hand_size < 0.7 * (best.cost or 0)
	return if is_weak and profile.is_treasure and points <= 0 then -1 else rating
end

local function rate_trash(game: Game, player: Player, card: Piece, ticked: { Piece }?): number
	local profile = profile_of[card]
	local held = holdings[player]
	local money = held.free_worth + held.terminal_worth
	for _, other in ticked or {} do
		money -= profile_of[other].worth
	end
	-- A thin deck must still be able to buy.
	if profile.worth > 0 and money - profile.worth < (best and best.cost or 6) then
		return -1 - profile.worth
	end
	local gained = income(held, profile, -1) - income(held, nil, 0)
	local points = if profile.scaling then 3 else profile.points
	-- It would have been spent this turn.
	return gained * points_per_coin(game) - points - 0.5 * profile.worth
end

local function average_worth(player: Player): number
	local held = holdings[player]
	return (held.free_worth + 0.5 * held.terminal_worth) / math.max(held.size, 1)
end

local function worth_in_hand(player: Player, card: Piece): number
	local profile = profile_of[card]
	if profile.is_action and player.actions == 0 and options.actions > 0 then
		return 0
	end
	return profile.worth + profile.cards * average_worth(player)
end

function rules.value(game: Game, player: Player): number
	return player.score + income(holdings[player], nil, 0) * points_per_coin(game)
end

rules.bots = {
	greedy = function(game: Game, player: Player, verb: string, option: any, ticked: { Piece }?): number
		if verb == "buy" or verb == "gain" then
			return rate_gain(game, player, option)
		elseif verb == "play" then
			local profile = profile_of[option]
			local is_first = profile.actions > 0 or option:says(REPLAY) ~= nil
			return 0.1 + profile.worth + profile.cards + (if is_first then 100 else 0)
		elseif verb == "trash" then
			return if player:knows(option) then rate_trash(game, player, option, ticked) else -9
		elseif verb == "discard" then
			return average_worth(player) - 0.2 - worth_in_hand(player, option)
		elseif verb == "put_back" then
			return -worth_in_hand(player, option)
		elseif verb == "take" then
			return if player:knows(option) then worth_in_hand(player, option) else 0
		elseif verb == "take_coins" then
			return option
		elseif verb == "take_cards" then
			return option * average_worth(player)
		end
		return if verb == "reveal" or verb == "accept" then 1 else 0
	end,
}

return rules
