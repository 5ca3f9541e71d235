//! What the page's charts and lists need of the groups.

use std::collections::{HashMap, HashSet};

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
    let row = |gene: &str, group: &str, patients: usize, sequenced: usize, effect: Option<[f64; 4]>| {
        Some(json!([ranking.place(gene)?, groups.get(group)?, patients, sequenced, effect]))
    };
    let compared = differences.iter().filter_map(|it| {
        let effect = [it.odds_ratio, it.interval[0], it.interval[1], it.q].map(|x| shortened(x, 3));
        row(&it.gene, &it.group, it.patients[0], it.sequenced[0], it.called.then_some(effect))
    });

    // A gene that was sequenced in only one group was compared with nothing.
    let together = ranking.genes.iter().zip(&ranking.called).filter_map(|(&gene, &called)| called.then_some(gene));
    let mut alone: HashSet<&str> = all.groups.iter().flat_map(|it| &it.drivers).map(String::as_str).collect();
    alone.extend(together);
    differences.iter().for_each(|it| _ = alone.remove(&*it.gene));
    let genes = table::texts(by_group, "gene")?.iter().enumerate();
    let others = genes.filter_map(|(place, gene)| {
        let (gene, own) = (alone.get(gene?)?, Row { table: by_group.clone(), place });
        row(gene, &own.text("group"), own.count("patients") as usize, own.count("sequenced") as usize, None)
    });
    Ok(json!({
        "groups": Vec::from_iter(all.groups.iter().map(group)),
        "rows": Vec::from_iter(compared.chain(others)),
    }))
}
