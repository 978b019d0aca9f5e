//! The one random generator, and random models for tests and exercises.

use indexmap::IndexSet;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::{
    ActionIndex, Kind, Machine, OutputIndex, Response, StateIndex, StateNames, SystemBuilder,
    Table, TransitionSystem,
};

/// PCG-32, drawing only `u32`s, so that a seed means the same natively and in wasm.
pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.random_range(0..bound)
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.below(100) < chance
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u32) as usize]
    }
}

/// A system of at most `max_states` states. Density, alphabet and the share of silent steps vary
/// with the seed, so deadlocks, silent cycles, self-loops and unreachable states all turn up.
pub fn system(seed: u64, max_states: u32) -> TransitionSystem {
    let mut random = Random::new(seed);
    let mut builder = SystemBuilder::default();
    let kind = *random.pick(&[Kind::Kripke, Kind::Lts]);
    let states = 1 + random.below(max_states);
    let letters = &["a", "b", "c"][..1 + random.below(3) as usize];
    let (quiet, acyclic) = (random.below(100), random.percent(25));
    for number in 0..states {
        let state = builder.state(&format!("s{number}"));
        if kind == Kind::Kripke && !random.percent(quiet) {
            let set = builder.label_set([random.pick(letters)]);
            builder.label(state, set);
        }
    }
    for _ in 0..random.below(3 * states) {
        let (source, target) = (random.below(states), random.below(states));
        let (source, target) =
            if acyclic { (source.min(target), source.max(target)) } else { (source, target) };
        let action = match random.percent(quiet) {
            true => ActionIndex::TAU,
            false => builder.visible_action(random.pick::<&str>(letters)),
        };
        builder.graph.add(StateIndex(source), action, StateIndex(target));
    }
    builder.initial.push(StateIndex(random.below(states)));
    builder.finish(kind, "random")
}

/// A machine with states `s1`, `s2`, …, up to 26 inputs `a`, `b`, … and outputs `0`, `1`, ….
/// Each transition is left undefined with a chance of `undefined` percent.
pub fn machine(
    random: &mut Random,
    [states, inputs, outputs]: [u32; 3],
    undefined: u32,
) -> Machine {
    let mut table = Table::undefined(states as usize, inputs as usize);
    for state in table.states() {
        for input in table.inputs() {
            let response = Response {
                output: OutputIndex(random.below(outputs)),
                target: StateIndex(random.below(states)),
            };
            table.set(state, input, (!random.percent(undefined)).then_some(response));
        }
    }
    Machine {
        name: "random".to_owned(),
        names: StateNames::Listed((1..=states).map(|number| format!("s{number}")).collect()).into(),
        inputs: ('a'..='z').take(inputs as usize).map(String::from).collect(),
        outputs: (0..outputs).map(|number| number.to_string()).collect(),
        initial: StateIndex(0),
        table,
        pins: Default::default(),
        rows: None,
    }
}

/// A machine as KISS2 has them: its inputs are all the vectors of `input_bits` bits, and each of an
/// output's `output_bits` bits is `-` with a chance of `dont_care` percent. Each transition is left
/// undefined with a chance of `undefined` percent.
pub fn pattern_machine(
    random: &mut Random,
    [states, input_bits, output_bits]: [u32; 3],
    undefined: u32,
    dont_care: u32,
) -> Machine {
    let mut machine = machine(random, [states, 1 << input_bits, 1], undefined);
    let width = input_bits as usize;
    let inputs: Vec<_> = (0..1 << input_bits).map(|code| format!("{code:0width$b}")).collect();
    let mut outputs = IndexSet::<String>::default();
    let mut rows = Vec::new();
    for (source, input, response) in machine.table.clone().transitions() {
        let draw_bit = |_| if random.percent(dont_care) { '-' } else { *random.pick(&['0', '1']) };
        let pattern: String = (0..output_bits).map(draw_bit).collect();
        let output = OutputIndex::new(outputs.insert_full(pattern).0);
        let response = Some(Response { output, ..response });
        machine.table.set(source, input, response);
        rows.push((Some(source), inputs[input.index()].as_str(), response));
    }
    let outputs = outputs.into_iter().collect();
    Machine { inputs: inputs.clone(), outputs, ..machine }.with_pattern_rows(rows)
}
