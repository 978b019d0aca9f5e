//! Formulas: where each subformula holds, the evidence for the verdict, and the same on a quotient.

mod by_hand;
pub(super) mod checked;
pub(super) mod explanation;

use bisim::{Equivalence, Quotient};
use formats::text::formula::{write_action, write_label};
use logic::Evidence;
use model::formula::{Formula, Part};
use model::{ActionIndex, Kind, StateIndex, TransitionSystem};
use protocol::{Figure, Panel, Probe, Rich, Scene, Shown, counted};
use scene::rich;

use super::equivalences::{self, phrase};
use super::listing::MAX_CAPTION_LENGTH;
use crate::by_hand::replay;
use crate::context::Context;
use crate::drawing::{Drawing, Focus};
use crate::obstacle::Obstacle;
use crate::words::{Words, code_panel};
use checked::Checked;
use explanation::{create_example_budget, list_run};

const MOST_STEPS: usize = 60;

const CODE: &[&str] = &[
    "«for each» subformula about states, inside out",
    "  a label or a connective: combine the sets",
    "  A or E: search the paths",
    "it holds «if» it does in every initial state",
    "check it again on the quotient",
];

pub(super) fn show(context: &Context) -> Shown {
    let draw = || Drawing::of(context.system, context.room.beside(0.7));
    let figure = |focus: &Focus| context.figure("drawing beside a formula", "", focus, draw);
    context.unless_blocked(attempt(context, &figure), || figure(&Focus::default()))
}

fn default_formula(system: &TransitionSystem) -> String {
    if system.kind == Kind::Lts {
        let has_visible_action = system.actions.len() > 1;
        let action = if has_visible_action {
            write_action(ActionIndex::new(1), system)
        } else {
            "tau".into()
        };
        return format!("AG EF <{action}> true");
    }
    let label = system.label_sets.last().and_then(|labels| labels.first());
    label.map_or("EX true".to_owned(), |label| format!("AG AF {}", write_label(label)))
}

fn attempt(
    context: &Context,
    figure: &dyn Fn(&Focus) -> Option<Figure>,
) -> Result<Shown, Obstacle> {
    let system = context.system;
    let typed = context.line("formula", "Formula", || default_formula(system));
    let formula = checked::read(&typed, system)?;
    let is_drawn = figure(&Focus::default()).is_some();
    let is_by_hand = is_drawn && context.is_by_hand();
    let found = context.budgeted(&format!("formula {is_by_hand} {typed}"), |budget| {
        let checked = Checked::new(formula, system, budget);
        if is_by_hand { checked } else { checked.map(Checked::with_named_parts) }
    });
    let found = found.as_ref().as_ref().map_err(|&error| error)?;
    if is_by_hand {
        return Ok(replay(context, by_hand::Marking::new(context, found, figure)));
    }
    let watch = Watch {
        context,
        checked: found,
        typed: &typed,
        figure,
        equivalence: equivalences::select(context, &Equivalence::ALL, Equivalence::StutterDiv),
    };
    let parts = if is_drawn && found.parts.len() <= MOST_STEPS { found.parts.len() } else { 0 };
    Ok(context.watch(parts + 3, |step| {
        let part =
            step.checked_sub(1).filter(|&index| index < parts).map(|index| found.parts[index]);
        let mut sheets = Vec::new();
        let (phase, line, (caption, focus)) = match part {
            Some(part) => (
                "part",
                1 + usize::from(
                    found.formula.part(part).operands().any(|inner| !found.formula.is_state(inner)),
                ),
                watch.part(part),
            ),
            None if step == 0 => ("start", 0, (watch.opening(), Focus::default())),
            None if step == parts + 1 => ("verdict", 3, watch.verdict(&mut sheets)),
            None => return watch.quotient(),
        };
        let mut scene = context.scene(
            phase,
            caption,
            figure(&focus).into_iter().chain(is_drawn.then(|| found.tree(system, part)).flatten()),
        );
        scene.sheets = sheets;
        scene.probe = (parts > 0).then(|| Probe { option: String::new(), step: 1, plays: false });
        if is_drawn { &mut scene.panels } else { &mut scene.sheets }
            .push(found.panel(system, part));
        scene.panels.push(code_panel("Model checking", CODE, line));
        scene
    }))
}

struct Watch<'a> {
    context: &'a Context<'a>,
    checked: &'a Checked,
    typed: &'a str,
    figure: &'a dyn Fn(&Focus) -> Option<Figure>,
    equivalence: Equivalence,
}

impl Watch<'_> {
    fn opening(&self) -> Rich {
        let (system, checked) = (self.context.system, self.checked);
        let terminal = system.states().find(|&state| system.graph.edges(state).is_empty());
        let aside = terminal.map(|state| {
            rich!(
                " {} has no successor, so a path that gets there stays forever.",
                Words(system).state(state)
            )
        });
        rich!(
            "The formula reads as {}. Its parts are checked from the inside out.{}",
            checked.written(system, checked.formula.whole()),
            aside.unwrap_or_default()
        )
    }

    fn part(&self, part: usize) -> (Rich, Focus) {
        let (system, checked) = (self.context.system, self.checked);
        let (states, name) = (checked.states(part), checked.written(system, part));
        let caption = match states.len() {
            0 => rich!("{} holds in no state of this model.", name),
            count if count == system.state_count() => {
                rich!("{} holds in every state of this model.", name)
            }
            _ => rich!("The subformula {} holds in {}.", name, Words(system).states(&states)),
        };
        // The longest of a few paths is the one that most needs showing.
        let has_paths = matches!(
            checked.formula.part(part),
            Part::Unary(..) | Part::Binary(..) | Part::Modal(..)
        );
        let mut budget = create_example_budget();
        let examples = system
            .states()
            .filter(|_| has_paths)
            .take(40)
            .map(|state| checked.explained(system, part, state, &mut budget));
        match examples
            .filter(|(_, path)| path.states.len() > 1)
            .min_by_key(|(_, path)| std::cmp::Reverse(path.states.len()))
        {
            Some((reason, path)) => (
                rich!("{} {}", caption, reason),
                checked.highlight_path(system, checked.focus(part), &path),
            ),
            None => (caption, checked.focus(part)),
        }
    }

    /// Adds a path that is too long for the caption to `sheets`.
    fn verdict(&self, sheets: &mut Vec<Panel>) -> (Rich, Focus) {
        let (system, checked, whole) =
            (self.context.system, self.checked, self.checked.formula.whole());
        let failing = system.initial.iter().copied().find(|&state| !checked.holds(whole, state));
        let state = failing.unwrap_or(system.initial[0]);
        let evidence = self.context.budgeted(&format!("evidence {}", self.typed), |budget| {
            checked.evidence(system, whole, state, budget)
        });
        self.context.declared.borrow_mut().has_run_out |= evidence.is_err();
        let (mut reason, path) =
            checked.describe_evidence(system, whole, state, &evidence, MAX_CAPTION_LENGTH);
        if let Ok(Some(Evidence { run, .. })) = &*evidence
            && run.states.len() > MAX_CAPTION_LENGTH
        {
            reason.append(" The table lists the whole path.");
            sheets.push(list_run(self.context, run));
        }
        let lead = failing.map_or(rich!("«It holds» in every initial state."), |state| {
            rich!("«It fails» in the initial state {}.", Words(system).state(state))
        });
        let marks = if Drawing::may_fit(system) { checked.focus(whole) } else { Focus::default() };
        (
            rich!("{} {}", lead, reason),
            checked.highlight_path(
                system,
                Focus { wrong: Vec::from_iter(failing), ..marks },
                &path,
            ),
        )
    }

    fn quotient(&self) -> Scene {
        let (context, own, whole) = (self.context, self.checked, self.checked.formula.whole());
        let (quotient, id) =
            (equivalences::quotient(context, self.equivalence), equivalences::id(self.equivalence));
        // A quotient keeps the labels and the action indices, so the formula applies as it is.
        let kept = context.budgeted(&format!("formula on {id} {}", self.typed), |budget| {
            Checked::new(own.formula.clone(), &quotient.system, budget)
        });
        let Ok(kept) = &*kept else {
            context.declared.borrow_mut().has_run_out = true;
            let caption = "The budget ran out on the quotient.".into();
            return context.scene("quotient", caption, (self.figure)(&Focus::default()));
        };
        let parting = self.find_disagreement(&quotient, kept, whole);
        let lead = rich!(
            "The quotient under {} has {}.",
            phrase(self.equivalence, context.system.kind),
            counted(quotient.system.state_count(), "state")
        );
        let caption = match parting {
            None => rich!(
                "{} «They agree»: the formula holds in a state exactly when it holds in its class.",
                lead
            ),
            Some(state) => rich!(
                "{} «They part»: in {} the formula is {}, and in its class it is {}. {}",
                lead,
                Words(context.system).state(state),
                own.holds(whole, state).to_string(),
                (!own.holds(whole, state)).to_string(),
                self.explain_disagreement(&quotient, kept)
            ),
        };
        let draw = || Drawing::of(&quotient.system, context.room.beside(0.4));
        let key = format!("quotient beside a formula {id}");
        let small = context.figure(&key, "Its quotient", &kept.focus(whole), draw);
        let model = Drawing::may_fit(context.system)
            .then(|| (self.figure)(&Focus { wrong: Vec::from_iter(parting), ..own.focus(whole) }))
            .flatten();
        let figures = model
            .map(|figure| Figure { title: "The model".into(), ..figure })
            .into_iter()
            .chain(small);
        Scene {
            panels: vec![code_panel("Model checking", CODE, 4)],
            ..context.scene("quotient", caption, figures)
        }
    }

    /// A state in which `part` has another value than `kept` gives it in the state's class.
    fn find_disagreement(
        &self,
        quotient: &Quotient,
        kept: &Checked,
        part: usize,
    ) -> Option<StateIndex> {
        self.context.system.states().find(|&state| {
            let class = StateIndex(quotient.classes.block_of(state).0);
            self.checked.holds(part, state) != kept.holds(part, class)
        })
    }

    /// Names an innermost subformula on which the two disagree. Its operands are preserved, so the
    /// cause is its own operator. Unless that counts steps, only the loss of divergence affects it.
    fn explain_disagreement(&self, quotient: &Quotient, kept: &Checked) -> Rich {
        let (system, formula) = (self.context.system, &self.checked.formula);
        let disagrees = |part| self.find_disagreement(quotient, kept, part).is_some();
        let mut part = formula.whole();
        let mut operands = list_state_operands(formula, part);
        while let Some(inner) = operands.parts.iter().copied().find(|&inner| disagrees(inner)) {
            part = inner;
            operands = list_state_operands(formula, part);
        }
        let subject = if part == formula.whole() {
            "The formula".into()
        } else {
            rich!("Its subformula {}", self.checked.write_in_full(system, part))
        };
        if operands.counts_steps {
            let unseen = Words(system).unseen();
            rich!(
                "{} counts steps, and this quotient drops {} steps inside a class.",
                subject,
                unseen
            )
        } else {
            rich!("{} depends on divergence, which this quotient does not preserve.", subject)
        }
    }
}

/// The state formulas directly below a part.
struct StateOperands {
    parts: Vec<usize>,
    /// Whether an operator above them counts steps.
    counts_steps: bool,
}

fn list_state_operands(formula: &Formula, part: usize) -> StateOperands {
    let mut operands = StateOperands { parts: Vec::new(), counts_steps: false };
    let mut pending = vec![part];
    while let Some(outer) = pending.pop() {
        operands.counts_steps |= formula.part(outer).counts_steps();
        for inner in formula.part(outer).operands() {
            if formula.is_state(inner) {
                operands.parts.push(inner);
            } else {
                pending.push(inner);
            }
        }
    }
    operands
}
