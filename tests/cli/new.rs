//! `gamepress new`, `schema` and `completions`.

use crate::samples::{image, svg};
use crate::support::Folder;

const DOT: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>"#;

fn showing(pictures: &[&str]) -> String {
    svg(&pictures.iter().map(|href| image(href)).collect::<String>())
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn the_starter_is_clean_and_comes_with_its_schema() {
    let folder = Folder::new();
    folder.run("new mine").succeeds();
    assert_eq!(
        folder.run("check mine --strict --json").succeeds().codes(),
        [""; 0]
    );
    assert!(text(&folder, "mine/game.toml").starts_with("#:schema ./game.schema.json\n"));
    assert_eq!(
        text(&folder, "mine/game.schema.json"),
        folder.run("schema").succeeds().stdout
    );
}

#[test]
fn a_copy_of_each_bundled_game_prints_the_same_pieces() {
    let folder = Folder::new();
    for game in folder.run("list --json").json()["games"]
        .as_array()
        .unwrap()
    {
        let name = game["name"].as_str().unwrap();
        folder
            .run(&format!("new my-{name} --from {name}"))
            .succeeds();
        assert!(!text(&folder, &format!("my-{name}/game.toml")).contains("../"));
        folder.run(&format!("build {name}")).succeeds();
        let reprint = folder
            .run(&format!("build my-{name} --changed-since out/{name}.pdf"))
            .succeeds();
        assert!(
            reprint.stdout.contains("Nothing has changed"),
            "{name}: {}",
            reprint.stdout
        );
    }
    assert!(
        folder
            .path("my-build-your-house/templates/house/rules.bg.md")
            .is_file()
    );
}

#[test]
fn no_file_is_ever_replaced() {
    let folder = Folder::with(&[("mine/cards.csv", ""), ("other/notes.txt", "keep")]);
    folder
        .run("new mine")
        .fails_with(&["cards.csv", "already exists"]);
    assert!(!folder.path("mine/game.toml").exists());
    folder.run("new other").succeeds();
    assert_eq!(text(&folder, "other/notes.txt"), "keep");
}

#[test]
fn a_copy_takes_what_any_variant_or_language_needs_and_stands_alone() {
    let folder = Folder::new();
    let game = format!(
        "# Keep me\n[game]\nlanguages = ['en', 'ru']\n[deck.a]\ndata = 'cards.csv'\nfront = '..\\looks\\card.svg' # and me\n\
         back = {{ en = 'art/dot.svg', ru = '../art/dot.svg' }}\n[deck.spare]\ncount = 0\nfront = 'art/spare.svg'\n\
         [variants.night]\ndeck.a.back = '{}'\n",
        folder.path("far/night.svg").display()
    );
    folder.write("old/games/g.toml", game);
    folder.write("old/games/cards.csv", "name,art\nElf,../art/elf.svg");
    folder.write(
        "old/looks/card.svg",
        showing(&["{{ art }}", "../games/art/{{ lang }}.svg"]),
    );
    let pictures = [
        "games/art/dot",
        "games/art/en",
        "games/art/ru",
        "games/art/spare",
        "games/unused",
        "art/dot",
        "art/elf",
        "../far/night",
    ];
    for name in pictures.iter() {
        folder.write(&format!("old/{name}.svg"), DOT);
    }
    folder.run("new copy --from old/games/g.toml").succeeds();
    for name in ["old", "far"].iter() {
        std::fs::remove_dir_all(folder.path(name)).unwrap();
    }
    for options in [
        "",
        "--lang ru",
        "--variant night",
        "--set deck.spare.count=1",
    ] {
        folder.run(&format!("build copy {options}")).succeeds();
    }
    assert!(
        ["# Keep me", "# and me"]
            .iter()
            .all(|comment| text(&folder, "copy/game.toml").contains(comment))
    );
    assert!(!folder.path("copy/unused.svg").exists());
}

#[test]
fn a_copy_that_would_not_stand_alone_is_refused() {
    let card = showing(&["{{ '..' }}/dot.svg"]);
    let folder = Folder::with(&[
        ("old/game.toml", "[deck.a]\nfront = 'card.svg'"),
        ("old/card.svg", &card),
        ("dot.svg", DOT),
    ]);
    folder
        .run("new far/copy --from old")
        .fails_with(&["would not work on its own"]);
    assert!(!folder.path("far").exists());
}

#[test]
fn a_strangers_game_cannot_have_other_files_copied() {
    let game = "[deck.a]\nfields.note = '../diary.md'\n[variants.key]\nicons.key = '../key.txt'\n[variants.sly]\ndeck.a.front = '../key.png'";
    let folder = Folder::with(&[
        ("theirs/game.toml", game),
        ("key.txt", "secret"),
        ("key.png", "secret"),
        ("diary.md", "secret"),
    ]);
    assert!(
        folder
            .run("new copy --from theirs")
            .succeeds()
            .stderr
            .contains("variant sly")
    );
    assert_eq!(folder.path("copy").read_dir().unwrap().count(), 2);
}

#[test]
fn a_spreadsheet_becomes_a_game_with_a_template_to_edit() {
    let folder = Folder::with(&[
        ("my.csv", "name,art\nElf,art/elf.svg"),
        ("art/elf.svg", DOT),
    ]);
    folder.run("new mine --from my.csv").succeeds();
    folder.run("build mine").succeeds();
    assert!(
        folder.path("mine/templates/card.svg").is_file()
            && folder.path("mine/art/elf.svg").is_file()
    );
}

#[test]
fn choices_are_written_into_the_copy() {
    let folder = Folder::new();
    let choices =
        "--variant large --variant chequered --lang ru --set rules.size=6 --set print.paper=letter";
    folder
        .run(&format!("new mine --from reversi {choices}"))
        .succeeds();
    let copy = folder.run("list mine --json").json();
    let original = folder.run(&format!("list reversi --json {choices}")).json();
    assert_eq!(
        (&copy["components"], &copy["game"]["title"]),
        (&original["components"], &original["game"]["title"])
    );
    assert!(text(&folder, "mine/game.toml").contains("size = 6            # cells along a side"));
    folder
        .run("new other --set print.papr=a4")
        .fails_with(&["papr"]);
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            Folder::new()
                .run(&format!("completions {shell}"))
                .succeeds()
                .stdout
                .contains("changed-since")
        );
    }
    assert_eq!(Folder::new().run("completions dos").status, 2);
}

#[test]
fn a_second_run_finishes_what_a_killed_one_began() {
    let folder = Folder::new();
    folder.run("new my-game").succeeds();
    std::fs::remove_file(folder.path("my-game/game.toml")).unwrap();
    folder.run("new my-game").succeeds();

    std::fs::remove_file(folder.path("my-game/game.toml")).unwrap();
    folder.write("my-game/game.schema.json", "{}");
    folder.run("new my-game").fails_with(&["already exists"]);
}

#[test]
fn a_script_comes_with_its_editor_settings_unless_there_are_some() {
    let folder = Folder::with(&[("own/.vscode/settings.json", "{}")]);
    folder.run("new plain").succeeds();
    assert!(!folder.path("plain/.vscode").exists());

    folder.run("new copy --from whist").succeeds();
    let settings: serde_json::Value =
        serde_json::from_str(&text(&folder, "copy/.vscode/settings.json")).unwrap();
    assert_eq!(settings["luau-lsp.platform.type"], "standard");
    let types = settings["luau-lsp.types.definitionFiles"]["@gamepress"].as_str();
    assert_eq!(
        text(&folder, &format!("copy/{}", types.unwrap())),
        folder.run("schema --luau").succeeds().stdout
    );

    folder.run("new own --from whist").succeeds();
    assert_eq!(text(&folder, "own/.vscode/settings.json"), "{}");
}

#[test]
fn a_copy_of_a_list_keeps_its_title_and_what_lies_beside_it() {
    let folder = Folder::with(&[
        ("Hedge Wars/cards.csv", "name\nImp"),
        ("Hedge Wars/cards.csv.toml", "deck.cards.row.Imp.cost = 7"),
    ]);
    folder
        .run_with_input(&["new", "copy", "--from", "Hedge Wars/cards.csv"], "")
        .succeeds();
    assert!(text(&folder, "copy/game.toml").contains("title = \"Hedge Wars\""));
    let listed = folder.run("list copy --json").json();
    assert_eq!(listed["components"][0]["rows"][0]["fields"]["cost"], 7);
}

#[test]
fn a_copy_in_one_language_keeps_those_of_its_title() {
    let folder = Folder::with(&[(
        "g.toml",
        "game.title = { en = 'Wolf', ru = 'Волк' }\n[deck.a]",
    )]);
    folder.run("new copy --from g.toml --lang ru").succeeds();
    assert!(text(&folder, "copy/game.toml").contains(r#"["ru", "en"]"#));
}

#[test]
fn a_copy_follows_names_with_brackets_and_does_not_warn_of_its_own_schema() {
    let picture = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 63 88'/>";
    let folder = Folder::with(&[
        ("game/game.toml", "[deck.a]\nfront = '../art/elf (1).svg'"),
        ("art/elf (1).svg", picture),
        ("art/[draft] imp.svg", picture),
        ("art/d.svg", picture),
        ("set.toml", "[deck.a]\nimages = 'art/[de]*.svg'"),
        ("drafts.toml", "[deck.a]\nimages = 'art/[draft]*.svg'"),
    ]);
    folder.run("new copy --from game").succeeds();
    folder.run("build copy").succeeds();
    folder.run("new pictures --from art").succeeds();
    assert!(
        !folder
            .run("build pictures")
            .succeeds()
            .stderr
            .contains("schema")
    );
    assert!(
        folder
            .run("list set.toml")
            .succeeds()
            .stdout
            .contains("2 pieces")
    );
    let drafts = folder.run("list drafts.toml --json").succeeds().stdout;
    assert!(
        drafts.contains("imp") && !drafts.contains("d.svg"),
        "{drafts}"
    );
}
