local rules = {}
local POINTS, COLOURS = { 1, 2, 4, 7 }, { "red", "blue", "green", "yellow" }

-- Whether some cards hold enough of one colour for a route. Engines are black, and count as any.
local function pays(cards, route)
	for _, colour in if route.colour == "grey" then COLOURS else { route.colour } do
		if cards:count { colour = { colour, "black" } } >= route.length then return true end
	end
end

-- Distances from a city over routes that are free (their length) or mine (nothing).
local function distances(game, p, name)
	local todo, d = { game.city:named(name) }, { [game.city:named(name)] = 0 }
	for _, city in ipairs(todo) do
		for _, next in city:neighbours() do
			local r = game.route:named(city.name, next.name)
			local far = d[city] + (if #r == 0 then r.length elseif r[1].seat == p.seat then 0 else 99)
			if far < (d[next] or 999) then d[next] = far; table.insert(todo, next) end
		end
	end
	return d
end

local function take_tickets(game, p, least)
	game.office:deal(p.considering, 3)
	for _, t in p:pick_some("keep", p.considering, { min = least }) do t:to(p.plans) end
	for _, t in p.considering do t:to(game.office, "bottom") end
end

local function take_card(game, p, card)
	if card then card:to(p.hand) else game.pile:deal(p.hand) end
	game.pile:deal(game.offer, 5 - #game.offer)
end

function rules.setup(game)
	game.pile:deal(game.offer, 5)
	for _, p in game.players do game.pile:deal(p.hand, 4); take_tickets(game, p, 2) end
end

function rules.turn(game, p)
	local verb, x = p:choose {
		take = game.offer, draw = #game.pile + #game.discard > 0, tickets = #game.office > 0,
		claim = game.route:where(function(r) return #r == 0 and #p.depot >= r.length and pays(p.hand, r) end),
	}
	game.passes = if verb then nil else (game.passes or 0) + 1
	if verb == "take" or verb == "draw" then
		take_card(game, p, x)
		if not (x and x.name == "Engine") then
			verb, x = p:choose { take = game.offer:where { colour = COLOURS }, draw = #game.pile + #game.discard > 0 }
			if verb then take_card(game, p, x) end
		end
	elseif verb == "tickets" then
		take_tickets(game, p, 1)
	elseif verb == "claim" then
		local fare = { min = x.length, max = x.length, valid = function(cards) return pays(cards, x) end }
		for _, card in p:pick_some("pay", p.hand, fare) do card:to(game.discard) end
		p.depot:deal(x, x.length)
		p:earn(POINTS[x.length], x)
		game.pile:deal(game.offer, 5 - #game.offer)
	end
	if game.last == p or game.passes == #game.players then
		for _, q in game.players do
			for _, t in q.plans do t:show(); q:earn(if distances(game, q, t.a)[game.city:named(t.b)] == 0 then t.points else -t.points, t) end
		end
		game:finish()
	end
	if not game.last and #p.depot <= 2 then game.last = p end
end

rules.bots = {
	-- Claims only routes on a shortest way for a ticket, then anything.
	planner = function(game, p, verb, x)
		if verb ~= "claim" then return if verb == "keep" then -x.points else ({ tickets = -5, draw = 1 })[verb] or 0 end
		local open, from, to = false, x.ends[1], x.ends[2]
		for _, t in p.plans do
			local a, b = distances(game, p, t.a), distances(game, p, t.b)
			local far = a[game.city:named(t.b)]
			if far == 0 or far > #p.depot then continue end
			open = true
			if math.min(a[from] + b[to], a[to] + b[from]) + x.length == far then return 10 + x.length end
		end
		return if open then -1 else x.length - 0.5
	end,
}

return rules
