//! What `--by` and `--where` ask for.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::words::listed;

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
const SIGNS: [(&str, &[Ordering]); 8] = [
    ("==", &[Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<>", &[Ordering::Less, Ordering::Greater]),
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
    let (sign, size) = value.trim().split_at(usize::from(value.trim().starts_with('-')));
    format!("{sign}{}", whole_number(size).unwrap_or(size)).to_lowercase()
}

/// Its digits, without the zeros that change nothing.
pub(crate) fn whole_number(text: &str) -> Option<&str> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_whole = whole.bytes().all(|byte| byte.is_ascii_digit()) && fraction.bytes().all(|byte| byte == b'0');
    let zeros = whole.len() - whole.trim_start_matches('0').len();
    (is_whole && !whole.is_empty()).then(|| &whole[zeros.min(whole.len() - 1)..])
}

/// The number without any sign of a bound.
fn written(text: &str) -> Option<f64> {
    let digits = text.trim_matches(['<', '>', '=', '≤', '≥', '+', ' ']);
    digits.replace(',', ".").parse().ok().filter(|x: &f64| x.is_finite())
}

/// A bound, such as the `>89` that hides a great age, is the nearest number within it, and whole if it is. Among
/// fractions, `>0` and `>1` are not counts.
fn number(text: &str, are_whole: bool) -> Option<f64> {
    let number = written(text)?;
    let is_count = number.fract() == 0.0 && (are_whole || number > 1.0);
    Some(match text.trim_start().as_bytes() {
        [_, b'=', ..] => number,
        [b'>', ..] if is_count => number + 1.0,
        // Yet `<1` is a small amount, and not none.
        [b'<', ..] if is_count && number > 1.0 => number - 1.0,
        [b'>', ..] => number.next_up(),
        [b'<', ..] => number.next_down(),
        _ => number,
    })
}

impl Condition {
    fn is_of_size(&self) -> bool {
        ["<", "<=", ">", ">="].contains(&SIGNS[self.sign].0)
    }

    /// Those of a column's values that meet it, or why it cannot be what the user meant.
    pub(crate) fn choose<'a>(&self, present: &BTreeSet<&'a str>) -> Result<BTreeSet<&'a str>, String> {
        let named = if self.is_of_size() { BTreeSet::new() } else { self.named(present)? };
        let are_whole = present.iter().filter_map(|value| written(value)).all(|number| number.fract() == 0.0);
        let (bound, mut chosen) = (number(&self.value, true), BTreeSet::new());
        for &value in present {
            let order = if self.is_of_size() {
                let order = number(value, are_whole).zip(bound).and_then(|(own, bound)| own.partial_cmp(&bound));
                order.ok_or_else(|| format!("--where {self} compares numbers, and a sample has `{value}`"))?
            } else if named.contains(&same(value)) {
                Ordering::Equal
            } else {
                Ordering::Less
            };
            chosen.extend(SIGNS[self.sign].1.contains(&order).then_some(value));
        }
        Ok(chosen)
    }

    /// The values of its list. Since a value may itself have a comma, each is the longest that some sample has.
    fn named(&self, present: &BTreeSet<&str>) -> Result<BTreeSet<String>, String> {
        let (known, mut named) = (BTreeSet::from_iter(present.iter().map(|value| same(value))), BTreeSet::new());
        let (mut rest, most_parts) = (&*self.value, known.iter().map(|it| it.split(',').count()).max().unwrap_or(1));
        while !rest.is_empty() {
            let ends = rest.match_indices(',').map(|it| it.0).chain([rest.len()]).take(most_parts);
            let found = ends.map(|end| (end, same(&rest[..end]))).filter(|it| known.contains(&it.1));
            let Some((end, value)) = found.max() else {
                let (stray, values) = (rest.split(',').next().unwrap_or(rest).trim(), listed(present, 20));
                return Err(format!("--where {self} names `{stray}`, which no sample has; the values are {values}"));
            };
            named.insert(value);
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        Ok(named)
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
            !it.column.is_empty() && if it.is_of_size() { written(&it.value).is_some() } else { !it.value.is_empty() }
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
        let choose = |condition: &str, values: &[&'static str]| {
            condition.parse::<Condition>().unwrap().choose(&values.iter().copied().collect())
        };
        for (condition, yes, no) in [
            ("subtype = LumA, LumB", &["lumb", "LumA"][..], &["Basal"][..]),
            ("type=Breast, NOS", &["Breast, NOS"], &["Lung, NOS", "Breast"]),
            ("type=Breast, NOS,Lung", &["Breast, NOS", "Lung"], &["Lung, NOS", "Breast"]),
            ("ER==ER+", &["er+"], &["ER-"]),
            ("grade!=2,3,0", &["1", "3.5"], &["02", "3.00", "00"]),
            ("age>=60", &["60", ">89", "90+"], &["59,5", "<60"]),
            ("age>89", &[">89"], &["89", ">=89"]),
            ("age<90", &["9"], &["90", ">89"]),
            ("nodes>=2", &[">1", "2"], &[">0", "1"]),
            ("nodes>=1", &[">0", "2"], &["0"]),
            ("nodes>=1", &[">0", "2"], &["0", "<1"]),
            ("age>=90", &[">89"], &["59.5"]),
            ("vaf>=0.5", &["0.6"], &[">0", "0.2"]),
            ("psa>0", &["<0.1", "<1"], &["0"]),
            ("purity<1", &[">0.9"], &["1.0"]),
            ("cna=-1", &["-1.0", "-1"], &["1.0", "-2.0"]),
            ("grade<>2", &["1", "3"], &["2"]),
            ("size=<2 cm", &["<2 cm"], &["2 cm"]),
        ] {
            assert_eq!(choose(condition, &[yes, no].concat()), Ok(yes.iter().copied().collect()), "{condition}");
        }
        assert!(choose("age>60", &["old"]).is_err() && choose("type=a,b", &["a"]).is_err());
        assert!(["subtype", "=A", "a=", "age>old", "é"].iter().all(|text| text.parse::<Condition>().is_err()));
    }
}
