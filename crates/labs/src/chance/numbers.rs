//! Numbers as captions write them. A rational that no float can hold still gets its own digits.

use model::{Natural, Ratio};
use protocol::Rich;

const LONGEST_FRACTION: usize = 13;
/// From this size on, a number is written with an exponent.
const MIN_LARGE: f64 = 1e9;
/// A product of factors with more bits in total is not computed exactly.
const MAX_PRODUCT_BITS: usize = 20_000;

/// mantissa · 10^exponent.
#[derive(Clone, Copy)]
struct Scientific {
    mantissa: f64,
    exponent: i64,
}

impl Scientific {
    fn from_ratio(number: &Ratio) -> Self {
        let nearest = model::float(number);
        if nearest.is_normal() || number.is_zero() {
            return Self { mantissa: nearest, exponent: 0 };
        }
        let numerator_bits = model::bits(&number.numerator().clone().into()) as i64;
        let denominator_bits = model::bits(&number.denominator().clone().into()) as i64;
        // log₁₀ 2 is about 0.30103. The estimate only has to bring the mantissa into range.
        let exponent = (numerator_bits - denominator_bits) * 30_103 / 100_000;
        let scale = Ratio::from(Natural::from(10u8).pow(exponent.unsigned_abs() as usize));
        let scaled = if exponent < 0 { number * scale } else { number / scale };
        Self { mantissa: model::float(&scaled), exponent }
    }

    /// Returns the same number with a mantissa from 1 to 10, rounded to `decimal_count` decimals.
    fn normalise(self, decimal_count: usize) -> Self {
        let written = format!("{:.decimal_count$e}", self.mantissa);
        let (mantissa, shift) = written.split_once('e').expect("the mantissa is finite");
        Self {
            mantissa: mantissa.parse().expect("a float was written"),
            exponent: self.exponent + shift.parse::<i64>().expect("an integer was written"),
        }
    }

    fn format(self, decimal_count: usize) -> String {
        let Self { mantissa, exponent } = self.normalise(decimal_count);
        format!("{mantissa:.decimal_count$}e{exponent}")
    }
}

/// With an ASCII minus sign, as in `-1.25e-400`.
pub(crate) fn format_scientific(number: &Ratio, decimal_count: usize) -> String {
    Scientific::from_ratio(number).format(decimal_count)
}

/// Whether the nearest float keeps the leading digits of `number`.
pub(crate) fn fits_float(number: &Ratio) -> bool {
    number.is_zero() || model::float(number).is_normal()
}

/// Exact, unless that would be too long to read.
pub(crate) fn chance(number: &Ratio) -> Rich {
    let exact = (model::bits(number) < 64)
        .then(|| number.to_string())
        .filter(|exact| exact.len() <= LONGEST_FRACTION);
    if let Some(exact) = exact {
        return exact.into();
    }
    let nearest = model::float(number);
    if (0.001..MIN_LARGE).contains(&nearest.abs()) {
        format!("≈ {nearest:.4}").into()
    } else {
        format!("≈ {}", format_scientific(number, 2)).into()
    }
}

/// The product of probabilities, as `chance` writes it.
pub(crate) fn format_product<'a>(factors: impl Iterator<Item = &'a Ratio>) -> Rich {
    let factors: Vec<_> = factors.filter(|factor| !factor.is_one()).collect();
    if factors.iter().map(|factor| model::bits(factor)).sum::<usize>() <= MAX_PRODUCT_BITS {
        return chance(&factors.into_iter().fold(Ratio::ONE, |product, factor| product * factor));
    }
    let mut product = Scientific { mantissa: 1.0, exponent: 0 };
    for factor in factors.into_iter().map(Scientific::from_ratio) {
        let mantissa = product.mantissa * factor.mantissa;
        product = Scientific { mantissa, exponent: product.exponent + factor.exponent };
        product = product.normalise(16);
    }
    format!("≈ {}", product.format(2)).into()
}

/// As a decimal where that is short, and with a true minus sign.
pub(crate) fn decimal(number: &Ratio) -> Rich {
    let exact = (model::bits(number) < 64)
        .then(|| model::written(number))
        .filter(|exact| exact.len() <= LONGEST_FRACTION);
    match exact {
        Some(exact) => exact.replace('-', "−").into(),
        None => format!("≈ {}", format_rounded(number, 6)).into(),
    }
}

/// As `rounded`, for a rational of any size.
pub(crate) fn format_rounded(number: &Ratio, decimal_count: usize) -> String {
    if fits_float(number) {
        rounded(model::float(number), decimal_count)
    } else {
        format_scientific(number, 1).replace('-', "−")
    }
}

pub(crate) fn rounded(number: f64, places: usize) -> String {
    let written = match number.abs() {
        0.0 => "0".to_owned(),
        size if size >= MIN_LARGE || size <= 0.5 / 10u64.pow(places as u32) as f64 => {
            format!("{number:.1e}")
        }
        _ => format!("{number:.places$}").trim_end_matches('0').trim_end_matches('.').to_owned(),
    };
    written.replace('-', "−")
}

/// As `rounded` with six decimals, but never less than `bound`, which must be positive.
pub(crate) fn format_upper_bound(bound: f64) -> String {
    if (1e-6..MIN_LARGE).contains(&bound) {
        // The slack keeps the rounding error of `bound` from adding a unit in the last decimal.
        return rounded((bound * 1e6 - 1e-7).ceil() / 1e6, 6);
    }
    // Rounding to two digits takes away less than 5%.
    format!("{:.1e}", bound * 1.051).replace('-', "−")
}

#[cfg(test)]
mod tests {
    use model::ratio;

    use super::*;

    #[test]
    fn numbers_beyond_the_range_of_floats_keep_their_digits() {
        let power = Ratio::from(Natural::from(10u8).pow(400));
        let tiny = ratio(-1234, 1000) / &power;
        assert_eq!(chance(&-&tiny).plain(), "≈ 1.23e-400");
        assert_eq!(decimal(&tiny).plain(), "≈ −1.2e−400");
        assert_eq!(chance(&(ratio(9999, 1000) * &power)).plain(), "≈ 1.00e401");
        let subnormal = ratio(7, 3) / Ratio::from(Natural::from(10u8).pow(323));
        assert_eq!(chance(&subnormal).plain(), "≈ 2.33e-323");
    }

    #[test]
    fn a_long_product_keeps_its_digits() {
        let half = ratio(1, 2);
        assert_eq!(format_product(std::iter::repeat_n(&half, 10_000)).plain(), "≈ 5.01e-3011");
        assert_eq!(format_product(std::iter::repeat_n(&Ratio::ONE, 10_000)).plain(), "1");
    }

    #[test]
    fn an_upper_bound_is_rounded_up() {
        assert_eq!([1.4e-6, 0.9, 1.04e-8].map(format_upper_bound), ["0.000002", "0.9", "1.1e−8"]);
    }
}
