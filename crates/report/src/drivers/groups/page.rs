//! What the page's charts and lists need of the groups.

use std::collections::{HashMap, HashSet};

use oncoprop_contrasts::Difference;
use serde_json::{Value, json};

use super::{Group, Groups};
use crate::columns::shortened;
use crate::folder::PAGE;
use crate::privacy::Privacy;
use crate::ranking::Ranking;

/// The chart of genes by groups has the best genes of all groups together, and then the groups' own up to this many.
const COMMON_GENES: usize = 15;
const CHARTED_GENES: usize = 50;

pub fn page(all: &Groups, differences: &[Difference], ranking: &Ranking, privacy: &Privacy) -> Value {
    let places = |genes: &[String]| Vec::from_iter(genes.iter().filter_map(|gene| ranking.place(gene)));
    let group = |Group { name, folder, patients, drivers, stronger, .. }: &Group| {
        json!({
            "name": privacy.text(name),
            "link": (privacy.name(folder) == *folder).then(|| format!("{folder}/{PAGE}")),
            "patients": patients,
            "drivers": places(drivers),
            "stronger": places(stronger),
        })
    };
    let own =
        |turn: usize| all.groups.iter().filter_map(move |group| group.stronger.get(turn).or(group.drivers.get(turn)));
    let own = (0..CHARTED_GENES).flat_map(own).filter_map(|gene| ranking.place(gene));
    let common = (0..ranking.genes.len()).filter(|&place| ranking.called[place]).take(COMMON_GENES);
    let mut seen = HashSet::new();
    let charted = Vec::from_iter(common.chain(own).filter(|&place| seen.insert(place)).take(CHARTED_GENES));

    let groups: HashMap<&str, usize> = all.groups.iter().map(|group| &*group.name).zip(0..).collect();
    let row = |row: &Difference| {
        let place = ranking.place(&row.gene).filter(|place| row.patients[0] > 0 || charted.contains(place))?;
        let effect =
            row.called.then(|| [row.odds_ratio, row.interval[0], row.interval[1], row.q].map(|x| shortened(x, 3)));
        Some(json!([place, groups.get(&*row.group)?, row.patients[0], row.sequenced[0], effect]))
    };
    json!({
        "groups": Vec::from_iter(all.groups.iter().map(group)),
        "charted": charted,
        "rows": Vec::from_iter(differences.iter().filter_map(row)),
    })
}
