-- Lay a tile at either end of the line. A tile's first item is on its left, and its second on its right.
local rules = {}

function rules.setup(game: Game)
	game.pile:deal(game.line)
	local each = #game.pile // #game.players
	for _, player in game.players do
		game.pile:deal(player.hand, each)
	end
end

function rules.turn(game: Game, player: Player)
	local left = game.line[1].items[1]
	local right = game.line:top().items[2]
	local fitting = player.hand:where(function(tile: Piece): boolean
		return tile.items[2] == left or tile.items[1] == right
	end)
	local verb, tile = player:choose {
		play = fitting,
		draw = #fitting == 0 and #game.pile > 0,
		pass = #fitting == 0 and #game.pile == 0,
	}
	if verb == "draw" then
		game.pile:deal(player.hand)
	elseif verb == "play" then
		tile:to(game.line, if tile.items[1] == right then "top" else "bottom")
	end
	if #player.hand == 0 then
		game:finish(player)
	end
end

return rules
