//! A device that implements a machine with don't-care bits. Its outputs have a value for each.

use std::rc::Rc;

use model::random::Random;
use model::{InputIndex, Machine, OutputIndex, Response, StateIndex, Table};

use super::subject::{Subject, beside_trees};

pub(super) struct Realisation {
    /// The same machine, with the device's vectors among its outputs.
    machine: Machine,
    /// For each of the original outputs, the vector that the device gives.
    vectors: Vec<OutputIndex>,
}

impl Realisation {
    pub fn cached(subject: &Subject) -> Rc<Self> {
        subject.context.memo("realisation", || Self::new(subject.machine))
    }

    fn new(original: &Machine) -> Self {
        let mut machine = original.clone();
        if !original.table.has_dont_care_bits() {
            return Self { machine, vectors: OutputIndex::range(original.outputs.len()).collect() };
        }
        let mut random = Random::new(0);
        let mut vectors = Vec::new();
        for pattern in &original.outputs {
            let fix_bit = |bit| if bit == '-' { *random.pick(&['0', '1']) } else { bit };
            let vector: String = pattern.chars().map(fix_bit).collect();
            let index = machine.outputs.iter().position(|output| *output == vector);
            vectors.push(OutputIndex::new(index.unwrap_or(machine.outputs.len())));
            if index.is_none() {
                machine.outputs.push(vector);
            }
        }
        machine.table.set_output_patterns(&machine.outputs);
        Self { machine, vectors }
    }

    /// `original`, able to name and compare the device's vectors.
    pub fn extend_subject<'a>(&'a self, original: &Subject<'a>) -> Subject<'a> {
        if !original.table().has_dont_care_bits() {
            return original.clone();
        }
        original.derive("realised", &self.machine, beside_trees(original.context))
    }

    /// The outputs of the original machine.
    pub fn specified_outputs(&self) -> impl Iterator<Item = OutputIndex> + use<> {
        OutputIndex::range(self.vectors.len())
    }

    pub fn observe_output(&self, output: OutputIndex) -> OutputIndex {
        self.vectors[output.index()]
    }

    /// The device's responses to `inputs` from `start`, if its transitions are those of `table`.
    pub fn observe_run(
        &self,
        table: &Table,
        start: StateIndex,
        inputs: &[InputIndex],
    ) -> Vec<Response> {
        let responses = table.run(start, inputs).into_iter();
        responses
            .map(|response| Response { output: self.observe_output(response.output), ..response })
            .collect()
    }
}
