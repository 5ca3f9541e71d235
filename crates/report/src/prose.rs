//! Numbers and lists as they stand in a sentence. `page/numbers.js` writes numbers in the same way.

/// No model is exact enough to tell smaller probabilities apart.
pub const FLOOR: f64 = 1e-16;

pub fn thousands(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// Such as `1 patient` or `1,200 patients`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Such as `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// Two significant digits.
pub fn rough(x: f64) -> String {
    let rounded = crate::columns::rounded(x, 2);
    match rounded.abs() {
        1000.0..1e6 if x > 0.0 => thousands(rounded as usize),
        0.0 | 0.001..1e6 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// A P-value or a q-value.
pub fn small(p: f64) -> String {
    if p < FLOOR { format!("< {}", rough(FLOOR)) } else { rough(p) }
}

/// Such as `q = 0.02` or `q < 1e-16`.
pub fn equals(name: &str, p: f64) -> String {
    format!("{name} {}{}", if p < FLOOR { "" } else { "= " }, small(p))
}

/// The clause that follows an observed count.
pub fn where_expected(expected: f64) -> String {
    let expected = rough(expected);
    format!(", where {expected} {} expected", if expected == "1" { "is" } else { "are" })
}

/// A share from 0 to 1, in per cent.
pub fn percent(share: f64) -> String {
    match share {
        0.095.. => format!("{} %", (100.0 * share).round()),
        _ => format!("{} %", rough(100.0 * share)),
    }
}

/// As [`percent`], but never certain.
pub fn chance(probability: f64) -> String {
    match probability {
        0.995.. => "over 99 %".into(),
        ..1e-5 => "under 0.001 %".into(),
        _ => percent(probability),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_a_person_would_write_them() {
        assert_eq!(
            [0.0, 2.04, 0.012_34, 4560.0, 3.26e-7, 1e12].map(rough),
            ["0", "2", "0.012", "4,600", "3.3e-7", "1e12"]
        );
        assert_eq!([0.0, 0.05].map(small), ["< 1e-16", "0.05"]);
        assert_eq!([0.1, 0.07, 0.0125, 0.125].map(percent), ["10 %", "7 %", "1.3 %", "13 %"]);
        assert_eq!([1.0, 0.5, 0.0].map(chance), ["over 99 %", "50 %", "under 0.001 %"]);
        assert_eq!([plural(1, "gene"), plural(12_000, "gene")], ["1 gene", "12,000 genes"]);
        let names = ["a", "b", "c"].map(String::from);
        assert_eq!([0, 1, 2, 3].map(|count| listed(&names[..count])), ["", "a", "a and b", "a, b and c"]);
    }
}
