local rules = {}
local BOXES = { "ones", "twos", "threes", "fours", "fives", "sixes",
	"three alike", "four alike", "full house", "short run", "long run", "five alike", "chance" }

-- What the dice are worth in each box, then their commonest number and how many show it.
local function worth(dice)
	local n, sum, face, run, best = table.create(6, 0), dice:sum("value"), 1, 0, 0
	for _, die in dice do n[die.value] += 1 end
	for i = 1, 6 do
		run = if n[i] > 0 then run + 1 else 0
		best, face = math.max(best, run), if n[i] >= n[face] then i else face
	end
	return { n[1], 2 * n[2], 3 * n[3], 4 * n[4], 5 * n[5], 6 * n[6], if n[face] >= 3 then sum else 0, if n[face] >= 4 then sum else 0,
		if n[face] == 3 and table.find(n, 2) then 25 else 0, if best >= 4 then 30 else 0, if best == 5 then 40 else 0,
		if n[face] == 5 then 50 else 0, sum }, face, n[face]
end

function rules.turn(game, p)
	p.sheet = p.sheet or {}
	local free, kept, upper = {}, {}, 0
	for _, box in BOXES do if not p.sheet[box] then table.insert(free, box) end end
	for throw = 1, 3 do
		for _, die in game.tray do if not table.find(kept, die) then die:roll() end end
		local _, box = p:choose { score = free, reroll = throw < 3 }
		if box then p.sheet[box] = worth(game.tray)[table.find(BOXES, box)]; p:earn(p.sheet[box], box); break end
		kept = p:pick_some("keep", game.tray, { max = 4 })
	end
	for i = 1, 6 do upper += p.sheet[BOXES[i]] or 0 end
	if upper >= 63 and not p.sheet.bonus then p.sheet.bonus = 35; p:earn(35, "bonus") end
	if #free == 1 and p.seat == #game.players then game:finish() end
end

rules.bots = {
	-- Keeps the commonest number, and fills the box that is furthest above par.
	simple = function(game, p, verb, x)
		local points, face, alike = worth(game.tray)
		if verb == "reroll" then return 18 + math.min(alike, 4) + face / 10 end
		if verb ~= "score" then return if not x then 0 elseif x.value == face then 1 else -1 end
		local i = table.find(BOXES, x)
		return points[i] - (if points[i] >= 25 and i >= 9 and i <= 12 then 0 else ({ 2, 5, 8, 10, 13, 16, 18, 12, 12, 20, 18, 8, 22 })[i])
	end,
}

return rules
