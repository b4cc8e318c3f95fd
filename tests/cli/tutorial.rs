//! Follows the tutorial as it is written: runs its commands, makes its edits and expects the output that it quotes.

use crate::support::Folder;

#[test]
fn the_tutorials_steps_lead_to_a_printed_game() {
    let folder = Folder::new();
    let mut output = String::new();
    let page = include_str!("../../docs/tutorial.md").replace("\r\n", "\n");
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", command) => {
                let run = folder
                    .run(command.strip_prefix("gamepress ").unwrap())
                    .succeeds();
                output = format!("{}{}", run.stdout, run.stderr).replace('\\', "/");
            }
            ("text", quoted) => quoted
                .lines()
                .for_each(|line| assert!(output.contains(line), "no `{line}` in {output}")),
            ("csv", text) => folder.write("zoo/cards.csv", text),
            ("toml", text) => folder.write("zoo/game.toml", text),
            ("luau", text) => folder.write("zoo/rules.luau", text),
            ("diff", diff) => edit(&folder, diff),
            (other, _) => panic!("a step cannot be in `{other}`"),
        }
    }
    assert!(folder.read("out/zoo.pdf").starts_with(b"%PDF"));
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
