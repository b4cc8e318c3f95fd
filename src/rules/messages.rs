//! The message catalogue of the game log and its prompts, in English, Russian and Bulgarian. The
//! translations are model-written.
//!
//! Each entry is one line, so that its three templates can be compared at a glance. `Wording` fills
//! them in.

macro_rules! messages {
    ($($name:ident $en:literal $ru:literal $bg:literal,)*) => {
        /// Names a message template. `{0}` stands for a line's first term, and `{0:is/are}` agrees
        /// with it. A noun lists its plural forms, separated by bars.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum MessageId { $($name,)* }

        impl MessageId {
            pub(super) fn templates(self) -> [&'static str; 3] {
                match self { $(MessageId::$name => [$en, $ru, $bg],)* }
            }
        }
    };
}

messages! {
    Sentence "{0}." "{0}." "{0}.",
    Pair "{0} {1}" "{0} {1}" "{0} {1}",
    Bracketed "{0} ({1})" "{0} ({1})" "{0} ({1})",
    And "{0} and {1}" "{0} и {1}" "{0} и {1}",
    Heading "{0}:" "{0}:" "{0}:",
    Bare "{0}" "{0}" "{0}",
    Capitalised "{0}" "{0}" "{0}",
    Labelled "{0}: {1}" "{0}: {1}" "{0}: {1}",
    Quoted "{0}" "«{0}»" "„{0}“",
    Players "Players {0}" "Игроки {0}" "Играчи {0}",
    Player "Player {0}" "Игрок {0}" "Играч {0}",
    OwnZone "Player {0}'s {1}" "{1} игрока {0}" "{1} на играч {0}",
    The "the {0}" "{0}" "{0}",
    ACard "a card" "карта" "карта",
    APiece "a piece" "фишка" "пул",
    Cards "card|cards" "карта|карты|карт" "карта|карти",
    Pieces "piece|pieces" "фишка|фишки|фишек" "пул|пула",
    ACardObject "a card" "карту" "карта",
    APieceObject "a piece" "фишку" "пул",
    CardsObject "card|cards" "карту|карты|карт" "карта|карти",
    PiecesObject "piece|pieces" "фишку|фишки|фишек" "пул|пула",
    ADie "a die" "кубик" "зар",
    Dice "die|dice" "кубик|кубика|кубиков" "зар|зара",
    OddPoints "{0} points" "{0} очк." "{0} т.",
    Nothing "nothing" "ничего" "нищо",
    OtherPoints "other points" "прочие очки" "други точки",
    HiddenPieces "hidden pieces" "скрытые карты" "скрити карти",
    Turns "turn|turns" "ход|хода|ходов" "ход|хода",
    Points "point|points" "очко|очка|очков" "точка|точки",
    Empty "empty" "пусто" "празно",
    Yes "yes" "да" "да",
    No "no" "нет" "не",

    Wins "{0} wins after {1}" "Победа за {1}: {0}" "{0} печели след {1}",
    TeamWins "{0} win after {1}" "Победа за {1}: {0}" "{0} печелят след {1}",
    AllWin "Everyone wins after {0}" "Общая победа за {0}" "Всички печелят след {0}",
    Lost "The game is lost after {0}" "Игра проиграна за {0}" "Играта е загубена след {0}",
    Drawn "A draw after {0}" "Ничья за {0}" "Равенство след {0}",
    Tied "{0} share first place after {1}" "{0} делят первое место за {1}" "{0} си делят първото място след {1}",
    GivenUp "Given up as deadlocked after {0}" "Тупик, игра остановлена через {0}" "Без изход след {0}",
    AtLimit "Unfinished at the limit of {0}" "Игра не окончена за {0}" "Играта не завърши за {0}",
    Left "Left unfinished after {0}" "Игра прервана через {0}" "Играта е прекъсната след {0}",
    WithScores "{0}: {1}." "{0}. Счёт: {1}." "{0}. Резултат: {1}.",

    Chooses "{0} chooses \"{1}\"." "{0} выбирает «{1}»." "{0} избира „{1}“.",
    ChoosesInSecret "{0} chooses in secret." "{0} выбирает втайне." "{0} избира тайно.",
    PicksInSecret "{0} secretly picks {1}." "{0} втайне выбирает {1}." "{0} тайно избира {1}.",
    DoesNothing "{0} {1} nothing" "{0} ничего не {1}" "{0} не {1} нищо",
    IsDealt "{0} is dealt {1}." "{0} получает {1}." "{0} получава {1}.",
    Goes "{0} {0:goes/go} {1}." "{0} кладут {1}." "{0} {0:отива/отиват} {1}.",
    Moves "{0} {0:moves/move} {1}." "{0} передвигают {1}." "{0} се {0:мести/местят} {1}.",
    IsPut "{0} {0:is/are} placed {1}." "{0} кладут {1}." "{0} се {0:поставя/поставят} {1}.",
    IsLaidOut "{0} are laid out." "На столе раскладывают {0}." "На масата се нареждат {0}.",
    IsTurnedUp "{0} {0:is/are} turned up." "Открывают {0}." "{0:Обръща/Обръщат} се {0}.",
    IsDiscarded "{0} {0:is/are} discarded." "{0} сбрасывают." "{0:Изхвърля/Изхвърлят} се {0}.",
    IsSetAside "{0} {0:is/are} set aside." "{0} откладывают." "{0:Отделя/Отделят} се {0}.",
    Leaves "{0} {0:goes/go} back in the box." "{0} убирают в коробку." "{0} се {0:връща/връщат} в кутията.",
    IsShown "{0} {0:is/are} shown." "Показывают {0}." "{0:Показва/Показват} се {0}.",
    IsShuffled "{0} {0:is/are} shuffled." "{0} перемешивают." "Разбърква се {0}.",
    IsRefilled "{0} {0:is/are} shuffled to make a new {1}." "{0} перемешивают: теперь это {1}." "Разбъркват {0}: това вече е {1}.",
    Reshuffles "{2} shuffles {0} to make a new {1}." "{2} перемешивает {0}: теперь это {1}." "{2} разбърква {0}: това вече е {1}.",
    RunsOut "{0} {0:has/have} run out." "{0} уже разобрали." "Свърши {0}.",
    RunsShort "{0} {0:runs/run} out: {1} of {2} are dealt." "{0} разобрали: роздано {1} из {2}." "Свърши {0}: раздадени {1} от {2}.",
    Thrown "The throw is {0}." "Выпало: {0}." "Падна се: {0}.",
    Has "{0} now {0:has/have} {1}." "{0} теперь {0:имеет/имеют} {1}." "{0} вече {0:има/имат} {1}.",
    Scores "{0} scores {1}." "{0} получает {1}." "{0} печели {1}.",
    ScoresFor "{0} scores {1} for {2}." "{0} получает {1} за {2}." "{0} печели {1} за {2}.",
    Loses "{0} loses {1}." "{0} теряет {1}." "{0} губи {1}.",
    LosesFor "{0} loses {1} for {2}." "{0} теряет {1} за {2}." "{0} губи {1} за {2}.",

    PlayerObject "Player {0}" "игрока {0}" "играч {0}",
    OnPlayer "on Player {0}" "на игрока {0}" "срещу играч {0}",
    ToPlayer "to Player {0}" "игроку {0}" "на играч {0}",
    FromPlayer "from Player {0}" "у игрока {0}" "от играч {0}",
    WithPlayer "with Player {0}" "с игроком {0}" "с играч {0}",
    Oneself "themselves" "себя" "себе си",
    Their "their {0}" "{0}" "{0}",
    On "on {0}" "на {0}" "върху {0}",
    In "in {0}" "в {0}" "в {0}",
    To "to {0}" "на {0}" "на {0}",
    From "from {0}" "({0})" "от {0}",
    For "for {0}" "на {0}" "за {0}",
    With "with {0}" "({0})" "с {0}",
    FromSite "from {0}" "с поля {0}" "от {0}",
    FromTile "from the {0}" "с плитки {0}" "от {0}",
    RightOf "to the right of the {0}" "справа от плитки {0}" "вдясно от {0}",
    LeftOf "to the left of the {0}" "слева от плитки {0}" "вляво от {0}",
    Above "above the {0}" "над плиткой {0}" "над {0}",
    Below "below the {0}" "под плиткой {0}" "под {0}",
    OnTable "on the table" "на стол" "на масата",
    FromTable "from the table" "со стола" "от масата",
    TurnedRight "turned right" "с поворотом вправо" "със завъртане надясно",
    TurnedLeft "turned left" "с поворотом влево" "със завъртане наляво",
    TurnedRound "upside down" "вверх ногами" "наопаки",
    TurnedBy "turned {0}°" "с поворотом на {0}°" "със завъртане на {0}°",
    North "at the top" "сверху" "горе",
    NorthEast "at the top right" "справа сверху" "горе вдясно",
    East "on the right" "справа" "вдясно",
    SouthEast "at the bottom right" "справа снизу" "долу вдясно",
    South "at the bottom" "снизу" "долу",
    SouthWest "at the bottom left" "слева снизу" "долу вляво",
    West "on the left" "слева" "вляво",
    NorthWest "at the top left" "слева сверху" "горе вляво",
    Centre "in the middle" "посередине" "в средата",

    Plays "{0} plays {1}." "{0}: ход {1}." "{0}: ход {1}.",
    PlaysAndTurns "{0} plays {1} and turns {2}." "{0}: ход {1}, перевёрнуто: {2}." "{0}: ход {1}, обръща {2}.",
    Chips "chip|chips" "фишка|фишки|фишек" "пул|пула",
    HasNoMove "{0} has no move, and passes." "{0}: хода нет, пас." "{0}: няма ход, пас.",

    A "a {0}" "{0}" "{0}",
    Another "another" "другая" "друга",
    Builds "{0} builds {1}." "{0} строит: {1}." "{0} строи: {1}.",
    BuildsAndDraws "{0} builds {1} and draws {2}." "{0} строит: {1}. Из колоды: {2}." "{0} строи: {1}. Тегли: {2}.",
    Swaps "{0} swaps {1} for {2}." "{0} меняет: {1} → {2}." "{0} сменя: {1} → {2}.",
    Steals "{0} plays a {1} and steals {2} from Player {3}{4}{5}."
        "{0} играет цифру {1} и забирает у игрока {3}: {2}{4}{5}." "{0} играе {1} и взема от играч {3}: {2}{4}{5}.",
    WhoDraws ", who draws a card" "; тот берёт карту" "; другият тегли карта",
    AndLays ", and lays it" "; часть сразу идёт в дом" "; частта веднага влиза в къщата",
    Pulls "{0} pulls {1} from Player {2}." "{0} тянет у игрока {2}: {1}." "{0} тегли от играч {2}: {1}.",
    Trades "{0} trades {1} with Player {2} for {3}."
        "{0} меняется с игроком {2}: {1} → {3}." "{0} разменя с играч {2}: {1} → {3}.",
    HasNothingToDo "{0} has nothing to do, and passes." "{0} пропускает ход." "{0} пропуска хода си.",
    Stranded "{0} now has too few cards ever to win." "{0}: карт слишком мало, победить уже нельзя." "{0} вече има твърде малко карти, за да спечели.",
    NobodyCanWin "The game is deadlocked: everyone has too few cards to win."
        "Тупик: у всех слишком мало карт для победы." "Без изход: всички имат твърде малко карти, за да спечелят.",
    NothingCanChange "The game is deadlocked: nothing can change."
        "Тупик: ничего не может измениться." "Без изход: нищо не може да се промени.",
    PileAndDiscards "Pile {0}, discards {1}" "В колоде {0}, в сбросе {1}" "В тестето {0}, изхвърлени {1}",

    Seeded "{0}, seed {1}" "{0}, расклад {1}" "{0}, разбъркване {1}",
    Human "human" "человек" "човек",
    TerminalHelp
        "Type a move, its number, or enough of its words.\n`hint` suggests one, `undo` takes yours back, `rules` explains the game, and `quit` leaves."
        "Введите ход, его номер или начало его слов.\nМожно также ввести: подсказка, назад, правила, выход."
        "Въведете ход, номера му или началото на думите му.\nМоже да въведете и: съвет, назад, правила, изход.",
    LegalMoves "Legal moves: {0}" "Возможные ходы: {0}" "Възможни ходове: {0}",
    PickExactly "Pick {0}." "Выберите: {0}." "Изберете: {0}.",
    PickBetween "Pick {0} to {1}." "Выберите от {0} до {1}." "Изберете от {0} до {1}.",
    PickedSoFar "Picked so far: {0}." "Уже выбрано: {0}." "Избрано дотук: {0}.",
    SeveralAtOnce "You may type several at once, such as `1 2`."
        "Можно ввести сразу несколько, например: 1 2." "Може да въведете няколко наведнъж, например: 1 2.",
    Try "Try {0}." "Попробуйте: {0}." "Опитайте: {0}.",
    WhichOfThese "Which of these?" "Какой из этих?" "Кой от тези?",
    TakenBack "{0} takes a move back." "{0}: ход взят назад." "{0}: ходът е върнат.",
    NothingToUndo "There is no move to take back." "Отменять нечего." "Няма ход за връщане.",
    NoRulebook "This game has no rulebook." "У этой игры нет текста правил." "Тази игра няма текст с правила.",
    HideCards "Press Enter to hide your cards." "Нажмите Enter, чтобы спрятать свои карты." "Натиснете Enter, за да скриете картите си.",
    TakeKeyboard "{0}, take the keyboard and press Enter." "{0}, возьмите клавиатуру и нажмите Enter." "{0}, вземете клавиатурата и натиснете Enter.",
    BotFailed "A bot could not think ahead, so it plays at random where that happens."
        "Бот не смог просчитать ход и в таких случаях ходит наугад." "Ботът не успя да обмисли хода и в такива случаи играе наслуки.",

    NotLegal "`{0}` is not a legal move: {1}." "«{0}» — так ходить нельзя: {1}." "„{0}“ не е позволен ход: {1}.",
    HelpListsThem "`help` lists them" "введите «помощь», чтобы увидеть ходы" "въведете „помощ“, за да видите ходовете",
    MustMove "a player who can move must" "если ход есть, пропускать нельзя" "който има ход, трябва да играе",
    BoardEnds "the board ends at {0}" "доска кончается на {0}" "дъската свършва на {0}",
    CellTaken "that cell is taken" "эта клетка занята" "това поле е заето",
    CentreFirst "the four centre cells are filled first" "сначала заполняют четыре клетки в центре" "първо се запълват четирите полета в центъра",
    TurnsNone "a chip there would turn none" "фишка там ничего не перевернёт" "пул там не обръща нищо",
    NoneToDraw "no card can be drawn" "карту взять негде" "няма карта за теглене",
    StillToDraw "cards can still be drawn" "карты в колоде ещё есть" "все още има карти за теглене",
    TradesInstead "these rules trade cards instead" "по этим правилам картами меняются" "по тези правила картите се разменят",
    NotInHand "that card is not in the hand" "этой карты нет в руке" "тази карта не е в ръката",
    NoPart "that card is no part of a house" "эта карта — не часть дома" "тази карта не е част от къща",
    OutOfOrder "a house takes one foundation, then its two walls, then its roof"
        "сначала фундамент, потом две стены, потом крыша" "първо е основата, после двете стени, накрая покривът",
    OtherKind "the foundation is of another kind" "фундамент от другого дома" "основата е от друга къща",
    TakesNumber "that takes a number {0}" "для этого нужна цифра {0}" "за това трябва цифра {0}",
    NoSuchPart "that player has no such part, or a wall stands on it"
        "у игрока нет такой части, или на ней стоит стена" "играчът няма такава част или върху нея има стена",
    MustAct "a player passes only when nothing else is legal"
        "пропустить ход можно, только если других нет" "пас може само когато няма друг ход",
}
