local rules = {}

local TOLL, TIP = "Each toll is {n} firefly/fireflies", "Each parcel earns {n} firefly/fireflies"

rules.phrases = {
	["Take {n} step(s)"] = function(game: Game, player: Player, night: Piece, n: number) player.steps = n end,
	[TOLL] = true, [TIP] = true,
}

rules.lines = { walk = "{player} walks to the {1}", light = "{player} hangs a lantern on {1}", pass = "", rest = "" }

local function cost(game: Game, from: Zone, to: Zone): number
	local lane = game.lane:named(from.name, to.name)
	return if #lane > 0 then 1 else lane.length
end

local function fill_satchel(game: Game, player: Player)
	while #player.satchel < game.rules.satchel_holds and #game.counter > 0 do
		player:pick("take", game.counter):to(player.satchel)
		game.sack:deal(game.counter)
	end
end

local function walk(game: Game, player: Player, to: Zone)
	local from, night = player.carrier.zone, game.tonight:top()
	local lane = game.lane:named(from.name, to.name)
	player.steps -= cost(game, from, to)
	player.carrier:to(to)
	if #lane == 0 then
		local verb = player:choose({ light = #player.shed > 0 and { lane }, pass = true })
		if verb == "light" then player.shed:deal(lane) end
	elseif lane[1].seat ~= player.seat then
		game.players[lane[1].seat]:earn(night:says(TOLL) or 1, "Tolls")
	end
	for _, parcel in player.satchel:where({ name = to.name }) do
		parcel:to(game.delivered)
		player:earn(parcel.points + (night:says(TIP) or 0), parcel)
	end
end

function rules.setup(game: Game)
	game.sack:deal(game.counter, game.rules.on_counter)
	for seat = #game.players, 1, -1 do
		local player = game.players[seat]
		player.carrier = player.home:top()
		player.carrier:to(game.place:named("Inn"))
		if seat > 1 then player:earn(game.rules.head_starts[seat - 1], "Head start") end
		fill_satchel(game, player)
	end
end

function rules.turn(game: Game, player: Player)
	if player.seat == 1 then game.calendar:deal(game.tonight) end
	game.tonight:top():play(player)
	repeat
		local here = player.carrier.zone
		local near = here:neighbours():where(function(to: Zone) return cost(game, here, to) <= player.steps end)
		local _, to = player:choose({ walk = near, rest = true })
		if to then walk(game, player, to) end
	until not to
	player.steps = nil
	fill_satchel(game, player)
	if #game.calendar == 0 and player.seat == #game.players then game:finish() end
end

-- The fewest steps from a place to each other, by name.
local function distances(game: Game, start: Zone): { [string]: number }
	local lanes, steps = {}, { [start.name] = 0 }
	for i, lane in game.lane do lanes[i] = { lane.from, lane.to, if #lane > 0 then 1 else lane.length } end
	repeat
		local is_settled = true
		for _, lane in lanes do
			local a, b, far = steps[lane[1]] or 99, steps[lane[2]] or 99, lane[3]
			if math.abs(a - b) > far then steps[lane[if a > b then 1 else 2]], is_settled = math.min(a, b) + far, false end
		end
	until is_settled
	return steps
end

rules.bots = {
	-- Heads for the parcel that pays most for each step, and lights the lanes where many meet.
	greedy = function(game: Game, player: Player, verb: string, option: any): number
		if verb == "light" then
			return #option.ends[1]:neighbours() + #option.ends[2]:neighbours() + option.length - 4.5 - #game.calendar * 0.7
		elseif verb == "take" then
			local far = distances(game, player.carrier.zone)[option.name]
			return option.points / (2 + (if player.satchel:count({ name = option.name }) > 0 then 0 elseif far == 0 then 4 else far))
		elseif verb == "walk" then
			local steps, best = distances(game, option), 0
			for _, parcel in player.satchel do
				local points = parcel.points * player.satchel:count({ name = parcel.name })
				best = math.max(best, points / (cost(game, player.carrier.zone, option) + steps[parcel.name]))
			end
			return best - 0.01
		end
		return 0
	end,
}

return rules
