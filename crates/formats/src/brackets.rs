//! Separators in labels. One inside brackets, as in `send(1, 2)`, separates nothing.

fn get_depth_change(byte: u8) -> i32 {
    i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte))
}

pub(crate) fn has_balanced_brackets(text: &str) -> bool {
    let step = |depth: i32, byte| Some(depth + get_depth_change(byte)).filter(|&next| next >= 0);
    text.bytes().try_fold(0, step) == Some(0)
}

/// The byte offsets of `separator`. Brackets that do not balance are ordinary characters.
pub(crate) fn find_outside_brackets(text: &str, separator: &str) -> impl Iterator<Item = usize> {
    let is_balanced = has_balanced_brackets(text);
    let mut depth = 0;
    let mut scanned = 0;
    text.match_indices(separator).map(|(index, _)| index).filter(move |&index| {
        depth += text[scanned..index].bytes().map(get_depth_change).sum::<i32>();
        scanned = index;
        depth == 0 || !is_balanced
    })
}

pub(crate) fn split_outside_brackets<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for index in find_outside_brackets(text, separator) {
        parts.push(&text[start..index]);
        start = index + separator.len();
    }
    parts.push(&text[start..]);
    parts
}
