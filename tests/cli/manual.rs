//! Keeps the manual true: its examples run, its links lead somewhere, and the code is laid out as it says.

use std::path::{Path, PathBuf};

use crate::support::Folder;

fn files_under(folder: &Path, ending: &str) -> Vec<(PathBuf, String)> {
    let paths = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.extension() {
        None if path.is_dir() => files_under(&path, ending),
        Some(own) if own == ending => vec![(
            path.clone(),
            std::fs::read_to_string(path).unwrap().replace('\r', ""),
        )],
        _ => Vec::new(),
    };
    paths.flat_map(read).collect()
}

pub fn pages() -> Vec<(PathBuf, String)> {
    let readme = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md"),
        include_str!("../../README.md").replace('\r', ""),
    );
    files_under(Path::new("docs"), "md")
        .into_iter()
        .chain([readme])
        .collect()
}

pub fn examples(language: &str) -> Vec<String> {
    let blocks = |(_, text): (_, String)| -> Vec<String> {
        text.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into()))
            .collect()
    };
    let all: Vec<String> = pages().into_iter().flat_map(blocks).collect();
    assert!(!all.is_empty(), "the manual has no {language} example");
    all
}

#[test]
fn every_game_file_in_the_manual_is_valid() {
    for game in examples("toml") {
        let codes = Folder::with(&[("game.toml", &game)])
            .run("check . --json")
            .codes();
        // An example may name the reader's own files.
        assert!(
            codes.iter().all(|code| code == "missing-file"),
            "{codes:?} in\n{game}"
        );
    }
}

#[test]
fn every_template_in_the_manual_prints() {
    let game = "[deck.a]\nfront = 'a.svg'\nfields = { name = 'Imp', cost = 1, text = 'Draw a card.', art = '' }";
    for template in examples("svg") {
        Folder::with(&[("game.toml", game), ("a.svg", &template)])
            .run("check . --strict")
            .succeeds();
    }
}

#[test]
fn every_command_has_an_example_and_a_place_in_the_manual() {
    let folder = Folder::new();
    let manual = pages()
        .into_iter()
        .map(|(_, text)| text)
        .collect::<String>();
    let help = folder.run("--help").succeeds().stdout;
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap()
        .lines();
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"build"));
    for command in commands {
        let help = folder.run(&format!("{command} --help")).succeeds().stdout;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, rest)| rest.contains(&format!("gamepress {command}"))),
            "{command}"
        );
        assert!(
            manual.contains(&format!("gamepress {command}")),
            "{command}"
        );
        for flag in help
            .split([' ', '\n', ',', '[', '='])
            .filter(|word| word.starts_with("--") && *word != "--help")
        {
            let flag = flag.trim_end_matches(|c: char| !c.is_alphabetic());
            assert!(
                manual.contains(flag) || flag == "--out",
                "{command} {flag} is not in the manual"
            );
        }
    }
}

#[test]
fn every_key_of_the_schema_is_in_the_manual() {
    fn keys(schema: &serde_json::Value, all: &mut Vec<String>) {
        all.extend(
            schema["properties"]
                .as_object()
                .into_iter()
                .flat_map(|properties| properties.keys().cloned()),
        );
        let inner = schema
            .as_object()
            .into_iter()
            .flat_map(|object| object.values())
            .chain(schema.as_array().into_iter().flatten());
        for part in inner {
            keys(part, all);
        }
    }
    let mut all = Vec::new();
    let manual = pages()
        .into_iter()
        .map(|(_, text)| text)
        .collect::<String>();
    keys(&Folder::new().run("schema").succeeds().json(), &mut all);
    assert!(all.len() > 50);
    all.retain(|key| {
        ![format!("`{key}`"), format!("`[{key}"), format!("`{key} =")]
            .iter()
            .any(|written| manual.contains(written))
    });
    assert_eq!(all, [""; 0]);
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    for (page, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let target = String::from_utf8_lossy(
                &std::fs::read(target).unwrap_or_else(|_| panic!("{page:?}: {link}")),
            )
            .to_lowercase();
            let anchor = |line: &str| {
                line.trim_matches(['#', ' '])
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
            };
            assert!(
                heading.is_empty()
                    || target
                        .lines()
                        .any(|line| line.starts_with('#') && anchor(line) == heading),
                "{page:?}: {link}"
            );
        }
    }
}

#[test]
fn imports_run_downward_only() {
    for (module, allowed) in [
        ("files", &[][..]),
        ("game", &[]),
        ("face", &["game"]),
        ("sheet", &["game"]),
        ("output", &["game", "face", "sheet"]),
        ("scan", &["game", "face", "sheet", "output"]),
        ("rules", &["game"]),
        ("playtest", &["game", "rules"]),
        ("press", &["game", "face", "sheet", "output"]),
        ("master", &["game", "rules", "playtest"]),
        ("balance", &["game", "rules", "playtest"]),
        (
            "check",
            &[
                "game", "face", "sheet", "output", "press", "rules", "playtest", "balance",
            ],
        ),
        (
            "web",
            &[
                "game", "face", "sheet", "output", "press", "rules", "playtest", "check", "master",
            ],
        ),
    ] {
        for (path, code) in files_under(&Path::new("src").join(module), "rs") {
            for used in code
                .split("crate::")
                .skip(1)
                .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next())
            {
                assert!(
                    [module, "files", "units", "diag", "guard", "testing"]
                        .iter()
                        .chain(allowed)
                        .any(|name| *name == used),
                    "{path:?} uses {used}"
                );
            }
        }
    }
}
