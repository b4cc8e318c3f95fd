-- A turn is one call. Nobody decides anything, and nobody misses a square.
local rules = {}

-- The lines that win, each as how many squares it has, and for each square the lines through it.
local lengths: { number } = {}
local lines_through: { { number } } = {}

-- By seat: each item's square, and how many squares each line still lacks.
local square_of: { { [string]: number } } = {}
local lacking: { { number } } = {}

local function add_line(first: number, step: number, length: number)
	table.insert(lengths, length)
	for index = 0, length - 1 do
		table.insert(lines_through[first + index * step], #lengths)
	end
end

local function find_lines(columns: number, rows: number, win: string)
	for square = 1, columns * rows do
		lines_through[square] = {}
	end
	if win == "full" then
		add_line(1, 1, columns * rows)
		return
	end
	for row = 0, rows - 1 do
		add_line(1 + row * columns, 1, columns)
	end
	for column = 1, columns do
		add_line(column, columns, rows)
	end
	if columns == rows then
		add_line(1, columns + 1, rows)
		add_line(columns, columns - 1, rows)
	end
end

function rules.setup(game: Game)
	local grid = game.rows.cards[1].grid
	find_lines(grid[1], grid[2], game.rules.win)
	for seat, player in game.players do
		local card = game.spare:deal(player.card)
		square_of[seat] = {}
		for square, item in card.items do
			square_of[seat][item] = square
		end
		lacking[seat] = table.clone(lengths)
		player.to_go = math.min(table.unpack(lengths))
	end
end

local function mark(player: Player, square: number)
	local card = player.card:top()
	card.marks = if card.marks then `{card.marks} {square}` else tostring(square)
	local own = lacking[player.seat]
	for _, line in lines_through[square] do
		own[line] -= 1
		player.to_go = math.min(player.to_go, own[line])
	end
end

function rules.turn(game: Game): Player
	-- A card that is shown where it lies face down stays up until people have looked at it.
	game.call:deal(game.called)
	local call = game.bag:deal(game.call)
	call:show()
	local item = call.items[1]
	local winners = {}
	for seat, player in game.players do
		local square = square_of[seat][item]
		if square then
			mark(player, square)
			if player.to_go == 0 then
				table.insert(winners, player)
			end
		end
	end
	if #winners > 0 then
		game.calls = #game.called + 1
		game.is_shared = #winners > 1
		game:finish(winners)
	end
	return game.players[1]
end

return rules
