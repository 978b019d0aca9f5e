//! Long loops, for browsers.

use std::ops::Range;

/// A `for` loop. A browser first compiles wasm quickly and badly, and swaps in good code only when
/// a function is called again. So a loop that runs once must be a series of calls.
#[inline(always)]
pub fn in_strides(range: Range<usize>, mut body: impl FnMut(usize)) {
    const STRIDE: usize = 2048;
    for start in range.clone().step_by(STRIDE) {
        stride(start..range.end.min(start + STRIDE), &mut body);
    }
}

#[inline(never)]
fn stride(range: Range<usize>, body: &mut impl FnMut(usize)) {
    range.for_each(body);
}
