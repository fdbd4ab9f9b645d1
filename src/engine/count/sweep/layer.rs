//! The states after some step of a sweep, each with the number of ways to reach it.

use num_bigint::BigUint;

const FEWEST_SLOTS: usize = 16;
const EMPTY: u64 = u64::MAX;

/// A hash table from keys to counts, in flat arrays. A count is some words long, the lowest first.
#[derive(Default)]
pub struct SweepLayer {
    /// The length of every key, or 0 if they differ and `ends` tells.
    key_words: usize,
    count_words: usize,
    keys: Vec<u64>,
    ends: Vec<usize>,
    counts: Vec<u64>,
    /// The upper half of a key's hash, then its position. At most half of them are in use.
    slots: Vec<u64>,
    len: usize,
}

#[inline]
fn tag_of(key: &[u64]) -> u64 {
    let mut hash = 0u64;
    for &word in key {
        let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        hash = product as u64 ^ (product >> 64) as u64;
    }
    hash.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}

impl SweepLayer {
    /// Positions must fit half a word, and so must the number of slots.
    pub const MOST_STATES: usize = 1 << 30;

    /// Empties it, keeping its memory, and makes room for about `expected` states.
    pub fn reset(&mut self, key_words: Option<usize>, expected: usize) {
        self.key_words = key_words.unwrap_or(0);
        self.count_words = 1;
        self.len = 0;
        self.keys.clear();
        self.ends.clear();
        self.counts.clear();
        self.slots.clear();
        self.slots.resize((2 * expected).next_power_of_two().max(FEWEST_SLOTS), EMPTY);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        8 * (self.keys.len() + self.ends.len() + self.counts.len() + self.slots.len())
    }

    /// Frees what only `add` needs.
    pub fn seal(&mut self) {
        self.slots = Vec::new();
    }

    #[inline]
    pub fn key(&self, at: usize) -> &[u64] {
        if self.key_words > 0 {
            return &self.keys[at * self.key_words..][..self.key_words];
        }
        &self.keys[if at == 0 { 0 } else { self.ends[at - 1] }..self.ends[at]]
    }

    #[inline]
    pub fn count(&self, at: usize) -> &[u64] {
        &self.counts[at * self.count_words..][..self.count_words]
    }

    #[inline]
    fn home(&self, tag: u64) -> usize {
        ((tag * self.slots.len() as u64) >> 32) as usize
    }

    /// Adds to the count of a key, which starts at 0.
    #[inline]
    pub fn add(&mut self, key: &[u64], count: &[u64]) {
        while self.count_words < count.len() {
            self.widen_counts();
        }
        let tag = tag_of(key);
        let mut slot = self.home(tag);
        while self.slots[slot] != EMPTY {
            let at = self.slots[slot] as u32 as usize;
            if self.slots[slot] >> 32 == tag && self.key(at).iter().eq(key) {
                return self.add_at(at, count);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        self.slots[slot] = tag << 32 | self.len as u64;
        self.len += 1;
        for &word in key {
            self.keys.push(word);
        }
        if self.key_words == 0 {
            self.ends.push(self.keys.len());
        }
        for at in 0..self.count_words {
            self.counts.push(count.get(at).copied().unwrap_or(0));
        }
        if 2 * self.len > self.slots.len() {
            self.double_slots();
        }
    }

    #[inline]
    fn add_at(&mut self, at: usize, count: &[u64]) {
        let mut carry = false;
        for (place, word) in self.counts[at * self.count_words..][..self.count_words].iter_mut().enumerate() {
            let (sum, overflows) = word.carrying_add(count.get(place).copied().unwrap_or(0), carry);
            *word = sum;
            carry = overflows;
        }
        if carry {
            self.widen_counts();
            self.counts[(at + 1) * self.count_words - 1] = 1;
        }
    }

    #[cold]
    fn widen_counts(&mut self) {
        let mut wider = Vec::with_capacity(self.len * (self.count_words + 1));
        for count in self.counts.chunks(self.count_words) {
            wider.extend_from_slice(count);
            wider.push(0);
        }
        self.counts = wider;
        self.count_words += 1;
    }

    #[cold]
    fn double_slots(&mut self) {
        let doubled = vec![EMPTY; 2 * self.slots.len()];
        for entry in std::mem::replace(&mut self.slots, doubled) {
            if entry != EMPTY {
                let mut slot = self.home(entry >> 32);
                while self.slots[slot] != EMPTY {
                    slot = (slot + 1) & (self.slots.len() - 1);
                }
                self.slots[slot] = entry;
            }
        }
    }

    pub fn total(&self) -> BigUint {
        let mut total = BigUint::ZERO;
        for at in 0..self.len {
            let halves = self.count(at).iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
            total += BigUint::new(halves.collect());
        }
        total
    }

    /// A count as a float, in units of 2 to the power of `unit_bits`, so that it cannot overflow.
    pub fn rough_count(&self, at: usize) -> f64 {
        match *self.count(at) {
            [.., low, high] => high as f64 * 2f64.powi(64) + low as f64,
            [only] => only as f64,
            [] => 0.0,
        }
    }

    pub fn unit_bits(&self) -> f64 {
        64.0 * self.count_words.saturating_sub(2) as f64
    }
}

#[test]
fn counts_grow_past_one_word() {
    let mut layer = SweepLayer::default();
    layer.reset(Some(1), 0);
    for key in 0..300 {
        layer.add(&[key % 100], &[u64::MAX]);
    }
    layer.add(&[7], &[0, 0, 1]);
    assert_eq!(layer.len(), 100);
    assert_eq!(layer.total(), BigUint::from(u64::MAX) * 300u32 + (BigUint::from(1u8) << 128));
}
