-- Match the colour or the rank, and be the first with an empty hand.
-- Each phrase has one wording here, and game.toml has the others.
local rules = {}

local DRAWS = "The next player draws {n}"
local MISSES = "The next player misses {n} turn(s)"
local ALL_DRAW = "Everyone else draws {n}"
local SWAP = "Swap hands"
local SWAP_NEXT = "Swap hands with the next player"
local PASS = "Everyone passes their hand"
local PASS_LEFT = "Everyone passes their hand to the left"
local PASS_RIGHT = "Everyone passes their hand to the right"

-- The headings that a card's colour and rank may stand under. A card with no rank goes by its words.
local COLOUR_COLUMNS = table.freeze({ "colour", "color", "цвет", "цвят", "suit", "масть", "боя" })
local RANK_COLUMNS = table.freeze({
	"rank", "number", "value", "ранг", "достоинство", "число", "номер",
	"name", "название", "име", "text", "текст",
	"card", "symbol", "sign", "shape", "letter", "animal", "art", "picture", "emoji", "icon",
})

-- The first word of the colour of a card that has none, as the designs read it.
local NO_COLOUR = " - – — * ? 🌈 wild wilds wildcard any all none rainbow multi multicolour multicolor joker "
	.. "любой любая любые все дикая дикий джокер радуга радужный разноцветный нет "
	.. "всеки всяка всички всякакъв жокер дъга шарен шарена няма "
local BLACK = " black черный черная черные черен черна черно черни "

-- The deck, as `setup` reads it. A wild card has no entry in `colour_of`.
local colours: { string } = {}
local colour_of: { [Piece]: string } = {}
local rank_of: { [Piece]: any } = {}

-- Each turn needs this option, so `setup` reads it.
local stacks_draws = false

local is_reversed = false
local passes_in_a_row = 0

-- The card that is being played.
local plays_again = false
local done: { [string]: boolean } = {}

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

local function first_filled(fields: { [string]: any }, columns: { string }): any
	for _, column in columns do
		local value = rawget(fields, column)
		if value ~= nil and value ~= "" then
			return value
		end
	end
	return ""
end

local function starts_with_one_of(colour: string, words: string): boolean
	return string.find(words, ` {string.match(colour, "^[^%s%p]+") or colour} `, 1, true) ~= nil
end

local function is_colourless(colour: string): boolean
	return colour == "" or starts_with_one_of(colour, NO_COLOUR)
end

-- Black is a colour if most of its ranks, and more than one, are the others' too. So it is printed.
local function is_black_a_colour(cards: Zone, folded: any): boolean
	local black, others = {}, {}
	for _, card in cards do
		local colour = folded[first_filled(card.fields, COLOUR_COLUMNS)]
		if not is_colourless(colour) then
			local ranks = if starts_with_one_of(colour, BLACK) then black else others
			ranks[folded[first_filled(card.fields, RANK_COLUMNS)]] = true
		end
	end
	local count, shared = 0, 0
	for rank in black do
		count += 1
		shared += if others[rank] then 1 else 0
	end
	return next(others) == nil or shared > 1 and 2 * shared > count
end

local function read_deck(cards: Zone)
	local folded = setmetatable({}, {
		__index = function(known: { [any]: string }, value: any): string
			known[value] = fold_case(tostring(value))
			return known[value]
		end,
	})
	-- Copies share their fields, and only the first is read.
	local first_copies: { [any]: Piece } = {}
	for _, card in cards do
		local fields = card.fields
		local first = first_copies[fields]
		if first then
			colour_of[card] = colour_of[first]
			rank_of[card] = if rank_of[first] == first then card else rank_of[first]
			continue
		end
		first_copies[fields] = card
		local colour = folded[first_filled(fields, COLOUR_COLUMNS)]
		local is_wild = is_colourless(colour)
			or card:says("Wild")
			or starts_with_one_of(colour, BLACK) and not is_black_a_colour(cards, folded)
		if not is_wild then
			local rank = folded[first_filled(fields, RANK_COLUMNS)]
			colour_of[card] = colour
			rank_of[card] = if rank == "" then card else rank
			if not table.find(colours, colour) then
				table.insert(colours, colour)
			end
		end
	end
	table.sort(colours)
	table.freeze(colours)
	table.freeze(colour_of)
	table.freeze(rank_of)
end

local function after(player: Player): Player
	return if is_reversed then player.right else player.left
end

local function before(player: Player): Player
	return if is_reversed then player.left else player.right
end

local function draw(game: Game, player: Player, count: number?): Piece?
	return game.pile:deal(player.hand, count)
end

-- Each player in the table gives their whole hand to another, all at once.
local function give_hands(receiver_of: { [Player]: Player })
	local held = {}
	for giver in receiver_of do
		held[giver] = #giver.hand
	end
	for giver, receiver in receiver_of do
		for _ = 1, held[giver] do
			giver.hand[1]:to(receiver.hand)
		end
	end
end

local function pass_hands(game: Game, side: "left" | "right")
	local receiver_of = {}
	for _, player in game.players do
		receiver_of[player] = player[side]
	end
	give_hands(receiver_of)
end

-- Cards often say a thing twice, as in "Reverse! Play changes direction", and it happens once.
local function is_first(effect: string): boolean
	local was_done = done[effect]
	done[effect] = true
	return not was_done
end

local function check_number(phrase: string): (Game, Piece, number) -> string?
	return function(game: Game, card: Piece, count: number): string?
		local first = card:says(phrase)
		if count < 0 then
			return `{count} is below 0: write the number without its minus sign`
		elseif first and first ~= count then
			return `this card says both {first} and {count} for the same thing: keep one of them`
		end
		return nil
	end
end

rules.phrases = {
	[DRAWS] = {
		play = function(game: Game, player: Player, card: Piece, count: number)
			if not is_first(DRAWS) or count == 0 then
				return
			end
			local victim = after(player)
			if stacks_draws then
				victim.cards_to_draw = (victim.cards_to_draw or 0) + count
			else
				draw(game, victim, count)
			end
		end,
		check = check_number(DRAWS),
	},

	[MISSES] = {
		play = function(game: Game, player: Player, card: Piece, count: number)
			if is_first(MISSES) and count > 0 then
				local victim = after(player)
				victim.turns_to_miss = (victim.turns_to_miss or 0) + count
			end
		end,
		check = check_number(MISSES),
	},

	[ALL_DRAW] = {
		play = function(game: Game, player: Player, card: Piece, count: number)
			if not is_first(ALL_DRAW) then
				return
			end
			local other = after(player)
			while other ~= player do
				draw(game, other, count)
				other = after(other)
			end
		end,
		check = check_number(ALL_DRAW),
	},

	["Reverse"] = function(game: Game)
		if is_first("Reverse") then
			is_reversed = not is_reversed
			game.reversed = is_reversed or nil
			-- Between two players, play turns back to whoever turned it.
			plays_again = plays_again or #game.players == 2
		end
	end,

	-- `read_deck` finds the wild cards, and `play` has a colour named once their words are played.
	["Wild"] = function() end,

	["Play again"] = function()
		plays_again = true
	end,

	[SWAP] = function(game: Game, player: Player, card: Piece)
		if not card:says(SWAP_NEXT) and is_first(SWAP) then
			local others = table.clone(game.players)
			table.remove(others, player.seat)
			local other = player:pick("swap_with", others)
			give_hands({ [player] = other, [other] = player })
		end
	end,

	[SWAP_NEXT] = function(game: Game, player: Player)
		if is_first(SWAP) then
			local other = after(player)
			give_hands({ [player] = other, [other] = player })
		end
	end,

	[PASS] = function(game: Game, player: Player, card: Piece)
		if not card:says(PASS_LEFT) and not card:says(PASS_RIGHT) and is_first(PASS) then
			pass_hands(game, if is_reversed then "right" else "left")
		end
	end,

	[PASS_LEFT] = function(game: Game)
		if is_first(PASS_LEFT) then
			pass_hands(game, "left")
		end
	end,

	[PASS_RIGHT] = function(game: Game)
		if is_first(PASS_RIGHT) then
			pass_hands(game, "right")
		end
	end,
}

-- The cards of a hand that may be played. With no colour in force, all may.
local function fitting(game: Game, player: Player): { Piece }
	local colour = game.colour
	local rank = rank_of[game.discard:top()]
	local found = {}
	for _, card in player.hand do
		local own = colour_of[card]
		if own == colour or not own or not colour or rank_of[card] == rank then
			table.insert(found, card)
		end
	end
	return found
end

-- Returns who goes next.
local function play(game: Game, player: Player, card: Piece): Player
	card:to(game.discard)
	passes_in_a_row = 0
	if #player.hand == 0 then
		game:finish(player)
	end
	plays_again = false
	table.clear(done)
	card:play(player)
	game.colour = colour_of[card] or player:pick("name", colours)
	return if plays_again then player else after(player)
end

-- With `stack_draws`, a card that fits and makes the next player draw passes on all that is owed.
-- Returns who goes next if one was played, and otherwise the player draws.
local function answer_draws(game: Game, player: Player, owed: number): Player?
	local answers = {}
	for _, card in fitting(game, player) do
		if (card:says(DRAWS) or 0) > 0 then
			table.insert(answers, card)
		end
	end
	local card = player:pick("play", answers)
	player.cards_to_draw = nil
	if not card then
		draw(game, player, owed)
		return nil
	end

	local to_miss = player.turns_to_miss
	player.turns_to_miss = nil
	local following = play(game, player, card)
	local victim = if after(player).cards_to_draw then after(player) else before(player)
	victim.cards_to_draw += owed
	if to_miss then
		victim.turns_to_miss = math.max(victim.turns_to_miss or 0, to_miss)
	end
	return following
end

-- For a player with no card that fits. Returns the drawn card, if it is to be played.
local function draw_for_turn(game: Game, player: Player): Piece?
	local options = game.rules
	if #game.pile == 0 and #game.discard == 1 then
		player:choose({ pass = true })
		passes_in_a_row += 1
		if passes_in_a_row >= #game.players then
			for _, other in game.players do
				other:earn(-#other.hand, "cards left")
			end
			game:finish()
		end
		return nil
	end

	player:choose({ draw = true })
	while draw(game, player) and (options.draw_until_playable or options.play_drawn_card) do
		local fits = fitting(game, player)
		if #fits > 0 then
			return player:pick("play", fits)
		elseif not options.draw_until_playable then
			break
		end
	end
	return nil
end

function rules.setup(game: Game)
	stacks_draws = game.rules.stack_draws
	read_deck(game.pile)
	for _, player in game.players do
		game.pile:deal(player.hand, game.rules.hand_size)
	end
	-- The words of the first discard are not played.
	game.colour = colour_of[game.pile:deal(game.discard, 1)]
end

function rules.turn(game: Game, player: Player): Player
	local owed = stacks_draws and player.cards_to_draw
	local following = owed and answer_draws(game, player, owed)
	if following then
		return following
	end

	local to_miss = player.turns_to_miss
	if to_miss then
		player:choose({ miss_a_turn = true })
		player.turns_to_miss = if to_miss > 1 then to_miss - 1 else nil
		return after(player)
	end

	local fits = fitting(game, player)
	local card = if #fits > 0 then player:pick("play", fits) else draw_for_turn(game, player)
	return if card then play(game, player, card) else after(player)
end

-- How many cards a player would hold after playing this one, if it changes hands.
local function hand_after(game: Game, player: Player, card: Piece): number?
	if card:says(SWAP) then
		local fewest = math.huge
		for _, other in game.players do
			if other ~= player then
				fewest = math.min(fewest, #other.hand)
			end
		end
		return fewest
	elseif card:says(SWAP_NEXT) then
		return #after(player).hand
	elseif card:says(PASS_LEFT) then
		return #player.right.hand
	elseif card:says(PASS_RIGHT) then
		return #player.left.hand
	elseif card:says(PASS) then
		return #before(player).hand
	end
	return nil
end

local function count_colour(player: Player, colour: string): number
	local count = 0
	for _, card in player.hand do
		if colour_of[card] == colour then
			count += 1
		end
	end
	return count
end

function rules.value(game: Game, player: Player): number
	return -#player.hand
end

rules.bots = {
	-- Keeps its wild cards for last, steers toward its longest colour, and trades for smaller hands.
	greedy = function(game: Game, player: Player, verb: string, option: any): number
		if verb == "name" then
			return count_colour(player, option)
		elseif verb == "swap_with" then
			return -#option.hand
		elseif verb ~= "play" then
			return 0
		end
		local held = hand_after(game, player, option)
		if held then
			return 10 * (#player.hand - 1 - held)
		end
		local colour = colour_of[option]
		return if colour then count_colour(player, colour) else 0
	end,
}

return rules
