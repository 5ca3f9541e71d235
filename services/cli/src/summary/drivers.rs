//! A cohort's drivers, on one screen.

use oncoprop_proto::{DriverGene, Drivers};
use oncoprop_report::prose::{percent, rough, small};

use crate::console::{print, print_table, print_wrapped};

const ROWS: usize = 12;
/// Further genes that are only named.
const NAMED: usize = 10;
/// Of each kind.
const PAIRS: usize = 2;

pub fn show(Drivers { genes, called, known, headline, statements, groups, pairs, .. }: &Drivers) {
    print(headline);
    if !genes.is_empty() {
        print_table(&table(&genes[..genes.len().min(ROWS)], known.is_some()));
    }
    let named: Vec<&str> = genes.iter().skip(ROWS).take(NAMED).map(|gene| &*gene.gene).collect();
    match (*called as usize).saturating_sub(ROWS + NAMED) {
        _ if named.is_empty() => {}
        0 => print(&format!("  Also {}.", named.join(", "))),
        more => print(&format!("  Also {}, and {more} more.", named.join(", "))),
    }
    super::groups::show(groups);
    print("");
    let paired = |exclusive: bool, topic: &str| {
        let own = pairs.iter().filter(|pair| pair.exclusive == exclusive).take(PAIRS);
        let text = Vec::from_iter(own.map(|pair| format!("{} and {}", pair.gene_a, pair.gene_b))).join("; ");
        (!text.is_empty()).then(|| format!("{topic}: {text}."))
    };
    let pairs = [paired(true, "These exclude each other"), paired(false, "These occur together")];
    let pairs = Vec::from_iter(pairs.into_iter().flatten()).join(" ");
    let new = known.map(|_| new_genes(genes)).unwrap_or_default();
    let said = statements.iter().map(|it| (&*it.topic, &*it.text));
    print_wrapped([("New", &*new)].into_iter().chain(said).chain([("Pairs", &*pairs)]));
}

/// They tend to come last, and so are named again unless the table has them all.
fn new_genes(genes: &[DriverGene]) -> String {
    if genes.iter().skip(ROWS).all(|gene| gene.known) {
        return String::new();
    }
    let new = Vec::from_iter(genes.iter().filter(|gene| !gene.known).map(|gene| &*gene.gene));
    new[..new.len().min(NAMED)].join(", ") + if new.len() > NAMED { " and others." } else { "." }
}

/// Without the columns that no gene fills.
fn table(genes: &[DriverGene], has_known: bool) -> Vec<Vec<String>> {
    let given = genes.iter().find_map(|gene| gene.given.keys().next()).map_or("", String::as_str);
    let cells = |gene: &DriverGene| {
        [
            ("gene", gene.gene.clone()),
            ("patients", gene.patients.map(|patients| patients.to_string()).unwrap_or_default()),
            ("frequency", gene.frequency.map(percent).unwrap_or_default()),
            ("P", gene.p.map(small).unwrap_or_default()),
            ("q", small(gene.q)),
            (
                "status",
                if gene.known {
                    "known"
                } else if has_known {
                    "new"
                } else {
                    ""
                }
                .into(),
            ),
            ("role", gene.role.clone()),
            ("hotspot", gene.hotspot.clone()),
            (given, gene.given.get(given).copied().map(rough).unwrap_or_default()),
        ]
    };
    let rows: Vec<_> = genes.iter().map(cells).collect();
    let header = cells(&DriverGene::default()).map(|(title, _)| (title, title.to_owned()));
    let filled: Vec<usize> = (0..header.len()).filter(|&i| rows.iter().any(|row| !row[i].1.is_empty())).collect();
    [&header].into_iter().chain(&rows).map(|row| filled.iter().map(|&i| row[i].1.clone()).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_genes_are_named_if_the_table_lacks_any() {
        let with_new = |new: &[usize]| {
            let gene = |i| DriverGene { gene: format!("G{i}"), known: !new.contains(&i), ..DriverGene::default() };
            new_genes(&Vec::from_iter((0..2 * ROWS).map(gene)))
        };
        assert_eq!([with_new(&[1]), with_new(&[1, ROWS])], ["", "G1, G12."]);
        assert!(with_new(&Vec::from_iter(ROWS..2 * ROWS)).ends_with("G21 and others."));
    }
}
