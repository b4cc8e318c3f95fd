//! A stranger's game cannot pull other files into its output, or reach a network.

use std::net::TcpListener;

use crate::samples::{image, svg, text};
use crate::support::{Folder, has_program};

const SECRET: &str = "SWORDFISH";

/// Every way for a game to name `target`, here `§`: keys for its file, a template's body, and a rulebook.
fn attempts(target: &str) -> Vec<[String; 3]> {
    let keys = [
        "deck.a.back = '§'",
        "deck.a.back = { file = '§' }",
        "deck.a.data = '§'",
        "deck.a.images = '§'",
        "print.fonts = ['§']",
        "variants.sly.game.rulebook = '§'",
        "rules.script = '§'",
        "icons.coin = '§'",
        "deck.b.cards = [{ name = 'Elf', art = '§' }]",
    ];
    let bodies = [
        &image("§"),
        "<text y='20'>{% include '§' %}</text>",
        "{% extends '§' %}",
        "{% import '§' as stolen %}<text y='20'>{{ stolen }}</text>",
        "<use href='§#a'/>",
        "<filter id='f'><feImage href='§'/></filter><rect width='60' height='80' filter='url(#f)'/>",
        "<style>@import url('§'); @font-face { font-family: x; src: url('§') }</style><text y='20' font-family='x'>a</text>",
        "<include xmlns='http://www.w3.org/2001/XInclude' href='§' parse='text'/>",
        "<text x='9' y='20'>&stolen;</text>",
    ];
    let rulebooks = ["![a](<§>)", "{% include '§' %}", "<img src='§'>"];
    let aimed = |way: &str| way.replace('§', target);
    let keys = keys.map(|keys| [aimed(keys), String::new(), String::new()]);
    let bodies = bodies.map(|body| [String::new(), aimed(body), String::new()]);
    let rulebooks = rulebooks.map(|rulebook| [String::new(), String::new(), aimed(rulebook)]);
    [keys.as_slice(), &bodies, &rulebooks].concat()
}

/// Builds and copies each attempt, and gives those that got the secret into anything that was said or written.
fn leaks(folder: &Folder, target: &str) -> Vec<String> {
    let gets_out = |[keys, body, rulebook]: &[String; 3]| {
        let variant = if keys.starts_with("variants") {
            "--variant sly"
        } else {
            ""
        };
        let entity = body
            .contains("&stolen;")
            .then(|| format!("<!DOCTYPE svg [<!ENTITY stolen SYSTEM '{target}'>]>"));
        let rules = if rulebook.is_empty() {
            ""
        } else {
            "game.rulebook = 'rules.md'"
        };
        folder.write(
            "theirs/game.toml",
            format!("{rules}\ndeck.a.front = 'card.svg'\n{keys}"),
        );
        folder.write("theirs/card.svg", entity.unwrap_or_default() + &svg(body));
        folder.write("theirs/rules.md", format!("# Rules\n\n{rulebook}"));
        let mut seen = String::new();
        for command in ["build theirs --force", "new out/copy --from theirs"] {
            let run = folder.run(&format!("{command} {variant}"));
            seen.extend([run.stdout, run.stderr]);
        }
        let out = glob::Pattern::escape(&folder.path("out").to_string_lossy());
        for file in glob::glob(&format!("{out}/**/*.*")).unwrap() {
            seen += &contents(&std::fs::read(file.unwrap()).unwrap());
        }
        let _ = std::fs::remove_dir_all(folder.path("out"));
        seen.contains(SECRET)
    };
    attempts(target)
        .into_iter()
        .filter(gets_out)
        .map(|attempt| attempt.concat())
        .collect()
}

/// A file's bytes and, for a PDF, its unpacked streams and its text.
fn contents(bytes: &[u8]) -> String {
    let mut all = String::from_utf8_lossy(bytes).into_owned();
    if let Ok(pdf) = lopdf::Document::load_mem(bytes) {
        let streams = pdf
            .objects
            .values()
            .filter_map(|object| object.as_stream().ok()?.decompressed_content().ok());
        for stream in streams {
            all += &String::from_utf8_lossy(&stream);
        }
        all.extend(has_program("pdftotext").then(|| text(bytes)));
    }
    all
}

#[test]
fn other_kinds_of_file_stay_out() {
    let folder = Folder::with(&[("key.txt", SECRET), ("theirs/.env", SECRET)]);
    for target in [".env", &folder.path("key.txt").display().to_string()] {
        assert_eq!(leaks(&folder, target), [""; 0]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_disguise_a_file() {
    let folder = Folder::with(&[("key.txt", SECRET), ("theirs/game.toml", "")]);
    for link in ["link.md", "link.svg", "link.csv", "link.txt"] {
        std::os::unix::fs::symlink("../key.txt", folder.path("theirs").join(link)).unwrap();
        assert_eq!(leaks(&folder, link), [""; 0]);
    }
}

#[test]
fn nothing_is_fetched() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = Folder::new();
    assert_eq!(
        leaks(
            &folder,
            &format!("http://{}/art.svg", listener.local_addr().unwrap())
        ),
        [""; 0]
    );
    listener.set_nonblocking(true).unwrap();
    assert_eq!(
        listener.accept().unwrap_err().kind(),
        std::io::ErrorKind::WouldBlock
    );
}

#[test]
fn the_search_finds_a_file_that_may_be_included() {
    if has_program("pdftotext") {
        let found = leaks(&Folder::with(&[("notes.md", SECRET)]), "../notes.md");
        assert!(
            found.iter().any(|attempt| attempt.contains("include")),
            "{found:?}"
        );
    }
}
