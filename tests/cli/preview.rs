//! `gamepress preview`, over plain HTTP and in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Folder;

struct Preview {
    process: Child,
    address: String,
}

impl Preview {
    fn start(folder: &Folder, args: &str) -> Preview {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gamepress"));
        command.current_dir(folder.root()).args(["preview", "--port", "0"]).args(args.split(' '));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Preview { process, address: url.trim_start_matches("http://").trim_end_matches('/').into() }
    }

    /// The whole reply, headers included.
    fn ask(&self, request: &str, host: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }

    #[track_caller]
    fn state_when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let state = serde_json::from_str(self.get("/state").split_once("\r\n\r\n").unwrap().1).unwrap();
            if is_wanted(&state) {
                return state;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "{state}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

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
    let preview = Preview::start(&folder, ".");
    assert!(preview.address.starts_with("127.0.0.1:"));
    assert!(preview.get("/").contains("Content-Security-Policy: default-src 'none'"));
    let front = first_card(&preview.state_when(|_| true))["front"].as_str().unwrap().to_owned();
    assert!(preview.get(&format!("/image/{front}")).contains("<svg"));
    for path in ["/game.toml", "/cards.csv", "/image/../game.toml", "/image/%2e%2e/game.toml", "/image/icons/coin.svg"]
    {
        assert!(preview.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    for (host, status) in
        [("localhost:8000", 200), ("games.invalid", 403), ("127.0.0.1.games.invalid:80", 403), ("", 403)]
    {
        assert!(preview.ask("GET /state", host).starts_with(&format!("HTTP/1.1 {status}")), "{host}");
    }
    assert!(preview.ask("POST /state", &preview.address).starts_with("HTTP/1.1 405"));
    let port = preview.address.rsplit(':').next().unwrap();
    folder.run(&format!("preview . --port {port}")).fails_with(&["cannot listen", "--port 0"]);
    folder.run("preview nowhere --port 0").fails_with(&["no game `nowhere`"]);
}

#[test]
fn it_follows_every_kind_of_save() {
    let folder = Folder::with(&[("game.toml", "[deck.a")]);
    let preview = Preview::start(&folder, ". --threads 1");
    assert_eq!(preview.state_when(|state| state["view"].is_null())["findings"][0]["code"], "invalid-file");

    folder.write("game.toml", "[deck.a]\nimages = 'art/*.svg'");
    preview.state_when(|state| state["findings"][0]["code"] == "missing-file");
    let picture = |fill| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 5 7"><circle r="4" fill="{fill}"/></svg>"#)
    };
    folder.write("art/elf.svg", picture("red"));
    let red = preview.state_when(|state| first_card(state)["name"] == "elf");

    std::fs::remove_file(folder.path("art/elf.svg")).unwrap();
    assert_eq!(first_card(&preview.state_when(|state| state["stale"] == true)), first_card(&red));
    folder.write("elf.tmp", picture("tan"));
    std::fs::rename(folder.path("elf.tmp"), folder.path("art/elf.svg")).unwrap();
    preview.state_when(|state| state["stale"] == false && first_card(state)["front"] != first_card(&red)["front"]);
}

#[test]
fn the_play_checks_follow_the_print_checks() {
    let folder = Folder::new();
    let preview = Preview::start(&folder, "reversi --set rules.size=4 --set token.chip.count=3");
    let state = preview.state_when(|state| state["playing"] == false);
    assert!(state["findings"].as_array().unwrap().iter().any(|finding| finding["code"] == "too-few-chips"), "{state}");
    assert_ne!(state["view"]["rulebook"][0], Value::Null);
}

#[cfg(unix)]
#[test]
fn a_browser_shows_the_pieces_and_keeps_them_beside_an_error() {
    let folder = starter();
    let preview = Preview::start(&folder, ".");
    let Some(mut browser) = crate::browser::Browser::open(&format!("http://{}/", preview.address)) else { return };
    let shows = |text: &str| format!("document.body.innerText.includes({text:?})");
    let is_drawn = |image: &str| format!("document.querySelector({image:?}).naturalWidth > 0");
    browser.wait_until(&shows("Nothing to mend"));
    for image in ["img[alt='Hedge Knight']", "img[alt='Hedge Knight, back']", "img.guides"] {
        browser.wait_until(&is_drawn(image));
    }

    let name = "<img src=x onerror=alert(1)> & co";
    folder.write("cards.csv", format!("name,type,cost,icon,text,flavour\n{name},Ally,1,,,"));
    browser.wait_until(&shows(name));
    folder.write("templates/card.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 5 7'>\n{{ nmae }}</svg>");
    for text in ["last good view", "unknown-field", "card.svg:2", name] {
        browser.wait_until(&shows(text));
    }

    browser.evaluate("document.querySelector('figure button').click()");
    browser.wait_until(&is_drawn("dialog[open] img"));
    browser.evaluate("document.querySelector('dialog').click(); document.querySelector('#tab-sheets').click()");
    browser.wait_until(&is_drawn("img[alt='Sheet 1, back']"));
    drop(preview);
    browser.wait_until(&shows("The preview has stopped"));
    assert_eq!(browser.complaints, Vec::<Value>::new());
}
