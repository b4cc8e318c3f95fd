//! The table in Firefox, which is driven over its Marionette port on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::served::{Served, wait_for};
use crate::support::{Folder, has_program};
use crate::table::Screen;
use crate::table_page::{ACTIONS, IS_OVER};

/// Any free port, and nothing fetched from a network.
const PREFERENCES: &str = r#"user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);"#;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Firefox {
    connection: BufReader<TcpStream>,
    _process: Process,
    _profile: Folder,
}

impl Firefox {
    fn open() -> Option<Firefox> {
        if !has_program("firefox-esr") {
            return None;
        }
        let profile = Folder::with(&[("user.js", PREFERENCES)]);
        let mut command = Command::new("firefox-esr");
        command
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(profile.root())
            .env("HOME", profile.root())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let process = Process(command.spawn().unwrap());
        let port = || {
            let text = std::fs::read_to_string(profile.path("MarionetteActivePort")).ok()?;
            text.trim().parse::<u16>().ok()
        };
        wait_for(|| port().is_some());
        let stream = TcpStream::connect(("127.0.0.1", port()?)).unwrap();
        let mut firefox = Firefox {
            connection: BufReader::new(stream),
            _process: process,
            _profile: profile,
        };
        firefox.receive();
        firefox.call("WebDriver:NewSession", json!({}));
        Some(firefox)
    }

    /// Each message is its length, a colon, and that much JSON.
    fn receive(&mut self) -> Value {
        let mut head = Vec::new();
        self.connection.read_until(b':', &mut head).unwrap();
        let length = String::from_utf8(head).unwrap();
        let mut body = vec![0; length.trim_end_matches(':').parse().unwrap()];
        self.connection.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn call(&mut self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, command, parameters]).to_string();
        write!(self.connection.get_mut(), "{}:{message}", message.len()).unwrap();
        let mut reply = self.receive();
        assert_eq!(reply[2], Value::Null, "{command}");
        reply[3]["value"].take()
    }

    fn evaluate(&mut self, script: &str) -> Value {
        let script = json!({"script": format!("return {script}"), "args": []});
        self.call("WebDriver:ExecuteScript", script)
    }

    fn tap(&mut self, [x, y]: [i64; 2]) {
        let steps = json!([
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": steps});
        self.call("WebDriver:PerformActions", json!({"actions": [mouse]}));
    }
}

#[test]
fn a_game_is_started_and_played_to_its_end_in_firefox() {
    let Some(mut firefox) = Firefox::open() else {
        return;
    };
    let folder = Folder::new();
    let served = Served::start(
        &folder,
        "play tiny-town --set rules.deals=1 --web --bots random",
    );
    Screen::at(&served, &served.said).send(json!({"do": "pace", "pace": 0.05}));
    firefox.call("WebDriver:Navigate", json!({"url": served.said}));
    let first_action = format!(
        "{ACTIONS}.map((action) => action.getBoundingClientRect())
            .map((box) => [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))[0]"
    );
    wait_for(|| {
        if let Ok(middle) = serde_json::from_value(firefox.evaluate(&first_action)) {
            firefox.tap(middle);
        }
        firefox.evaluate(IS_OVER) == true
    });
    let drawn = "[...document.querySelectorAll('.mine .piece img')].filter((face) => face.naturalWidth > 0).length";
    wait_for(|| firefox.evaluate(drawn).as_u64() > Some(1));
}
