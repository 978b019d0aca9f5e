//! Exact linear feasibility: the first phase of the simplex method, with Bland's rule.

use model::{Budget, OutOfBudget, Ratio};

use crate::cost::cost;

/// Some x ≥ 0 that meets every row, if there is one. A row holds a coefficient for each of the
/// `variables`, and then its right-hand side, which is not negative.
pub(crate) fn solve(
    mut rows: Vec<Vec<Ratio>>,
    variables: usize,
    budget: &mut Budget,
) -> Result<Option<Vec<Ratio>>, OutOfBudget> {
    // Each row starts with an artificial variable as its basis. Those never come back, so they
    // need no columns. The last row is their sum, which is to reach 0.
    let mut basis: Vec<_> = (variables..variables + rows.len()).collect();
    let column_sum = |column: usize| {
        model::sum(rows.iter().map(|row| &row[column]).filter(|entry| !entry.is_zero()))
    };
    rows.push((0..=variables).map(column_sum).collect());
    while !rows[basis.len()][variables].is_zero() {
        let Some(entering) =
            rows[basis.len()][..variables].iter().position(|gain| *gain > Ratio::ZERO)
        else {
            return Ok(None);
        };
        let limits = (0..basis.len()).filter(|&row| rows[row][entering] > Ratio::ZERO);
        let ratio_cost: usize = limits.clone().map(|row| 2 * cost(&rows[row][entering])).sum();
        budget.spend(entering + basis.len() + ratio_cost)?;
        let leaving =
            limits.min_by_key(|&row| (&rows[row][variables] / &rows[row][entering], basis[row]));
        let leaving = leaving.expect("a column with a positive sum has a positive entry");
        pivot(&mut rows, leaving, entering, budget)?;
        basis[leaving] = entering;
    }
    let mut solution = vec![Ratio::ZERO; variables];
    for (row, variable) in
        basis.into_iter().enumerate().filter(|&(_, variable)| variable < variables)
    {
        solution[variable] = std::mem::take(&mut rows[row][variables]);
    }
    Ok(Some(solution))
}

fn pivot(
    rows: &mut [Vec<Ratio>],
    row: usize,
    column: usize,
    budget: &mut Budget,
) -> Result<(), OutOfBudget> {
    let mut own = std::mem::take(&mut rows[row]);
    let divisor = own[column].clone();
    let used: Vec<_> = (0..own.len()).filter(|&at| !own[at].is_zero()).collect();
    used.iter().for_each(|&at| own[at] /= &divisor);
    let row_cost: usize = used.iter().map(|&at| cost(&own[at])).sum();
    budget.spend(own.len() / 2 + rows.len() + row_cost)?;
    for other in
        rows.iter_mut().filter(|other| other.get(column).is_some_and(|entry| !entry.is_zero()))
    {
        let factor = other[column].clone();
        budget.spend(row_cost + used.len() * cost(&factor))?;
        used.iter().for_each(|&at| other[at] -= &factor * &own[at]);
    }
    rows[row] = own;
    Ok(())
}
