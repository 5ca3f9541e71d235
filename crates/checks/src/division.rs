//! What `--by` and `--where` ask for.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// Which samples are used, and how they are grouped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Division {
    /// The column whose values are the groups.
    pub by: Option<String>,
    /// A sample must meet them all.
    pub conditions: Vec<Condition>,
}

impl Division {
    /// Those of the conditions, and then that of the groups, each with its flag.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let chosen = self.conditions.iter().map(|it| ("--where", it.column.as_str()));
        chosen.chain(self.by.iter().map(|column| ("--by", column.as_str())))
    }
}

/// Each sign with the orders that it accepts. One that starts another comes after it.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("==", &[Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("=", &[Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

/// Such as `subtype=LumA,LumB` or `age>=60`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition {
    column: String,
    sign: usize,
    value: String,
}

/// What the spellings of one value have in common: `LumA` and `luma`, or `2` and the `2.0` of a spreadsheet.
pub fn same(value: &str) -> String {
    let value = value.trim();
    value.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(value).to_lowercase()
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|x: &f64| x.is_finite())
}

impl Condition {
    fn is_of_size(&self) -> bool {
        SIGNS[self.sign].0.starts_with(['<', '>'])
    }

    /// None if it compares numbers, and the value is not one.
    pub(crate) fn accepts(&self, value: &str) -> Option<bool> {
        let order = if self.is_of_size() {
            number(value)?.partial_cmp(&number(&self.value)?)?
        } else if self.values().chain([&*self.value]).any(|own| same(own) == same(value)) {
            Ordering::Equal
        } else {
            Ordering::Less
        };
        Some(SIGNS[self.sign].1.contains(&order))
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.value.split(',').map(str::trim)
    }

    /// A value that it names and that is not among those `present`, as a slip of the pen is not.
    pub(crate) fn stray<'a>(&self, present: impl Iterator<Item = &'a str> + Clone) -> Option<&str> {
        let is_present = |own: &str| present.clone().any(|value| same(value) == same(own));
        self.values().find(|own| !is_present(own)).filter(|_| !self.is_of_size() && !is_present(&self.value))
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sign_at = |start: usize| Some((start, SIGNS.iter().position(|it| text[start..].starts_with(it.0))?));
        let condition = text.char_indices().find_map(|(start, _)| sign_at(start)).map(|(start, sign)| Self {
            column: text[..start].trim().into(),
            sign,
            value: text[start + SIGNS[sign].0.len()..].trim().trim_matches(['"', '\'']).into(),
        });
        let is_sound = |it: &Self| {
            !it.column.is_empty() && if it.is_of_size() { number(&it.value).is_some() } else { !it.value.is_empty() }
        };
        condition.filter(is_sound).ok_or_else(|| {
            format!(
                "`{text}` is not a condition for --where; write it as subtype=LumA,LumB or 'stage!=IV' or 'age>=60'"
            )
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.column, SIGNS[self.sign].0, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_take_lists_numbers_and_any_spelling() {
        let accepts = |condition: &str, value| condition.parse::<Condition>().unwrap().accepts(value);
        for (condition, yes, no) in [
            ("subtype = LumA, LumB", "lumb", "Basal"),
            ("type=Breast, NOS", "Breast, NOS", "Lung, NOS"),
            ("ER==ER+", "er+", "ER-"),
            ("grade!=2,3", "1", "3.0"),
            ("age>=60", "60", "59,5"),
            ("age<60", "9", "60"),
            ("size=<2 cm", "<2 cm", "2 cm"),
        ] {
            assert_eq!([yes, no].map(|value| accepts(condition, value)), [Some(true), Some(false)], "{condition}");
        }
        assert_eq!(accepts("age>60", "old"), None);
        assert!(["subtype", "=A", "a=", "age>old", "é"].iter().all(|text| text.parse::<Condition>().is_err()));
    }
}
