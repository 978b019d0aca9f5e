//! Counts in sentences.

/// A count with thousands separators.
pub fn grouped(count: usize) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

pub fn plural<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// "1 class", "13,050 classes".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = plural(count, "", if noun.ends_with('s') { "es" } else { "s" });
    format!("{} {noun}{ending}", grouped(count))
}
