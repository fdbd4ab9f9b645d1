//! Spares work on the cells of a large board, which share a few texts among them.

use super::{Text, Value};
use std::rc::Rc;

/// Remembers an answer for each of the first few texts that it meets, by the text's address.
#[derive(Default)]
pub struct BySharedText<T> {
    addresses: [usize; 4],
    answers: [T; 4],
    /// Keeps the texts alive, so that no address is used again.
    texts: Vec<Rc<Text>>,
}

impl<T: Copy> BySharedText<T> {
    /// `work` must give equal values the same answer.
    #[inline]
    pub fn answer(&mut self, value: &Value, work: impl FnOnce() -> T) -> T {
        let Value::Text(text, _) = value else { return work() };
        let address = Rc::as_ptr(text).addr();
        // The cells of a maze follow no pattern, so this finds the text without a branch.
        let matches =
            self.addresses.iter().rev().fold(0u32, |set, &known| set << 1 | u32::from(known == address));
        if let Some(&answer) = self.answers.get(matches.trailing_zeros() as usize) {
            return answer;
        }
        let answer = work();
        if self.texts.len() < self.addresses.len() {
            self.addresses[self.texts.len()] = address;
            self.answers[self.texts.len()] = answer;
            self.texts.push(text.clone());
        }
        answer
    }
}
