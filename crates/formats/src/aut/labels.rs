//! Numbers the labels of a file. They stay in its text, and are read eight bytes at a time.

use hashbrown::HashTable;
use model::widen;

use super::plain::word_at;

pub(super) struct Labels<'a> {
    text: &'a str,
    /// Each label's start and length.
    spans: Vec<(u32, u32)>,
    /// Each label's number with its hash, so that growing the table reads no text.
    table: HashTable<(u32, u32)>,
}

impl<'a> Labels<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, spans: Vec::new(), table: HashTable::new() }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.spans.iter().map(|&(start, length)| &self.text[start as usize..][..length as usize])
    }

    #[inline(always)]
    pub fn intern(&mut self, start: usize, length: usize) -> u32 {
        let bytes = self.text.as_bytes();
        let word = |start: usize, done: usize| {
            word_at(bytes, start + done) & u64::MAX >> (8 * 8usize.saturating_sub(length - done))
        };
        let offsets = || (0..length).step_by(8);
        let mixed = offsets().fold(length as u64, |hash, done| {
            (hash.rotate_left(29) ^ word(start, done)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        });
        let hash = (mixed >> 32) as u32;
        let is_same = |&(number, other): &(u32, u32)| {
            other == hash && {
                let (known, its_length) = self.spans[number as usize];
                its_length as usize == length
                    && offsets().all(|done| word(known as usize, done) == word(start, done))
            }
        };
        match self.table.find(widen(hash), is_same) {
            Some(&(number, _)) => number,
            None => self.add(hash, (start as u32, length as u32)),
        }
    }

    #[inline(never)]
    fn add(&mut self, hash: u32, span: (u32, u32)) -> u32 {
        let number = self.spans.len() as u32;
        self.spans.push(span);
        self.table.insert_unique(widen(hash), (number, hash), |&(_, hash)| widen(hash));
        number
    }
}
