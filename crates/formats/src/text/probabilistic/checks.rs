//! What must hold of a probabilistic model as a whole.

use model::{ActionIndex, Edge, Flavour, Probabilistic, Ratio, StateIndex};
use protocol::Place;

use super::{ONE, Row, Weights, action_text, path};
use crate::source::shortened;
use crate::text::File;
use crate::text::lexer::Name;

/// Reports every mistake, and returns the edges of the path.
pub(super) fn run(
    model: &Probabilistic,
    weights: &Weights,
    header: &Name,
    file: &mut File,
) -> Vec<Edge> {
    let mut checker = Checker { model, weights, file };
    checker.ports(header);
    for rows in weights.rows.chunk_by(|a, b| a.source == b.source) {
        checker.state(rows);
    }
    match model.flavour {
        Flavour::Plts => {
            checker.no_cycle("takes silent steps forever", |action| action == ActionIndex::TAU)
        }
        Flavour::Piots => checker.no_cycle("outputs forever", |action| has_bang(model, action)),
        Flavour::Scheduler => checker.tree(header),
        Flavour::Npa | Flavour::Mdp => {}
    }
    let path = path::edges(model, &weights.path);
    path.map_err(|error| checker.file.diagnostics.push(error)).unwrap_or_default()
}

/// `!` marks an output, but in an npa an input.
pub(super) fn has_bang(model: &Probabilistic, action: ActionIndex) -> bool {
    model.system.action_name(action).starts_with('!')
}

struct Checker<'c, 'a> {
    model: &'c Probabilistic,
    weights: &'c Weights<'c>,
    file: &'c mut File<'a>,
}

impl<'c> Checker<'c, '_> {
    fn name(&self, state: StateIndex) -> String {
        shortened(&self.model.system.state_name(state))
    }

    fn action(&self, row: &Row) -> String {
        shortened(self.model.system.action_name(row.edge.action))
    }

    fn rows(&self, state: StateIndex) -> &'c [Row] {
        &self.weights.rows[self.model.system.graph.row(state)]
    }

    fn ports(&mut self, header: &Name) {
        let Probabilistic { flavour, ports, .. } = self.model;
        if ports.is_empty() && !matches!(flavour, Flavour::Piots | Flavour::Npa) {
            return;
        }
        let homeless = self
            .weights
            .actions
            .values()
            .filter(|action| action.port.is_none() && action.parts.len() == 1);
        let mut homeless: Vec<_> = homeless.map(|action| &action.name).collect();
        homeless.sort_by_key(|name| name.raw.as_ptr());
        for name in homeless.into_iter().take(20) {
            // By custom, an action's last digits are its port.
            let stem = name.as_str().trim_end_matches('\'');
            let digits = &stem[stem.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
            let line = format!(
                "port {} : {}",
                if digits.is_empty() { "1" } else { digits },
                action_text(name.as_str())
            );
            let error = name.error(format!(
                "{} has no port. List it on a port line.",
                shortened(name.as_str())
            ));
            let start = Place { line: header.line.number + 1, column: 1, end: 1 };
            self.file.diagnostics.push(error.mended(
                format!("Add “{}”", shortened(&line)),
                start,
                format!("  {line}\n"),
            ));
        }
    }

    fn state(&mut self, rows: &[Row]) {
        let (model, by_action) = (self.model, rows.chunk_by(|a, b| a.edge.action == b.edge.action));
        let has_bang = |row: &&Row| has_bang(model, row.edge.action);
        match model.flavour {
            Flavour::Plts | Flavour::Npa => self.sum(rows.iter(), |_| "transitions".into()),
            Flavour::Scheduler => self.node(rows),
            Flavour::Piots | Flavour::Mdp => {
                let is_pooled = |row: &&Row| model.flavour == Flavour::Piots && has_bang(row);
                self.sum(rows.iter().filter(is_pooled), |_| "outputs".into());
                for rows in by_action.filter(|rows| !is_pooled(&&rows[0])) {
                    self.sum(rows.iter(), |checker| {
                        format!("transitions on {}", checker.action(&rows[0]))
                    });
                }
            }
        }
    }

    fn sum<'r>(
        &mut self,
        rows: impl Iterator<Item = &'r Row> + Clone,
        what: impl Fn(&Self) -> String,
    ) {
        let terms = || rows.clone().map(|row| &self.model.numbers[row.weight.probability as usize]);
        let sum: Ratio = model::sum(terms());
        let Some(first) = rows.clone().min_by_key(|row| row.line).filter(|_| !sum.is_one()) else {
            return;
        };
        let advice = match &sum {
            _ if terms().all(Ratio::is_one) => " Give each a probability, as in “@ 1/2”.",
            sum if (sum.to_f64().value() - 1.0).abs() <= 0.011 => {
                " Numbers are exact here, so write a third as 1/3."
            }
            _ => "",
        };
        let message = format!(
            "The {} of {} add up to {}, not 1.{advice}",
            what(self),
            self.name(first.source),
            shortened(&sum.to_string())
        );
        self.file.error_on(first.line, message);
    }

    /// A node of a scheduler sends, waits or flips a coin.
    fn node(&mut self, rows: &[Row]) {
        let kind = |row: &Row| match row.edge.action {
            ActionIndex::TAU => "flips a coin",
            action if self.model.system.action_name(action).starts_with('?') => "sends an input",
            _ => "waits",
        };
        let (first, node) = (&rows[0], self.name(rows[0].source));
        let clash = rows.windows(2).find_map(|pair| {
            let problem = match (kind(&pair[0]), kind(&pair[1])) {
                (one, other) if one != other => format!("both {one} and {other}"),
                ("sends an input", _) => "sends two inputs".to_owned(),
                ("waits", _) if pair[0].edge.action == pair[1].edge.action => {
                    format!("has two branches for {}", self.action(&pair[0]))
                }
                _ => return None,
            };
            Some((pair[0].line.min(pair[1].line), pair[0].line.max(pair[1].line), problem))
        });
        if let Some((one, other, problem)) = clash {
            let lines = if one == other {
                format!("line {one}")
            } else {
                format!("lines {one} and {other}")
            };
            self.file.error_on(
                other,
                format!(
                    "{node} {problem} ({lines}). A node sends one input, or waits, or flips a \
                     coin with tau."
                ),
            );
        } else if first.edge.action == ActionIndex::TAU {
            self.sum(rows.iter(), |_| "tau steps".into());
        } else if let Some(row) = rows.iter().find(|row| row.weight.probability != ONE) {
            self.file.error_on(
                row.line,
                "In a scheduler only tau has a probability. Flip a coin first, then send or wait."
                    .into(),
            );
        }
    }

    /// A leaf may spell out its loops on outputs and δ, as the paper's figures do.
    fn tree(&mut self, header: &Name) {
        let (model, root) = (self.model, self.model.initial());
        let is_leaf_loop = |row: &Row| {
            row.edge.target == row.source
                && (row.edge.action == Probabilistic::DELTA || has_bang(model, row.edge.action))
        };
        let states = model.system.states().map(|state| self.rows(state));
        let mut rows: Vec<_> =
            states.filter(|rows| !rows.iter().all(is_leaf_loop)).flatten().collect();
        rows.sort_by_key(|row| row.line);
        let mut entered = vec![None; model.system.state_count()];
        for row in &rows {
            let node = self.name(row.edge.target);
            let problem = match entered[row.edge.target.index()].replace(row.line) {
                _ if row.edge.target == root => format!("this leads back to the root {node}"),
                Some(line) => format!("line {line} leads to {node} too"),
                None => continue,
            };
            self.file.error_on(
                row.line,
                format!("A scheduler is a tree, but {problem}. Give this transition a new node."),
            );
        }
        // A node with no way in may hang from a coin's side that is at 0 for now. A cycle may not.
        let mut hanging: Vec<_> =
            model.system.states().filter(|state| entered[state.index()].is_none()).collect();
        while let Some(state) = hanging.pop() {
            let children = self.rows(state).iter().map(|row| row.edge.target);
            hanging.extend(children.filter(|child| entered[child.index()].take().is_some()));
        }
        if let Some(line) = entered.into_iter().flatten().next().filter(|_| !self.file.has_errors())
        {
            self.file.error_on(
                line,
                format!(
                    "A scheduler is a tree, but this transition of {} hangs from a cycle.",
                    shortened(header.as_str())
                ),
            );
        }
    }

    fn no_cycle(&mut self, what: &str, follows: impl Fn(ActionIndex) -> bool) {
        let system = &self.model.system;
        let Some(cycle) = system.reachable_cycle(|edge| follows(edge.action)) else { return };
        let mut names: Vec<_> =
            cycle.iter().chain(&cycle[..1]).map(|&state| self.name(state)).collect();
        if names.len() > 7 {
            names.splice(3..names.len() - 2, ["…".to_owned()]);
        }
        let closes = |row: &&Row| row.edge.target == cycle[0] && follows(row.edge.action);
        let line = self.rows(cycle[cycle.len() - 1]).iter().find(closes).map_or(1, |row| row.line);
        self.file.error_on(
            line,
            format!("{} {what}, so a run might never finish. Break the cycle.", names.join(" → ")),
        );
    }
}
