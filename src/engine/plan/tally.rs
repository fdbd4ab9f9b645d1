//! A count of any size that costs nothing extra while it is small.

use num_bigint::BigUint;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    small: u64,
    big: Option<Box<BigUint>>,
}

impl Tally {
    pub const ONE: Tally = Tally { small: 1, big: None };

    #[inline]
    pub fn add(&mut self, other: &Tally) {
        match (self.small.checked_add(other.small), &other.big) {
            (Some(small), None) => self.small = small,
            _ => **self.big.get_or_insert_default() += other.total(),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.small == 0 && self.big.is_none()
    }

    pub fn total(&self) -> BigUint {
        self.big.as_deref().map_or(self.small.into(), |big| big + self.small)
    }
}
