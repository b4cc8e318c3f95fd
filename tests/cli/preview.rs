//! `gamepress preview`, over plain HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use crate::served::Served;
use crate::support::Folder;

fn starter() -> Folder {
    let folder = Folder::new();
    folder.run("new .").succeeds();
    folder
}

fn first_card(state: &Value) -> &Value {
    &state["view"]["components"][0]["rows"][0]
}

#[test]
fn only_the_page_and_the_games_pictures_are_served_and_only_to_this_machine() {
    let folder = starter();
    let preview = Served::start(&folder, "preview .");
    assert!(
        preview
            .get("/")
            .contains("Content-Security-Policy: default-src 'none'")
    );
    let front = first_card(&preview.json_when("/state", |_| true))["front"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(preview.get(&format!("/image/{front}")).contains("<svg"));
    for path in [
        "/game.toml",
        "/cards.csv",
        "/image/../game.toml",
        "/image/%2e%2e/game.toml",
        "/image/icons/coin.svg",
    ] {
        assert!(preview.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    for (host, status) in [
        ("localhost:8000", 200),
        ("games.invalid", 403),
        ("127.0.0.1.games.invalid:80", 403),
        ("", 403),
    ] {
        assert!(
            preview
                .ask("GET /state", host)
                .starts_with(&format!("HTTP/1.1 {status}")),
            "{host}"
        );
    }
    assert!(
        preview
            .ask("POST /state", &preview.address)
            .starts_with("HTTP/1.1 405")
    );
    let port = preview.address.rsplit(':').next().unwrap();
    folder
        .run(&format!("preview . --port {port}"))
        .fails_with(&["cannot listen", "--port 0"]);
    folder
        .run("preview nowhere --port 0")
        .fails_with(&["no game `nowhere`"]);
}

#[test]
fn it_follows_every_kind_of_save() {
    let folder = Folder::with(&[("game.toml", "[deck.a")]);
    let preview = Served::start(&folder, "preview . --threads 1");
    assert_eq!(
        preview.json_when("/state", |state| state["view"].is_null())["findings"][0]["code"],
        "invalid-file"
    );

    folder.write("game.toml", "[deck.a]\nimages = 'art/*.svg'");
    preview.json_when("/state", |state| {
        state["findings"][0]["code"] == "missing-file"
    });
    let picture = |fill| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 5 7"><circle r="4" fill="{fill}"/></svg>"#
        )
    };
    folder.write("art/elf.svg", picture("red"));
    let red = preview.json_when("/state", |state| first_card(state)["name"] == "elf");

    std::fs::remove_file(folder.path("art/elf.svg")).unwrap();
    assert_eq!(
        first_card(&preview.json_when("/state", |state| state["stale"] == true)),
        first_card(&red)
    );
    folder.write("elf.tmp", picture("tan"));
    std::fs::rename(folder.path("elf.tmp"), folder.path("art/elf.svg")).unwrap();
    preview.json_when("/state", |state| {
        state["stale"] == false && first_card(state)["front"] != first_card(&red)["front"]
    });
}

#[test]
fn the_play_checks_follow_the_print_checks() {
    let folder = Folder::new();
    let preview = Served::start(
        &folder,
        "preview reversi --set rules.size=4 --set token.chip.count=3",
    );
    let state = preview.json_when("/state", |state| state["playing"] == false);
    assert!(
        state["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["code"] == "too-few-chips"),
        "{state}"
    );
    assert_ne!(state["view"]["rulebook"][0], Value::Null);
}

#[test]
fn other_origins_and_greedy_or_stalled_requests_are_cut_off() {
    let folder = Folder::with(&[("a.csv", "name,cost\nElf,1")]);
    let preview = Served::start(&folder, "preview a.csv");
    let host = &preview.address;
    let stall = |start: String| {
        let mut stream = TcpStream::connect(host).unwrap();
        stream.write_all(start.as_bytes()).map(|()| stream).unwrap()
    };
    let mut stalled: Vec<TcpStream> = (0..220).map(|_| stall("GET /sta".into())).collect();
    stalled.push(stall(format!(
        "POST / HTTP/1.1\r\nHost: {host}\r\nContent-Length: 9\r\n\r\n1"
    )));
    for (header, status) in [
        (format!("Origin: http://{host}"), 200),
        ("Origin: http://games.invalid".into(), 403),
        ("Origin: http://127.0.0.1:1".into(), 403),
        ("Origin: null".into(), 403),
        ("Sec-Fetch-Site: cross-site".into(), 403),
        ("Content-Length: 99999999".into(), 413),
    ] {
        let reply = preview.send(&format!(
            "GET /state HTTP/1.1\r\nHost: {host}\r\n{header}\r\n\r\n"
        ));
        assert!(
            reply.starts_with(&format!("HTTP/1.1 {status}")),
            "{header}: {reply}"
        );
    }
    assert!(
        !preview
            .get(&format!("/state?{}", "a".repeat(100_000)))
            .starts_with("HTTP/1.1 200")
    );
    for mut stream in stalled {
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(50)))
            .unwrap();
        let ending = stream
            .read_to_end(&mut Vec::new())
            .map_err(|error| error.kind());
        assert!(
            matches!(ending, Ok(_) | Err(std::io::ErrorKind::ConnectionReset)),
            "{ending:?}"
        );
    }
}

#[test]
fn it_follows_the_saves_of_a_script() {
    let folder = Folder::with(&[
        ("game.toml", "deck.a.count = 2\nrules.script = 'rules.luau'"),
        ("rules.luau", "local = 1"),
    ]);
    let preview = Served::start(&folder, "preview .");
    for (script, line) in [("\n\nlocal = 2", 3), ("\nlocal = 3", 2)] {
        preview.json_when("/state", |state| state["playing"] == false);
        folder.write("rules.luau", script);
        preview.json_when("/state", |state| state["findings"][0]["line"] == line);
    }
}
