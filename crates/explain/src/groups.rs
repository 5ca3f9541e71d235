//! A `drivers` run's groups and pairs as the API's messages.

use oncoprop_base::{RecordBatch, Result, table};
use oncoprop_proto as proto;
use oncoprop_report::Row;
use oncoprop_report::drivers::{Group, Pair};

/// Of a group's genes, so that a run with many groups still fits in a message.
const LISTED: usize = 100;

/// From the table of every gene in each group.
pub(crate) fn of_gene(by_group: &RecordBatch, gene: &str) -> Result<Vec<proto::GeneInGroup>> {
    let message = |row: Row| proto::GeneInGroup {
        group: row.text("group"),
        patients: row.count("patients"),
        sequenced: row.count("sequenced"),
        q: row.number("q"),
        called: row.flag("called"),
        stronger: row.flag("stronger"),
        stronger_q: row.cell("stronger_q").map(|_| row.number("stronger_q")),
        odds_ratio: row.cell("odds_ratio").map(|_| proto::Excess {
            ratio: row.number("odds_ratio"),
            low: row.number("odds_ratio_low"),
            high: row.number("odds_ratio_high"),
        }),
    };
    let places = table::texts(by_group, "gene")?.iter().enumerate().filter(|(_, own)| *own == Some(gene));
    let mut groups = Vec::from_iter(places.map(|(place, _)| message(Row { table: by_group.clone(), place })));
    let frequency = |own: &proto::GeneInGroup| own.patients as f64 / own.sequenced as f64;
    groups.sort_by(|a, b| frequency(b).total_cmp(&frequency(a)));
    Ok(groups)
}

pub(crate) fn group_message(group: &Group) -> proto::Group {
    proto::Group {
        name: group.name.clone(),
        folder: group.folder.clone(),
        patients: group.patients as u64,
        called: group.drivers.len() as u64,
        drivers: group.drivers.iter().take(LISTED).cloned().collect(),
        stronger: group.stronger.iter().take(LISTED).cloned().collect(),
    }
}

pub(crate) fn pair_message(pair: &Pair) -> proto::Pair {
    let [gene_a, gene_b] = pair.genes.clone();
    proto::Pair {
        gene_a,
        gene_b,
        exclusive: pair.is_exclusive,
        both: pair.both as u64,
        expected: pair.expected,
        q: pair.q,
    }
}
