//! Graphs with probabilities: `action:probability` as AALpy writes it, probabilities alone, and
//! the point-shaped choice nodes of PRISM and Storm.

use indexmap::IndexMap;
use model::{Model, Natural, Ratio, StateIndex};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::automaton::{Automaton, EdgeLabel, Transition};
use super::label::{split_at_slash, split_items, unescape};
use super::names::choose_names_from_labels;
use super::read::Context;
use super::translation::Translation;
use crate::source::shortened;
use crate::text::action_text;

/// The action of a Markov chain's transitions.
const DEFAULT_ACTION: &str = "step";
const MAX_NUMBER_LENGTH: usize = 100;

/// One item of a label.
#[derive(Clone)]
struct Weight {
    action: Option<String>,
    probability: Option<Ratio>,
    reward: Ratio,
    /// Whether the action was `input/output`, as in a stochastic Mealy machine.
    has_output: bool,
}

struct Distribution {
    offset: u32,
    /// The probability of each target and reward.
    branches: IndexMap<(StateIndex, Ratio), Ratio, FxBuildHasher>,
}

impl Distribution {
    fn compute_total(&self) -> Ratio {
        model::sum(self.branches.values())
    }

    /// Printed decimals are rounded, so their sum may miss 1 by a little.
    fn is_nearly_normalised(&self) -> bool {
        let tolerance = model::ratio(1, 1_000_000);
        (Ratio::ONE - &tolerance..=Ratio::ONE + &tolerance).contains(&self.compute_total())
    }
}

type Distributions = IndexMap<(StateIndex, String), Distribution, FxBuildHasher>;

/// A decimal, perhaps with an exponent, or a fraction.
fn parse_number(text: &str) -> Option<Ratio> {
    let text = Some(text.trim()).filter(|text| text.len() <= MAX_NUMBER_LENGTH)?;
    if let Some((numerator, denominator)) = text.split_once('/') {
        let denominator = parse_decimal(denominator.trim()).filter(|value| !value.is_zero())?;
        return Some(parse_decimal(numerator.trim())? / denominator);
    }
    parse_decimal(text)
}

fn parse_decimal(text: &str) -> Option<Ratio> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) || whole.contains('_') {
        return None;
    }
    let digits = Ratio::from([whole, fraction].concat().parse::<model::Integer>().ok()?);
    let exponent = exponent.parse::<i32>().ok().filter(|value| (-400..=400).contains(value))?;
    let exponent = exponent - fraction.len() as i32;
    let scale = Ratio::from(Natural::from(10u8).pow(exponent.unsigned_abs() as usize));
    Some(if exponent < 0 { digits / scale } else { digits * scale })
}

fn parse_weight(item: &str) -> Weight {
    let rewarded = item.rsplit_once(" reward ");
    let rewarded = rewarded.and_then(|(rest, reward)| Some((rest, parse_number(reward)?)));
    let (item, reward) = rewarded.unwrap_or((item, Ratio::ZERO));
    let mut weight =
        Weight { action: None, probability: parse_number(item), reward, has_output: false };
    if weight.probability.is_some() {
        return weight;
    }
    let mut action = item;
    if let Some((name, number)) = item.rsplit_once([':', '@'])
        && let Some(probability) = parse_number(number)
    {
        let input = split_at_slash(name).map(|(input, _)| input);
        action = input.unwrap_or(name);
        weight.has_output = input.is_some();
        weight.probability = Some(probability);
    }
    Weight { action: Some(unescape(action.trim())), ..weight }
}

fn parse_weights(automaton: &Automaton) -> Vec<Vec<Weight>> {
    let parse_label = |label: &EdgeLabel| {
        let mut items = split_items(&label.lines);
        if items.is_empty() {
            items.push(DEFAULT_ACTION);
        }
        items.into_iter().map(parse_weight).collect()
    };
    automaton.labels.iter().map(parse_label).collect()
}

/// For each point that has one edge from a state and some edges out, that one edge.
fn find_choice_nodes(automaton: &Automaton) -> FxHashMap<StateIndex, Transition> {
    let is_point = |state: StateIndex| automaton.states[state.index()].is_point;
    let mut incoming = FxHashMap::<_, Vec<_>>::default();
    for transition in automaton.transitions.iter().filter(|edge| is_point(edge.target)) {
        incoming.entry(transition.target).or_default().push(*transition);
    }
    let sources = automaton.transitions.iter().map(|transition| transition.source);
    let get_choice = |node| match incoming.get(&node)?[..] {
        [choice] if !is_point(choice.source) => Some((node, choice)),
        _ => None,
    };
    sources.filter_map(get_choice).collect()
}

/// PRISM labels a choice `index:action`. Choices of one state that share an action are numbered.
fn name_choices(
    automaton: &Automaton,
    choices: &FxHashMap<StateIndex, Transition>,
) -> FxHashMap<StateIndex, String> {
    let mut counts = FxHashMap::<_, usize>::default();
    let mut names = FxHashMap::default();
    for choice in automaton.transitions.iter().filter(|edge| choices.contains_key(&edge.target)) {
        let text = unescape(&automaton.labels[choice.label as usize].lines.join(" "));
        let name = match text.split_once(':') {
            Some((index, action)) if index.parse::<u32>().is_ok() && !action.is_empty() => action,
            _ if text.is_empty() => DEFAULT_ACTION,
            _ => &text,
        };
        let count = counts.entry((choice.source, name.to_owned())).or_default();
        *count += 1;
        let name = if *count == 1 { name.to_owned() } else { format!("{name} ({count})") };
        names.insert(choice.target, name);
    }
    names
}

fn collect_distributions(automaton: &Automaton, weights: &[Vec<Weight>]) -> Distributions {
    let choices = find_choice_nodes(automaton);
    let choice_names = name_choices(automaton, &choices);
    let mut distributions = Distributions::default();
    for edge in automaton.transitions.iter().filter(|edge| !choices.contains_key(&edge.target)) {
        let source = choices.get(&edge.source).map_or(edge.source, |choice| choice.source);
        for weight in &weights[edge.label as usize] {
            let action = choice_names.get(&edge.source).or(weight.action.as_ref());
            let key = (source, action.map_or(DEFAULT_ACTION, String::as_str).to_owned());
            let empty = || Distribution { offset: edge.offset, branches: IndexMap::default() };
            let branches = &mut distributions.entry(key).or_insert_with(empty).branches;
            *branches.entry((edge.target, weight.reward.clone())).or_default() +=
                weight.probability.as_ref().unwrap_or(&Ratio::ONE);
        }
    }
    distributions
}

/// Labels such as `1/2`, `0` and `a:1` also occur in other kinds, so the sums help to decide.
/// `is_mealy` says whether every label is also `input/output`.
pub(super) fn has_probabilities(automaton: &Automaton, is_mealy: bool) -> bool {
    // LearnLib and Discern write `1 / 3` for an input and an output, and no tool for a fraction.
    let mut lines = automaton.labels.iter().flat_map(|label| &label.lines);
    if is_mealy && lines.any(|line| line.contains(" / ") && !line.contains(':')) {
        return false;
    }
    let weights = parse_weights(automaton);
    let all_weights = || weights.iter().flatten();
    if all_weights().all(|weight| weight.probability.is_none()) {
        return false;
    }
    let is_proper = |value: &Ratio| Ratio::ZERO < *value && *value < Ratio::ONE;
    let has_proper = all_weights().filter_map(|weight| weight.probability.as_ref()).any(is_proper);
    let is_all_numeric = all_weights().all(|weight| weight.probability.is_some());
    let is_all_named = all_weights().all(|weight| weight.action.is_some());
    if !find_choice_nodes(automaton).is_empty() || has_proper && is_all_numeric && !is_mealy {
        return true;
    }
    (has_proper || is_all_numeric && is_all_named && !is_mealy)
        && collect_distributions(automaton, &weights)
            .values()
            .all(Distribution::is_nearly_normalised)
}

pub(super) fn build_mdp(automaton: &Automaton, context: &mut Context) -> Option<Model> {
    let weights = parse_weights(automaton);
    context.reserve_transitions(automaton, |label| weights[label].len())?;
    let distributions = collect_distributions(automaton, &weights);
    let names = choose_names_from_labels(automaton, &mut context.reporter);
    check_totals(&distributions, &names, context)?;
    let mut labels = automaton.labels.iter().zip(&weights);
    if let Some((label, _)) = labels.find(|(_, items)| items.iter().any(|item| item.has_output)) {
        let message = format!("An mdp has no outputs, so that of {} is left out.", label.quote());
        context.reporter.add_note(label.offset, message);
    }
    context.report_unused_acceptance(automaton);
    let choices = find_choice_nodes(automaton);
    let is_state = |state| !choices.contains_key(&state);
    let mut translation = Translation::new(automaton, "mdp", &names, is_state, context)?;
    translation.add_statement(automaton.offset, format_args!("discount 0.9"));
    for ((source, action), distribution) in &distributions {
        let total = distribution.compute_total();
        for ((target, reward), probability) in &distribution.branches {
            let label =
                format!("{} @ {} reward {reward}", action_text(action), probability / &total);
            translation.add_transition(distribution.offset, *source, *target, &label);
        }
    }
    translation.finish(context)
}

fn check_totals(
    distributions: &Distributions,
    names: &[String],
    Context { reporter, .. }: &mut Context,
) -> Option<()> {
    let mut is_valid = true;
    let mut has_note = false;
    for ((state, action), distribution) in distributions {
        let total = distribution.compute_total();
        if total.is_one() || has_note && distribution.is_nearly_normalised() {
            continue;
        }
        let subject = format!(
            "The probabilities of {} on {} add up to {}",
            shortened(&names[state.index()]),
            shortened(action),
            model::float(&total)
        );
        if distribution.is_nearly_normalised() {
            has_note = true;
            let message = format!("{subject}. Each sum within 1e-6 of 1 is normalised.");
            reporter.add_note(distribution.offset, message);
        } else {
            is_valid = false;
            let advice = "If the labels are not probabilities, read the file as an lts.";
            reporter.fail::<()>(distribution.offset, format!("{subject}, not 1. {advice}"));
        }
    }
    is_valid.then_some(())
}
