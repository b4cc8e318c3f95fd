local rules = {}
local NAMES = { "Spy", "Duellist", "Veil", "Herald", "Regent", "Dowager", "Heiress" }
local FORCED, FATAL = "If you hold this with the {name} or a {name}, you must play this", "If you discard this, you are out"

local function knock_out(game, p)
	p.out = true
	p.hand:deal(p.played, #p.hand)
	game:say(`Player {p.seat} is out.`)
end

-- A sentence about another player does nothing while all the others are veiled.
local function against(verb, effect)
	return function(game, player)
		local t = player:pick(verb, game.players:where(function(p) return not p.out and not p.veiled and p ~= player end))
		if t then effect(game, player, t, player.hand[1], t.hand[1]) end
	end
end

rules.phrases = {
	[FORCED] = true, [FATAL] = knock_out,
	["Nobody may choose you until your next turn"] = function(game, player) player.veiled = true end,
	["Name a card other than Sentry: if another player of your choice holds it, they are out"] = against("accuse",
		function(game, player, t, mine, theirs) if theirs.name == player:pick("guess", NAMES) then knock_out(game, t) end end),
	["Look at another player's hand"] = against("spy", function(game, player, t, mine, theirs) theirs:show(player) end),
	["Trade hands with another player"] = against("swap", function(game, player, t, mine, theirs) mine:to(t.hand); theirs:to(player.hand) end),
	["Compare hands in secret with another player: the lower is out"] = against("duel", function(game, player, t, mine, theirs)
		mine:show(t); theirs:show(player)
		if mine.rank ~= theirs.rank then knock_out(game, if mine.rank < theirs.rank then player else t) end
	end),
	["Choose any player, even yourself, to discard their hand and draw a card"] = function(game, player)
		local t = player:pick("summon", game.players:where { out = false, veiled = false })
		if t.hand:deal(t.played):says(FATAL) then knock_out(game, t) elseif not game.pile:deal(t.hand) then game.aside:deal(t.hand) end
	end,
}

function rules.setup(game)
	game.pile:deal(game.aside)
	if #game.players == 2 then game.pile:deal(game.shown, game.rules.shown_with_two) end
	for _, p in game.players do game.pile:deal(p.hand) end
end

function rules.turn(game, player)
	player.veiled = nil
	game.pile:deal(player.hand)
	local forced = player.hand:where(function(c) return c:says(FORCED) and player.hand:count { name = { c:says(FORCED) } } > 0 end)
	local card = player:pick("play", if #forced > 0 then forced else player.hand)
	card:to(player.played)
	card:play(player)

	local alive, best = game.players:where { out = false }, 0
	if #alive == 1 then game:finish(alive) elseif #game.pile > 0 then return end
	local function standing(p) return p.hand[1].rank * 100 + p.played:sum("rank") end
	for _, p in alive do p.hand[1]:show(); best = math.max(best, standing(p)) end
	game:finish(game.players:where(function(p) return not p.out and standing(p) == best end))
end

rules.bots = {
	-- What any child does on a second play: keep the high card, use what you have seen, else guess the likeliest card.
	sensible = function(game, player, verb, option)
		if verb == "play" then return -option.rank end
		if verb == "accuse" then return if player:knows(option.hand[1]) and option.hand[1].rank > 1 then 1 else 0 end
		if verb ~= "guess" then return if option == player then 0 else 1 end
		local i, seen = table.find(NAMES, option), game.shown:count { name = option } + player.hand:count { name = option }
		for _, p in game.players do
			if p ~= player and not p.out and player:knows(p.hand[1]) and p.hand[1].name == option then return 100 end
			seen += p.played:count { name = option }
		end
		return (if i <= 4 then 2 else 1) - seen + i / 10
	end,
}

return rules
