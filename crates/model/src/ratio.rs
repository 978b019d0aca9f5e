//! Exact numbers. Small ones live inline, which the relations' many small linear programs need.

use dashu_int::ops::{BitTest, UnsignedAbs};
pub use dashu_int::{IBig as Integer, UBig as Natural};
pub use dashu_ratio::RBig as Ratio;

pub fn ratio(numerator: i64, denominator: u64) -> Ratio {
    Ratio::from_parts(numerator.into(), denominator.into())
}

pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Ratio>) -> Ratio {
    terms.into_iter().fold(Ratio::ZERO, |sum, term| sum + term)
}

/// The size of numerator and denominator together.
pub fn bits(number: &Ratio) -> usize {
    number.numerator().bit_len() + number.denominator().bit_len()
}

/// The nearest float, which is 0 below about 1e-324 and infinite above about 1e308.
pub fn float(number: &Ratio) -> f64 {
    number.to_f64().value()
}

/// As a decimal if that takes at most six places, and otherwise as a fraction.
pub fn written(number: &Ratio) -> String {
    let scaled = number * Ratio::from(1_000_000);
    if number.is_int() || !scaled.is_int() {
        return number.to_string();
    }
    let digits = format!("{:0>7}", scaled.numerator().unsigned_abs().to_string());
    let (whole, fraction) = digits.split_at(digits.len() - 6);
    let sign = if *number < Ratio::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{}", fraction.trim_end_matches('0'))
}
