//! A partition as names, tinted regions and a table.

use bisim::{BlockIndex, Partition};
use model::{StateIndex, TransitionSystem};
use protocol::{Mark, Panel, PanelBody, Rich, Row, Tone, counted};
use scene::{Block, rich};

use crate::drawing::indices;
use crate::words::Words;

const MOST_MEMBERS: usize = 24;

pub(super) fn tone(block: BlockIndex) -> Tone {
    Tone::nth(block.index())
}

pub(super) fn plain_name(block: BlockIndex) -> Rich {
    scene::text::name(&format!("B{}", block.0 + 1))
}

/// In its block's colour.
pub(super) fn name(block: BlockIndex) -> Rich {
    plain_name(block).toned(tone(block))
}

/// Some blocks with their states.
pub(super) struct Blocks(pub Vec<(BlockIndex, Vec<StateIndex>)>);

impl Blocks {
    pub fn of(partition: &Partition) -> Self {
        let members = partition.blocks();
        Self(
            BlockIndex::range(partition.block_count())
                .zip(members.iter().map(<[_]>::to_vec))
                .collect(),
        )
    }

    /// If some blocks are `involved`, the others are paler.
    pub fn regions(&self, involved: &[BlockIndex]) -> Vec<Block> {
        let region = |(block, members): &(BlockIndex, Vec<StateIndex>)| Block {
            name: plain_name(*block),
            tone: tone(*block),
            members: indices(members),
            mark: if involved.is_empty() || involved.contains(block) {
                Mark::Plain
            } else {
                Mark::Faint
            },
        };
        self.0.iter().map(region).collect()
    }

    /// `noun` is what the blocks are by now: "block" or "class".
    pub fn panel(&self, system: &TransitionSystem, noun: &str, involved: &[BlockIndex]) -> Panel {
        let row = |(block, members): &(BlockIndex, Vec<StateIndex>)| Row {
            cells: vec![plain_name(*block), Words(system).row(members, MOST_MEMBERS, " ")],
            tone: Some(tone(*block)),
            current: involved.contains(block),
        };
        Panel {
            id: "partition".into(),
            title: rich!("Partition · {}", counted(self.0.len(), noun)),
            body: PanelBody::Table { head: Vec::new(), rows: self.0.iter().map(row).collect() },
        }
    }
}
