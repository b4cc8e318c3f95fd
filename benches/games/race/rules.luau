local rules = {}

local LAST = 40
local MAGIC_HAT = 22
local LEADS_TO: { [number]: number } = table.freeze({ [4] = 12, [14] = 17, [19] = 15, [27] = 31, [33] = 28, [38] = 25 })
local MISSES: { [number]: boolean } = table.freeze({ [9] = true, [25] = true })
local ROLLS_AGAIN: { [number]: boolean } = table.freeze({ [7] = true, [16] = true, [30] = true })

local function place(game: Game, player: Player, number: number)
	player.pawn:to(game.space[number])
	player.score = number
end

local function swap_with_leader(game: Game, player: Player)
	local leader = player
	local other = player.left
	while other ~= player do
		if other.score > leader.score then
			leader = other
		end
		other = other.left
	end
	if leader ~= player then
		local number = leader.score
		place(game, leader, player.score)
		place(game, player, number)
	end
end

function rules.setup(game: Game)
	for _, player in game.players do
		player.pawn = player.home:deal(game.space[1], 1)
		player.score = 1
	end
end

function rules.turn(game: Game, player: Player)
	if player.misses then
		player:choose({ miss_a_turn = true })
		player.misses = nil
		return
	end
	repeat
		local number = math.min(player.score + game:roll("die").value, LAST)
		place(game, player, number)
		if number == LAST then
			game:finish(player)
		elseif LEADS_TO[number] then
			place(game, player, LEADS_TO[number])
		elseif MISSES[number] then
			player.misses = true
		elseif number == MAGIC_HAT then
			swap_with_leader(game, player)
		end
	until not ROLLS_AGAIN[number]
end

return rules
