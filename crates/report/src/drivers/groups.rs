//! The groups of a `drivers` run: what is kept of each, and the folders that they get.

mod page;

use std::collections::HashSet;

use oncoprop_base::table::{self, of_counts, of_numbers, of_texts};
use oncoprop_base::{RecordBatch, Result};
pub(super) use page::page;
use serde::{Deserialize, Serialize};

use crate::prose::plural;

/// Well within what file systems allow, with room for a number.
const FOLDER_BYTES: usize = 80;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Groups {
    /// The column that names them.
    pub by: String,
    pub groups: Vec<Group>,
    /// Those that were left out as too small, each with its number of samples.
    pub small: Vec<(String, usize)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Within the run's own, such as `groups/LGG`.
    pub folder: String,
    pub patients: usize,
    pub mutations: usize,
    /// Its called genes, best first.
    pub drivers: Vec<String>,
    pub expected_false: f64,
    /// The genes that are more strongly selected in it than in the rest, the clearest first.
    pub stronger: Vec<String>,
}

impl Groups {
    /// What the run's lists are, and what the error rate covers.
    pub(super) fn in_words(&self) -> String {
        let found = self.groups.iter().map(|group| group.stronger.len()).sum();
        format!(
            "The main list is of the genes that drive the {} together, or just one. Each group also has its own list, \
             and there {} between the groups. The error rate holds for each list by itself.",
            plural(self.groups.len(), "group"),
            match found {
                0 => "is no clear difference".into(),
                1 => "is 1 difference".into(),
                _ => format!("are {}", plural(found, "difference")),
            }
        )
    }

    /// `groups.tsv`.
    pub fn table(&self) -> Result<RecordBatch> {
        let counts = |count: fn(&Group) -> usize| of_counts(self.groups.iter().map(count));
        table::new([
            ("group", of_texts(self.groups.iter().map(|group| &group.name))),
            ("folder", of_texts(self.groups.iter().map(|group| &group.folder))),
            ("patients", counts(|group| group.patients)),
            ("mutations", counts(|group| group.mutations)),
            ("drivers", counts(|group| group.drivers.len())),
            ("expected_false", of_numbers(self.groups.iter().map(|group| group.expected_false))),
            ("differences", counts(|group| group.stronger.len())),
        ])
    }
}

/// A folder for each group, which stays inside `groups/` and differs from the others even where case does not count.
pub fn folders(names: &[&str]) -> Vec<String> {
    let safe = |name: &str| {
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"+-._".contains(c), "_");
        let name = name[..name.floor_char_boundary(FOLDER_BYTES)].trim_start_matches(['.', '-', '_']);
        Some(name.trim_end_matches(['.', '_'])).filter(|name| !name.is_empty()).unwrap_or("group").to_owned()
    };
    // A name that is safe as it stands keeps its folder.
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_cached_key(|&place| safe(names[place]) != names[place]);
    let (mut folders, mut taken) = (vec![String::new(); names.len()], HashSet::new());
    for place in order {
        let stem = safe(names[place]);
        let mut tries = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        folders[place] = format!("groups/{}", tries.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default());
    }
    folders
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_names_get_safe_folders_of_their_own() {
        let long = "é".repeat(100);
        let names = ["../x", "x", "X/", "..", "ER+", "ER-", "Luminal A (n.o.s.)", "C:\\a", "-rf", &long];
        let expected = ["x_2", "x", "X_3", "group", "ER+", "ER-", "Luminal_A__n.o.s", "C__a", "rf", &long[..80]];
        assert_eq!(super::folders(&names), expected.map(|name| format!("groups/{name}")));
    }
}
