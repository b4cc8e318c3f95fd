//! The words that gamepress itself prints on sheets, boxes and virtual tables.
//!
//! They are in English, Russian and Bulgarian. A game's own words are translated in its files.

/// The phrases of one language. `phrase` fills in each `{}`.
pub struct Words {
    /// Takes the sheet's number and the number of sheets.
    pub sheet: &'static str,
    /// Takes the set's number and the number of sets.
    pub set: &'static str,
    pub front: &'static str,
    pub back: &'static str,
    pub fold: &'static str,
    /// The label of the ruler that checks a sheet's scale.
    pub ruler: &'static str,
    /// Takes the tile's number and the number of tiles.
    pub tile: &'static str,
    /// Each takes the tile's number and its neighbour's.
    pub flap: &'static str,
    pub seam: &'static str,
    /// The key to a box's marks: cut, fold and glue.
    pub box_key: [&'static str; 3],
    /// The places and buttons of a virtual table.
    pub hand: &'static str,
    pub discard: &'static str,
    pub sit: &'static str,
    pub shuffle: &'static str,
    pub refill: &'static str,
    pub deal: &'static str,
    pub collect: &'static str,
    /// What to do with a drawing sheet.
    pub draw: &'static str,
    /// The steps for a leaflet: cut it out, fold it in half, and fold it like a concertina.
    pub leaflet: [&'static str; 3],
}

const ENGLISH: Words = Words {
    sheet: "Sheet {} of {}",
    set: "Set {} of {}",
    front: "front",
    back: "back",
    fold: "fold on the dashed line",
    ruler: "50 mm",
    tile: "tile {} of {}",
    flap: "Tile {}: glue tile {} here",
    seam: "Tile {}: cut this edge and glue it onto tile {}",
    box_key: ["cut", "fold", "glue"],
    hand: "hand",
    discard: "discard",
    sit: "click to sit",
    shuffle: "Shuffle",
    refill: "Refill",
    deal: "Deal one each",
    collect: "Collect and shuffle",
    draw: "Draw inside the frames. Then take a photo of the whole sheet, with all four corners.",
    leaflet: [
        "Cut along the solid line.",
        "Fold the upside-down half behind.",
        "Fold in a zigzag.",
    ],
};

const RUSSIAN: Words = Words {
    sheet: "Лист {} из {}",
    set: "Набор {} из {}",
    front: "лицо",
    back: "оборот",
    fold: "согните по пунктиру",
    ruler: "50 мм",
    tile: "часть {} из {}",
    flap: "Часть {}: приклейте сюда часть {}",
    seam: "Часть {}: обрежьте этот край и наклейте на часть {}",
    box_key: ["разрез", "сгиб", "клей"],
    hand: "рука",
    discard: "сброс",
    sit: "сесть здесь",
    shuffle: "Перемешать",
    refill: "Пополнить",
    deal: "Раздать по одной",
    collect: "Собрать и перемешать",
    draw: "Рисуй внутри рамок. Потом сфотографируй весь лист, со всеми четырьмя углами.",
    leaflet: [
        "Вырежьте по сплошной линии.",
        "Загните перевёрнутую половину назад.",
        "Сложите гармошкой.",
    ],
};

const BULGARIAN: Words = Words {
    sheet: "Лист {} от {}",
    set: "Комплект {} от {}",
    front: "лице",
    back: "гръб",
    fold: "сгънете по пунктира",
    ruler: "50 мм",
    tile: "част {} от {}",
    flap: "Част {}: залепете тук част {}",
    seam: "Част {}: изрежете този ръб и го залепете върху част {}",
    box_key: ["срез", "сгъвка", "лепило"],
    hand: "ръка",
    discard: "изхвърлени",
    sit: "седни тук",
    shuffle: "Разбъркай",
    refill: "Допълни",
    deal: "Раздай по една",
    collect: "Събери и разбъркай",
    draw: "Рисувай в рамките. После снимай целия лист, с четирите му ъгъла.",
    leaflet: [
        "Изрежете по плътната линия.",
        "Прегънете обърнатата половина назад.",
        "Сгънете на хармоника.",
    ],
};

impl Words {
    /// English for any language that has no words of its own.
    pub fn of(lang: &str) -> &'static Words {
        match lang.to_lowercase().split(['-', '_']).next() {
            Some("ru") => &RUSSIAN,
            Some("bg") => &BULGARIAN,
            _ => &ENGLISH,
        }
    }
}

/// Puts two numbers in the places of a phrase's `{}`.
pub fn phrase(pattern: &str, first: usize, second: usize) -> String {
    pattern
        .replacen("{}", &first.to_string(), 1)
        .replacen("{}", &second.to_string(), 1)
}
