//! Exact rational numbers of bounded size.

use crate::diagnostic::{Code, Fault, Faulty};
use crate::limits;
pub use crate::model::{ceil_div, floor_div, gcd};
use std::cmp::Ordering;
use std::fmt;

/// In lowest terms, with a positive denominator, and both parts within `limits::NUMBER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ratio {
    pub num: i128,
    pub den: i128,
}

pub fn too_large() -> Box<Fault> {
    Fault::unplaced(Code::NumberTooLarge, "this number is too large, or can become so")
        .label("past the limit")
        .help("numerators and denominators must stay within 10 ** 30; use smaller numbers or ranges")
}

/// The result of a checked operation, if it is within the limit on numbers.
pub fn bounded(number: Option<i128>) -> Faulty<i128> {
    number.filter(|number| number.unsigned_abs() <= limits::NUMBER as u128).ok_or_else(too_large)
}

pub fn lcm(a: i128, b: i128) -> Faulty<i128> {
    if a == b { Ok(a) } else { bounded((a / gcd(a, b)).checked_mul(b)) }
}

impl Ratio {
    pub const ZERO: Ratio = Ratio::whole(0);
    pub const ONE: Ratio = Ratio::whole(1);

    pub const fn whole(num: i128) -> Self {
        Ratio { num, den: 1 }
    }

    /// `den` must not be zero.
    pub fn new(num: i128, den: i128) -> Faulty<Self> {
        Ratio::reduced(Some(num), Some(den))
    }

    fn reduced(num: Option<i128>, den: Option<i128>) -> Faulty<Self> {
        let (num, den) = num.zip(den).filter(|&(num, den)| num.min(den) > i128::MIN).ok_or_else(too_large)?;
        let (num, den) = match gcd(num, den) * den.signum() {
            1 => (num, den),
            common => (num / common, den / common),
        };
        Ok(Ratio { num: bounded(Some(num))?, den: bounded(Some(den))? })
    }

    pub fn plus(self, other: Ratio) -> Faulty<Ratio> {
        let common = gcd(self.den, other.den);
        let (left, right) = (other.den / common, self.den / common);
        let parts = self.num.checked_mul(left).zip(other.num.checked_mul(right));
        Ratio::reduced(parts.and_then(|(a, b)| a.checked_add(b)), self.den.checked_mul(left))
    }

    pub fn negated(self) -> Ratio {
        Ratio { num: -self.num, den: self.den }
    }

    pub fn times(self, other: Ratio) -> Faulty<Ratio> {
        let (a, b) = (gcd(self.num, other.den), gcd(other.num, self.den));
        Ratio::reduced((self.num / a).checked_mul(other.num / b), (self.den / b).checked_mul(other.den / a))
    }

    /// The number must not be zero.
    pub fn inverse(self) -> Ratio {
        Ratio { num: self.den * self.num.signum(), den: self.num.abs() }
    }

    pub fn floor(self) -> i128 {
        floor_div(self.num, self.den)
    }

    pub fn power(self, exponent: i128) -> Faulty<Ratio> {
        // Beyond this only 0, 1 and -1 stay in range, and for those only the parity matters.
        let exponent = exponent.min(200 + exponent % 2) as u32;
        Ok(Ratio {
            num: bounded(self.num.checked_pow(exponent))?,
            den: bounded(self.den.checked_pow(exponent))?,
        })
    }

    /// Reads `-12`, `12.5` or `1e3` from its digits.
    pub fn parse(text: &str) -> Option<Faulty<Ratio>> {
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i64>().ok()?),
            None => (text, 0),
        };
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        if [whole, fraction].iter().any(|part| part.is_empty() || !part.bytes().all(|b| b.is_ascii_digit())) {
            return None;
        }
        let fraction = fraction.trim_end_matches('0');
        let mut digits = whole.bytes().chain(fraction.bytes());
        let num =
            digits.try_fold(0i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        let num = num.map(|num| if mantissa.starts_with('-') { -num } else { num });
        let shift = exponent.saturating_sub(fraction.len() as i64);
        let scale = 10i128.checked_pow(shift.unsigned_abs().min(99) as u32);
        Some(match shift {
            0.. => Ratio::reduced(num.zip(scale).and_then(|(num, scale)| num.checked_mul(scale)), Some(1)),
            _ => Ratio::reduced(num, scale),
        })
    }

    /// The digits of this number, if they end.
    pub fn decimal(self) -> Option<String> {
        let mut rest = self.den >> self.den.trailing_zeros();
        while rest % 5 == 0 {
            rest /= 5;
        }
        if rest != 1 {
            return None;
        }
        let mut text = format!("{}{}", if self.num < 0 { "-" } else { "" }, self.num.abs() / self.den);
        let mut remainder = self.num.abs() % self.den;
        text += if remainder == 0 { "" } else { "." };
        while remainder != 0 {
            text.push(char::from(b'0' + (remainder * 10 / self.den) as u8));
            remainder = remainder * 10 % self.den;
        }
        Some(text)
    }
}

impl Ord for Ratio {
    /// Compares continued fractions, since cross products could overflow.
    fn cmp(&self, other: &Self) -> Ordering {
        if self.den == other.den {
            return self.num.cmp(&other.num);
        }
        self.floor().cmp(&other.floor()).then_with(|| {
            match (self.num.rem_euclid(self.den), other.num.rem_euclid(other.den)) {
                (a, b) if a == 0 || b == 0 => a.cmp(&b),
                (a, b) => Ratio { num: other.den, den: b }.cmp(&Ratio { num: self.den, den: a }),
            }
        })
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.decimal() {
            Some(digits) => out.write_str(&digits),
            None => write!(out, "{}/{}", self.num, self.den),
        }
    }
}
