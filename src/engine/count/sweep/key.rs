//! The key of a state is a few words, which are cut into fields as rules need them and used again afterwards.

/// Some bits of one word of a key. The default has none, and always reads 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyField {
    pub word: u32,
    shift: u32,
    /// Its bits, in their place.
    pub mask: u64,
}

impl KeyField {
    #[inline]
    pub fn get(self, key: &[u64]) -> u64 {
        (key[self.word as usize] & self.mask) >> self.shift
    }

    #[inline]
    pub fn set(self, key: &mut [u64], value: u64) {
        debug_assert!(value <= self.mask >> self.shift);
        let word = &mut key[self.word as usize];
        *word = *word & !self.mask | value << self.shift;
    }

    /// The part of it that has these of its bits, counted from its lowest.
    pub fn part(self, bits: u64) -> KeyField {
        KeyField { word: self.word, shift: self.shift + bits.trailing_zeros(), mask: bits << self.shift }
    }
}

/// Which bits of the key are in use. Those that are not must be 0 in every state.
#[derive(Default)]
pub struct KeySpace {
    used: Vec<u64>,
}

impl KeySpace {
    /// The length of a key. It never shrinks.
    pub fn words(&self) -> usize {
        self.used.len().max(1)
    }

    /// A field for the numbers up to `most`.
    pub fn take(&mut self, most: u64) -> KeyField {
        if most == 0 {
            return KeyField::default();
        }
        let spare_bits = most.leading_zeros();
        let bits = u64::MAX >> spare_bits;
        for word in 0.. {
            if word == self.used.len() {
                self.used.push(0);
            }
            let used = &mut self.used[word];
            if *used != u64::MAX
                && let Some(shift) = (0..=spare_bits).find(|shift| *used & bits << shift == 0)
            {
                *used |= bits << shift;
                return KeyField { word: word as u32, shift, mask: bits << shift };
            }
        }
        unreachable!("a new word has room for any field")
    }

    pub fn release(&mut self, field: KeyField) {
        if field.mask != 0 {
            self.used[field.word as usize] &= !field.mask;
        }
    }
}
