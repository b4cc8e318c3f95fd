//! What the tests of the card kits share: a look inside a game, and a comparison of wordings.

use crate::support::Folder;

/// A kit's script with a test's own code before its last line. That code ends the game with
/// `error("<" .. state .. ">")`.
pub fn probed(script: &str, probe: &str) -> String {
    let script = script.trim_end().strip_suffix("return rules").unwrap();
    format!("{script}{probe}\nreturn rules\n")
}

/// The state with which the probe of `g.toml` ends its game.
#[track_caller]
pub fn state(folder: &Folder) -> String {
    let run = folder.run_with_input(&["play", "g.toml", "--bots", "probe,probe"], "");
    let output = format!("{}{}", run.stderr, run.stdout);
    let state = output
        .split_once('<')
        .and_then(|(_, rest)| rest.split_once('>'));
    state.unwrap_or_else(|| panic!("{output}")).0.into()
}

/// The codes of the findings of a few games.
pub fn codes(folder: &Folder, game: &str) -> Vec<String> {
    let command = format!("simulate {game} --games 20 --players 2 --json");
    folder.run(&command).succeeds().codes()
}

/// Each line of `wordings` has texts that must be played alike. After an empty line come texts that
/// must not be played. `list` has the heading and other rows, and `row` makes a row of a text.
pub fn assert_wordings(kit: &str, wordings: &str, list: &str, row: fn(usize, &str) -> String) {
    let (alike, near_misses) = wordings.split_once("\n\n").unwrap();
    let texts = |lines: &str| -> Vec<String> {
        let all = lines.lines().flat_map(|line| line.split(" | "));
        all.map(String::from).collect()
    };
    let all = [texts(alike), texts(near_misses)].concat();
    let mut rows = list.to_owned();
    for (number, text) in all.iter().enumerate() {
        rows += &row(number, text);
    }
    let rulebook = "{% for phrase, uses in game.phrases | items %}{% for use in uses %}\n\n\
        @{{ use.name }}={{ phrase }}{{ use.slots | join('/') }}@{% endfor %}{% endfor %}";
    let game = format!("[game]\nkit = '{kit}'\nrulebook = 'r.md'\n[deck.cards]\ndata = 'c.csv'");
    let folder = Folder::with(&[("g.toml", &game), ("c.csv", &rows), ("r.md", rulebook)]);
    let shown = folder.run_with_input(&["play", "g.toml", "--bots", "random"], "rules\nquit\n");
    let shown: String = shown.succeeds().stdout.split_whitespace().collect();
    let phrases_of = |text: &str| -> Vec<&str> {
        let prefix = format!("Row{}=", all.iter().position(|own| own == text).unwrap());
        shown
            .split('@')
            .filter_map(|said| said.strip_prefix(&prefix))
            .collect()
    };

    for line in alike.lines() {
        let line = texts(line);
        assert_ne!(phrases_of(&line[0]), [""; 0], "{}", line[0]);
        for text in &line[1..] {
            assert_eq!(phrases_of(text), phrases_of(&line[0]), "{text}");
        }
    }
    for text in texts(near_misses) {
        assert_eq!(phrases_of(&text), [""; 0], "{text}");
    }
}

/// The rulebook as the terminal shows it, in lower case and without spaces.
pub fn rules_shown(folder: &Folder, flags: &str) -> String {
    let mut args = vec!["play", "--bots", "random", "--seed", "1"];
    args.extend(flags.split_whitespace());
    let before = folder.run_with_input(&args, "quit\n").succeeds().stdout;
    let shown = folder
        .run_with_input(&args, "rules\nquit\n")
        .succeeds()
        .stdout;
    let added = shown
        .lines()
        .filter(|line| !before.lines().any(|own| own == *line));
    added
        .flat_map(str::split_whitespace)
        .collect::<String>()
        .to_lowercase()
}
