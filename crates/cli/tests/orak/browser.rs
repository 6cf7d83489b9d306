//! A real Chromium, driven as a user would: with real keys and real clicks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Desk, eventually};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-smooth-scrolling --remote-debugging-pipe";

/// One tab, reached through the DevTools protocol on a pair of pipes.
pub(crate) struct Browser<'a> {
    desk: &'a Desk,
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
}

impl<'a> Browser<'a> {
    pub(crate) fn start(desk: &'a Desk) -> Self {
        // Chromium's own sandbox cannot start as root. It reads commands on descriptor 3 and replies on 4.
        let line = format!(
            "exec timeout 600 chromium {FLAGS} $([ $(id -u) = 0 ] && echo --no-sandbox) \
             --user-data-dir=$PWD/profile 3<&0 4>&1 </dev/null >/dev/null 2>&1"
        );
        let mut process = desk.command(&line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { desk, process, replies, session: None, calls: 0 };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached =
            browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        browser.call("Runtime.enable", json!({}));
        browser.resize(1280, 800);
        browser
    }

    fn send(&mut self, method: &str, parameters: Value) -> std::io::Result<()> {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{call}\0")
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut reply = self.reply_to(method, parameters);
        assert!(reply["error"].is_null() && reply["result"]["exceptionDetails"].is_null(), "{reply}");
        reply["result"].take()
    }

    /// Any exception in the page fails the test.
    fn reply_to(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has gone");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            if message["id"] == self.calls {
                return message;
            }
        }
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// Loads a file of the desk afresh. `address` may end in a fragment.
    pub(crate) fn open(&mut self, address: &str) {
        self.call("Page.navigate", json!({ "url": "about:blank" }));
        self.call("Page.navigate", json!({ "url": format!("file://{}", self.desk.path(address).display()) }));
        self.eval("new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', () => done()))");
        self.settle();
    }

    pub(crate) fn eval(&mut self, expression: &str) -> Value {
        let parameters = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    /// Waits until the page has handled its events and been drawn.
    fn settle(&mut self) {
        self.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))");
    }

    /// Waits for something that the browser does in its own time, such as scrolling.
    pub(crate) fn wait_until(&mut self, condition: &str) {
        let browser = std::cell::RefCell::new(self);
        // Between two pages, the reply is an error.
        let ask = || browser.borrow_mut().reply_to("Runtime.evaluate", json!({ "expression": condition }));
        eventually(condition, || ask()["result"]["result"]["value"] == true);
    }

    /// The text of each visible element that `selector` finds, with its white space made plain.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].filter((found) => found.checkVisibility())
                .map((found) => (found.innerText ?? found.textContent).replace(/\\s+/g, ' ').trim())"
        ));
        serde_json::from_value(texts).unwrap()
    }

    /// The text of all that `selector` finds.
    pub(crate) fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("|")
    }

    /// Clicks the first element that `selector` finds and that holds `text`.
    pub(crate) fn click(&mut self, selector: &str, text: &str) {
        let place = self.eval(&format!(
            "{{ const found = [...document.querySelectorAll({selector:?})].find((one) => one.textContent.includes({text:?}));
                found.scrollIntoView({{ block: 'center', inline: 'center' }});
                const box = found.getClientRects()[0];
                [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
        self.settle();
    }

    pub(crate) fn press(&mut self, key: &str) {
        let codes =
            [("PageDown", 34), ("End", 35), ("Home", 36), ("ArrowLeft", 37), ("ArrowRight", 39), ("l", 76)];
        let (_, code) = codes.into_iter().find(|(name, _)| *name == key).unwrap();
        self.press_key(json!({ "key": key, "windowsVirtualKeyCode": code }));
    }

    /// `event` has the fields of the protocol's `Input.dispatchKeyEvent`, but for its type.
    pub(crate) fn press_key(&mut self, mut event: Value) {
        for kind in ["rawKeyDown", "keyUp"] {
            event["type"] = kind.into();
            self.call("Input.dispatchKeyEvent", event.clone());
        }
        self.settle();
    }

    /// Goes to another page, and returns by the Back button.
    pub(crate) fn leave_and_return(&mut self) {
        self.call("Page.navigate", json!({ "url": "about:blank" }));
        self.wait_until("location.protocol === 'about:'");
        self.eval("setTimeout(() => history.back())");
        self.wait_until("location.protocol === 'file:' && document.readyState === 'complete'");
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
        self.settle();
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        self.session = None;
        let _ = self.send("Browser.close", json!({}));
        let _ = self.process.wait();
    }
}
