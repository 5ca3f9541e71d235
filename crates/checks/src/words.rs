//! Counts and lists as they stand in a message.

/// The first `shown` items, and how many more there are.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, shown: usize) -> String {
    let mut items = items.into_iter();
    let first: Vec<String> =
        items.by_ref().take(shown).map(|item| item.as_ref().replace(char::is_control, " ")).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `12 %`.
pub fn percent(part: usize, whole: usize) -> String {
    format!("{:.0} %", 100.0 * part as f64 / whole.max(1) as f64)
}

/// A name without case, spaces or punctuation: `Tumour Types(Somatic)` and `TUMOUR_TYPES_SOMATIC` agree.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
