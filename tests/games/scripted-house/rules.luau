--!strict
-- Build Your House with its default rules. A card is a number, which is quicker to copy than a table: a number
-- card is its own digit, and a part is 4 times its kind plus its slot.

type Rng = { int: (Rng, number, number) -> number, shuffle: (Rng, { number }) -> () }
type Game = {
	rules: { hand_size: number },
	pieces: { parts: { { kind: string, slot: string } }, numbers: { { number: number } } },
}
-- A mat has a bit for each filled slot. Its parts are all of one kind, which is 0 while it is empty.
type State = {
	hands: { { number } },
	mats: { number },
	kinds: { number },
	pile: { number },
	discards: { number },
	mover: number,
	winner: number?,
	moves: Moves,
}
type Move = { verb: string, card: number, seat: number }
-- Every action's name and meaning. They are frozen, so that copies of a state share them.
type Moves = { build: { string }, swap: { string }, pull: { string }, steal: { { string } }, named: { [string]: Move } }

local FOUNDATION, RIGHT, ROOF = 1, 3, 4
local SLOTS = table.freeze({ "foundation", "left", "right", "roof" })

local function slot_of(card: number): number
	return (card - 1) % 4 + 1
end

local function kind_of(card: number): number
	return (card - 1) // 4
end

local function has(mat: number, slot: number): boolean
	return bit32.btest(mat, bit32.lshift(1, slot - 1))
end

local function name_moves(kinds: { string }, players: number): Moves
	local named: { [string]: Move } = { pass = table.freeze({ verb = "pass", card = 0, seat = 0 }) }
	local function add(name: string, verb: string, card: number, seat: number): string
		named[name] = table.freeze({ verb = verb, card = card, seat = seat })
		return name
	end
	local build, swap, pull, steal = {}, {}, {}, {}
	for card = 1, #kinds * 4 + 4 do
		local name = if card > 4 then kinds[kind_of(card)] .. " " .. SLOTS[slot_of(card)] else tostring(card)
		build[card], swap[card] = add("build " .. name, "build", card, 0), add("swap " .. name, "swap", card, 0)
	end
	for seat = 1, players do
		pull[seat], steal[seat] = add("pull from " .. seat, "pull", 0, seat), {}
		for slot = FOUNDATION, RIGHT do
			steal[seat][slot] = add("steal " .. SLOTS[slot] .. " from " .. seat, "steal", slot, seat)
		end
		table.freeze(steal[seat])
	end
	local freeze = table.freeze
	return freeze({
		build = freeze(build),
		swap = freeze(swap),
		pull = freeze(pull),
		steal = freeze(steal),
		named = freeze(named),
	})
end

local function setup(game: Game, players: number, rng: Rng): State
	local pile: { number }, kinds: { string } = {}, {}
	for _, part in ipairs(game.pieces.parts) do
		if not table.find(kinds, part.kind) then
			table.insert(kinds, part.kind)
		end
		table.insert(pile, assert(table.find(kinds, part.kind)) * 4 + assert(table.find(SLOTS, part.slot)))
	end
	for _, card in ipairs(game.pieces.numbers) do
		table.insert(pile, card.number)
	end
	assert(#pile >= players * game.rules.hand_size, "there are too few cards to deal")
	rng:shuffle(pile)
	local hands = {}
	for seat = 1, players do
		hands[seat] = {}
		for index = 1, game.rules.hand_size do
			hands[seat][index] = table.remove(pile) :: number
		end
	end
	local mats, moves = table.create(players, 0), name_moves(kinds, players)
	return { hands = hands, mats = mats, kinds = table.clone(mats), pile = pile, discards = {}, mover = 1, moves = moves }
end

local function turn(state: State): number
	return state.mover
end

local function actions(state: State): { string }
	local mover, mats, moves = state.mover, state.mats, state.moves
	local mat, kind = mats[mover], state.kinds[mover]
	local can_draw = #state.pile + #state.discards > 0
	local list, seen = table.create(8), 0
	for _, card in ipairs(state.hands[mover]) do
		if bit32.extract(seen, card) == 1 then
			continue
		end
		seen += bit32.lshift(1, card)
		if card > 4 then
			local slot = slot_of(card)
			if
				if mat == 0
					then slot == FOUNDATION
					else kind_of(card) == kind and not has(mat, slot) and (slot ~= ROOF or mat == 7)
			then
				table.insert(list, moves.build[card])
			end
		else
			for seat, other in ipairs(mats) do
				if seat ~= mover and (if card == FOUNDATION then other == 1 else has(other, card)) then
					table.insert(list, moves.steal[seat][card])
				end
			end
		end
		if can_draw then
			table.insert(list, moves.swap[card])
		end
	end
	if not can_draw then
		for seat, hand in ipairs(state.hands) do
			if seat ~= mover and #hand > 0 then
				table.insert(list, moves.pull[seat])
			end
		end
	end
	return if #list > 0 then list else { "pass" }
end

local function take(hand: { number }, index: number?): number
	local card = hand[index :: number]
	hand[index :: number] = hand[#hand]
	hand[#hand] = nil
	return card
end

local function apply(state: State, action: string, rng: Rng)
	local move, mover, mats = state.moves.named[action], state.mover, state.mats
	local verb, card, seat, hand = move.verb, move.card, move.seat, state.hands[mover]
	if verb == "swap" then
		if #state.pile == 0 then
			state.pile, state.discards = state.discards, state.pile
			rng:shuffle(state.pile)
		end
		hand[table.find(hand, card) :: number] = take(state.pile, #state.pile)
		table.insert(state.discards, card)
	elseif verb == "build" then
		take(hand, table.find(hand, card))
		mats[mover] += bit32.lshift(1, slot_of(card) - 1)
		state.kinds[mover] = kind_of(card)
		state.winner = if slot_of(card) == ROOF then mover else nil
	elseif verb == "steal" then
		hand[table.find(hand, card) :: number] = state.kinds[seat] * 4 + card
		mats[seat] -= bit32.lshift(1, card - 1)
		state.kinds[seat] = if mats[seat] == 0 then 0 else state.kinds[seat]
	elseif verb == "pull" then
		table.insert(hand, take(state.hands[seat], rng:int(1, #state.hands[seat])))
	end
	state.mover = mover % #mats + 1
end

local function result(state: State): { winner: number }?
	return if state.winner then { winner = state.winner } else nil
end

-- Changes the kind of a hidden house to one whose parts are unseen, and takes those parts out of `unseen`.
local function rebuild(state: State, seat: number, unseen: { number }, rng: Rng)
	local mat, old, new = state.mats[seat], state.kinds[seat], rng:int(1, #state.moves.build // 4 - 1)
	for slot = FOUNDATION, RIGHT do
		if has(mat, slot) and not table.find(unseen, new * 4 + slot) then
			return
		end
	end
	for slot = FOUNDATION, RIGHT do
		if has(mat, slot) then
			unseen[table.find(unseen, new * 4 + slot) :: number] = old * 4 + slot
		end
	end
	state.kinds[seat] = new
end

local function redeal(state: State, seat: number, rng: Rng)
	local hidden, unseen = table.clone(state.hands), table.create(36)
	hidden[seat] = state.pile
	table.insert(hidden, state.discards)
	for _, cards in ipairs(hidden) do
		table.move(cards, 1, #cards, #unseen + 1, unseen)
	end
	for other, mat in ipairs(state.mats) do
		if other ~= seat and mat > 0 then
			rebuild(state, other, unseen, rng)
		end
	end
	rng:shuffle(unseen)
	local dealt = 0
	for _, cards in ipairs(hidden) do
		table.move(unseen, dealt + 1, dealt + #cards, 1, cards)
		dealt += #cards
	end
end

-- The greedy bot's four groups of actions, the best first.
local function rate(state: State, action: string): number
	local move, mover = state.moves.named[action], state.mover
	local verb, card, mat = move.verb, move.card, state.mats[mover]
	if verb == "swap" then
		local fits = card > 4 and (mat == 0 or kind_of(card) == state.kinds[mover] and not has(mat, slot_of(card)))
		local hand = state.hands[mover]
		return if fits and not table.find(hand, card, table.find(hand, card) :: number + 1) then 1 else 2
	elseif verb == "steal" then
		return if has(mat, card) then 1 else 3
	end
	return if verb == "build" then 4 else 2
end

return { setup = setup, turn = turn, actions = actions, apply = apply, result = result, redeal = redeal, rate = rate }
