//! A gamepress that serves a page on the loopback address, and plain HTTP to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Folder;

pub struct Served {
    process: Child,
    /// The first line that it printed.
    pub said: String,
    /// Its host and port.
    pub address: String,
}

impl Served {
    /// It takes a free port, unless `args` name one.
    pub fn start(folder: &Folder, args: &str) -> Served {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gamepress"));
        command.current_dir(folder.root()).args(args.split(' '));
        command.env("GAMEPRESS_CACHE", folder.cache());
        command.args(if args.contains("--port") {
            &[][..]
        } else {
            &["--port", "0"]
        });
        Served::spawn(command.stderr(Stdio::null()))
    }

    /// Runs a `command` that serves, and waits for its address.
    pub fn spawn(command: &mut Command) -> Served {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .expect("it starts")
            .unwrap();
        let address = said
            .split("http://")
            .nth(1)
            .and_then(|rest| rest.split('/').next())
            .expect(&said)
            .to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Served {
            process,
            said,
            address,
        }
    }

    /// Stops it as Ctrl-C does. Returns its exit status and its standard error, which must be piped.
    #[cfg(unix)]
    pub fn interrupt(mut self) -> (Option<i32>, String) {
        let kill = format!("kill -INT {}", self.process.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let stderr = std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap();
        (self.process.wait().unwrap().code(), stderr)
    }

    /// Sends these very bytes, and gives the whole reply, headers included.
    pub fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let mut reply = Vec::new();
        // A request that is refused may be cut off before it is whole.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut reply);
        String::from_utf8(reply).unwrap()
    }

    pub fn ask(&self, request: &str, host: &str) -> String {
        self.send(&format!("{request} HTTP/1.1\r\nHost: {host}\r\n\r\n"))
    }

    pub fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }

    /// Asks for `path` until its JSON is as wanted.
    #[track_caller]
    pub fn json_when(&self, path: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let json = body(&self.get(path));
            if is_wanted(&json) {
                return json;
            }
            assert!(start.elapsed() < TIMEOUT, "{json}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

const TIMEOUT: Duration = Duration::from_secs(120);

/// A gamepress whose disk is full once a file has 512 bytes.
#[cfg(unix)]
pub fn on_a_small_disk(folder: &Folder, args: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .current_dir(folder.root())
        .args(["-c", r#"trap '' XFSZ; ulimit -f 1; exec "$0" "$@""#])
        .arg(env!("CARGO_BIN_EXE_gamepress"))
        .args(args.split(' '))
        .stderr(Stdio::piped());
    command
}

#[track_caller]
pub fn body(reply: &str) -> Value {
    serde_json::from_str(reply.split_once("\r\n\r\n").unwrap_or_default().1).expect(reply)
}

#[track_caller]
pub fn wait_for(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
