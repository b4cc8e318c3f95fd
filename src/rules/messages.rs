//! The message catalogue of the game log and its prompts, in English, Russian and Bulgarian. The
//! translations are model-written.
//!
//! Each entry is one line, so that its three templates can be compared at a glance. `Wording` fills
//! them in.

macro_rules! messages {
    ($($name:ident $en:literal $ru:literal $bg:literal,)*) => {
        /// Names a message template. `{0}` stands for a line's first term. A noun lists its plural
        /// forms, separated by bars.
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
    Player "Player {0}" "Игрок {0}" "Играч {0}",
    OwnZone "Player {0}'s {1}" "{1} игрока {0}" "{1} на играч {0}",
    The "the {0}" "{0}" "{0}",
    ACard "a card" "карта" "карта",
    APiece "a piece" "фишка" "пул",
    Cards "card|cards" "карта|карты|карт" "карта|карти",
    Pieces "piece|pieces" "фишка|фишки|фишек" "пул|пула",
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
    GivenUp "Given up as deadlocked after {0}" "Тупик, игра остановлена через {0}" "Без изход след {0}",
    AtLimit "Unfinished at the limit of {0}" "Игра не окончена за {0}" "Играта не завърши за {0}",
    Left "Left unfinished after {0}" "Игра прервана через {0}" "Играта е прекъсната след {0}",
    WithScores "{0}: {1}." "{0}. Счёт: {1}." "{0}. Резултат: {1}.",

    Does "{0} {1}." "{0}: {1}." "{0}: {1}.",
    DoesWith "{0} {1} {2}." "{0}: {1} — {2}." "{0}: {1} — {2}.",
    Chooses "{0} chooses \"{1}\"." "{0} выбирает «{1}»." "{0} избира „{1}“.",
    ChoosesInSecret "{0} chooses in secret." "{0} выбирает втайне." "{0} избира тайно.",
    Goes "{0} goes from {1} to {2}." "{0}: {1} → {2}." "{0}: {1} → {2}.",
    Go "{0} go from {1} to {2}." "{0}: {1} → {2}." "{0}: {1} → {2}.",
    IsShown "{0} is shown." "Показано: {0}." "Показва се: {0}.",
    IsShuffled "{0} is shuffled." "Перемешано: {0}." "Разбърква се: {0}.",
    IsRefilled "{1} is shuffled into {0}." "Перемешано: {1} → {0}." "Разбърква се: {1} → {0}.",
    RunsOut "{0} runs out: {1} of {2} are dealt." "Не хватает: {0}. Роздано {1} из {2}." "Не стига: {0}. Раздадени {1} от {2}.",
    Thrown "The throw is {0}." "Выпало: {0}." "Падна се: {0}.",
    Has "{0} has {1}." "{0}: {1}." "{0} има {1}.",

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

/// The names that games most often give their zones and verbs. A game translates others under
/// `[labels]`.
pub(super) const WORDS: &[[&str; 3]] = &[
    ["bank", "банк", "банка"],
    ["bid", "ставка", "залог"],
    ["box", "коробка", "кутия"],
    ["build", "построить", "построй"],
    ["buy", "купить", "купи"],
    ["cell", "клетка", "поле"],
    ["deck", "колода", "тесте"],
    ["discard", "сброс", "изхвърлени"],
    ["done", "готово", "готово"],
    ["draw", "взять карту", "тегли"],
    ["flip", "перевернуть", "обърни"],
    ["give", "отдать", "дай"],
    ["hand", "рука", "ръка"],
    ["hold", "остановиться", "спри"],
    ["keep", "оставить", "запази"],
    ["left wall", "левая стена", "лява стена"],
    ["market", "рынок", "пазар"],
    ["mat", "дом", "къща"],
    ["move", "ходить", "премести"],
    ["number", "цифра", "цифра"],
    ["pass", "пас", "пас"],
    ["pick", "выбрать", "избери"],
    ["pile", "колода", "тесте"],
    ["place", "поставить", "постави"],
    ["play", "сыграть", "изиграй"],
    ["pull", "вытянуть", "изтегли"],
    ["red", "Красные", "Червените"],
    ["right wall", "правая стена", "дясна стена"],
    ["roll", "бросить", "хвърли"],
    ["score", "счёт", "точки"],
    ["square", "клетка", "поле"],
    ["steal", "забрать", "вземи"],
    ["stop", "стоп", "спри"],
    ["swap", "поменять", "смени"],
    ["table", "стол", "маса"],
    ["take", "взять", "вземи"],
    ["trade", "обменяться", "размени"],
    ["trick", "взятка", "взятка"],
    ["trump", "козырь", "коз"],
    ["white", "Белые", "Белите"],
];
