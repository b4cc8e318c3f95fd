//! What the columns of a list become, what `build` says of that, and what the cards then show.

use crate::list_games::page_texts;
use crate::support::Folder;
use crate::workbook::{xlsx_parts, xlsx_row, zipped};

/// What `build` prints of a list in a design.
#[track_caller]
fn said(list: &str, design: &str) -> String {
    let folder = Folder::with(&[("cards.csv", list)]);
    let run = folder.run(&format!("build cards.csv --design {design}"));
    run.succeeds().stdout
}

/// The pages' words, with no spaces.
#[track_caller]
fn printed(list: &str, flags: &str) -> Option<Vec<String>> {
    let folder = Folder::with(&[("cards.csv", list)]);
    folder.run(&format!("build cards.csv {flags}")).succeeds();
    page_texts(&folder, "out/cards.pdf")
}

#[test]
fn a_column_is_judged_by_its_heading_and_all_its_values() {
    let numbered: String = (1..=6).map(|n| format!("{n},Beast {n}\n")).collect();
    for (list, design, roles) in [
        (
            "Typ;Kategorie;Text\nW;Grund;Ein nasser Hund.\nS;Grund;Kalter Kaffee.\n",
            "party",
            "Typ → type, Kategorie → type, Text → title",
        ),
        (
            "text,value,feature\nBig garden,500,FAMILY\nLeaky roof,-200,NONE\nOld carpet,0,NONE\n",
            "modern",
            "text → title, value → figure, feature → line",
        ),
        (
            &format!("card,monster\n{numbered}"),
            "modern",
            "card → id, monster → title",
        ),
        (
            "Nom du sort,Coût,Effet\nFeu,2,Inflige deux blessures.\nEau,1,Soigne une blessure.\n",
            "fantasy",
            "Nom du sort → title, Coût → cost, Effet → text",
        ),
        (
            "nazwa,koszt,opis\nLis,2,Weź kurę.\nSowa,1,Spójrz na rękę.\n",
            "modern",
            "nazwa → title, koszt → cost, opis → text",
        ),
        (
            "name,size\nImp,Tiny\nOgre,Enormous\n",
            "fantasy",
            "size → line",
        ),
        (
            "name,a,b,c,d,e\nImp,1,2,3,4,5\nOgre,5,4,3,2,1\n",
            "modern",
            "a → table, b → table, c → table, d → table, e → table",
        ),
        (
            "name,flying,artist\nImp,TRUE,Unknown\nOgre,FALSE,Unknown\n",
            "modern",
            "flying → tag, artist → small",
        ),
        (
            "Spanish,English\nel perro,the dog\nla casa,the house\n",
            "party",
            "Spanish → title, English → answer",
        ),
        (
            "word,description\nfox,A small wild dog.\nowl,A bird of the night.\n",
            "party",
            "description → answer",
        ),
        (
            "name,text\nSing,Sing a song.\nHop,Hop round the table.\n",
            "party",
            "text → text",
        ),
        (
            "Krankenhaus,hospital\nHund,dog\nKatze,cat\n",
            "party",
            "name → title, text → answer",
        ),
    ] {
        let said = said(list, design);
        assert!(said.contains(roles), "{said}");
    }
}

#[test]
fn the_flags_that_build_suggests_work() {
    let folder = Folder::with(&[("cards.csv", "name,amount\nNap,3\nExam,2\n")]);
    let said = folder.run("build cards.csv").succeeds().stdout;
    assert!(
        said.contains("`amount` may be a number of copies") && said.contains("2 pieces"),
        "{said}"
    );
    for (flag, outcome) in [
        ("--set deck.cards.count=amount", "5 pieces"),
        ("--set deck.cards.columns.hide=amount", "amount → hidden"),
    ] {
        assert!(said.contains(flag), "{said}");
        let again = folder
            .run(&format!("build cards.csv {flag}"))
            .succeeds()
            .stdout;
        assert!(
            again.contains(outcome) && !again.contains("may be"),
            "{again}"
        );
    }
}

#[test]
fn a_list_with_no_headings_keeps_its_first_card_or_is_told_that_it_may_not_have() {
    for list in [
        "Flood;3;25;Every player loses one bridge and then draws a card\nThief;1;10;Take a card\nRest;2;5;Skip your next turn\n",
        "Alles Gute,Alt det bedste\nhallo,hej\nguten Tag,goddag\n",
        "Rain,wet,storm,drizzle\nHeat,hot,sunny,dry\nSnow,cold,white,flake\n",
        "zolnierz,5,atak,10,5\nmedyk,2,obrona,3,3\nczolg,9,atak,20,8\n",
        "cat,котка\ndog,куче\nhen,кокошка\n",
        "1;Who sings at dawn?;The cock does.\n2;What is six times seven?;42\n3;Who hoots?;Owls\n",
    ] {
        assert!(said(list, "modern").contains("3 pieces"), "{list}");
    }
    let doubt = "The first row is taken as headings";
    assert!(said("France,Paris\nPeru,Lima\nChad,N'Djamena\n", "party").contains(doubt));
    assert!(!said("Country,Capital\nPeru,Lima\nChad,N'Djamena\n", "party").contains(doubt));
}

#[test]
fn every_design_prints_a_table_in_order_a_true_tag_and_the_small_print() {
    let list = "name,text,zeta,alpha,mu,beta,pi,flying,cursed,artist\nImp,Deal one.,11,22,33,44,55,TRUE,FALSE,Anon\n";
    for design in [
        "plain",
        "storybook",
        "fantasy",
        "modern",
        "playing",
        "party",
    ] {
        let Some(pages) = printed(list, &format!("--design {design}")) else {
            return;
        };
        let front = pages[0].to_lowercase();
        for words in ["zeta11alpha22mu33beta44pi55", "flying", "anon", "dealone."] {
            assert!(front.contains(words), "{design}: {front}");
        }
        assert!(
            !front.contains("cursed") && !front.contains("true"),
            "{design}: {front}"
        );
    }
}

#[test]
fn a_back_says_the_title_or_the_folders_name_and_never_cards() {
    for (place, flags, title) in [
        ("Hedges", "", "Hedges"),
        ("Hedges", "--title 1066", "1066"),
        ("Downloads", "", "★"),
    ] {
        let file = format!("{place}/cards.csv");
        let folder = Folder::with(&[(&file, "name\nFox\n")]);
        folder
            .run(&format!("build {file} --design storybook -o out {flags}"))
            .succeeds();
        let Some(pages) = page_texts(&folder, "out/cards.pdf") else {
            return;
        };
        assert!(
            pages[1].contains(title) && !pages[1].contains("cards"),
            "{pages:?}"
        );
    }
}

#[test]
fn a_log_of_playtests_stops_nothing_and_a_columns_fault_is_one_finding() {
    let rows = |rows: &[&[&str]]| rows.iter().map(|row| xlsx_row(row)).collect::<String>();
    let log = rows(&[
        &["Date", "Players", "Winner", "Winner"],
        &["May", "3", "First", "Last"],
    ]);
    let cards = rows(&[
        &["name", "image"],
        &["Fox", "fox.eps"],
        &["Owl", "owl.eps"],
        &["Hen", "hen.eps"],
    ]);
    let folder = Folder::new();
    folder.write(
        "game.xlsx",
        zipped(&xlsx_parts(
            &[
                ("Playtests", "visible", &log),
                ("Beasts", "visible", &cards),
            ],
            "",
        )),
    );
    let checked = folder.run("check game.xlsx --json").json();
    let findings = checked["findings"].as_array().unwrap();
    assert_eq!(findings.len(), 1, "{checked}");
    assert_eq!(findings[0]["worksheet"], "Beasts");
    let (_, flag) = findings[0]["hint"]
        .as_str()
        .unwrap()
        .rsplit_once("with ")
        .unwrap();
    let built = folder.run(&format!("build game.xlsx {flag}")).succeeds();
    assert!(built.stdout.contains("3 pieces"));
}

#[test]
fn designs_curl_quotes_rule_blanks_and_leave_a_type_s_alone() {
    let list = "name,type,text\nFox,S,\"Say \"\"it's mine\"\" to ______.\\n*Sly*\"\n";
    let Some(pages) = printed(list, "--design fantasy") else {
        return;
    };
    assert!(
        pages[0].contains("“it’smine”") && pages[0].contains("Sly"),
        "{pages:?}"
    );
    assert!(!pages[0].contains(['*', '♠', '\\']), "{pages:?}");
}

#[test]
fn a_long_text_goes_on_to_the_back_whole_when_it_is_told_to() {
    let sentences: Vec<String> = (0..60)
        .map(|n| format!("This is rule number {n} of the card."))
        .collect();
    let list = format!("name,text\nTome,{}\n", sentences.join(" "));
    let flag = "--set deck.cards.overflow=back";
    let folder = Folder::with(&[("cards.csv", &list)]);
    folder
        .run("build cards.csv")
        .fails_with(&["text-overflow", flag]);
    let Some(pages) = printed(&list, flag) else {
        return;
    };
    let side_of = |sentence: &String| {
        pages
            .iter()
            .position(|page| page.contains(&sentence.replace(' ', "")))
    };
    let sides: Vec<_> = sentences.iter().map(side_of).collect();
    assert!(
        sides.is_sorted() && sides[0] == Some(0) && sides[59] == Some(1),
        "{sides:?}"
    );
}

#[test]
fn a_pdf_is_a_picture_only_under_a_heading_of_pictures() {
    let folder = Folder::with(&[
        ("fox.csv", "name\nFox\n"),
        (
            "cards.csv",
            "name,front,source\nFox,out/fox.pdf,rules.pdf\n",
        ),
        ("art.csv", "name,art\nFox,out/lost.pdf\n"),
    ]);
    folder.run("build fox.csv").succeeds();
    let said = folder.run("build cards.csv --force").stdout;
    assert!(said.contains("front → front, source → small"), "{said}");
    folder
        .run("build art.csv")
        .fails_with(&["missing-file", "lost.pdf"]);
}

/// The words of the sheets of a game file.
#[track_caller]
fn words_of(game: &str) -> String {
    crate::card::text_of(&Folder::with(&[("game.toml", game)]).pdf(""))
}

#[test]
fn a_cell_that_is_only_like_a_flag_a_colour_or_a_suit_is_printed() {
    for (keys, words) in [
        (
            "columns.tag = 'flying'\ncards = [{ name = 'Bat', flying = 'only at night' }]",
            "only at night",
        ),
        (
            "cards = [{ name = 'A', colour = 'белка' }, { name = 'B', colour = 'red' }]",
            "белка",
        ),
        (
            "cards = [{ name = 'A', colour = 'rotate' }, { name = 'B', colour = 'red' }]",
            "rotate",
        ),
        (
            "design = 'playing'\neach = { suit = ['W', 'C', 'S', 'P'], rank = [2] }",
            "C",
        ),
        (
            "size = '{{ size }}'\ncards = [{ name = 'Big', size = 'poker', artist = 'Ann' }, \
             { name = 'Small', size = '35mm', artist = 'Bob' }]",
            "Bob",
        ),
    ] {
        let printed = words_of(&format!("[deck.cards]\n{keys}"));
        assert!(printed.contains(words), "{keys}: {printed}");
    }
}

#[test]
fn text_goes_on_to_the_back_with_its_emphasis_and_never_over_an_answer() {
    let long = "The quick brown fox jumps over the lazy dog near the river bank. ".repeat(32);
    let long = long.trim();
    let game = |row: &str| {
        format!("[deck.cards]\noverflow = 'back'\ncolumns.hide = 'notes'\ncards = [{{ {row} }}]")
    };
    for row in [
        format!("name = 'A', text = '*{long}*', notes = ''"),
        format!("name = 'A', text = '<b>{long}</b>', notes = ''"),
        format!("name = 'A', text = '{long}', notes = '{long} {long}'"),
    ] {
        let printed = words_of(&game(&row));
        assert_eq!(printed.matches("quick").count(), 32);
        assert!(!printed.contains(['*', '<']), "{printed}");
    }
    let quiz = game(&format!(
        "question = 'Who?', text = '{long}', answer = 'Zebra', notes = ''"
    ));
    Folder::with(&[("game.toml", &quiz)])
        .run("build . --design party")
        .fails_with(&["text-overflow"]);
}

#[test]
fn rows_of_other_sizes_print_the_same_on_any_number_of_threads() {
    let row = |number: usize| {
        let size = if number == 31 { "" } else { "mini-us" };
        format!("The most noble and ancient order of knights {number},{size},🐉,Gain a coin.\n")
    };
    let cards = format!(
        "name,size,art,text\n{}",
        (0..64).map(row).collect::<String>()
    );
    let game = "[deck.cards]\ndesign = 'fantasy'\nsize = '{{ size }}'\ndata = 'cards.csv'\ncolumns.title = 'name'";
    let folder = Folder::with(&[("game.toml", game), ("cards.csv", &cards)]);
    let alone = folder.pdf("--threads 1");
    for threads in [2, 4] {
        assert!(folder.pdf(&format!("--threads {threads}")) == alone);
    }
}

#[test]
fn an_icon_of_the_games_own_is_its_art_with_colons_or_without() {
    let [bare, with_colons] = ["coin", ":coin:"].map(|art| {
        let game = format!(
            "icons.coin = 'mine.svg'\n[deck.cards]\ncards = [{{ name = 'A', art = '{art}' }}]"
        );
        let mine = crate::card::svg("<rect width='60' height='80' fill='#f0f'/>");
        Folder::with(&[("game.toml", &game), ("mine.svg", &mine)])
            .first_page("")
            .find([255, 0, 255])
    });
    assert!(bare.is_some());
    assert_eq!(bare, with_colons);
}
