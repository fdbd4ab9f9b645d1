//! Drives a real headless Chromium through its DevTools pipe.
//!
//! Tests that use it are ignored by default, and run with `cargo test -- --ignored browser`.

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const PROGRAMS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1280,900";
/// Chromium reads the protocol from descriptor 3 and writes it to 4. As root it starts only without a sandbox.
const LAUNCH: &str =
    r#"[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox; exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const PATIENCE: Duration = Duration::from_secs(120);

/// One page in a browser of its own.
pub struct Browser {
    child: Child,
    messages: mpsc::Receiver<Json>,
    events: Vec<Json>,
    calls: u64,
    session: Option<Json>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Gives the browser once the page has loaded.
    pub fn open(page: &Path) -> Browser {
        let mut browser = Browser::launch();
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.events.clear();
        browser.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        while !browser.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = browser.receive();
            browser.events.push(event);
        }
        browser
    }

    fn launch() -> Browser {
        let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
        let mut places = PROGRAMS.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
        let program = places.find(|place| place.is_file()).expect("this test needs chromium on the PATH");
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", LAUNCH, "sh"]).arg(program).args(FLAGS.split(' '));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let pipe = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut texts = pipe.split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap_or_default()))
        });
        Browser { child, messages, events: Vec::new(), calls: 0, session: None, _profile: profile }
    }

    fn receive(&mut self) -> Json {
        self.messages.recv_timeout(PATIENCE).expect("the browser has stopped answering")
    }

    /// Any method of the DevTools protocol.
    pub fn call(&mut self, method: &str, parameters: Json) -> Json {
        let mut message = self.try_call(method, parameters);
        assert!(message["error"].is_null(), "{method}: {message}");
        message["result"].take()
    }

    /// Gives the whole reply, which may be an error.
    fn try_call(&mut self, method: &str, parameters: Json) -> Json {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                return message;
            }
            assert_ne!(message["method"], "Page.javascriptDialogOpening", "{message}");
            self.events.push(message);
        }
    }

    /// The value of a JavaScript expression in the page.
    pub fn eval(&mut self, script: &str) -> Json {
        let request = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    /// Waits for a JavaScript condition to hold, even if the page is replaced meanwhile.
    pub fn wait_until(&mut self, condition: &str) {
        let start = std::time::Instant::now();
        let request = json!({"expression": condition, "returnByValue": true});
        while self.try_call("Runtime.evaluate", request.clone())["result"]["result"]["value"] != true {
            assert!(start.elapsed() < PATIENCE, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The text of each visible element that matches a CSS selector.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts =
            self.eval(&format!("{all}.filter((it) => it.checkVisibility()).map((it) => it.textContent)"));
        serde_json::from_value(texts).unwrap()
    }

    /// Clicks with the mouse on the middle of the first element that matches.
    pub fn click(&mut self, selector: &str) {
        let middle = self.eval(&format!(
            "{{ const it = document.querySelector({}); it.scrollIntoView({{ block: 'center' }});
               const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for step in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": step, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Types into the element that has the focus.
    pub fn type_text(&mut self, text: &str) {
        for key in text.chars().map(String::from) {
            self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": key}));
            self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
        }
    }

    /// Script errors, whatever the browser blocked, and requests for anything but the page itself.
    pub fn complaints(&mut self) -> Vec<String> {
        self.eval("0");
        let is_complaint = |event: &&Json| match event["method"].as_str() {
            Some("Runtime.exceptionThrown") => true,
            Some("Log.entryAdded") => event["params"]["entry"]["level"] == "error",
            Some("Network.requestWillBeSent") => {
                let address = event["params"]["request"]["url"].as_str().unwrap_or("");
                event["params"]["type"] != "Document" && !address.starts_with("data:")
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).map(Json::to_string).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends all its processes when the pipe closes.
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
