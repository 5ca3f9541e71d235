//! Files that are cut short, changed, lost or swapped never give a wrong result with exit status 0.

mod folder;
#[cfg(target_os = "linux")]
mod replacing;
mod store;

use std::collections::BTreeMap;

use crate::support::{Lab, Ran, STUDY};

/// Two stacked models and a label-aware feature, in very little work.
const SMALL: &str = "combine = 'stack'\nprotocol = { kind = 'balanced', draws = 1, folds = 2 }\n\
                     extractor = [{ name = 'closeness' }]\nembedding = { hops = 1, steps = 0 }\n\
                     classifier = [{ plugin = 'logistic', grid = [] }, { plugin = 'naive-bayes', grid = [] }]";

/// With the flags that rank its study.
fn small_lab() -> (Lab, String) {
    let lab = Lab::new();
    lab.write("small.toml", SMALL);
    (lab, format!("{STUDY} --recipe small.toml"))
}

type Files = BTreeMap<String, Vec<u8>>;

/// What a reader finds under a folder, but for what is hidden.
fn files(lab: &Lab, folder: &str) -> Files {
    let mut found = Files::new();
    for name in lab.list(folder).into_iter().filter(|name| !name.starts_with('.')) {
        let path = format!("{folder}/{name}");
        found.extend(files(lab, &path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        found.extend(std::fs::read(lab.path(&path)).map(|bytes| (name, bytes)));
    }
    found
}

fn restore(lab: &Lab, folder: &str, files: &Files) {
    _ = std::fs::remove_dir_all(lab.path(folder));
    files.iter().for_each(|(name, bytes)| lab.write(&format!("{folder}/{name}"), bytes));
}

#[derive(Clone, Copy, Debug)]
enum Harm {
    Truncate,
    Flip,
    Delete,
    Swap,
}

impl Harm {
    const ALL: [Self; 4] = [Self::Truncate, Self::Flip, Self::Delete, Self::Swap];

    /// `other` is the file to swap with, and `chance` picks the byte and the bit.
    fn befall(self, lab: &Lab, name: &str, other: &str, chance: u64) {
        let mut bytes = std::fs::read(lab.path(name)).unwrap();
        let place = (chance >> 3) as usize % bytes.len();
        match self {
            Self::Truncate => bytes.truncate(place),
            Self::Flip => bytes[place] ^= 1 << (chance & 7),
            Self::Delete => return std::fs::remove_file(lab.path(name)).unwrap(),
            Self::Swap => {
                let theirs = std::fs::read(lab.path(other)).unwrap();
                lab.write(other, std::mem::replace(&mut bytes, theirs));
            }
        }
        lab.write(name, bytes);
    }
}

/// Whether the command succeeded, in which case its result must be right. A failure must be an orderly one.
#[track_caller]
fn right_or_refused(ran: Ran, case: &str, is_right: impl FnOnce(&Ran) -> bool) -> bool {
    match ran.code {
        Some(0) => assert!(is_right(&ran), "{case}: a wrong result"),
        code => assert!(matches!(code, Some(1 | 2)) && !ran.err.contains("panicked"), "{case}: {}", ran.err),
    }
    ran.code == Some(0)
}
