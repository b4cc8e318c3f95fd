--!strict
-- The rules of Tippy Boat. Types only help an editor to find mistakes, and you may leave them out.

type Game = typeof(require("./types").Game)
type Rng = typeof(require("./types").Rng)
type Result = typeof(require("./types").Result)
type Card = { name: string, weight: number }
type State = {
	options: { [string]: any }, -- [rules] in the game file
	hands: { { Card } }, -- one for each seat; seats count from 1
	stars: { number },
	pile: { Card },
	boat: { Card },
	discards: { Card },
	load: number, -- the weight of all in the boat
	mover: number,
}

local function draw(state: State, seat: number, rng: Rng)
	if #state.pile == 0 then
		state.pile, state.discards = rng:shuffle(state.discards), {}
	end
	local card = table.remove(state.pile)
	if card then
		table.insert(state.hands[seat], card)
	end
end

-- The seat that is `steps` further round the table.
local function neighbour(state: State, steps: number): number
	return (state.mover - 1 + steps) % #state.hands + 1
end

-- The place in the mover's hand of the card that an action names.
local function find(state: State, action: string): number
	for index, card in state.hands[state.mover] do
		if card.name == action then
			return index
		end
	end
	error(`there is no {action} in the hand`)
end

-- The first state. The pile is the very cards that are printed.
local function setup(game: Game, players: number, rng: Rng): State
	local pile = rng:shuffle(game.pieces.animals)
	assert(#pile > players * game.rules.hand_size, "there are too few cards to deal")
	local state: State =
		{ options = game.rules, hands = {}, stars = {}, pile = pile, boat = {}, discards = {}, load = 0, mover = 1 }
	for seat = 1, players do
		state.hands[seat], state.stars[seat] = {}, 0
		for _ = 1, game.rules.hand_size do
			draw(state, seat, rng)
		end
	end
	return state
end

local function turn(state: State): number
	return state.mover
end

-- An action is the name of an animal. Two frogs in a hand give one action.
local function actions(state: State): { string }
	local names = {}
	for _, card in state.hands[state.mover] do
		if not table.find(names, card.name) then
			table.insert(names, card.name)
		end
	end
	return if #names > 0 then names else { "pass" }
end

local function apply(state: State, action: string, rng: Rng)
	if action ~= "pass" then
		local card = table.remove(state.hands[state.mover], find(state, action)) :: Card
		table.insert(state.boat, card)
		state.load = math.max(0, state.load + card.weight)
	end
	if state.load >= state.options.boat_holds then
		-- A full boat sails, and the mover gets a star. If it tips over, the player before gets it.
		local earner = if state.load == state.options.boat_holds then state.mover else neighbour(state, -1)
		state.stars[earner] += 1
		table.move(state.boat, 1, #state.boat, #state.discards + 1, state.discards)
		state.boat, state.load = {}, 0
	end
	draw(state, state.mover, rng)
	state.mover = neighbour(state, 1)
end

local function result(state: State): Result?
	for seat, stars in state.stars do
		if stars >= state.options.stars_to_win then
			return { winner = seat, scores = state.stars }
		end
	end
	return nil
end

-- Shuffles all that `seat` cannot see, so that bots must guess as people do.
local function redeal(state: State, seat: number, rng: Rng)
	for other, hand in state.hands do
		if other ~= seat then
			table.move(hand, 1, #hand, #state.pile + 1, state.pile)
		end
	end
	rng:shuffle(state.pile)
	for other, hand in state.hands do
		for index = 1, if other == seat then 0 else #hand do
			hand[index] = table.remove(state.pile) :: Card
		end
	end
end

-- How much the greedy bot likes an action. The next player's hand here is only a guess, from `redeal`.
local function rate(state: State, action: string): number
	local room = state.options.boat_holds - state.load - state.hands[state.mover][find(state, action)].weight
	if room <= 0 then
		return if room == 0 then 2 else -2
	end
	local is_trap = true
	for _, card in state.hands[neighbour(state, 1)] do
		if card.weight == room then
			return -1
		end
		is_trap = is_trap and card.weight > room
	end
	return if is_trap then 1 else 0
end

local function show(state: State, seat: number): string
	local hand = {}
	for index, card in state.hands[seat] do
		hand[index] = `{card.name} {card.weight}`
	end
	return `Stars: {table.concat(state.stars, ", ")}. The boat has {state.load} of {state.options.boat_holds}.\n`
		.. `Player {seat} holds: {table.concat(hand, ", ")}`
end

return {
	setup = setup, turn = turn, actions = actions, apply = apply, result = result,
	redeal = redeal, rate = rate, show = show, -- these three are optional
}
