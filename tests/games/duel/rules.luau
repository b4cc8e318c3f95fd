local rules = {}
local RALLY, SHELTER = "Your other creatures have +{n} attack", "Your other creatures have +{n}/+{n}"
local GROW = "Give a creature +{n}/+{n}"

local function creatures(p) return table.move(table.clone(p.left.field), 1, #p.left.field, #p.field + 1, table.clone(p.field)) end
local function hurt(target, n)
	if target.life then target.life -= n else target.extra_health -= n end
end
local function draw(p, n)
	for _ = 1, n do
		if not p.deck:deal(p.hand) then p.fatigue = (p.fatigue or 0) + 1; hurt(p, p.fatigue) end
	end
end
local function summon(p, c)
	if c and #p.field < 7 then c:to(p.field); c.tired, c.extra_attack, c.extra_health = true, 0, 0 end
end

rules.phrases = {
	Guard = true, [RALLY] = true, [SHELTER] = true,
	["When this dies, {effect}"] = { on = "death" },
	["At the start of your turn, {effect}"] = { on = "dawn" },
	["When played, {effect}"] = function(game, p, c, effect) effect(p) end,
	["Can attack at once"] = function(game, p, c) c.tired = nil end,
	["Draw {n} card(s)"] = function(game, p, c, n) draw(p, n) end,
	["Heal your hero by {n}"] = function(game, p, c, n) p.life = math.min(game.rules.life, p.life + n) end,
	["Deal {n} damage to the enemy hero"] = function(game, p, c, n) hurt(p.left, n) end,
	["Deal {n} damage to any target"] = function(game, p, c, n) hurt(p:pick("hit", { p, p.left, unpack(creatures(p)) }), n) end,
	["Deal {n} damage to each enemy"] = function(game, p, c, n) for _, t in { p.left, unpack(p.left.field) } do hurt(t, n) end end,
	["Deal {n} damage to each enemy creature"] = function(game, p, c, n) for _, t in p.left.field do hurt(t, n) end end,
	["Summon {n} 1\\/1 {name}"] = function(game, p, c, n, name) for _ = 1, n do summon(p, game.box:where { name = name }[1]) end end,
	[GROW] = function(game, p, _, attack, health)
		local c = p:pick("grow", creatures(p))
		c.extra_attack, c.extra_health = c.extra_attack + attack, c.extra_health + health
	end,
}

-- Works out standing effects, then lets the dead die, until nothing changes.
local function settle(game)
	local dead = {}
	for _, p in game.players do
		for _, c in p.field do
			c.atk, c.hp = c.attack + c.extra_attack, c.health + c.extra_health
			for _, other in p.field do
				local attack, health = other:says(SHELTER)
				if other ~= c then c.atk += attack or other:says(RALLY) or 0; c.hp += health or 0 end
			end
			if c.hp <= 0 then dead[c] = p end
		end
	end
	for c, p in dead do c.atk, c.hp, c.tired = nil, nil, nil; c:to(if c.cost then p.grave else game.box) end
	for c, p in dead do c:play(p, "death") end
	if next(dead) then return settle(game) end
	local alive = game.players:where(function(p) return p.life > 0 end)
	if #alive < 2 then game:finish(alive[1] or "draw") end
end

function rules.setup(game)
	for _, p in game.players do p.life, p.crystals = game.rules.life, 0; draw(p, 2 + p.seat) end
end

function rules.turn(game, p)
	p.crystals = math.min(10, p.crystals + 1)
	p.mana = p.crystals
	for _, c in p.field do c.tired = nil; c:play(p, "dawn") end
	draw(p, 1)
	repeat
		settle(game)
		local attacks, guards = {}, p.left.field:where(function(t) return t:says("Guard") end)
		for _, c in p.field:where(function(c) return not c.tired and c.atk > 0 end) do
			for _, t in if #guards > 0 then guards else { p.left, unpack(p.left.field) } do table.insert(attacks, { c, t }) end
		end
		local verb, x = p:choose { attack = attacks, stop = true, play = p.hand:where(function(c)
			return c.cost <= p.mana and (c.type == "Spell" or #p.field < 7) and (not c:says(GROW) or #creatures(p) > 0)
		end) }
		if verb == "play" then
			p.mana -= x.cost
			if x.type == "Spell" then x:to(p.grave) else summon(p, x) end
			x:play(p)
		elseif verb == "attack" then
			x[1].tired = true
			hurt(x[2], x[1].atk); hurt(x[1], x[2].atk or 0)
		end
	until verb == "stop"
end

function rules.value(game, p) return p.life + p.field:sum("atk") + p.field:sum("hp") end

rules.bots = {
	-- Plays the dearest card, and sends everything at the enemy hero.
	face = function(game, p, verb, o)
		if verb == "play" then return 10 + o.cost elseif verb == "stop" then return 0 end
		if verb == "attack" then return if o[2] == p.left then 6 else 5 end
		return if o == p.left or verb == "grow" and o.zone == p.field then 1 else 0
	end,
}

return rules
