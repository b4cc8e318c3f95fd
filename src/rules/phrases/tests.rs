use super::*;

/// Phrases that start with "When" or "Guard" are no actions.
fn book(phrases: &[&str], aliases: &[(&str, &str)]) -> Phrasebook {
    let mut book = Phrasebook::default();
    for phrase in phrases {
        let is_action = !phrase.starts_with("When") && *phrase != "Guard";
        book.add_phrase(Pattern::parse(phrase).unwrap(), is_action);
    }
    for (alias, meaning) in aliases {
        let pattern = Pattern::parse(alias).unwrap();
        book.add_alias(pattern, meaning, AliasOrigin::Game).unwrap();
    }
    book.read_columns(|column| match column {
        "name" => ["Hex", "Old Mill", "Old", "Wolf", "Fairy"]
            .map(String::from)
            .into(),
        _ => Vec::new(),
    });
    book
}

const PHRASES: &[&str] = &[
    "Draw(s) {n} card(s)",
    "+{n} :coin:",
    "Each other player {effect}",
    "When this dies, {effect}",
    "Guard",
    "{effect}, then {effect}",
    "Give +{n}/+{n}",
    "Miss a turn/go",
    "Gain {n} {name}",
    "Go (straight )to (the) {name}",
    "Each other player draws a card",
    "Pay \\(all\\) and\\/or {colour}",
    "Иди вперёд на {n}",
];

/// Calls as `phrase(arguments)`, by the phrases' places.
fn shown(calls: &[Call]) -> String {
    let argument = |argument: &Argument| match argument {
        Argument::Number(number) => number.to_string(),
        Argument::Value { value, .. } => value.clone(),
        Argument::Listed(parts) => parts.iter().map(ValuePart::text).collect(),
        Argument::Effect(calls) => shown(calls),
    };
    let call = |call: &Call| {
        let arguments: Vec<_> = call.arguments.iter().map(argument).collect();
        format!("{}({})", call.phrase, arguments.join(", "))
    };
    calls.iter().map(call).collect::<Vec<_>>().join(" ")
}

fn read(book: &Phrasebook, sentence: &str) -> Result<String, Mismatch> {
    Matcher::new(book).read(sentence).map(|calls| shown(&calls))
}

#[test]
fn sentences_fill_the_slots_of_their_phrases() {
    let book = book(PHRASES, &[]);
    for (sentence, expected) in [
        ("Draw three cards", "0(3)"),
        ("DRAW  A card", "0(1)"),
        ("draws -1 cards", "0(-1)"),
        ("Draw twenty-one cards", "0(21)"),
        ("+ 2:Coin:", "1(2)"),
        ("Each other player draws 2 cards", "2(0(2))"),
        ("Each other player draws a card", "10()"),
        (
            "When this dies, draw a card, then +1 :coin:",
            "3(5(0(1), 1(1)))",
        ),
        (
            "Miss a go, then miss a turn, then draw a card",
            "5(7(), 5(7(), 0(1)))",
        ),
        ("Give +2/+3", "6(2, 3)"),
        ("Gain two Hexes", "8(2, Hex)"),
        ("Gain 2 wolves", "8(2, Wolf)"),
        ("Gain 2 fairies", "8(2, Fairy)"),
        ("Go straight to the old mill", "9(Old Mill)"),
        ("Go to Old", "9(Old)"),
        ("иди вперед на две", "12(2)"),
    ] {
        assert_eq!(read(&book, sentence), Ok(expected.into()), "{sentence}");
    }
}

#[test]
fn a_near_miss_matches_nothing() {
    let book = book(PHRASES, &[]);
    for sentence in [
        "Draw cards",
        "Draw 1.5 cards",
        "Draw - 3 cards",
        "Draw 99999999999999999999 cards",
        "Do not draw a card",
        "Draw a card again",
        "Drew a card",
        "When this dies draw a card",
        "Each other player guard",
        "Give +2",
        "Gain a Dragon",
        "Pay (all) and/or red",
        "",
    ] {
        assert_eq!(read(&book, sentence), Err(Mismatch::Unknown), "{sentence}");
    }
}

#[test]
fn two_phrases_with_as_many_fixed_words_tie() {
    let book = book(
        &[
            "Draw {n} card(s)",
            "Draw(s) {n} card/cards",
            "Then {effect}",
        ],
        &[],
    );
    assert_eq!(read(&book, "Draw 2 cards"), Err(Mismatch::Tie(0, 1)));
    assert_eq!(read(&book, "Then draw 2 cards"), Err(Mismatch::Tie(0, 1)));
    assert_eq!(read(&book, "Draws 2 cards"), Ok("1(2)".into()));
}

#[test]
fn an_alias_stands_for_other_sentences() {
    let aliases = [
        ("Stuck in the mud!", "Miss a turn"),
        ("Hop {n}", "Draw {n} cards. +{n} :coin:. Stuck in the mud."),
        ("Boost {n} by {n}", "Give +{n}/+{n}"),
        ("Twice {effect}", "{effect}. {effect}"),
        ("Well done", ""),
        ("Miss a turn", "Miss a turn"),
        ("Ping", "Pong"),
        ("Pong", "Ping"),
    ];
    let book = book(PHRASES, &aliases);
    for (sentence, expected) in [
        ("Hop two", "0(2) 1(2) 7()"),
        ("Each other player hop 3", "2(0(3) 1(3) 7())"),
        ("Boost 1 by 2", "6(1, 2)"),
        ("Twice stuck in the mud", "7() 7()"),
        ("Well done", ""),
    ] {
        assert_eq!(read(&book, sentence), Ok(expected.into()), "{sentence}");
    }
    let unknown = Mismatch::UnknownMeaning {
        alias: PHRASES.len() + 7,
        sentence: "Ping".into(),
    };
    assert_eq!(read(&book, "Ping"), Err(unknown));
}

#[test]
fn hostile_phrases_and_sentences_meet_a_limit() {
    let is_limit =
        |book: &Phrasebook, sentence: &str| matches!(read(book, sentence), Err(Mismatch::Limit(_)));
    let splits = book(&["x", "{effect} {effect} {effect} {effect} y"], &[]);
    assert!(is_limit(&splits, &("x ".repeat(300) + "z y")));
    let optional = book(&[&"(x) ".repeat(100)], &[]);
    assert!(is_limit(&optional, &("x ".repeat(50) + "y")));
    let nested = book(&["x", "so {effect}"], &[]);
    assert!(is_limit(&nested, &("so ".repeat(100_000) + "x")));

    let laughs: Vec<_> = (0..12)
        .map(|n| (format!("a{n}"), format!("a{}. ", n + 1).repeat(9)))
        .collect();
    let laughs: Vec<_> = laughs.iter().map(|(a, b)| (&a[..], &b[..])).collect();
    assert!(is_limit(&book(&["a12"], &laughs), "a0"));

    for phrase in [
        "(a)".repeat(20),
        "(".repeat(500),
        "{n}".repeat(17),
        "x ".repeat(600),
    ] {
        assert!(
            matches!(Pattern::parse(&phrase), Err(PatternError::Limit(_))),
            "{phrase}"
        );
    }
}

#[test]
fn a_malformed_phrase_is_refused() {
    for phrase in [
        "",
        "Draw {n",
        "Draw {}",
        "card(s",
        "cards)",
        "Draw ({n})",
        "Stop. Go",
    ] {
        assert!(
            matches!(Pattern::parse(phrase), Err(PatternError::Invalid(_))),
            "{phrase}"
        );
    }
}

#[test]
fn the_nearest_phrase_is_a_sentence_that_matches() {
    let book = book(PHRASES, &[]);
    for (typed, sentence, likeness) in [
        ("Drwa 4 cards", "Draw 4 cards", Likeness::Close),
        ("Lose a turn", "Miss a turn", Likeness::Close),
        (
            "When this dies draw a crad",
            "When this dies, draw a card",
            Likeness::Close,
        ),
        ("Go to the Old Mil", "Go to the Old Mill", Likeness::Close),
        ("Give +2/+3 now", "Give +2/+3", Likeness::Close),
        (
            "You trip on a root, so miss a turn",
            "Miss a turn",
            Likeness::Part,
        ),
        ("Everybody misses one turn", "Miss a turn", Likeness::Far),
    ] {
        let expected = Suggestion {
            sentence: sentence.into(),
            likeness,
        };
        assert_eq!(nearest(&book, typed), Some(expected), "{typed}");
    }
}

#[test]
fn a_word_list_gives_its_value_to_phrases_and_aliases() {
    let phrases = ["Hit {target}", "Draw {n}"];
    let aliases = [
        ("Strike {target} {now}", "Hit {target}"),
        ("{effect}, {effect}", "{effect}. {effect}"),
    ];
    let mut book = book(&phrases, &aliases);
    for (list, wording, value) in [
        ("target", "each {name}", "each {name}"),
        ("target", "all (the) {name}", "each {name}"),
        ("now", "(at once)", ""),
        ("endless", "{endless} more", ""),
    ] {
        book.add_wording(list, Pattern::parse(wording).unwrap(), value)
            .unwrap();
    }
    book.add_phrase(Pattern::parse("Ask for {endless}").unwrap(), true);
    book.read_columns(|_| vec!["Wolf".into(), "Серый волк".into()]);

    assert_eq!(read(&book, "Hit all the Wolves").unwrap(), "0(each Wolf)");
    assert_eq!(
        read(&book, "Strike all Серых волков").unwrap(),
        "0(each Серый волк)"
    );
    let list = read(&book, "Draw 1, draw 2, strike each wolf at once, draw 3");
    assert_eq!(list.unwrap(), "1(1) 1(2) 0(each Wolf) 1(3)");
    assert_eq!(read(&book, "Hit all the Foxes"), Err(Mismatch::Unknown));
    assert!(matches!(
        read(&book, "Ask for more"),
        Err(Mismatch::Limit(_))
    ));
    assert_eq!(
        nearest(&book, "Hitt all Wolves").unwrap().sentence,
        "Hit all Wolves"
    );
}
