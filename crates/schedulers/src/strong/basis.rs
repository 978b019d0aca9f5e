//! Vectors modulo a prime, and a basis of them in reduced echelon form.

use model::{Budget, Natural, OutOfBudget, Ratio};

/// The integers modulo a prime just under 2³¹, so that a few products add up within a `u64`.
#[derive(Clone, Copy)]
pub(super) struct Field(u64);

impl Field {
    /// Each prime has more than this many.
    pub const BITS: u64 = 30;
    /// What finding the next prime by trial division costs, in units of a budget.
    pub const SEARCH_COST: usize = 16_000;
    /// What `residue` or `fraction` costs for a small number.
    pub const EUCLID_COST: usize = 24;

    pub fn all() -> impl Iterator<Item = Self> {
        let is_prime =
            |number: &u32| (3..=number.isqrt()).step_by(2).all(|odd| !number.is_multiple_of(odd));
        (1 << Self::BITS..1 << 31).rev().step_by(2).filter(is_prime).map(|prime| Self(prime.into()))
    }

    pub fn divides(self, number: &Natural) -> bool {
        number % self.0 == 0
    }

    /// Of a probability whose denominator the prime does not divide.
    pub fn residue(self, number: &Ratio) -> u32 {
        let above = number.numerator() % self.0;
        self.plus_times(0, above as u32, self.inverse((number.denominator() % self.0) as u32))
    }

    pub fn plus_times(self, sum: u32, one: u32, other: u32) -> u32 {
        ((u64::from(sum) + u64::from(one) * u64::from(other)) % self.0) as u32
    }

    pub fn negated(self, number: u32) -> u32 {
        self.0 as u32 - number
    }

    pub fn sum(self, vector: &[u32]) -> u64 {
        vector.iter().map(|&entry| u64::from(entry)).sum::<u64>() % self.0
    }

    /// Euclid's algorithm, up to the first remainder that is at most `bound`. That remainder is the
    /// returned factor times `number`.
    fn euclid(self, number: u32, bound: i64) -> (i64, i64) {
        let (mut before, mut now) = ((self.0 as i64, 0), (i64::from(number), 1));
        while now.0 > bound {
            let quotient = before.0 / now.0;
            (before, now) = (now, (before.0 - quotient * now.0, before.1 - quotient * now.1));
        }
        now
    }

    fn inverse(self, number: u32) -> u32 {
        self.euclid(number, 1).1.rem_euclid(self.0 as i64) as u32
    }

    /// The one small fraction with this residue, if there is one.
    fn fraction(self, residue: u32) -> Option<Ratio> {
        let bound = (self.0 / 2).isqrt() as i64;
        let (above, below) = self.euclid(residue, bound);
        (below.abs() <= bound).then(|| model::ratio(above * below.signum(), below.unsigned_abs()))
    }
}

/// Each row is 1 at its own pivot and 0 at all the others.
pub(super) struct Basis {
    field: Field,
    pub pivots: Vec<usize>,
    rows: Vec<Vec<u32>>,
}

impl Basis {
    pub fn new(field: Field) -> Self {
        Self { field, pivots: Vec::new(), rows: Vec::new() }
    }

    /// Whether the vector was independent of the rows.
    pub fn insert(&mut self, vector: &[u32], budget: &mut Budget) -> Result<bool, OutOfBudget> {
        let (field, wrap) = (self.field, self.field.0 * self.field.0);
        let mut sums: Vec<_> = vector.iter().map(|&entry| u64::from(entry)).collect();
        budget.spend(Field::EUCLID_COST + vector.len() + self.rows.len())?;
        for (row, &pivot) in
            self.rows.iter().zip(&self.pivots).filter(|(_, pivot)| vector[**pivot] != 0)
        {
            budget.spend(1 + row.len() / 8)?;
            let factor = u64::from(field.negated(vector[pivot]));
            for (sum, &entry) in sums.iter_mut().zip(row) {
                *sum += factor * u64::from(entry);
                *sum = (*sum).min(sum.wrapping_sub(wrap));
            }
        }
        let mut rest: Vec<_> = sums.into_iter().map(|sum| (sum % field.0) as u32).collect();
        let used: Vec<_> = (0..rest.len()).filter(|&at| rest[at] != 0).collect();
        let Some(&pivot) = used.first() else { return Ok(false) };
        let scale = field.inverse(rest[pivot]);
        used.iter().for_each(|&at| rest[at] = field.plus_times(0, rest[at], scale));
        for row in self.rows.iter_mut().filter(|row| row[pivot] != 0) {
            budget.spend(1 + used.len() / 2)?;
            let factor = field.negated(row[pivot]);
            used.iter().for_each(|&at| row[at] = field.plus_times(row[at], factor, rest[at]));
        }
        self.pivots.push(pivot);
        self.rows.push(rest);
        Ok(true)
    }

    pub fn count_nonzero_entries(&self) -> usize {
        self.rows.iter().flatten().filter(|&&entry| entry != 0).count()
    }

    /// Each row's entries that are not 0, as a guess at the exact basis.
    pub fn fractions(&self) -> Option<Vec<Vec<(usize, Ratio)>>> {
        let row = |row: &Vec<u32>| {
            let used = row.iter().enumerate().filter(|(_, entry)| **entry != 0);
            used.map(|(at, &entry)| Some((at, self.field.fraction(entry)?))).collect()
        };
        self.rows.iter().map(row).collect()
    }
}
