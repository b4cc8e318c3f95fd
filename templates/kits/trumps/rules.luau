-- A turn is one trick. In each column, a card's figure says how many rows it `beats`, which allows for `lowest_wins`.
local rules = {}

rules.lines = {
	compare = { en = "{player} chooses {1}", ru = "{player} выбирает: {1}", bg = "{player} избира: {1}" },
}

local tricks = 0
-- Who has taken the trick that lies on the table.
local winner: Player? = nil
-- The tricks taken, by the name of the card and of the column.
local by_card: { [string]: number } = {}
local by_column: { [string]: number } = {}

local function figure_of(card: Piece, column: string): any
	for _, figure in card.figures do
		if figure.column == column then
			return figure
		end
	end
	return nil
end

-- A tie is settled by lot, so that the alphabet favours nobody.
local function commonest(counts: { [string]: number }): string?
	local most = 0
	local names = {}
	for name, count in counts do
		if count > most then
			most = count
			table.clear(names)
		end
		if count == most then
			table.insert(names, name)
		end
	end
	return if #names > 0 then names[math.random(#names)] else nil
end

local function finish(game: Game, winners: any)
	game.best_card = commonest(by_card)
	game.best_column = commonest(by_column)
	game:finish(winners)
end

function rules.setup(game: Game)
	local each = #game.pack // #game.players
	for _, player in game.players do
		game.pack:deal(player.pile, each)
		player.score = each
	end
	game.pack:deal(game.middle, #game.pack)
end

-- The last trick has stayed on the table until now, for people to look at.
local function gather(game: Game)
	for _, player in game.players do
		player.played:deal(game.middle)
	end
	-- In a fixed order, the same tricks could come round for ever.
	local won = if winner then table.clone(game.middle) else {}
	while winner and #won > 0 do
		table.remove(won, math.random(#won)):to(winner.pile, "bottom")
	end
	for _, player in game.players do
		player.pile:deal(player.hand)
	end
end

-- Lays everyone's card down. Returns the owner of the best, unless two share that place.
local function compare(game: Game, column: string): Player?
	local most = -1
	local best: Player? = nil
	local said = {}
	for _, player in game.players do
		local card = player.hand:deal(player.played)
		if card then
			card:show()
			local figure = figure_of(card, column)
			table.insert(said, `{card.name}: {figure.text}`)
			if figure.beats >= most then
				best = if figure.beats > most then player else nil
				most = figure.beats
			end
		end
	end
	game:say(table.concat(said, ", "))
	return best
end

-- A player's score is their number of cards. Returns those who still have any.
local function count_cards(game: Game): { Player }
	local trick = #game.middle
	for _, player in game.players do
		trick += #player.played
	end
	local playing = {}
	for _, player in game.players do
		player.score = #player.pile + (if player == winner then trick else 0)
		if player.score > 0 then
			table.insert(playing, player)
		else
			player.out = true
		end
	end
	return playing
end

function rules.turn(game: Game, player: Player): Player?
	gather(game)
	local columns = {}
	for _, figure in player.hand:top().figures do
		table.insert(columns, figure.column)
	end
	local column = player:pick("compare", columns)
	winner = compare(game, column)
	if winner then
		local name = winner.played:top().name
		by_card[name] = (by_card[name] or 0) + 1
		by_column[column] = (by_column[column] or 0) + 1
	end

	tricks += 1
	local playing = count_cards(game)
	if #playing < 2 then
		finish(game, playing[1] or "draw")
	elseif tricks == game.rules.tricks then
		finish(game, nil)
	end
	if game.rules.chooser == "left" then
		return player.left
	end
	return winner or (if player.out then player.left else player)
end

rules.bots = {
	-- It names the number that beats the most cards.
	greedy = function(game: Game, player: Player, verb: string, column: string): number
		return figure_of(player.hand:top(), column).beats
	end,
}

return rules
