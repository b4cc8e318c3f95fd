//! Follows each tutorial as it is written: runs its commands, makes its edits and expects the
//! output that it quotes.

use crate::manual_examples::words;
use crate::support::Folder;

#[test]
fn the_tutorials_steps_lead_to_a_printed_game() {
    let folder = follow(include_str!("../../docs/tutorial.md"));
    assert!(folder.read("out/goose.pdf").starts_with(b"%PDF"));
}

#[test]
fn the_first_script_leads_to_a_printed_game() {
    let folder = follow(include_str!("../../docs/first-script.md"));
    assert!(folder.read("out/zoo.pdf").starts_with(b"%PDF"));
}

fn follow(page: &str) -> Folder {
    let folder = Folder::new();
    let mut output = String::new();
    for block in page.replace("\r\n", "\n").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", command) => {
                let words = words(command.strip_prefix("gamepress ").unwrap());
                let arguments: Vec<&str> = words.iter().map(String::as_str).collect();
                let run = folder.run_with_input(&arguments, "").succeeds();
                output = format!("{}{}", run.stdout, run.stderr).replace('\\', "/");
            }
            ("text", quoted) => {
                for line in quoted.lines() {
                    assert!(output.contains(line), "no `{line}` in {output}");
                }
            }
            ("csv goose/goose.csv", text) => folder.write("goose/goose.csv", text),
            ("csv", text) => folder.write("zoo/cards.csv", text),
            ("toml", text) => folder.write("zoo/game.toml", text),
            ("luau", text) => folder.write("zoo/rules.luau", text),
            ("diff", diff) => edit(&folder, diff),
            (other, _) => panic!("a step cannot be in `{other}`"),
        }
    }
    folder
}

fn edit(folder: &Folder, diff: &str) {
    let (file, lines) = diff.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
    let without = |sign| {
        lines
            .lines()
            .filter(|line| !line.starts_with(sign))
            .map(|line| format!("{}\n", &line[1..]))
            .collect()
    };
    let before: String = without('+');
    let after: String = without('-');
    let text = String::from_utf8(folder.read(file))
        .unwrap()
        .replace("\r\n", "\n");
    assert_eq!(
        text.matches(&before).count(),
        1,
        "{file} should have this once: {before}"
    );
    folder.write(file, text.replace(&before, &after));
}
