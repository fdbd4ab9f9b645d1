//! A player's hand on a page: a finger on a phone, or a mouse and a keyboard on a desktop.

use crate::browser::Browser;
use serde_json::{Value as Json, json};
use std::path::Path;

/// A row and a column, in cells from the board's top left corner.
pub type BoardPoint = (f64, f64);

/// The middle of a cell, counted from 1.
pub fn cell(row: u8, column: u8) -> BoardPoint {
    (f64::from(row) - 0.5, f64::from(column) - 0.5)
}

pub struct Hand {
    pub browser: Browser,
    is_finger: bool,
}

impl Hand {
    pub fn on_desktop(page: &Path) -> Hand {
        Hand { browser: Browser::open(page), is_finger: false }
    }

    pub fn on_phone(page: &Path) -> Hand {
        let mut browser = Browser::open(page);
        let screen = json!({"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": true});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        Hand { browser, is_finger: true }
    }

    /// Goes down at the first of some points of the window, and up at the last.
    fn stroke(&mut self, points: &[Json]) {
        for (at, point) in points.iter().chain(points.last()).enumerate() {
            let phase = if at == points.len() { 2 } else { at.min(1) };
            let (x, y) = (&point[0], &point[1]);
            if self.is_finger {
                let sort = ["touchStart", "touchMove", "touchEnd"][phase];
                let touches = if phase == 2 { json!([]) } else { json!([{"x": x, "y": y}]) };
                self.browser.call("Input.dispatchTouchEvent", json!({"type": sort, "touchPoints": touches}));
            } else {
                let sort = ["mousePressed", "mouseMoved", "mouseReleased"][phase];
                let event = json!({"type": sort, "x": x, "y": y, "button": "left", "clickCount": 1});
                self.browser.call("Input.dispatchMouseEvent", event);
            }
        }
    }

    pub fn drag(&mut self, points: &[BoardPoint]) {
        let on_screen = self.browser.eval(&format!(
            "{{ const board = document.querySelector('.board'); board.scrollIntoView({{ block: 'nearest' }});
               const frame = board.querySelector('g').getScreenCTM();
               {}.map(([row, column]) => new DOMPoint(36 * column, 36 * row).matrixTransform(frame))
                 .map((it) => [it.x, it.y]) }}",
            json!(points)
        ));
        self.stroke(on_screen.as_array().unwrap());
    }

    pub fn tap(&mut self, point: BoardPoint) {
        self.drag(&[point]);
    }

    /// Presses the visible button that has a label, and waits until it has been clicked.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let middle = self.browser.eval(&format!(
            "{{ const it = [...document.querySelectorAll('button')]
                 .find((it) => it.checkVisibility() && !it.disabled && (it.ariaLabel ?? it.textContent) === {});
               it.scrollIntoView({{ block: 'nearest' }});
               window.clicked = new Promise((done, fail) => {{
                 it.addEventListener('click', () => done(0));
                 setTimeout(() => fail(`no click on ${{it.textContent}}`), 20000);
               }});
               const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(label)
        ));
        self.stroke(&[middle]);
        self.browser.eval("window.clicked");
    }

    /// Names of keys, such as `Right`, `Space`, `3`, `Shift+Down` or `Ctrl+z`, with blanks between them.
    pub fn keys(&mut self, names: &str) {
        for name in names.split(' ') {
            let (modifier, name) = name.split_once('+').unwrap_or(("", name));
            let key = match name {
                "Up" | "Down" | "Left" | "Right" => format!("Arrow{name}"),
                "Space" => " ".into(),
                _ => name.into(),
            };
            let modifiers =
                [("Ctrl", 2), ("Shift", 8)].iter().find(|it| it.0 == modifier).map_or(0, |it| it.1);
            for sort in ["keyDown", "keyUp"] {
                self.browser.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": sort, "key": key, "modifiers": modifiers}),
                );
            }
        }
    }

    pub fn message(&mut self) -> String {
        self.browser.texts("#message p").join(" ")
    }

    pub fn reload(&mut self) {
        self.browser.eval("window.isOld = true");
        self.browser.call("Page.reload", json!({}));
        while self.browser.eval("!window.isOld && document.readyState === 'complete'") != true {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    }
}
