//! What the usual headings of card lists mean, in the main European languages. The lists beyond
//! English are model-written.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Role;

/// The headings by which a column names its rows. Records hold those names, so this list and its
/// order must not change.
pub const NAMING: &str = "name title card card_name card_title question word prompt term phrase \
    front имя название име заглавие вопрос слово въпрос дума titel nom nombre frage";

/// Each role's headings, the likeliest first. `_` stands for a space.
const HEADINGS: [(Role, &str); 17] = [
    (Role::Title, NAMING),
    (
        Role::Title,
        "cardname kartenname bezeichnung begriff wort vorderseite titre mot recto carte titulo \
         pregunta palabra carta nome titolo domanda parola pergunta palavra naam vraag woord kaart \
         nazwa tytul pytanie slowo karta nazev jmeno otazka slovo namn fraga ord navn tittel \
         sporgsmal sporsmal nimi kysymys sana nev kerdes szo nume intrebare cuvant назва ім'я \
         питання карта όνομα τίτλος ερώτηση λέξη heading header headline",
    ),
    (
        Role::Cost,
        "cost mana mana_cost price цена стоимость kosten coût coste manacost preis prix costo \
         precio prezzo custo preco kost prijs koszt cena kostnad pris hinta вартість ціна κόστος",
    ),
    (
        Role::Type,
        "type card_type kind category faction class element тип вид категория typ tipo cardtype \
         kategorie kartentyp klasse fraktion categorie classe famille categoria clase faccion \
         soort kategoria rodzaj kategori tyyppi tipus категорія клас класс фракция τύπος \
         κατηγορία types subtype sub_type subtitle sub_title subtypes supertype topic theme thema tema тема group deck tribe \
         school rarity seltenheit rarete rareza rarita raridade rzadkosc редкость",
    ),
    (
        Role::Text,
        "text card_text rules rules_text rule description effect ability текст описание эффект \
         ефект texte texto beschreibung desc body content effects abilities action instruction \
         instructions task challenge details effekt fahigkeit regeln aufgabe inhalt kartentext \
         effet capacite pouvoir regles descripcion efecto habilidad reglas testo descrizione \
         effetto abilita descricao efeito habilidade tekst beschrijving omschrijving opis efekt \
         tresc popis beskrivning beskrivelse teksti kuvaus szoveg leiras descriere опис \
         способность задание κείμενο περιγραφή",
    ),
    (
        Role::Flavour,
        "flavour flavor flavour_text flavor_text quote lore цитата цитат flavortext flavourtext \
         fluff tagline motto zitat citation ambiance cita citazione citaat cytat citat",
    ),
    (
        Role::Art,
        "art artwork picture image img illustration photo drawing emoji картинка рисунок фото \
         картина рисунка bild pic portrait grafik foto dessin imagen dibujo ilustracion immagine \
         imagem afbeelding plaatje obraz obrazek grafika billede bilde kuva kep imagine \
         изображение зображення снимка εικόνα",
    ),
    (
        Role::Colour,
        "colour color цвет цвят farbe couleur colore cor kleur kolor barva farg farve farge vari \
         szin culoare колір χρώμα",
    ),
    (
        Role::Sign,
        "sign icon symbol значок знак символ icone symbole icono icona ikona ikon",
    ),
    (Role::Id, "id # card_id cardid"),
    (
        Role::Attack,
        "attack atk power strength атака сила angriff starke attaque force ataque fuerza attacco \
         forza aanval atak utok",
    ),
    (
        Role::Health,
        "health hp life toughness hit_points здоровье жизнь жизни здраве живот leben lebenspunkte \
         vie pv sante vida salud vita salute leven zycie zdrowie zivoty",
    ),
    (Role::Rank, "rank number value ранг достоинство число номер"),
    (Role::Suit, "suit масть боя palo seme naipe"),
    (
        Role::Answer,
        "answer solution definition translation back ответ отговор решение определение перевод \
         превод antwort réponse respuesta correct_answer correct meaning answers losung \
         ubersetzung bedeutung ruckseite traduction verso solucion traduccion definicion risposta \
         traduzione resposta traducao antwoord vertaling odpowiedz tlumaczenie odpoved preklad \
         svar oversattning vastaus valasz raspuns відповідь переклад απάντηση",
    ),
    (
        Role::Small,
        "no nr num № index idx row key slug code uuid guid ref serial order sort set expansion \
         edition version revision pack module artist illustrator author creator designer source \
         sources book page url link href license licence credit credits copyright attribution \
         status date created updated modified timestamp note notes comment comments remarks todo \
         file filename path layout template background font language lang tags nummer quelle \
         seite autor kunstler notiz notizen kommentar bemerkung erweiterung datum numero auteur \
         remarque commentaire extension fuente pagina nota notas fonte bron opmerking zrodlo uwagi \
         strona zdroj poznamka kalla источник автор примечание комментарий страница източник",
    ),
    (
        Role::Line,
        "english german french spanish italian portuguese dutch polish czech swedish russian \
         ukrainian bulgarian greek latin japanese chinese korean deutsch englisch franzosisch \
         spanisch francais anglais allemand espagnol espanol ingles italiano inglese portugues \
         nederlands engels polski angielski cesky anglicky svenska engelska русский английский \
         български английски en de fr es it pt nl pl cs sv ru uk bg country capital level points \
         score speed range duration damage defense defence size weight difficulty example hint",
    ),
];
/// Headings of pictures that are a whole side.
const FRONTS: &str = "front face recto vorderseite anverso fronte frente voorkant przod лицо лице";
const BACKS: &str = "back cardback backside reverse verso dos ruckseite reverso retro achterkant \
    rewers tyl rub baksida рубашка оборот гръб";
const QUESTIONS: &str = "question word term front prompt frage begriff wort mot terme pregunta palabra \
    domanda parola pergunta palavra vraag woord pytanie вопрос слово термин въпрос дума";
/// Headings that may or may not give the number of copies.
const AMOUNTS: &str = "amount count copies qty quantity number num nb n x cnt frequency freq copy repeat times how_many \
    number_of_cards number_of_copies card_count num_cards in_deck anzahl menge stuck nombre \
    quantite qte exemplaires cantidad copias quantita copie quantidade aantal ilosc liczba pocet \
    antal maara количество кол_во кількість брой";
/// Words that say nothing of what a column is, as in `Name of the card` or `image file`.
const FILLERS: &str = "the of card cards karte carte carta de del della la du der file filename \
    path url src link en english";

/// A heading's words, in lower case and without accents, numbers or anything in brackets.
fn words(heading: &str) -> Vec<String> {
    let heading = heading
        .split(['(', '['])
        .find(|part| !part.trim().is_empty());
    let mut spaced = String::new();
    let mut before = ' ';
    for c in heading.unwrap_or_default().nfd() {
        if c.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        if c.is_alphabetic() || "#№'".contains(c) {
            spaced.extend(c.to_lowercase().map(|c| if c == 'ł' { 'l' } else { c }));
        } else if !is_combining_mark(c) {
            spaced.push(' ');
        }
        before = c;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// The heading without its number, which is the same for `clue 1` and `Clue2`.
pub fn stem(heading: &str) -> String {
    words(heading).join(" ")
}

fn is_among(list: &str, stem: &str) -> bool {
    list.split(' ').any(|known| self::stem(known) == stem)
}

/// What a heading says of its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meaning {
    pub role: Role,
    /// Among the headings of that role. Less is likelier.
    pub rank: usize,
    /// Whether all of the heading is known, and not only its chief word.
    pub is_exact: bool,
}

/// `Role::Line` stands for a heading that is known to be one, and has no part of its own.
pub fn meaning(heading: &str) -> Option<Meaning> {
    /// Puts a guess from one word after every whole heading.
    const INEXACT_RANK: usize = 10_000;
    static KNOWN: LazyLock<HashMap<String, (Role, usize)>> = LazyLock::new(|| {
        let all = HEADINGS.iter();
        let all = all.flat_map(|(role, words)| words.split(' ').map(move |word| (*role, word)));
        let mut known = HashMap::new();
        for (rank, (role, word)) in all.enumerate() {
            let key = if word.is_ascii() {
                word.replace('_', " ")
            } else {
                stem(word)
            };
            known.entry(key).or_insert((role, rank));
        }
        known
    });

    let mut words = words(heading);
    let is_numbered = heading.contains(|c: char| c.is_ascii_digit());
    if let Some(&(role, rank)) = KNOWN.get(&words.join(" ")) {
        return Some(Meaning {
            role,
            rank: rank + if is_numbered { INEXACT_RANK } else { 0 },
            is_exact: !is_numbered,
        });
    }
    // `Nom du sort` has its chief word first, and `Spell name` last.
    let is_romance = words
        .get(1)
        .is_some_and(|word| is_among("of de du del della di do da", word));
    words.retain(|word| !FILLERS.split(' ').any(|filler| filler == word));
    let chief = if is_romance {
        words.first()
    } else {
        words.last()
    };
    let &(role, rank) = KNOWN.get(&words.join(" ")).or_else(|| KNOWN.get(chief?))?;
    Some(Meaning {
        role,
        rank: rank + INEXACT_RANK,
        is_exact: false,
    })
}

/// `Role::Front` or `Role::Back`, for a heading such as `back` or `Front image`.
pub fn side(heading: &str) -> Option<Role> {
    let mut words = words(heading);
    words.retain(|word| {
        let is_art = meaning(word).is_some_and(|known| known.role == Role::Art);
        !is_art && !is_among(FILLERS, word)
    });
    let sides = [(Role::Front, FRONTS), (Role::Back, BACKS)];
    let found = sides
        .into_iter()
        .find(|(_, list)| is_among(list, &words.join(" ")));
    found.map(|(role, _)| role)
}

/// Whether it heads something to be answered or explained.
pub fn asks(heading: &str) -> bool {
    is_among(QUESTIONS, &stem(heading))
}

pub fn may_be_copies(heading: &str) -> bool {
    heading.trim() == "#" || is_among(AMOUNTS, &stem(heading))
}
