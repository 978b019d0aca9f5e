//! Double-double arithmetic: a number as the unevaluated sum of two floats, with about 106 bits.
//!
//! With u = 2⁻⁵³, a sum has a relative error below 4u² and a product below 7u² (Joldes, Muller and
//! Popescu, 2017, algorithms 6 and 10). Products use Dekker's split, since wasm has no fused
//! multiply-add.

use std::ops::{Add, Mul, Neg};

use model::Ratio;

#[derive(Clone, Copy, Debug, Default)]
pub struct Double {
    /// The nearest float.
    pub high: f64,
    low: f64,
}

impl Double {
    /// An upper bound on the relative error of one operation or conversion: 16u².
    pub const EPSILON: f64 = 4.0 * f64::EPSILON * f64::EPSILON;

    pub fn from_ratio(number: &Ratio) -> Self {
        let high = model::float(number);
        let low = Ratio::try_from(high).map_or(0.0, |high| model::float(&(number - high)));
        Self { high, low }
    }

    fn add_exactly(left: f64, right: f64) -> Self {
        let high = left + right;
        let right_part = high - left;
        Self { high, low: (left - (high - right_part)) + (right - right_part) }
    }

    fn multiply_exactly(left: f64, right: f64) -> Self {
        let high = left * right;
        let (left_high, left_low) = split_mantissa(left);
        let (right_high, right_low) = split_mantissa(right);
        let error = (left_high * right_high - high) + left_high * right_low + left_low * right_high;
        Self { high, low: error + left_low * right_low }
    }
}

/// Returns two floats of at most 26 significant bits whose sum is `number`.
fn split_mantissa(number: f64) -> (f64, f64) {
    let scaled = number * f64::from((1 << 27) + 1);
    let high = scaled - (scaled - number);
    (high, number - high)
}

impl From<f64> for Double {
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Double {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let highs = Self::add_exactly(self.high, other.high);
        let lows = Self::add_exactly(self.low, other.low);
        let sum = Self::add_exactly(highs.high, highs.low + lows.high);
        Self::add_exactly(sum.high, sum.low + lows.low)
    }
}

impl Mul for Double {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = Self::multiply_exactly(self.high, other.high);
        let cross_terms = self.high * other.low + self.low * other.high;
        Self::add_exactly(product.high, product.low + cross_terms)
    }
}

impl Neg for Double {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

#[cfg(test)]
mod tests {
    use model::random::Random;
    use model::ratio;

    use super::*;

    #[test]
    fn operations_stay_within_their_error_bound() {
        let mut random = Random::new(1);
        let to_ratio = |number: Double| {
            Ratio::try_from(number.high).unwrap() + Ratio::try_from(number.low).unwrap()
        };
        let assert_close = |actual: Double, expected: Ratio| {
            let error = model::float(&(to_ratio(actual) - &expected)).abs();
            assert!(error <= Double::EPSILON * model::float(&expected).abs(), "{expected}");
        };
        for _ in 0..2000 {
            let [left, right] = [(); 2].map(|()| {
                let numerator = i64::from(random.below(2_000_000)) - 1_000_000;
                let exact = ratio(numerator, u64::from(1 + random.below(99_999)));
                assert_close(Double::from_ratio(&exact), exact.clone());
                Double::from_ratio(&exact)
            });
            assert_close(left + right, to_ratio(left) + to_ratio(right));
            assert_close(left * right, to_ratio(left) * to_ratio(right));
        }
    }
}
