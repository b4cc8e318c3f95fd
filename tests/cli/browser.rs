//! Real Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Folder, has_program};

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    /// Uncaught exceptions, and what the page's policy refused.
    pub complaints: Vec<Value>,
    _profile: Folder,
}

pub struct Tab(Option<Value>);

impl Browser {
    /// `None` if Chromium is not installed.
    pub fn open(url: &str) -> Option<Browser> {
        if !has_program("chromium") {
            return None;
        }
        let profile = Folder::new();
        let is_root = profile.root().metadata().unwrap().uid() == 0;
        // Chromium wants the pipe on descriptors 3 and 4, which only a shell can arrange without
        // unsafe code.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#,
                "chromium",
            ])
            .args([
                "--headless",
                "--remote-debugging-pipe",
                "--disable-background-networking",
                "--window-size=1400,900",
            ])
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.root().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser {
            process,
            replies,
            session: None,
            complaints: Vec::new(),
            _profile: profile,
        };
        browser.new_tab(url);
        Some(browser)
    }

    /// Opens a tab and turns to it. It has a window of its own, so that the others stay awake.
    pub fn new_tab(&mut self, url: &str) -> Tab {
        self.session = None;
        let blank = json!({"url": "about:blank", "newWindow": true});
        let target = self.call("Target.createTarget", blank)["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        self.session = Some(self.call("Target.attachToTarget", attach)["sessionId"].take());
        self.call("Runtime.enable", json!({}));
        self.call("Log.enable", json!({}));
        self.visit(url);
        self.tab()
    }

    /// The tab that the other calls go to.
    pub fn tab(&self) -> Tab {
        Tab(self.session.clone())
    }

    pub fn turn_to(&mut self, tab: &Tab) {
        self.session = tab.0.clone();
    }

    /// Runs `script` in each later page of this tab, before the page's own.
    pub fn prepare_pages(&mut self, script: &str) {
        self.call("Page.enable", json!({}));
        self.call(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({"source": script}),
        );
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let mut reply: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium is running"))
                    .unwrap();
            if reply["id"] == 1 {
                return reply["result"].take();
            } else if reply["method"] == "Runtime.exceptionThrown"
                || reply["params"]["entry"]["source"] == "security"
            {
                self.complaints.push(reply);
            }
        }
    }

    pub fn visit(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    /// `kind` is `mousePressed`, `mouseMoved` or `mouseReleased`.
    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2]) {
        let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn tap(&mut self, at: [f64; 2]) {
        self.mouse("mousePressed", at);
        self.mouse("mouseReleased", at);
    }

    /// Waits for an enabled element that matches `selector` and whose name holds `words`, and gives
    /// its middle.
    #[track_caller]
    pub fn find(&mut self, selector: &str, words: &str) -> [f64; 2] {
        let script = format!(
            "[...document.querySelectorAll({selector:?})]
                .filter((one) => !one.disabled && (one.ariaLabel ?? one.textContent).includes({words:?}))
                .map((one) => one.getBoundingClientRect())
                .filter((box) => box.width > 0)
                .map((box) => [box.x + box.width / 2, box.y + box.height / 2])[0]"
        );
        loop {
            self.wait_until(&format!("!!{script}"));
            if let Ok(middle) = serde_json::from_value(self.evaluate(&script)) {
                return middle;
            }
        }
    }

    #[track_caller]
    pub fn tap_on(&mut self, selector: &str, words: &str) {
        let middle = self.find(selector, words);
        self.tap(middle);
    }

    pub fn count(&mut self, selector: &str) -> u64 {
        let count = self.evaluate(&format!("document.querySelectorAll({selector:?}).length"));
        count.as_u64().unwrap()
    }

    #[track_caller]
    pub fn wait_for_count(&mut self, selector: &str, count: usize) {
        self.wait_until(&format!(
            "document.querySelectorAll({selector:?}).length === {count}"
        ));
    }

    #[track_caller]
    pub fn wait_for_words(&mut self, selector: &str, words: &str) {
        self.wait_until(&format!(
            "!!document.querySelector({selector:?})?.innerText.includes({words:?})"
        ));
    }

    /// Tab, Enter, PageDown or ArrowRight.
    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "PageDown" => (34, ""),
            _ => (39, ""),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        self.call(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true, "awaitPromise": true}),
        )["result"]["value"]
            .take()
    }

    #[track_caller]
    pub fn wait_until(&mut self, script: &str) {
        let start = Instant::now();
        while self.evaluate(script) != true {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "never {script}: {}",
                self.evaluate("document.body.innerText")
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends, with all its helpers, when its pipe closes.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
