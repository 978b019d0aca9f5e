//! The lines that programs write, read in one pass forwards. Any other line is left to the full
//! reader, which also words the errors.

const ONES: u64 = u64::MAX / 255;

pub(super) struct Plain {
    pub source: u32,
    /// Its start and length.
    pub label: (usize, usize),
    pub target: u32,
    /// Where the next line starts.
    pub next: usize,
}

/// Eight bytes, with zeros past the end.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => last_word(bytes, at),
    }
}

#[cold]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The top bit of each byte that is below `bound`. Only the first is certain.
#[inline(always)]
fn below(word: u64, bound: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(bound)) & !word & (ONES * 0x80)
}

#[inline(always)]
pub(super) fn line(bytes: &[u8], start: usize) -> Option<Plain> {
    let past = |at: usize, sign: u8| (*bytes.get(at)? == sign).then_some(at + 1);
    let past_comma = |at: usize| past(at, b',').map(|at| past(at, b' ').unwrap_or(at));
    let (source, at) = number(bytes, past(start, b'(')?)?;
    let at = past_comma(at)?;
    let (label, at) = match past(at, b'"') {
        Some(first) => {
            let end = find(bytes, first, b'"');
            ((first, end - first), past(end, b'"')?)
        }
        None => {
            let end = find(bytes, at, b',');
            let is_bare = |at: usize| {
                bytes
                    .get(at)
                    .is_some_and(|&byte| byte.is_ascii_graphic() && !matches!(byte, b'"' | b','))
            };
            (is_bare(at) && is_bare(end - 1)).then_some(((at, end - at), end))?
        }
    };
    let (target, at) = number(bytes, past_comma(at)?)?;
    let at = past(at, b')')?;
    Some(Plain { source, label, target, next: past(past(at, b'\r').unwrap_or(at), b'\n')? })
}

/// The first `sign` or control character from `at` on.
#[inline(always)]
fn find(bytes: &[u8], mut at: usize, sign: u8) -> usize {
    loop {
        let word = word_at(bytes, at);
        match below(word ^ (ONES * u64::from(sign)), 1) | below(word, b' ') {
            0 => at += 8,
            found => return at + found.trailing_zeros() as usize / 8,
        }
    }
}

/// Up to eight digits, and where they end.
#[inline(always)]
fn number(bytes: &[u8], at: usize) -> Option<(u32, usize)> {
    let values = word_at(bytes, at) ^ (ONES * u64::from(b'0'));
    let others = (values | values.wrapping_add(ONES * 6)) & (ONES * 0xF0);
    let digits = others.trailing_zeros() / 8;
    // Neighbouring digits are joined into pairs, the pairs into fours, and those into one number.
    let singles = values.checked_shl(64 - 8 * digits)?;
    let pairs = (singles.wrapping_mul(10) + (singles >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32, at + digits as usize))
}
