//! How a study names one patient's samples, learned from those that share their mutations. On a panel, many pairs have
//! too few mutations to show it themselves.

use std::collections::BTreeMap;

/// The patient is named by at most so many runs of letters or digits.
const MOST_PARTS: usize = 8;
/// Fewer patients with several samples than this show no habit.
const FEWEST_EXAMPLES: usize = 3;

/// Each sample comes with its patient so far. Gives more pairs of patients that are one, if the names follow a rule.
pub fn pairs(samples: &[(&str, usize)]) -> Vec<(usize, usize)> {
    let found = sizes(samples.iter().map(|sample| sample.1));
    if found.iter().filter(|&&size| size > 1).count() < FEWEST_EXAMPLES {
        return Vec::new();
    }
    let count = |sizes: Vec<usize>| sizes.into_iter().map(|size| size * (size - 1) / 2).sum::<usize>();
    let found = count(found);
    let fits = |parts: &usize| {
        let named = count(sizes(samples.iter().map(|(name, _)| start(name, *parts))));
        let both = count(sizes(samples.iter().map(|(name, patient)| (start(name, *parts), patient))));
        // It explains nearly all the pairs that were found, and a good part of its own pairs were found.
        5 * both >= 4 * found && 4 * both >= named
    };
    let Some(parts) = (1..=MOST_PARTS).rev().find(fits) else { return Vec::new() };
    let mut firsts = BTreeMap::new();
    samples.iter().map(|&(name, patient)| (*firsts.entry(start(name, parts)).or_insert(patient), patient)).collect()
}

fn sizes<K: Ord>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut sizes = BTreeMap::new();
    keys.for_each(|key| *sizes.entry(key).or_default() += 1);
    sizes.into_values().collect()
}

/// The first runs of letters or of digits: two of `P12-R3` are `P12`.
fn start(name: &str, parts: usize) -> &str {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_punctuation() || byte.is_ascii_whitespace());
    let (mut end, mut seen) = (0, 0);
    for run in name.as_bytes().chunk_by(|a, b| kind(a) == kind(b)) {
        if seen == parts {
            break;
        }
        end += run.len();
        seen += usize::from(!kind(&run[0]).1);
    }
    &name[..end]
}
