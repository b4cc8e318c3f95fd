-- A race along a track whose spaces say what happens. A player's score is the number of their space.
-- Each phrase has one wording here, and game.toml has the others.
local rules = {}

-- Cards that say "Draw a card", and spaces that send you back to roll again, could go on for ever.
local MAX_CARDS_PER_THROW = 20
local SPARE_THROWS_PER_TURN = 20

-- The throw that is being played.
local thrown = 0
local cards_drawn = 0
local rolls_again = false

local function place(game: Game, player: Player, number: number)
	local track = game.space
	player.pawn:to(track[number])
	player.score = number
	if number == #track then
		game:finish(player)
	end
end

-- A pawn that someone else moves waits no longer.
local function displace(game: Game, player: Player, number: number)
	player.waits_for = nil
	place(game, player, number)
end

-- Where so many steps lead, or nil if the move is lost.
local function destination(game: Game, from: number, steps: number): number?
	local last = #game.space
	local number = from + steps
	if number > last then
		local finish = game.rules.finish
		if finish == "exact" then
			return nil
		end
		number = if finish == "bounce" then 2 * last - number else last
	end
	return math.max(number, 1)
end

local function move(game: Game, player: Player, steps: number)
	local number = destination(game, player.score, steps)
	if number then
		place(game, player, number)
	end
end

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

local function has_name(space: Zone, name: string): boolean
	local own = rawget(space.fields, "name")
	return own ~= nil and fold_case(tostring(own)) == fold_case(tostring(name))
end

-- The nearest space of this name beyond `from`, forward for a `step` of 1 and back for -1.
local function find_space(game: Game, name: string, from: number, step: number): number?
	local track = game.space
	for number = from + step, if step > 0 then #track else 1, step do
		if has_name(track[number], name) then
			return number
		end
	end
	return nil
end

local function go_to_nearest(game: Game, player: Player, name: string, step: number)
	local number = find_space(game, name, player.score, step)
	if number then
		place(game, player, number)
	end
end

-- Whoever is furthest ahead for a `direction` of 1, or behind for -1. Among equals it is `player`,
-- and then whoever plays soonest.
local function furthest(game: Game, player: Player, direction: number): Player
	local best = player
	local other = player.left
	while other ~= player do
		if other.score * direction > best.score * direction then
			best = other
		end
		other = other.left
	end
	return best
end

local function swap(game: Game, player: Player, other: Player?)
	if other and other.score ~= player.score then
		local number = other.score
		displace(game, other, player.score)
		place(game, player, number)
	end
end

local function draw_card(game: Game, player: Player)
	if #game.pile == 0 then
		game.discard:deal(game.pile, #game.discard)
		game.pile:shuffle()
	end
	cards_drawn += 1
	game.pile:deal(game.discard):play(player)
end

-- What is wrong with a cell, for whoever typed it. `piece` is a space, a card or a face of the die.

local function space_number(game: Game, piece: any): number?
	return table.find(table.clone(game.space), piece)
end

local function check_count(game: Game, piece: any, count: number): string?
	return if count < 0 then `{count} is below 0: write the number without its minus sign` else nil
end

-- A space's `to` column must agree with its words.
local function check_target(game: Game, piece: any, target: number?): string?
	local to = space_number(game, piece) and rawget(piece.fields, "to")
	if to and target and to ~= target and to ~= piece.number then
		return `these words lead to space {target}, but the column "to" says {to}: make them agree`
	end
	return nil
end

local function check_steps(game: Game, piece: any, count: number, direction: number): string?
	local from = space_number(game, piece)
	return check_count(game, piece, count)
		or check_target(game, piece, from and destination(game, from, count * direction))
end

local function check_name(game: Game, piece: any, name: string): string?
	if not find_space(game, name, 0, 1) then
		return `no space is called {name}: give a space that name, or write its number`
	end
	return nil
end

local function check_nearest(game: Game, piece: any, name: string, step: number): string?
	local from = space_number(game, piece)
	return check_name(game, piece, name) or check_target(game, piece, from and find_space(game, name, from, step))
end

rules.phrases = {
	["Go forward {n}"] = {
		play = function(game: Game, player: Player, piece: any, count: number)
			move(game, player, count)
		end,
		check = function(game: Game, piece: any, count: number): string?
			return check_steps(game, piece, count, 1)
		end,
	},

	["Go back {n}"] = {
		play = function(game: Game, player: Player, piece: any, count: number)
			move(game, player, -count)
		end,
		check = function(game: Game, piece: any, count: number): string?
			return check_steps(game, piece, count, -1)
		end,
	},

	["Go forward as far again"] = function(game: Game, player: Player)
		move(game, player, thrown)
	end,

	["Go back as far as you threw"] = function(game: Game, player: Player)
		move(game, player, -thrown)
	end,

	["Go to {n}"] = {
		play = function(game: Game, player: Player, piece: any, number: number)
			place(game, player, number)
		end,
		check = function(game: Game, piece: any, number: number): string?
			if not game.space[number] then
				return `there is no space {number}: the track runs from 1 to {#game.space}`
			end
			return check_target(game, piece, number)
		end,
	},

	["Go to {name}"] = {
		play = function(game: Game, player: Player, piece: any, name: string)
			place(game, player, find_space(game, name, 0, 1) :: number)
		end,
		check = function(game: Game, piece: any, name: string): string?
			local first = find_space(game, name, 0, 1)
			local second = first and find_space(game, name, first, 1)
			if second then
				return `spaces {first} and {second} are both called {name}: `
					.. `write the number, or "Go to the next {name}"`
			end
			return check_name(game, piece, name) or check_target(game, piece, first)
		end,
	},

	["Go to the next {name}"] = {
		play = function(game: Game, player: Player, piece: any, name: string)
			go_to_nearest(game, player, name, 1)
		end,
		check = function(game: Game, piece: any, name: string): string?
			return check_nearest(game, piece, name, 1)
		end,
	},

	["Go back to the previous {name}"] = {
		play = function(game: Game, player: Player, piece: any, name: string)
			go_to_nearest(game, player, name, -1)
		end,
		check = function(game: Game, piece: any, name: string): string?
			return check_nearest(game, piece, name, -1)
		end,
	},

	["Go to the start"] = {
		play = function(game: Game, player: Player)
			place(game, player, 1)
		end,
		check = function(game: Game, piece: any): string?
			return check_target(game, piece, 1)
		end,
	},

	["Go to the finish"] = {
		play = function(game: Game, player: Player)
			place(game, player, #game.space)
		end,
		check = function(game: Game, piece: any): string?
			if piece:says("Go forward {n}") or piece:says("Go to {n}") or piece:says("Roll again") then
				return if piece == game.space[#game.space]
					then nil
					else "these words win the whole game at once: if they are a story, put *stars* round them"
			end
			return nil
		end,
	},

	["Miss {n} turn(s)"] = {
		play = function(game: Game, player: Player, piece: any, count: number)
			if count > 0 then
				player.turns_to_miss = (player.turns_to_miss or 0) + count
			end
		end,
		check = check_count,
	},

	["Roll again"] = function()
		rolls_again = true
	end,

	["Wait for a {n}"] = {
		play = function(game: Game, player: Player, piece: any, number: number)
			player.waits_for = number
		end,
		check = function(game: Game, piece: any, number: number): string?
			local dice = game.rules.dice
			if number < dice or number > 6 * dice then
				return `nobody can throw {number}: a throw comes to between {dice} and {6 * dice}`
			end
			return nil
		end,
	},

	["Swap places with the leader"] = function(game: Game, player: Player)
		swap(game, player, furthest(game, player, 1))
	end,

	["Swap places with the last player"] = function(game: Game, player: Player)
		swap(game, player, furthest(game, player, -1))
	end,

	["Swap places with any player"] = function(game: Game, player: Player)
		local others = table.clone(game.players)
		table.remove(others, player.seat)
		swap(game, player, player:pick("swap_with", others))
	end,

	["The leader goes back {n}"] = {
		play = function(game: Game, player: Player, piece: any, count: number)
			local front = furthest(game, player, 1).score
			for _, other in game.players do
				if other.score == front then
					displace(game, other, math.max(front - count, 1))
				end
			end
		end,
		check = check_count,
	},

	["Draw {n} card(s)"] = {
		play = function(game: Game, player: Player, piece: any, count: number)
			for _ = 1, count do
				if cards_drawn == MAX_CARDS_PER_THROW then
					return
				end
				draw_card(game, player)
			end
		end,
		check = function(game: Game, piece: any, count: number): string?
			if not game.has.cards then
				return "this game has no cards to draw: list some under [deck.cards] in a game file"
			elseif count > MAX_CARDS_PER_THROW then
				return `one throw can draw {MAX_CARDS_PER_THROW} cards at most`
			end
			return check_count(game, piece, count)
		end,
	},
}

-- The game ends on the last space, so words there that would hold a pawn back are a mistake.
local MOOT_AT_FINISH = table.freeze({ "Go to the finish", "Go forward {n}", "Roll again" })

for pattern, phrase in rules.phrases do
	if table.find(MOOT_AT_FINISH, pattern) then
		continue
	end
	local declared = if type(phrase) == "function" then { play = phrase } else phrase
	local check = declared.check
	declared.check = function(game: Game, piece: any, ...: any): string?
		if piece == game.space[#game.space] then
			return "the last space is the finish, so add a row for the finish after this one"
		end
		return check and check(game, piece, ...)
	end
	rules.phrases[pattern] = declared
end

-- Plays a space's words and then its `to`, so that where both name one space it counts once.
local function play_space(game: Game, player: Player, number: number)
	local space = game.space[number]
	space:play(player)
	local to = rawget(space.fields, "to")
	if to and to ~= number and to ~= player.score then
		place(game, player, to)
	end
end

-- Plays each space that the pawn is sent on to, but none twice, so that a loop ends.
local function follow_chain(game: Game, player: Player, first: number)
	local played = { [first] = true }
	local number = player.score
	while not played[number] do
		played[number] = true
		play_space(game, player, number)
		number = player.score
	end
end

local function bump_others(game: Game, player: Player)
	local number = player.score
	if number == 1 or #game.space[number] == 1 then
		return
	end
	for _, other in game.players do
		if other ~= player and other.score == number then
			displace(game, other, 1)
		end
	end
end

local function throw(game: Game, player: Player)
	local options = game.rules
	local awaited = player.waits_for
	thrown = 0
	cards_drawn = 0
	for _ = 1, options.dice do
		-- A die of the game's own may have words on a face, with a number or in place of one.
		local face = game:roll("die")
		thrown += tonumber(face.value) or 0
		face:play(player)
	end
	if awaited then
		if thrown ~= awaited then
			return
		end
		player.waits_for = nil
	end

	local number = thrown ~= 0 and destination(game, player.score, thrown)
	if not number then
		return
	end
	place(game, player, number)
	play_space(game, player, number)
	if options.chain and player.score ~= number then
		follow_chain(game, player, number)
	end
	if options.bump then
		bump_others(game, player)
	end
end

function rules.setup(game: Game)
	local start = game.space[1]
	local awaited = start:says("Wait for a {n}")
	for _, player in game.players do
		player.pawn = player.home:deal(start, 1)
		player.score = 1
		if awaited then
			player.waits_for = awaited
		end
	end
end

function rules.turn(game: Game, player: Player)
	local to_miss = player.turns_to_miss
	if to_miss then
		player:choose({ miss_a_turn = true })
		player.turns_to_miss = if to_miss > 1 then to_miss - 1 else nil
		return
	end
	for _ = 1, #game.space + SPARE_THROWS_PER_TURN do
		rolls_again = false
		throw(game, player)
		if not rolls_again then
			return
		end
	end
end

rules.bots = {
	-- The only choice in a race is whom to swap places with.
	greedy = function(game: Game, player: Player, verb: string, other: Player?): number
		return if other then other.score else 0
	end,
}

return rules
