//! Just enough of the DevTools protocol to work a page in headless Chromium.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    sent: u64,
    /// Exceptions, messages of the browser, and requests for anything but the page.
    pub complaints: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Starts `$CHROMIUM`, or else `chromium`. It speaks on descriptors 3 and 4.
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
            .args(["--remote-debugging-pipe", &format!("--user-data-dir={}", profile.path().display())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, sent: 0, complaints: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Runtime", "Log", "Network", "Page"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let screen = json!({ "width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut request = json!({ "id": self.sent, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").expect("Chromium is installed");
        loop {
            let mut message = self.receive();
            if message["id"] == self.sent {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium is not installed, or has ended");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        match message["method"].as_str() {
            Some("Network.requestWillBeSent") if message["params"]["type"] == "Document" => {}
            Some("Runtime.exceptionThrown" | "Log.entryAdded" | "Network.requestWillBeSent") => {
                self.complaints.push(message.clone());
            }
            _ => {}
        }
        message
    }

    pub fn open(&mut self, page: &Path) {
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        while self.receive()["method"] != "Page.loadEventFired" {}
    }

    /// The value of an expression, once the page has drawn what it was told to.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let expression = format!("new Promise(requestAnimationFrame).then(() => {expression})");
        let request = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of everything that a selector matches, a line for each.
    pub fn text(&mut self, selector: &str) -> String {
        let all = format!("[...document.querySelectorAll('{selector}')].map((one) => one.textContent).join('\\n')");
        self.evaluate(&all).as_str().unwrap().to_owned()
    }

    pub fn wait_for(&mut self, selector: &str, wanted: &str) {
        const MOST_FRAMES: usize = 3000;
        let came = (0..MOST_FRAMES).any(|_| self.text(selector) == wanted);
        assert!(came, "{selector} is {:?}, not {wanted:?}: {:?}", self.text(selector), self.complaints);
    }

    /// Presses each key in turn. A key may be written `Shift+KEY`.
    pub fn press(&mut self, keys: &[&str]) {
        const SHIFT: u8 = 8;
        for key in keys {
            let (key, modifiers) = key.strip_prefix("Shift+").map_or((*key, 0), |key| (key, SHIFT));
            self.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": key, "modifiers": modifiers }));
        }
    }

    /// `event` is `mouseMoved`, `mousePressed` or `mouseReleased`.
    pub fn mouse(&mut self, event: &str, (x, y): (f64, f64), is_held: bool) {
        let button = if is_held { "left" } else { "none" };
        self.call(
            "Input.dispatchMouseEvent",
            json!({ "type": event, "x": x, "y": y, "button": button, "clickCount": 1 }),
        );
    }

    pub fn centre_of(&mut self, selector: &str) -> (f64, f64) {
        let area = self.evaluate(&format!("document.querySelector('{selector}').getBoundingClientRect().toJSON()"));
        let middle = |first: &str, last: &str| area[first].as_f64().unwrap().midpoint(area[last].as_f64().unwrap());
        (middle("left", "right"), middle("top", "bottom"))
    }

    pub fn click(&mut self, selector: &str) {
        let centre = self.centre_of(selector);
        self.mouse("mousePressed", centre, true);
        self.mouse("mouseReleased", centre, true);
    }

    /// Leaves a screenshot in `target/tmp`, for a person to look at.
    pub fn screenshot(&mut self, name: &str) {
        self.evaluate("0");
        let shot = self.call("Page.captureScreenshot", json!({}));
        let image = base64::prelude::BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")), image).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends by itself when its pipe is closed, which waiting does first.
        let _ = self.process.wait();
    }
}
