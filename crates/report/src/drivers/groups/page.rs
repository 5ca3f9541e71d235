//! What the page's charts and lists need of the groups.

use std::collections::{BTreeMap, HashMap, HashSet};

use oncoprop_base::{RecordBatch, Result, table};
use oncoprop_contrasts::Difference;
use serde_json::{Value, json};

use super::{Group, Groups};
use crate::Row;
use crate::columns::shortened;
use crate::folder::PAGE;
use crate::privacy::Privacy;
use crate::ranking::Ranking;

/// The groups, and a row for each gene that is called anywhere in each group in which it was sequenced.
pub fn page(
    all: &Groups,
    differences: &[Difference],
    by_group: &RecordBatch,
    ranking: &Ranking,
    privacy: &Privacy,
) -> Result<Value> {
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
    let groups: HashMap<&str, usize> = all.groups.iter().map(|group| &*group.name).zip(0..).collect();
    let key = |gene: &str, group: &str| ranking.place(gene).zip(groups.get(group).copied());
    let own = all.groups.iter().flat_map(|group| places(&group.drivers));
    let called =
        HashSet::<usize>::from_iter(own.chain((0..ranking.genes.len()).filter(|&place| ranking.called[place])));
    let genes = table::texts(by_group, "gene")?.iter().enumerate().filter_map(|(place, gene)| {
        let gene = gene.filter(|gene| ranking.place(gene).is_some_and(|place| called.contains(&place)))?;
        let row = Row { table: by_group.clone(), place };
        Some((key(gene, &row.text("group"))?, (row.count("patients"), row.count("sequenced"))))
    });
    // These lack the groups without the mutation, and the differences lack a gene that only one group sequenced.
    let mut altered = BTreeMap::from_iter(genes);
    let mut rows = Vec::from_iter(differences.iter().filter_map(|it| {
        let (place, group) = key(&it.gene, &it.group)?;
        let (patients, sequenced) = altered.remove(&(place, group)).unwrap_or((0, it.sequenced[0] as u64));
        let effect = [it.odds_ratio, it.interval[0], it.interval[1], it.q].map(|x| shortened(x, 3));
        Some(json!([place, group, patients, sequenced, it.called.then_some(effect)]))
    }));
    rows.extend(
        altered.iter().map(|((place, group), (patients, sequenced))| json!([place, group, patients, sequenced, null])),
    );
    Ok(json!({ "groups": Vec::from_iter(all.groups.iter().map(group)), "rows": rows }))
}
