//! A count of any size that costs nothing extra while it is small.

use num_bigint::BigUint;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    small: u64,
    big: Option<Box<BigUint>>,
}

impl From<u64> for Tally {
    fn from(small: u64) -> Self {
        Tally { small, big: None }
    }
}

impl Tally {
    pub const ONE: Tally = Tally { small: 1, big: None };

    #[inline]
    pub fn add(&mut self, other: &Tally) {
        match self.small.checked_add(other.small) {
            Some(small) => self.small = small,
            None => **self.big.get_or_insert_default() += other.small,
        }
        if let Some(big) = &other.big {
            **self.big.get_or_insert_default() += &**big;
        }
    }

    pub fn is_zero(&self) -> bool {
        self.small == 0 && self.big.is_none()
    }

    pub fn total(&self) -> BigUint {
        self.big.as_deref().map_or(self.small.into(), |big| big + self.small)
    }
}
