//! Evidence that is too long for a caption, as a table that is read page by page.

use protocol::{Panel, Rich, grouped};
use scene::rich;

use crate::context::Context;
use crate::words::table_up_to;

/// A verdict with a longer path or trace abbreviates it, and lists it in a table.
pub(super) const MAX_CAPTION_LENGTH: usize = 20;
/// The limit where no table can be shown. No simple path in a drawn model reaches it.
pub(super) const MAX_INLINE_LENGTH: usize = 1000;
const PAGE_SIZE: usize = 250;

/// One page of `row_count` numbered rows. If there are more, a control chooses the first row.
pub(super) fn build_listing(
    context: &Context,
    title: &str,
    head: &[&str],
    row_count: usize,
    build_cells: impl Fn(usize) -> Vec<Rich>,
) -> Panel {
    let mut title = Rich::from(title);
    let mut rows = 0..row_count;
    if row_count > PAGE_SIZE {
        let typed = context.search("row", "List from row").replace(',', "");
        rows.start = typed.parse().unwrap_or(1u64).clamp(1, row_count as u64) as usize - 1;
        rows.end = row_count.min(rows.start + PAGE_SIZE);
        let [first, last, total] = [rows.start + 1, rows.end, row_count].map(grouped);
        title = rich!("{} · rows {} to {} of {}", title, first, last, total);
    }
    let build_row = |index: usize| [vec![grouped(index + 1).into()], build_cells(index)].concat();
    table_up_to(PAGE_SIZE, "evidence", title, &[&["Row"], head].concat(), rows.map(build_row))
}
