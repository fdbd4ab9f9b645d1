//! Divisions of whole numbers that round the way bounds need.

pub fn gcd(a: i128, b: i128) -> i128 {
    let mut a = a.unsigned_abs();
    let mut b = b.unsigned_abs();
    while b > 1 {
        a %= b;
        std::mem::swap(&mut a, &mut b);
    }
    if b == 1 { 1 } else { a as i128 }
}

pub fn floor_div(a: i128, b: i128) -> i128 {
    match b {
        1 => a,
        0.. => a.div_euclid(b),
        _ => (-a).div_euclid(-b),
    }
}

pub fn ceil_div(a: i128, b: i128) -> i128 {
    -floor_div(-a, b)
}
