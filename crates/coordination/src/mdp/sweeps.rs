//! Value iteration as it is taught, and as the paper prints it (Algorithm 2).

use model::Ratio;

use super::{Mdp, Policy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// Every state reads the values of the sweep before.
    Bellman,
    /// It copies V(s) to U(s) inside the sweep, so a later state's value is read two sweeps old.
    Paper,
}

#[derive(Clone, Debug)]
pub struct Sweep {
    pub values: Vec<f64>,
    /// Q, for each choice.
    pub worths: Vec<f64>,
    pub policy: Policy,
    /// The largest change of a value.
    pub change: f64,
}

impl Sweep {
    /// With a discount below 1 and the Bellman update, no value is further from the optimum.
    pub fn error_bound(&self, discount: f64) -> f64 {
        self.change * discount / (1.0 - discount)
    }
}

/// From values of 0, without end.
pub fn sweeps<'a>(mdp: &'a Mdp, update: Update) -> impl Iterator<Item = Sweep> + 'a {
    let (numbers, discount): (Vec<_>, _) =
        (mdp.model.numbers.iter().map(model::float).collect(), model::float(&mdp.model.discount));
    let (mut values, mut old) = (vec![0.0; mdp.starts.len() - 1], vec![0.0; mdp.starts.len() - 1]);
    std::iter::repeat_with(move || {
        if update == Update::Bellman {
            old.clone_from(&values);
        }
        let (mut worths, mut policy, mut change) = (Vec::<f64>::new(), Vec::new(), 0.0);
        for state in mdp.states() {
            old[state.index()] = values[state.index()];
            let term = |(edge, weight): (&model::Edge, &model::Weight)| {
                numbers[weight.probability as usize]
                    * (numbers[weight.reward as usize] + discount * old[edge.target.index()])
            };
            worths.extend(
                mdp.choices_of(state).map(|choice| mdp.edges(choice).map(term).sum::<f64>()),
            );
            let best = mdp
                .choices_of(state)
                .map(|choice| worths[choice as usize])
                .reduce(f64::max)
                .unwrap_or(0.0);
            // Rounding must not break a tie.
            policy.push(
                mdp.choices_of(state)
                    .find(|&choice| worths[choice as usize] >= best - best.abs() * 1e-12),
            );
            change = f64::max(change, (best - values[state.index()]).abs());
            values[state.index()] = best;
        }
        Sweep { values: values.clone(), worths, policy, change }
    })
}

/// One Bellman sweep in rationals.
pub fn exactly(mdp: &Mdp, values: &[Ratio]) -> Vec<Ratio> {
    mdp.states()
        .map(|state| {
            mdp.choices_of(state).map(|choice| mdp.worth(choice, values)).max().unwrap_or_default()
        })
        .collect()
}
