-- Two heroes, each with a deck of creatures and spells. Bring the other's life to 0. Each phrase has one
-- wording here, and game.toml has the others, and the words that fill {target}, {creatures} and the like.
local rules = {}

local DAMAGE = "Deal {n} damage to {target}"
local HEAL = "Heal {target} by {n}"
local GAIN_LIFE = "Gain {n} life"
local BOOST = "Give {creatures} {boost} {span}"
local GET = "Let {group} get {boost}"
local GRANT = "Give {creatures} {ability}"
local DESTROY = "Destroy {creatures}"
local RETURN = "Return {creatures} to hand"
local FREEZE = "Freeze {creatures}"
local SUMMON = "Summon {n} {name}"
local SUMMON_SIZED = "Summon {n} {n}/{n} {name}"
local DRAW = "Draw {n} card(s)"
local THEY_DRAW = "Your opponent draws {n} card(s)"
local DISCARD = "Discard {n} card(s) {at_random}"
local THEY_DISCARD = "Your opponent discards {n} card(s) {at_random}"
local MANA = "Gain {n} mana"
local CRYSTALS = "Gain {n} mana crystal(s)"
local AURA = "{group} have {boost}"
local WHEN_PLAYED = "When played, {effect}"

-- Each keyword, and its key in a creature's `abilities`.
local ABILITIES = table.freeze({
	["Guard"] = "guard",
	["Shield"] = "shield",
	["Poison"] = "poison",
	["Lifesteal"] = "lifesteal",
	["Can attack at once"] = "charge",
	["Can attack creatures at once"] = "rush",
	["Can attack twice"] = "twice",
	["Cannot attack"] = "harmless",
})

local TRIGGERS = table.freeze({
	["When this dies, {effect}"] = "death",
	["At the start of your turn, {effect}"] = "start of turn",
	["At the end of your turn, {effect}"] = "end of turn",
	["When this attacks, {effect}"] = "attack",
	["When this takes damage, {effect}"] = "damage",
	["When you play a spell, {effect}"] = "spell",
	["When another friendly creature dies, {effect}"] = "friend's death",
})

-- The phrases whose first slot is the creatures that they need, with the verb by which one is picked.
local NEED_CREATURES = table.freeze({
	[BOOST] = "strengthen", [GRANT] = "strengthen", [DESTROY] = "destroy", [RETURN] = "send_back", [FREEZE] = "freeze",
})

local OPTIONS = table.freeze({
	"life", "hand_size", "hand_limit", "field_size", "start_mana", "max_mana",
	"second_player_cards", "second_player_mana", "rounds",
})

-- A turn stops when it has had this many plays, attacks, picks and triggers, so that no cards make it endless.
local MAX_STEPS = 300
-- No number grows past this.
local MAX_NUMBER = 1e9

-- What a {target} stands for.
type Aim = {
	how: "pick" | "random" | "all" | "this" | "it",
	whose: ("enemy" | "friendly")?,
	is_other: boolean,
	heroes: boolean,
	creatures: boolean,
	-- A word of the `type` column, in lower case.
	sort: string?,
}

type Aura = { aim: Aim, attack: number, health: number }

-- What a row does, read once from its columns and its phrases.
type Profile = {
	cost: number,
	attack: number,
	health: number,
	is_creature: boolean,
	-- It stays on the field: a creature, or a spell with a standing effect.
	is_lasting: boolean,
	-- In a list with no sides, a creature with no cost is only ever summoned.
	is_token: boolean,
	types: string,
	abilities: { [string]: boolean },
	triggers: { [string]: boolean },
	aura: Aura?,
	-- The creatures without which a spell cannot be played.
	needs: Aim?,
	-- For the bots: what its keywords and standing effects add to its figures.
	extra: number,
}

-- A card on the field.
type Unit = {
	card: Piece,
	profile: Profile,
	owner: Player,
	abilities: { [string]: boolean },
	-- With lasting boosts; with those of this turn; and as they stand, with auras and damage too.
	own_attack: number,
	own_health: number,
	turn_attack: number,
	turn_health: number,
	attack: number,
	health: number,
	damage: number,
	attacks_made: number,
	is_new: boolean,
	is_tired: boolean,
	is_frozen: boolean,
	is_destroyed: boolean,
	is_from_box: boolean?,
	frozen_in_turn: number?,
	shown_health: number?,
}

-- A creature's card, or a player for their hero.
type Target = Piece | Player

-- A copy of `game.rules`, which is quicker to read.
local options: { [string]: any } = {}
local profile_of: { [Piece]: Profile } = {}
local unit_of: { [Piece]: Unit } = {}
-- Each player's units, the oldest first.
local units: { [Player]: { Unit } } = {}

local turns = 0
local steps_left = 0
local needs_settling = false
local wounded: { Unit } = {}

-- The card that is being played: what "it" is, and for the bots the number that a pick is about.
local last_targets: { Target } = {}
local amount = 0

-- `string.lower` knows only ASCII.
local function fold_case(text: string): string
	local lower = string.lower(text)
	if utf8.len(lower) == #lower then
		return lower
	end
	local letters = {}
	for _, code in utf8.codes(lower) do
		table.insert(letters, utf8.char(if code >= 0x410 and code <= 0x42F then code + 0x20 else code))
	end
	return table.concat(letters)
end

-- A cell may be "3 mana".
local function number_in(fields: { [string]: any }, column: string): number?
	local cell = rawget(fields, column)
	return tonumber(if type(cell) == "string" then string.match(cell, "%d+") or "" else cell)
end

-- Reading targets

local HOW_MANY = table.freeze({
	table.freeze({ "each other ", "all", true }),
	table.freeze({ "each ", "all", false }),
	table.freeze({ "another random ", "random", true }),
	table.freeze({ "a random ", "random", false }),
	table.freeze({ "another ", "pick", true }),
	table.freeze({ "a ", "pick", false }),
})

-- With a space on either side of each word, so that "ant" is not found in "giant".
local function as_words(text: string): string
	local plain = fold_case(text):gsub("—", " "):gsub("–", " "):gsub("[%p%s]+", " ")
	return ` {plain} `
end

-- A {target} is such as "each other friendly creature", and may end in "character", "hero" or a type.
local function parse_aim(words: string): Aim
	for _, how_many in HOW_MANY do
		local beginning, how, is_other = table.unpack(how_many)
		if string.sub(words, 1, #beginning) == beginning then
			local rest = string.sub(words, #beginning + 1)
			local whose = string.match(rest, "^enemy") or string.match(rest, "^friendly")
			local noun = if whose then string.sub(rest, #whose + 2) else rest
			local heroes = noun == "hero" or noun == "character"
			local sort = if heroes or noun == "creature" then nil else as_words(noun)
			return table.freeze({
				how = how, whose = whose, is_other = is_other, heroes = heroes, creatures = noun ~= "hero", sort = sort,
			})
		end
	end
	return table.freeze({ how = words, is_other = false, heroes = false, creatures = true })
end

local AIMS: { [string]: Aim } = {}
for _, how_many in HOW_MANY do
	for _, whose in { "", "enemy ", "friendly " } do
		for _, noun in { "creature", "character", "hero" } do
			local words = how_many[1] .. whose .. noun
			AIMS[words] = parse_aim(words)
		end
	end
end
table.freeze(AIMS)

local function read_aim(words: string): Aim
	return AIMS[words] or parse_aim(words)
end

-- A {boost} is such as "+2/-1".
local function read_boost(boost: string): (number, number)
	local attack, health = string.match(boost, "^%+?(.*)/%+?(.*)$")
	return tonumber(attack) or 0, tonumber(health) or 0
end

-- Both are `as_words`, and the type may be in the plural.
local function has_type(profile: Profile, sort: string): boolean
	local plural = string.sub(sort, 1, -2) .. "s "
	return (string.find(profile.types, sort, 1, true) or string.find(profile.types, plural, 1, true)) ~= nil
end

local function covers(aim: Aim, player: Player, card: Piece, unit: Unit): boolean
	return unit.profile.is_creature
		and (not aim.whose or (unit.owner == player) == (aim.whose == "friendly"))
		and not (aim.is_other and unit.card == card)
		and (not aim.sort or has_type(unit.profile, aim.sort))
end

local function is_alive(unit: Unit): boolean
	return unit.health > 0 and not unit.is_destroyed
end

-- All that a sentence of `card` could be aimed at.
local function candidates(aim: Aim, player: Player, card: Piece): { Target }
	local found = {}
	for _, owner in { player.left, player } do
		if aim.heroes and (not aim.whose or (owner == player) == (aim.whose == "friendly")) then
			table.insert(found, owner)
		end
		if aim.creatures then
			for _, unit in units[owner] do
				if covers(aim, player, card, unit) and is_alive(unit) then
					table.insert(found, unit.card)
				end
			end
		end
	end
	return found
end

local function take_step(): boolean
	steps_left -= 1
	return steps_left >= 0
end

local function find_targets(game: Game, player: Player, card: Piece, words: string, verb: string): { Target }
	local aim = read_aim(words)
	local found = {}
	if aim.how == "this" or aim.how == "it" then
		for _, target in if aim.how == "it" then last_targets else { card } do
			if units[target] or unit_of[target] and unit_of[target].profile.is_creature then
				table.insert(found, target)
			end
		end
	else
		found = candidates(aim, player, card)
		-- On a spell, "other" is than the targets of the sentence before.
		if aim.is_other and not profile_of[card].is_creature then
			for _, target in last_targets do
				local index = table.find(found, target)
				if index then
					table.remove(found, index)
				end
			end
		end
		if aim.how == "random" and #found > 1 then
			found = { found[game:roll(#found)] }
		elseif aim.how == "pick" then
			found = { take_step() and player:pick(verb, found) or nil }
		end
	end
	last_targets = found
	return found
end

local function find_units(game: Game, player: Player, card: Piece, words: string, verb: string): { Unit }
	local found = {}
	for _, target in find_targets(game, player, card, words, verb) do
		if unit_of[target] then
			table.insert(found, unit_of[target])
		end
	end
	needs_settling = true
	return found
end

-- Reading the cards

local function is_marked(cell: any): boolean
	return cell ~= nil and cell ~= false and cell ~= 0
		and not table.find({ "", "no", "n", "-", "–", "—", "нет", "не" }, fold_case(tostring(cell)))
end

local function read_profile(card: Piece): Profile
	local fields = card.fields
	local health = number_in(fields, "health") or 0
	local is_creature = health > 0
	local abilities = {}
	local triggers = {}
	local extra = 0
	for phrase, ability in ABILITIES do
		if card:says(phrase) then
			abilities[ability] = true
			extra += if ability == "harmless" then 0 else 0.7
		end
	end
	for phrase, on in TRIGGERS do
		if card:says(phrase) then
			triggers[on] = true
			extra += if on == "death" then -0.5 else 2
		end
	end
	abilities.guard = abilities.guard or is_marked(rawget(fields, "guard")) or nil

	local aura = nil
	local group, boost = card:says(AURA)
	if not group and is_creature then
		group, boost = card:says(GET)
	end
	if group then
		local attack, more_health = read_boost(boost)
		aura = table.freeze({ aim = read_aim(group), attack = attack, health = more_health })
		extra += 1.5 * (math.abs(attack) + math.abs(more_health))
	end

	local is_lasting = is_creature or aura ~= nil or next(triggers) ~= nil
	local needs = nil
	if not is_lasting and not card:says(SUMMON) and not card:says(SUMMON_SIZED) then
		local aims = { (select(2, card:says(DAMAGE))) }
		aims[#aims + 1] = card:says(HEAL)
		for phrase in NEED_CREATURES do
			aims[#aims + 1] = card:says(phrase)
		end
		for _, words in aims do
			local aim = read_aim(words)
			needs = needs or (aim.how == "pick" and not aim.heroes and aim) or nil
		end
	end
	return table.freeze({
		cost = number_in(fields, "cost") or 0,
		attack = number_in(fields, "attack") or 0,
		health = health,
		is_creature = is_creature,
		is_lasting = is_lasting,
		is_token = is_creature and number_in(fields, "cost") == nil,
		types = as_words(tostring(rawget(fields, "type") or "")),
		abilities = table.freeze(abilities),
		triggers = table.freeze(triggers),
		aura = aura,
		needs = needs,
		extra = extra,
	})
end

local function read_cards(game: Game)
	local by_row = {}
	for _, zone in { game.players[1].deck, game.players[2].deck, game.box } do
		for _, card in zone do
			local row = card.fields
			if by_row[row] == nil then
				-- The counters lie in the box too, and so may a token that is only printed.
				local is_card = zone ~= game.box
					or (rawget(row, "cost") or rawget(row, "health")) ~= nil
					or table.find(game.rows.cards, row) ~= nil
				by_row[row] = is_card and rawget(row, "name") ~= nil and read_profile(card)
			end
			profile_of[card] = by_row[row] or nil
		end
	end
	table.freeze(profile_of)
end

-- The field

local function show_abilities(unit: Unit)
	for _, ability in { "guard", "shield", "poison", "lifesteal" } do
		-- A printed keyword needs no note, but a shield can be lost.
		if unit.abilities[ability] and (ability == "shield" or not unit.profile.abilities[ability]) then
			unit.card["has_" .. ability] = true
		end
	end
end

local function can_attack(unit: Unit): boolean
	local abilities = unit.abilities
	return unit.attacks_made < (if abilities.twice then 2 else 1)
		and (not unit.is_new or abilities.charge or abilities.rush or false)
		and not unit.is_frozen
end

local function show_tiredness(unit: Unit)
	local is_tired = unit.profile.is_creature and not can_attack(unit)
	if is_tired ~= unit.is_tired then
		unit.is_tired = is_tired
		unit.card.tired = is_tired or nil
	end
end

local function enter(player: Player, card: Piece)
	local profile = profile_of[card]
	local unit: Unit = {
		card = card, profile = profile, owner = player, abilities = profile.abilities,
		own_attack = profile.attack, own_health = profile.health, turn_attack = 0, turn_health = 0,
		attack = profile.attack, health = profile.health, damage = 0, attacks_made = 0,
		is_new = true, is_tired = false, is_frozen = false, is_destroyed = false,
	}
	card:to(player.field)
	unit_of[card] = unit
	table.insert(units[player], unit)
	if profile.abilities.shield then
		show_abilities(unit)
	end
	show_tiredness(unit)
	needs_settling = true
end

-- A card that is in no deck goes back to the box.
local function leave(game: Game, unit: Unit, zone: Zone)
	local card = unit.card
	local own = units[unit.owner]
	table.remove(own, table.find(own, unit))
	unit_of[card] = nil
	card:to(if unit.is_from_box then game.box else zone)
	if unit.attack ~= unit.profile.attack or unit.shown_health then
		card.attack_now, card.health_now = nil, nil
	end
	if unit.is_tired then
		card.tired = nil
	end
	if unit.is_frozen or unit.abilities ~= unit.profile.abilities or unit.abilities.shield then
		card.frozen, card.has_guard, card.has_shield, card.has_poison, card.has_lifesteal = nil, nil, nil, nil, nil
	end
	needs_settling = true
end

local function set_ability(unit: Unit, ability: string, is_on: true?)
	unit.abilities = table.clone(unit.abilities)
	unit.abilities[ability] = is_on
end

-- Works out each creature's figures. A note is shown only where it differs from what is printed.
local function update_figures()
	local sources = nil
	for _, own in units do
		for _, unit in own do
			if unit.profile.aura then
				sources = sources or {}
				table.insert(sources, unit)
			end
		end
	end
	for _, own in units do
		for _, unit in own do
			local attack = unit.own_attack + unit.turn_attack
			local health = unit.own_health + unit.turn_health - unit.damage
			if sources then
				for _, source in sources do
					local aura = source.profile.aura
					if covers(aura.aim, source.owner, source.card, unit) then
						attack += aura.attack
						health += aura.health
					end
				end
			end
			attack = math.clamp(attack, 0, MAX_NUMBER)
			if attack ~= unit.attack then
				unit.attack = attack
				unit.card.attack_now = if attack ~= unit.profile.attack then attack else nil
			end
			if health > 0 and health ~= (unit.shown_health or unit.profile.health) then
				unit.shown_health = health
				unit.card.health_now = if health ~= unit.profile.health then health else nil
			end
			unit.health = health
		end
	end
end

local function trigger(unit: Unit, on: string)
	if unit.profile.triggers[on] and take_step() then
		last_targets = { unit.card }
		unit.card:play(unit.owner, on)
		needs_settling = true
	end
end

local function trigger_all(player: Player, on: string, except: Piece?)
	local own = units[player]
	for _, unit in own do
		if unit.profile.triggers[on] then
			-- One trigger may take another unit off the field, or bring a new one.
			for _, other in table.clone(own) do
				local is_there = unit_of[other.card] == other and (is_alive(other) or not other.profile.is_creature)
				if is_there and other.card ~= except then
					trigger(other, on)
				end
			end
			return
		end
	end
end

local function end_if_won(game: Game)
	local first, second = game.players[1], game.players[2]
	if first.life <= 0 then
		game:finish(if second.life <= 0 then "draw" else second)
	elseif second.life <= 0 then
		game:finish(first)
	end
end

-- Lets the dead die and their words be played, until nothing more happens. `player` is whose turn it is.
local function settle(game: Game, player: Player)
	while needs_settling do
		needs_settling = false
		update_figures()
		if #wounded > 0 then
			local waiting = wounded
			wounded = {}
			for _, unit in waiting do
				trigger(unit, "damage")
			end
			update_figures()
		end
		local dead = {}
		for _, owner in { player, player.left } do
			for _, unit in units[owner] do
				if unit.profile.is_creature and not is_alive(unit) then
					table.insert(dead, unit)
				end
			end
		end
		for _, unit in dead do
			leave(game, unit, unit.owner.grave)
		end
		for _, unit in dead do
			trigger(unit, "death")
			trigger_all(unit.owner, "friend's death")
		end
		end_if_won(game)
	end
end

-- Effects

local function heal(target: Target, points: number)
	local unit = unit_of[target]
	if unit then
		local healed = math.min(points, unit.damage)
		unit.damage -= healed
		unit.health += healed
		needs_settling = true
	elseif target.life < options.life then
		target.life = math.min(target.life + points, options.life)
	end
end

-- `abilities` are those of what deals the damage, and `player` is whose that is.
local function hurt(player: Player, abilities: { [string]: boolean }, target: Target, points: number)
	local unit = unit_of[target]
	if points <= 0 then
		return
	elseif not unit then
		target.life -= points
	elseif unit.abilities.shield then
		set_ability(unit, "shield", nil)
		target.has_shield = nil
		return
	else
		unit.damage += points
		unit.health -= points
		unit.is_destroyed = unit.is_destroyed or abilities.poison == true
		if unit.profile.triggers.damage then
			table.insert(wounded, unit)
		end
	end
	if abilities.lifesteal and target ~= player then
		heal(player, points)
	end
	needs_settling = true
end

-- Each card that an empty deck cannot give costs 1 life more than the last.
local function draw(player: Player, count: number)
	local limit = options.hand_limit
	for _ = 1, count do
		local is_full = limit > 0 and #player.hand >= limit
		if not player.deck:deal(if is_full then player.grave else player.hand) then
			player.fatigue = (player.fatigue or 0) + 1
			player.life -= player.fatigue
			needs_settling = true
			if player.life <= 0 or not take_step() then
				return
			end
		end
	end
end

local function discard(player: Player, count: number, at_random: string)
	local hand = player.hand
	for _ = 1, math.min(count, #hand) do
		local is_picked = at_random == "" and take_step()
		local card = if is_picked then player:pick("discard", hand) else hand[math.random(#hand)]
		card:to(player.grave)
	end
end

local function boost(game: Game, player: Player, card: Piece, words: string, figures: string, span: string?)
	local attack, health = read_boost(figures)
	amount = -health
	for _, unit in find_units(game, player, card, words, if attack + health < 0 then "weaken" else "strengthen") do
		if span and span ~= "" then
			unit.turn_attack += attack
			unit.turn_health += health
		else
			unit.own_attack += attack
			unit.own_health += health
		end
		unit.health += health
	end
end

-- A card of a deck is summoned from there, or else from the grave.
local function summon(game: Game, player: Player, count: number, name: any)
	last_targets = {}
	local named = { name = name }
	for _ = 1, math.min(count, options.field_size - #units[player]) do
		local card = game.box:where(named)[1]
		local is_from_box = card ~= nil
		local is_from_deck = not card and player.deck:count(named) > 0
		card = card or (if is_from_deck then player.deck else player.grave):where(named)[1]
		if not card then
			return
		end
		enter(player, card)
		unit_of[card].is_from_box = is_from_box
		table.insert(last_targets, card)
		if is_from_deck then
			player.deck:shuffle()
		end
	end
end

-- Checks, which run once before any game

-- "It" does not reach from a sentence that is played at once into a trigger, or back.
local function check_it(card: Piece): string?
	local has_it = false
	local has_subject: any = card:says(SUMMON) or card:says(SUMMON_SIZED) or card:says(WHEN_PLAYED)
	for _, phrase in { DAMAGE, HEAL, BOOST, GRANT, DESTROY, RETURN, FREEZE } do
		local words = if phrase == DAMAGE then select(2, card:says(phrase)) else card:says(phrase)
		has_it = has_it or words == "it"
		has_subject = has_subject or words and words ~= "it"
	end
	for phrase, on in TRIGGERS do
		local is_later = has_subject and not has_it and on == "end of turn" and (number_in(card, "health") or 0) == 0
		if card:says(phrase) and (has_it and not has_subject or is_later) then
			return "\"it\" would be this card itself. Name the target, or join the two sentences with \"and\""
		end
	end
	return nil
end

local function check_counts(game: Game, card: Piece, ...: any): string?
	for _, slot in { ... } do
		if slot == "it" and check_it(card) then
			return check_it(card)
		elseif type(slot) == "number" and slot < 0 then
			return "its number is below 0: write it without the minus sign"
		elseif slot == "this" and (number_in(card, "health") or 0) == 0 then
			return "this card has no `health`, so it is no creature"
		end
	end
	return nil
end

local function check_summon(game: Game, card: Piece, ...: any): string?
	local name = select(-1, ...)
	for _, row in game.rows.cards do
		if row.name == name and (number_in(row, "health") or 0) == 0 then
			return `{name} has no \`health\`, so it is no creature`
		end
	end
	return check_counts(game, card, ...)
end

local function check_one_aura(game: Game, card: Piece, group: string, figures: string): string?
	for _, phrase in { AURA, GET } do
		local first_group, first_figures = card:says(phrase)
		local is_standing = phrase == AURA or (number_in(card, "health") or 0) > 0
		if first_group and is_standing and (first_group ~= group or first_figures ~= figures) then
			return "a card has room for one standing boost: write both figures in one sentence, as \"+1/+1\""
		end
	end
	return nil
end

rules.phrases = {
	[DAMAGE] = function(game: Game, player: Player, card: Piece, points: number, words: string)
		amount = points
		local abilities = (unit_of[card] or profile_of[card]).abilities
		for _, target in find_targets(game, player, card, words, "hit") do
			hurt(player, abilities, target, points)
		end
	end,
	[HEAL] = function(game: Game, player: Player, card: Piece, words: string, points: number)
		amount = points
		for _, target in find_targets(game, player, card, words, "heal") do
			heal(target, points)
		end
	end,
	[GAIN_LIFE] = function(game: Game, player: Player, card: Piece, points: number)
		player.life += points
	end,

	[BOOST] = boost,
	-- As a creature's own sentence, it is a standing effect. On a spell or after "When …", it happens once.
	[GET] = {
		play = function(game: Game, player: Player, card: Piece, words: string, figures: string)
			local group, standing = card:says(GET)
			if not (profile_of[card].is_creature and group == words and standing == figures) then
				boost(game, player, card, words, figures)
			end
		end,
		check = check_one_aura,
	},
	[AURA] = { check = check_one_aura },
	[GRANT] = function(game: Game, player: Player, card: Piece, words: string, keyword: string)
		amount = 0
		local ability = ABILITIES[keyword]
		for _, unit in find_units(game, player, card, words, if ability == "harmless" then "freeze" else "strengthen") do
			set_ability(unit, ability, true)
			show_abilities(unit)
			show_tiredness(unit)
		end
	end,

	[DESTROY] = function(game: Game, player: Player, card: Piece, words: string)
		for _, unit in find_units(game, player, card, words, "destroy") do
			unit.is_destroyed = true
		end
	end,
	[RETURN] = function(game: Game, player: Player, card: Piece, words: string)
		local limit = options.hand_limit
		local is_self = words == "this" or words == "it" and last_targets[1] == card
		local has_died = profile_of[card].is_creature and card.zone == player.grave
		if is_self and has_died and (limit == 0 or #player.hand < limit) then
			card:to(player.hand)
		end
		for _, unit in find_units(game, player, card, words, "send_back") do
			local owner = unit.owner
			leave(game, unit, if limit > 0 and #owner.hand >= limit then owner.grave else owner.hand)
		end
	end,
	[FREEZE] = function(game: Game, player: Player, card: Piece, words: string)
		for _, unit in find_units(game, player, card, words, "freeze") do
			unit.is_frozen = true
			unit.frozen_in_turn = turns
			unit.card.frozen = true
			show_tiredness(unit)
		end
	end,

	[SUMMON] = {
		play = function(game: Game, player: Player, card: Piece, count: number, name: any)
			summon(game, player, count, name)
		end,
		check = check_summon,
	},
	[SUMMON_SIZED] = {
		play = function(game: Game, player: Player, card: Piece, count: number, attack: number, health: number, name: any)
			summon(game, player, count, name)
		end,
		check = check_summon,
	},

	[DRAW] = function(game: Game, player: Player, card: Piece, count: number)
		draw(player, count)
	end,
	[THEY_DRAW] = function(game: Game, player: Player, card: Piece, count: number)
		draw(player.left, count)
	end,
	[DISCARD] = function(game: Game, player: Player, card: Piece, count: number, at_random: string)
		discard(player, count, at_random)
	end,
	[THEY_DISCARD] = function(game: Game, player: Player, card: Piece, count: number, at_random: string)
		discard(player.left, count, at_random)
	end,
	[MANA] = function(game: Game, player: Player, card: Piece, count: number)
		player.mana = (player.mana or 0) + count
	end,
	[CRYSTALS] = function(game: Game, player: Player, card: Piece, count: number)
		player.crystals = math.max(player.crystals, math.min(player.crystals + count, options.max_mana))
	end,

	[WHEN_PLAYED] = function(game: Game, player: Player, card: Piece, effect: Effect)
		effect(player)
	end,
}

for phrase, play in rules.phrases do
	if type(play) == "function" then
		rules.phrases[phrase] = { play = play, check = check_counts }
	end
end
for phrase, on in TRIGGERS do
	rules.phrases[phrase] = { on = on }
end
rules.phrases[RETURN].check = function(game: Game, card: Piece, words: string): string?
	local is_unclear = words == "it" and card:says("When another friendly creature dies, {effect}")
	return if is_unclear then "only this card can be returned when another dies: write \"return this\"" else check_counts(game, card, words)
end
for phrase, ability in ABILITIES do
	rules.phrases[phrase] = {
		check = function(game: Game, card: Piece): string?
			local fits_a_spell = ability == "lifesteal" or ability == "poison"
			return if fits_a_spell then nil else check_counts(game, card, "this")
		end,
	}
end

-- The game

-- With no sides, the zones have shared each card's copies equally. The odd ones are dealt here.
local function share_without_sides(game: Game)
	local odd = {}
	for _, player in game.players do
		for _, card in player.deck do
			if profile_of[card].is_token then
				card:to(game.box)
			end
		end
	end
	for _, card in game.box do
		if profile_of[card] and not profile_of[card].is_token then
			table.insert(odd, card)
		end
	end
	local first, second = game.players[1].deck, game.players[2].deck
	while #odd > 0 do
		(table.remove(odd, math.random(#odd)) :: Piece):to(if #first < #second then first else second)
	end
	first:shuffle()
	second:shuffle()
end

function rules.setup(game: Game)
	for _, name in OPTIONS do
		options[name] = game.rules[name]
	end
	table.freeze(options)
	read_cards(game)
	if not game.players[1].side then
		share_without_sides(game)
	end
	for _, player in game.players do
		units[player] = {}
		player.life = options.life
		player.crystals = options.start_mana - 1
		local count = options.hand_size + (if player.seat == 2 then options.second_player_cards else 0)
		if #player.deck > 0 then
			player.deck:deal(player.hand, math.min(count, #player.deck))
		end
	end
	if options.second_player_mana > 0 then
		game.players[2].mana = options.second_player_mana
	end
end

local function playable_cards(player: Player): { Piece }
	local mana = player.mana
	local has_room = #units[player] < options.field_size
	local found = {}
	local hand = player.hand
	for index = 1, #hand do
		local card = hand[index]
		local profile = profile_of[card]
		if profile.cost <= mana and (has_room or not profile.is_lasting) then
			if not profile.needs or #candidates(profile.needs, player, card) > 0 then
				table.insert(found, card)
			end
		end
	end
	return found
end

local function possible_attacks(player: Player): { { Target } }
	local enemy = player.left
	local attacks = {}
	local guards = nil
	for _, unit in units[enemy] do
		if unit.abilities.guard then
			guards = guards or {}
			table.insert(guards, unit)
		end
	end
	for _, unit in units[player] do
		if unit.is_tired or unit.attack == 0 or not unit.profile.is_creature or unit.abilities.harmless then
			continue
		end
		if not guards and (not unit.is_new or unit.abilities.charge) then
			table.insert(attacks, { unit.card, enemy })
		end
		for _, other in guards or units[enemy] do
			if other.profile.is_creature then
				table.insert(attacks, { unit.card, other.card })
			end
		end
	end
	return attacks
end

local function play(game: Game, player: Player, card: Piece)
	local profile = profile_of[card]
	player.mana -= profile.cost
	if profile.is_lasting then
		enter(player, card)
	else
		card:to(player.grave)
	end
	last_targets = { card }
	card:play(player)
	if not profile.is_creature then
		settle(game, player)
		trigger_all(player, "spell", card)
	end
end

local function fight(game: Game, player: Player, card: Piece, target: Target)
	local unit = unit_of[card]
	local defender = unit_of[target]
	unit.attacks_made += 1
	if unit.profile.triggers.attack then
		trigger(unit, "attack")
		settle(game, player)
	end
	if unit_of[card] ~= unit then
		return
	end
	show_tiredness(unit)
	if unit_of[target] == defender then
		hurt(player, unit.abilities, target, unit.attack)
		if defender then
			hurt(defender.owner, defender.abilities, card, defender.attack)
		end
	end
end

local function end_turn(game: Game, player: Player)
	trigger_all(player, "end of turn")
	player.mana = nil
	for owner, own in units do
		for _, unit in own do
			if unit.turn_attack ~= 0 or unit.turn_health ~= 0 then
				-- Health that was lent for a turn takes that much damage away with it.
				unit.damage = math.max(unit.damage - math.max(unit.turn_health, 0), 0)
				unit.turn_attack, unit.turn_health = 0, 0
				needs_settling = true
			end
			if unit.is_frozen and owner == player and unit.frozen_in_turn < turns then
				unit.is_frozen = false
				unit.card.frozen = nil
			end
		end
	end
	settle(game, player)
	if turns == 2 * options.rounds then
		local lead = player.life - player.left.life
		game:finish(if lead > 0 then player elseif lead < 0 then player.left else "draw")
	end
end

function rules.turn(game: Game, player: Player)
	turns += 1
	steps_left = MAX_STEPS
	player.crystals = math.min(player.crystals + 1, options.max_mana)
	player.mana = (player.mana or 0) + player.crystals
	for _, unit in units[player] do
		unit.is_new, unit.attacks_made = false, 0
		show_tiredness(unit)
	end
	trigger_all(player, "start of turn")
	settle(game, player)
	draw(player, 1)
	settle(game, player)

	while take_step() do
		local verb, option = player:choose({
			play = playable_cards(player),
			attack = possible_attacks(player),
			end_turn = true,
		})
		if verb == "play" then
			play(game, player, option)
		elseif verb == "attack" then
			fight(game, player, option[1], option[2])
		else
			break
		end
		settle(game, player)
	end
	end_turn(game, player)
end

rules.lines = {
	hit = { en = "{player} aims it at {1}", ru = "{player} выбирает цель: {1}", bg = "{player} избира цел: {1}" },
	heal = { en = "{player} heals {1}", ru = "{player} исцеляет: {1}", bg = "{player} лекува: {1}" },
	strengthen = { en = "{player} strengthens {1}", ru = "{player} усиливает: {1}", bg = "{player} подсилва: {1}" },
	weaken = { en = "{player} weakens {1}", ru = "{player} ослабляет: {1}", bg = "{player} отслабва: {1}" },
	destroy = { en = "{player} destroys {1}", ru = "{player} уничтожает: {1}", bg = "{player} унищожава: {1}" },
	freeze = { en = "{player} freezes {1}", ru = "{player} замораживает: {1}", bg = "{player} замразява: {1}" },
	send_back = { en = "{player} sends {1} back", ru = "{player} возвращает в руку: {1}", bg = "{player} връща в ръката: {1}" },
	end_turn = { en = "{player} ends the turn", ru = "{player} заканчивает ход", bg = "{player} завършва хода си" },
}

-- The bots. They count in figures: a 3/2 is worth about 5, and so is a card that costs 2.

local WIN = 1000

local function worth(unit: Unit): number
	return 1.2 * unit.attack + 0.8 * unit.health + unit.profile.extra
end

local function total_attack(player: Player, only_ready: boolean): number
	local total = 0
	for _, unit in units[player] do
		if not (only_ready and unit.is_tired) and not unit.abilities.harmless then
			total += unit.attack
		end
	end
	return total
end

-- What it is worth to a player that so much damage is dealt to a target.
local function rate_damage(player: Player, target: Target, points: number): number
	local unit = unit_of[target]
	local rating
	if not unit then
		local life = target.life
		rating = if points >= life then WIN else points * (0.35 + 3 / life)
	elseif unit.abilities.shield then
		rating = if points > 0 then 1 else 0
	else
		rating = if points >= unit.health then worth(unit) else 0.3 * points
	end
	return if (if unit then unit.owner else target) == player then -rating else rating
end

local function rate_target(player: Player, verb: string, target: Target, points: number): number
	local unit = unit_of[target]
	local sign = if (if unit then unit.owner else target) == player then 1 else -1
	if verb == "hit" then
		return rate_damage(player, target, points)
	elseif verb == "heal" then
		local missing = if unit then unit.damage else math.max(options.life - target.life, 0)
		return sign * math.min(missing, points) * (if unit then 0.8 else 0.35 + 3 / math.max(target.life, 1))
	elseif not unit then
		return 0
	elseif verb == "strengthen" then
		return sign * (math.max(-2 * points, 2) + (if unit.is_tired then 0 else 1) + 0.1 * unit.health)
	elseif verb == "weaken" then
		return -sign * (if points >= unit.health then worth(unit) else 1 + 0.2 * unit.attack)
	elseif verb == "freeze" then
		return if unit.is_frozen then 0 else -sign * 0.6 * unit.attack
	end
	return -sign * worth(unit) * (if verb == "destroy" then 1 else 0.6)
end

local function rate_aim(player: Player, card: Piece, verb: string, words: string?, points: number): number
	local aim = words and read_aim(words)
	if not aim or aim.how == "this" or aim.how == "it" then
		return if aim then 1 else 0
	end
	local targets = candidates(aim, player, card)
	local sum, most = 0, -WIN
	for _, target in targets do
		local rating = rate_target(player, verb, target, points)
		sum += rating
		most = math.max(most, rating)
	end
	if #targets == 0 then
		return 0
	end
	return if aim.how == "all" then sum elseif aim.how == "pick" then most else sum / #targets
end

-- What the sentences of a card would bring if it were played now.
local function rate_words(player: Player, card: Piece): number
	local points, hit = card:says(DAMAGE)
	local healed, healing = card:says(HEAL)
	local rating = rate_aim(player, card, "hit", hit, points) + rate_aim(player, card, "heal", healed, healing)
	for phrase, verb in NEED_CREATURES do
		local words, figures = card:says(phrase)
		if phrase == BOOST and not words then
			words, figures = card:says(GET)
		end
		if words then
			local attack, health = 0, 0
			if phrase == BOOST then
				attack, health = read_boost(figures)
			end
			rating += rate_aim(player, card, if attack + health < 0 then "weaken" else verb, words, -health)
		end
	end
	local drawn = card:says(DRAW) or 0
	local summoned = card:says(SUMMON) or card:says(SUMMON_SIZED) or 0
	return rating
		+ (if drawn > #player.deck then -drawn else drawn * (if #player.hand < 6 then 2.5 else 1))
		+ 3 * math.min(summoned, options.field_size - #units[player])
		+ 0.5 * (card:says(GAIN_LIFE) or 0)
		+ 2 * math.min(card:says(THEY_DISCARD) or 0, #player.left.hand)
		+ (if #player.hand > 1 then 2 * (card:says(MANA) or 0) else 0)
		+ (if player.crystals < options.max_mana then 3 * (card:says(CRYSTALS) or 0) else 0)
		+ (if card:says(WHEN_PLAYED) then 3 + profile_of[card].cost else 0)
end

local function rate_play(player: Player, card: Piece): number
	local profile = profile_of[card]
	if profile.is_lasting then
		return 50 + 2 * profile.cost + 1
	end
	-- A spell is kept until it is worth most of its cost, or the hand has nothing better to do.
	local rating = rate_words(player, card)
	local threshold = if #player.hand > 5 or #player.deck == 0 then 0 else 0.9 * profile.cost + 0.5
	return if rating > threshold then 50 + rating else -1
end

local function rate_attack(player: Player, unit: Unit, target: Target): number
	local enemy = player.left
	local defender = unit_of[target]
	local ready = total_attack(player, true)
	if not defender then
		return if ready >= enemy.life then WIN else rate_damage(player, target, unit.attack)
	end
	local dealt = rate_damage(player, target, if unit.abilities.poison then defender.health else unit.attack)
	local taken = rate_damage(player, unit.card, if defender.abilities.poison then unit.health else defender.attack)
	if total_attack(enemy, false) + 2 >= player.life then
		dealt *= 3
	elseif defender.abilities.guard and ready >= defender.health then
		dealt += 0.7 * unit.attack
	end
	return dealt + taken
end

function rules.value(game: Game, player: Player): number
	local value = player.life + 2 * #player.hand
	for _, unit in units[player] do
		value += worth(unit)
	end
	return value
end

rules.bots = {
	greedy = function(game: Game, player: Player, verb: string, option: any): number
		if verb == "end_turn" then
			return 0
		elseif verb == "play" then
			return rate_play(player, option)
		elseif verb == "attack" then
			return rate_attack(player, unit_of[option[1]], option[2])
		elseif verb == "discard" then
			return math.abs(profile_of[option].cost - player.crystals)
		end
		return rate_target(player, verb, option, amount)
	end,
}

return rules
