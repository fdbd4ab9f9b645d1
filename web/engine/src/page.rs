//! The boundary to JavaScript. No memory is touched through a raw pointer on this side.

use gordian::{Host, Progress};
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::time::Duration;

// SAFETY: `web/src/worker.js` supplies both with these signatures. `send` only reads its bytes, and has
// copied them when it comes back. Neither calls into this module.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn send(start: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request. The caller fills exactly these bytes, and then calls `gordian_answer`.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn gordian_reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(Vec::as_mut_ptr)
}

/// Sends any progress, and then one reply or one failure.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn gordian_answer() {
    std::panic::set_hook(Box::new(|panic| post(&json!({"failure": panic.to_string()}))));
    post(&match crate::answer(&REQUEST.take()) {
        Ok(reply) => json!({"reply": reply, "memory": Page.memory_in_use()}),
        Err(error) => json!({"failure": error.to_string()}),
    });
}

fn post(message: &Json) {
    let text = message.to_string();
    send(text.as_ptr(), text.len());
}

pub fn tell_progress(progress: Progress) {
    let Progress { nodes, solutions, best, .. } = progress;
    post(&json!({"progress": {"nodes": nodes, "solutions": solutions, "best": best}}));
}

/// A world with a clock, and without files or threads.
pub struct Page;

impl Host for Page {
    fn now(&self) -> Duration {
        Duration::from_nanos((milliseconds() * 1e6) as u64)
    }

    /// A module's memory never shrinks, so the page replaces one that has grown large.
    #[cfg(target_arch = "wasm32")]
    fn memory_in_use(&self) -> usize {
        const PAGE_BYTES: usize = 64 << 10;
        std::arch::wasm32::memory_size::<0>() * PAGE_BYTES
    }
}
