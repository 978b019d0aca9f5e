//! Formulas as people type them. `docs/model-text.md` has the grammar.

mod actions;
mod symbols;
mod vocabulary;
mod write;

use model::formula::{ActionSet, Binary, Formula, Modality, Part, Unary};
use model::{Kind, TransitionSystem};
use protocol::Diagnostic;

use crate::source::{Line, listed, shortened};
use actions::{KRIPKE_ACTIONS_MESSAGE, Regular};
use symbols::{Symbol, read_symbols};
pub use vocabulary::Vocabulary;
pub use write::{Piece, pieces, symbol, write_action, write_label};

const MAX_DEPTH: usize = 200;
const MAX_SYMBOLS: usize = 4000;

fn has_label(system: &TransitionSystem, name: &str) -> bool {
    system.label_sets.iter().flatten().any(|label| label == name)
}

/// A formula about this system. A path formula is read under A. Errors are placed in line 1.
pub fn formula(text: &str, system: &TransitionSystem) -> Result<Formula, Diagnostic> {
    let text = text.replace(['\n', '\r'], " ");
    let line = Line { number: 1, text: &text };
    let mut reader = Reader {
        line,
        system,
        symbols: read_symbols(line, system)?,
        next: 0,
        formula: Formula::default(),
    };
    let whole = reader.level(0, 0)?;
    if reader.next < reader.symbols.len() {
        return Err(reader.expected("an operator such as &, or the end"));
    }
    if !reader.formula.is_state(whole) {
        reader.formula.add(Part::Unary(Unary::All, whole));
    }
    Ok(reader.formula)
}

/// From 0, the loosest.
fn precedence(operator: Binary) -> usize {
    match operator {
        Binary::Iff => 0,
        Binary::Implies => 1,
        Binary::Or => 2,
        Binary::And => 3,
        _ => 4,
    }
}

struct Reader<'a> {
    line: Line<'a>,
    system: &'a TransitionSystem,
    symbols: Vec<(Symbol, &'a str)>,
    next: usize,
    formula: Formula,
}

impl Reader<'_> {
    fn expected(&self, what: &str) -> Diagnostic {
        match (self.symbols.get(self.next), self.symbols.last()) {
            (Some((_, raw)), _) => {
                self.line.error(raw, format!("Expected {what}, not “{}”.", shortened(raw)))
            }
            (_, Some((_, raw))) => {
                self.line.error(raw, format!("Expected {what} after “{}”.", shortened(raw)))
            }
            _ => self.line.error(self.line.text, "There is no formula here yet."),
        }
    }

    fn infix(&self) -> Option<Binary> {
        match self.symbols.get(self.next)?.0 {
            Symbol::Binary(operator) => Some(operator),
            Symbol::Diamond(Regular::Step(ref actions)) => actions.as_single().map(Binary::Through),
            _ => None,
        }
    }

    /// With operators no looser than `level`. All group to the right.
    fn level(&mut self, level: usize, mut depth: usize) -> Result<usize, Diagnostic> {
        let mut left = self.operand(depth)?;
        loop {
            left = match (self.infix(), self.symbols.get(self.next)) {
                (Some(operator), _) if precedence(operator) >= level => {
                    self.read_chain(left, operator, depth)?
                }
                (_, Some(&(Symbol::Xor { is_negated }, _))) if precedence(Binary::Or) >= level => {
                    depth += 2;
                    self.read_xor(left, is_negated, depth)?
                }
                _ => return Ok(left),
            };
        }
    }

    /// Reads every further operand that `operator` joins to `left`.
    fn read_chain(
        &mut self,
        left: usize,
        operator: Binary,
        depth: usize,
    ) -> Result<usize, Diagnostic> {
        let (at, mut chain) = (self.next, vec![left]);
        let is_flat = matches!(operator, Binary::And | Binary::Or);
        while self.infix() == Some(operator) {
            self.next += 1;
            chain.push(self.level(precedence(operator) + usize::from(is_flat), depth + 1)?);
        }
        self.join_operands(chain, operator, at)
    }

    /// Builds a balanced tree, so that a long conjunction is not a deep one.
    fn join_operands(
        &mut self,
        mut operands: Vec<usize>,
        operator: Binary,
        at: usize,
    ) -> Result<usize, Diagnostic> {
        while operands.len() > 1 {
            let join_pair = |pair: &[usize]| match *pair {
                [one, other] => self.add(Part::Binary(operator, one, other), at),
                _ => Ok(pair[0]),
            };
            operands = operands.chunks(2).map(join_pair).collect::<Result<_, _>>()?;
        }
        Ok(operands[0])
    }

    fn read_xor(
        &mut self,
        left: usize,
        is_negated: bool,
        depth: usize,
    ) -> Result<usize, Diagnostic> {
        let at = self.next;
        self.next += 1;
        let right = self.level(precedence(Binary::Or) + 1, depth)?;
        let equal = self.add(Part::Binary(Binary::Iff, left, right), at)?;
        if is_negated { Ok(equal) } else { self.add(Part::Unary(Unary::Not, equal), at) }
    }

    fn operand(&mut self, depth: usize) -> Result<usize, Diagnostic> {
        let (at, Some((symbol, raw))) = (self.next, self.symbols.get(self.next).cloned()) else {
            return Err(self.expected("a formula"));
        };
        if depth > MAX_DEPTH {
            return Err(self
                .line
                .error(raw, format!("This formula is nested more than {MAX_DEPTH} deep.")));
        }
        let is_operand =
            !matches!(symbol, Symbol::Binary(_) | Symbol::Xor { .. } | Symbol::Close(_));
        self.next += usize::from(is_operand);
        let part = match symbol {
            Symbol::Binary(_) | Symbol::Xor { .. } | Symbol::Close(_) => {
                return Err(self.expected("a formula"));
            }
            Symbol::Constant(value) => Part::Constant(value),
            Symbol::Name(name) => Part::Label(name),
            Symbol::Unary(operator) => Part::Unary(operator, self.operand(depth + 1)?),
            Symbol::Diamond(ref regular) | Symbol::Box(ref regular) => {
                let goal = self.operand(depth + regular.count_modalities())?;
                return self.add_regular(regular, matches!(symbol, Symbol::Box(_)), goal, at);
            }
            Symbol::Open(bracket) => {
                let inside = self.level(0, depth + 1)?;
                if self
                    .symbols
                    .get(self.next)
                    .is_none_or(|(symbol, _)| *symbol != Symbol::Close(bracket))
                {
                    return Err(self.expected(if bracket == '(' {
                        "an operator or “)”"
                    } else {
                        "an operator or “]”"
                    }));
                }
                self.next += 1;
                return Ok(inside);
            }
        };
        self.add(part, at)
    }

    /// Expands `<regular> goal`, or `[regular] goal`, to modalities over sets of actions.
    fn add_regular(
        &mut self,
        regular: &Regular,
        is_box: bool,
        goal: usize,
        at: usize,
    ) -> Result<usize, Diagnostic> {
        match regular {
            Regular::Step(actions) | Regular::Repeat(actions) => {
                let is_repeated = matches!(regular, Regular::Repeat(_));
                self.add_modality(
                    Modality { actions: actions.clone(), is_box, is_repeated },
                    goal,
                    at,
                )
            }
            Regular::Sequence(items) => {
                items.iter().try_rfold(goal, |goal, item| self.add_regular(item, is_box, goal, at))
            }
            Regular::Choice(items) => {
                // Each alternative repeats the goal, so nested choices grow exponentially.
                if self.formula.size(goal).saturating_mul(items.len()) > MAX_SYMBOLS {
                    let message = "This choice expands to more than the limit of 4,000 symbols.";
                    return Err(self.line.error(self.symbols[at].1, message));
                }
                let operands = items.iter().map(|item| self.add_regular(item, is_box, goal, at));
                let operands = operands.collect::<Result<_, _>>()?;
                self.join_operands(operands, if is_box { Binary::And } else { Binary::Or }, at)
            }
        }
    }

    fn add_modality(
        &mut self,
        modality: Modality,
        goal: usize,
        at: usize,
    ) -> Result<usize, Diagnostic> {
        if self.system.kind == Kind::Kripke {
            return self.add_quantified(&modality, goal, at);
        }
        let part = match modality.actions.as_single() {
            Some(action) if !modality.is_box && !modality.is_repeated => {
                Part::Unary(Unary::Step(action), goal)
            }
            _ => Part::Modal(modality, goal),
        };
        self.add(part, at)
    }

    /// On a Kripke structure, a modality over all actions is EX, AX, EF or AG.
    fn add_quantified(
        &mut self,
        modality: &Modality,
        goal: usize,
        at: usize,
    ) -> Result<usize, Diagnostic> {
        let (system, raw) = (self.system, self.symbols[at].1);
        if modality.actions != ActionSet::all() {
            return Err(self.line.error(raw, KRIPKE_ACTIONS_MESSAGE));
        }
        // `[-] false` means "terminal" in other tools, whereas `AX false` holds in no state.
        let is_terminal = |state| system.graph.edges(state).is_empty();
        if !modality.is_repeated && system.states().any(is_terminal) {
            let message = "This kripke model has a terminal state, which formulas treat as its \
                           own successor. Write E X or A X for that reading.";
            return Err(self.line.error(raw, message));
        }
        let operator = match (modality.is_repeated, modality.is_box) {
            (false, _) => Unary::Next,
            (true, false) => Unary::Finally,
            (true, true) => Unary::Globally,
        };
        let path = self.add(Part::Unary(operator, goal), at)?;
        self.add(Part::Unary(if modality.is_box { Unary::All } else { Unary::Exists }, path), at)
    }

    /// `at` is the place of its symbol.
    fn add(&mut self, part: Part, at: usize) -> Result<usize, Diagnostic> {
        let (raw, of_states) =
            (self.symbols[at].1, part.operands().all(|operand| self.formula.is_state(operand)));
        let problem = match &part {
            Part::Label(name) if !has_label(self.system, name) => self.unknown(name),
            Part::Unary(Unary::All | Unary::Exists, _) if of_states => {
                "A quantifier needs a path formula, and binds tightly. Put brackets round what it \
                 covers, as in E (a U b)."
                    .to_owned()
            }
            Part::Unary(Unary::Diverges, _) if self.system.kind == Kind::Kripke => {
                "In a kripke model, write E G for running forever.".to_owned()
            }
            Part::Unary(Unary::Step(_) | Unary::Diverges, _)
            | Part::Binary(Binary::Through(_), ..)
            | Part::Modal(..)
                if !of_states =>
            {
                "This operator needs formulas about states. Put A or E before a path formula."
                    .to_owned()
            }
            _ => return Ok(self.formula.add(part)),
        };
        Err(self.line.error(raw, problem))
    }

    fn unknown(&self, name: &str) -> String {
        let known = std::collections::BTreeSet::from_iter(
            self.system.label_sets.iter().flatten().map(String::as_str),
        );
        let advice = match self.system.kind {
            Kind::Lts => {
                "The states of an lts have none: write <a> true for an action a.".to_owned()
            }
            Kind::Kripke if known.is_empty() => "It has none.".to_owned(),
            Kind::Kripke => format!(
                "It has {}. Operators are capitals, with a space before a label.",
                listed(known.iter().copied())
            ),
        };
        format!("This model has no label {}. {advice}", shortened(name))
    }
}
