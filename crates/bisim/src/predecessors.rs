//! A graph's edges backwards, in 4 bytes each: refinement needs only the source of an edge and
//! whether it is silent, never its action.

use model::{ActionIndex, Graph, StateIndex, in_strides};

const SILENT: u32 = 1 << 31;

pub(crate) struct Predecessors {
    offsets: Vec<u32>,
    /// Each state's silent predecessors come first, with the `SILENT` bit set.
    sources: Vec<u32>,
}

impl Predecessors {
    /// Of the edges whose source `matters`. With `stuttering` off, no edge counts as silent.
    pub fn new(graph: &Graph, stuttering: bool, matters: impl Fn(StateIndex) -> bool) -> Self {
        let states = graph.state_count();
        let leaving = |source: usize| {
            Some(StateIndex::new(source))
                .filter(|&source| matters(source))
                .map_or(&[][..], |source| graph.edges(source))
        };
        let mut offsets = vec![0u32; states + 1];
        in_strides(0..states, |source| {
            leaving(source).iter().for_each(|edge| offsets[edge.target.index()] += 1)
        });
        in_strides(0..states, |state| offsets[state + 1] += offsets[state]);
        let mut sources = vec![0; offsets[states] as usize];
        // Rows fill from their ends, so the pass for silent edges comes last.
        for flag in [0, SILENT].into_iter().take(1 + usize::from(stuttering)) {
            in_strides(0..states, |source| {
                for edge in leaving(source).iter().filter(|edge| {
                    (stuttering && edge.action == ActionIndex::TAU) == (flag == SILENT)
                }) {
                    offsets[edge.target.index()] -= 1;
                    sources[offsets[edge.target.index()] as usize] = source as u32 | flag;
                }
            });
        }
        Self { offsets, sources }
    }

    /// Each edge into `state`: its source, and whether it is silent.
    #[inline]
    pub fn of(&self, state: StateIndex) -> impl Iterator<Item = (StateIndex, bool)> + '_ {
        let row = self.offsets[state.index()] as usize..self.offsets[state.index() + 1] as usize;
        self.sources[row].iter().map(|&entry| (StateIndex(entry & !SILENT), entry & SILENT != 0))
    }

    #[inline]
    pub fn silent(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> + '_ {
        self.of(state).map_while(|(source, silent)| silent.then_some(source))
    }
}
