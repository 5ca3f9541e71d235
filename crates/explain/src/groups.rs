//! A `drivers` run's groups and pairs as the API's messages.

use oncoprop_base::{Error, Result, table};
use oncoprop_proto as proto;
use oncoprop_report::Row;
use oncoprop_report::drivers::{Group, Groups, Pair, Statement};
use oncoprop_report::folder::{BY_GROUP, DIFFERENCES, RANKING};
use oncoprop_report::prose::listed;

use crate::{Files, is_written, parquet, tsv};

/// Of a group's genes, so that a run with many groups still fits in a message.
const LISTED: usize = 100;

/// The gene in each group in which it was sequenced, from that with the highest share of patients.
pub(crate) fn of_gene(files: Files, all: &Groups, gene: &str) -> Result<Vec<proto::GeneInGroup>> {
    let altered = rows_of(files, BY_GROUP, gene)?;
    let compared =
        tsv(files, DIFFERENCES, |row| row.position().is_some_and(|at| at.record() == 0) || is_written(&row[0], gene))?;
    let column = compared.first().and_then(|header| header.iter().position(|name| name == "sequenced"));
    // A gene that was not compared has a count only in the group's own ranking.
    let sequenced = |group: &Group| -> Result<Option<u64>> {
        match compared.iter().skip(1).find(|row| row.get(1).is_some_and(|cell| is_written(cell, &group.name))) {
            Some(row) => Ok(column.and_then(|column| row.get(column)?.parse().ok())),
            None => {
                let own = rows_of(files, &format!("{}/{RANKING}", group.folder), gene)?;
                Ok(own
                    .first()
                    .map(|row| row.cell("sequenced").map_or(group.patients as u64, |_| row.count("sequenced"))))
            }
        }
    };
    let mut groups = Vec::from_iter(altered.iter().map(altered_message));
    for group in all.groups.iter().filter(|group| altered.iter().all(|row| row.text("group") != group.name)) {
        let unaltered = |sequenced| proto::GeneInGroup { group: group.name.clone(), sequenced, ..Default::default() };
        groups.extend(sequenced(group)?.map(unaltered));
    }
    let frequency = |own: &proto::GeneInGroup| own.patients as f64 / own.sequenced as f64;
    groups.sort_by(|a, b| frequency(b).total_cmp(&frequency(a)));
    Ok(groups)
}

fn rows_of(files: Files, name: &str, gene: &str) -> Result<Vec<Row>> {
    let all = parquet(files, name)?.ok_or_else(|| Error::bad_input(format!("it has no {name}")))?;
    let places = table::texts(&all, "gene")?.iter().enumerate().filter(|(_, own)| *own == Some(gene));
    Ok(places.map(|(place, _)| Row { table: all.clone(), place }).collect())
}

fn altered_message(row: &Row) -> proto::GeneInGroup {
    let number = |name| row.cell(name).map(|_| row.number(name));
    proto::GeneInGroup {
        group: row.text("group"),
        patients: row.count("patients"),
        sequenced: row.count("sequenced"),
        q: number("q"),
        called: row.flag("called"),
        stronger: row.flag("stronger"),
        stronger_q: number("stronger_q"),
        odds_ratio: number("odds_ratio").map(|ratio| proto::Excess {
            ratio,
            low: row.number("odds_ratio_low"),
            high: row.number("odds_ratio_high"),
        }),
    }
}

/// Names the groups that [`of_gene`] left out.
pub(crate) fn untested(all: &Groups, tested: &[proto::GeneInGroup]) -> Option<Statement> {
    let others = all.groups.iter().filter(|group| tested.iter().all(|own| own.group != group.name));
    let names = Vec::from_iter(others.map(|group| group.name.clone()));
    let text = format!("Nothing shows that it was sequenced in {}.", listed(&names));
    (!names.is_empty()).then_some(Statement { topic: "Groups", text })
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
