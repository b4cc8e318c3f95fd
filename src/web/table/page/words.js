// The page's own words, in English, Russian and Bulgarian. The translations are model-written.
// All that is said of the game itself comes from the server, in the terminal's words.

const LANGUAGES = ["en", "ru", "bg"];

const WORDS = {
  yourTurn: ["Your turn!", "Твой ход!", "Твой ред е!"],
  turnOfHere: ["{}: your turn!", "{}: твой ход!", "{}: твой ред е!"],
  turnOf: ["{} to play…", "Ход: {}…", "На ход: {}…"],
  tapGlow: ["Tap something that glows.", "Нажми на то, что светится.", "Докосни нещо, което свети."],
  whatNow: ["{}: what now?", "{}: что сделать?", "{}: какво да стане?"],
  cancel: ["Cancel", "Отмена", "Отказ"],
  throwDie: ["Throw!", "Бросай!", "Хвърли!"],
  thrown: ["Thrown: {}", "Выпало: {}", "Падна се: {}"],
  you: ["you", "ты", "ти"],
  score: ["Score: {}", "Счёт: {}", "Точки: {}"],
  faceDown: ["face down", "рубашкой вверх", "с лицето надолу"],
  turned: ["turned over", "другой стороной", "от другата страна"],
  empty: ["empty", "пусто", "празно"],
  table: ["Table", "Стол", "Маса"],

  hint: ["Hint", "Подсказка", "Подсказка"],
  thinking: ["Thinking…", "Думаю…", "Мисля…"],
  tryThis: ["Try this: {}", "Попробуй: {}", "Опитай: {}"],
  undo: ["Undo", "Отменить", "Върни"],
  rules: ["Rules", "Правила", "Правила"],
  page: ["Page {}", "Страница {}", "Страница {}"],
  log: ["What happened", "Что было", "Какво стана"],
  menu: ["Menu", "Меню", "Меню"],
  close: ["Close", "Закрыть", "Затвори"],
  pace: ["Speed", "Скорость", "Скорост"],
  slow: ["Slow", "Медленно", "Бавно"],
  usual: ["Normal", "Обычно", "Нормално"],
  fast: ["Fast", "Быстро", "Бързо"],

  youWin: ["You win!", "Победа!", "Ти печелиш!"],
  gameOver: ["The game is over", "Игра окончена", "Край на играта"],
  stuck: ["Nobody can win any more.", "Никто уже не может победить.", "Вече никой не може да спечели."],
  again: ["Play again", "Сыграть ещё", "Играй пак"],
  newGame: ["New game", "Новая игра", "Нова игра"],
  leave: ["End this game and set up another", "Закончить эту игру и начать другую", "Спри тази игра и започни друга"],

  passTo: ["Pass the screen: {}", "Передай экран: {}", "Подай екрана: {}"],
  noPeeking: ["Everyone else, look away!", "Остальные, не подглядывайте!", "Другите да не гледат!"],
  showMine: ["It's me. Show my cards", "Это я. Показать мои карты", "Аз съм. Покажи картите ми"],
  undoAsked: ["{} would like to take a move back.", "{}: можно отменить ход?", "{}: може ли да върна ход?"],
  undoWaits: ["Waiting for the others to agree…", "Ждём согласия остальных…", "Чакаме другите да се съгласят…"],
  agree: ["All right", "Можно", "Може"],
  refuse: ["No", "Нет", "Не"],
  invite: ["Join from a phone", "Играть с телефона", "Играй от телефон"],
  scan: [
    "Each scans their own code, on the same Wi-Fi. Whoever does not plays on this screen.",
    "Каждый сканирует свой код в той же сети Wi-Fi. Остальные играют на этом экране.",
    "Всеки сканира своя код в същата Wi-Fi мрежа. Останалите играят на този екран.",
  ],
  joined: ["has joined", "за столом", "е на масата"],

  whoPlays: ["Who is playing?", "Кто играет?", "Кой играе?"],
  player: ["Player {}", "Игрок {}", "Играч {}"],
  human: ["Person", "Человек", "Човек"],
  random: ["Easy", "Лёгкий", "Лесен"],
  greedy: ["Clever", "Умный", "Умен"],
  mcts: ["Strong", "Сильный", "Силен"],
  learnt: ["Trained", "Обученный", "Обучен"],
  bot: ["bot", "бот", "бот"],
  addPlayer: ["Add a player", "Добавить игрока", "Добави играч"],
  removePlayer: ["One fewer", "Убрать игрока", "Махни играч"],
  variant: ["Which version?", "Какой вариант?", "Кой вариант?"],
  standard: ["Standard", "Обычный", "Обикновен"],
  mends: ["plays better", "играется лучше", "играе се по-добре"],
  language: ["Language", "Язык", "Език"],
  start: ["Play!", "Играть!", "Играй!"],
  waiting: ["The next game is being set up…", "Готовим следующую игру…", "Подготвяме следващата игра…"],

  offline: ["No connection. Trying again…", "Нет связи. Пробуем снова…", "Няма връзка. Опитваме пак…"],
  closed: ["This table has closed.", "Этот стол закрыт.", "Тази маса е затворена."],
  stale: [
    "The game's files have an error. The terminal shows it.",
    "В файлах игры ошибка. Она показана в терминале.",
    "Във файловете на играта има грешка. Вижте терминала.",
  ],
  refused: [
    "That game cannot be dealt. The terminal says why.",
    "Такую игру нельзя начать. Причина в терминале.",
    "Тази игра не може да започне. Причината е в терминала.",
  ],
  failed: [
    "The rules went wrong here. The terminal says where.",
    "В правилах ошибка. Она показана в терминале.",
    "В правилата има грешка. Вижте терминала.",
  ],
  unsaved: [
    "The latest moves could not be saved. The terminal says why.",
    "Последние ходы не удалось сохранить. Причина в терминале.",
    "Последните ходове не можаха да се запишат. Причината е в терминала.",
  ],
  rulesChanged: ["The rules have changed.", "Правила изменились.", "Правилата се промениха."],

  game: ["Game {}", "Игра {}", "Игра {}"],
  step: ["Step {}", "Шаг {}", "Стъпка {}"],
  first: ["First", "В начало", "В началото"],
  previous: ["Back", "Назад", "Назад"],
  play: ["Play", "Смотреть", "Пусни"],
  pause: ["Pause", "Пауза", "Пауза"],
  next: ["Next", "Дальше", "Напред"],
  last: ["Last", "В конец", "В края"],
};

/** @typedef {keyof typeof WORDS} Word */

/**
 * In the page's language, or else in English.
 * @param {Word} word
 * @param {string | number} [filling] Takes the place of `{}`.
 */
export function say(word, filling = "") {
  const language = LANGUAGES.indexOf(document.documentElement.lang.toLowerCase().split(/[-_]/)[0]);
  return WORDS[word][Math.max(language, 0)].replace("{}", () => String(filling));
}
