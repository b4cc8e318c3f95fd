local rules = {}

local leads: { [number]: number } = {
	[1] = 38, [4] = 14, [9] = 31, [21] = 42, [28] = 84, [36] = 44, [51] = 67, [71] = 91, [80] = 100,
	[16] = 6, [47] = 26, [49] = 11, [56] = 53, [62] = 19, [64] = 60, [87] = 24, [93] = 73, [95] = 75, [98] = 78,
}

function rules.turn(game, player)
	local square = player.score + game:roll(6)
	if square <= 100 then
		player.score = leads[square] or square
	end
	if player.score == 100 then
		game:finish(player)
	end
end

return rules
