//! Testing a black box: run it many times, and compare the frequencies by Pearson's χ².

use model::random::Random;
use statrs::function::gamma::gamma_ur;

use crate::{Process, Trace};

/// Below this expected count, the χ² approximation is poor.
const RARE: f64 = 5.0;

/// One finished run of a product.
pub fn run(product: &Process, random: &mut Random) -> Trace {
    let (mut state, mut trace) = (product.initial, Vec::new());
    while !product.is_finished(state) {
        let moves = product.moves(state);
        let mut left = (f64::from(random.below(u32::MAX)) + 0.5) / f64::from(u32::MAX);
        let chosen = moves.iter().find(|one| {
            left -= model::float(&one.probability);
            left < 0.0
        });
        let chosen = chosen.unwrap_or(&moves[moves.len() - 1]);
        trace.extend((chosen.action != crate::TAU).then_some(chosen.action));
        state = chosen.target;
    }
    trace
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The class at this index was seen, and the specification never has it.
    Impossible(usize),
    /// After pooling there is one cell, which any counts fit.
    TooFewCells,
    Fit {
        statistic: f64,
        freedom: usize,
        /// How often a correct system would stray at least this far.
        p_value: f64,
        /// How many rare classes share one cell.
        pooled: usize,
    },
}

/// Each class has its count and its probability in the specification.
pub fn test(classes: &[(u32, f64)]) -> Test {
    if let Some(index) = classes.iter().position(|&(count, chance)| count > 0 && chance == 0.0) {
        return Test::Impossible(index);
    }
    let runs = f64::from(classes.iter().map(|class| class.0).sum::<u32>());
    let possible = classes.iter().filter(|class| class.1 > 0.0);
    let mut cells: Vec<_> =
        possible.map(|&(count, chance)| (f64::from(count), chance * runs)).collect();
    cells.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut pool, mut pooled) = ((0.0, 0.0), 0);
    while let Some(cell) = cells.pop_if(|cell| cell.1 < RARE || (pooled > 0 && pool.1 < RARE)) {
        (pool, pooled) = ((pool.0 + cell.0, pool.1 + cell.1), pooled + 1);
    }
    cells.extend((pooled > 0).then_some(pool));
    if cells.len() < 2 {
        return Test::TooFewCells;
    }
    let statistic: f64 = cells.iter().map(|(seen, due)| (seen - due) * (seen - due) / due).sum();
    let freedom = cells.len() - 1;
    let p_value =
        if statistic > 0.0 { gamma_ur(freedom as f64 / 2.0, statistic / 2.0) } else { 1.0 };
    Test::Fit { statistic, freedom, p_value, pooled }
}
