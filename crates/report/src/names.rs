//! The other names by which a reader may look a gene up.

use foldhash::HashSet;
use oncoprop_atlas::Atlas;
use oncoprop_base::Result;
use oncoprop_inputs::{Study, Symbol, Symbols};

use crate::columns::to_json;
use crate::ranking::Ranking;

/// Each gene with the names that the inputs gave it; then, for each place in the ranking, its names in HGNC's table.
pub fn json(study: &Study, ranking: &Ranking) -> Result<String> {
    let listed = match study.symbols() {
        _ if study.is_other_species => Vec::new(),
        Some(own) => listed(own, ranking),
        None => listed(&Atlas::built_in()?.symbols()?.unwrap_or_default(), ranking),
    };
    to_json(&(Vec::from_iter(study.original_names()), listed))
}

/// How the names of cDNA clones start. They are many, and nobody calls a gene by them.
const CLONES: [&str; 3] = ["FLJ", "MGC", "DKFZ"];

fn split(names: &str) -> impl Iterator<Item = &str> {
    names.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty())
}

/// With `|` between them. A name belongs to the gene that has it now, or else had it once, or else has it as an alias:
/// MLL2 means KMT2D and never KMT2B, even on a panel that has only the latter.
fn listed(symbols: &Symbols, ranking: &Ranking) -> Vec<String> {
    let approved: HashSet<&str> = symbols.iter().map(|gene| gene.approved).collect();
    let previous: HashSet<&str> = symbols.iter().flat_map(|gene| split(gene.previous)).collect();
    let mut all = vec![String::new(); ranking.genes.len()];
    for Symbol { approved: own, previous: former, aliases, .. } in symbols.iter() {
        let official = || [own].into_iter().chain(split(former).filter(|name| !approved.contains(name)));
        // A run that resolves no symbols may rank a gene under an old one.
        let Some(place) = official().find_map(|name| ranking.place(name)) else { continue };
        let aliases = split(aliases).filter(|name| !approved.contains(name) && !previous.contains(name));
        let aliases = aliases.filter(|name| !CLONES.iter().any(|start| name.starts_with(start)));
        if all[place].is_empty() {
            all[place] =
                Vec::from_iter(official().chain(aliases).filter(|&name| name != ranking.genes[place])).join("|");
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use oncoprop_base::table::{self, of_flags, of_numbers, of_texts};

    use super::*;

    #[test]
    fn a_name_goes_to_the_gene_with_the_best_claim_to_it() {
        let symbols = [
            ("KMT2D", "MLL2", "ALR|MLL4"),
            ("KMT2B", "", "MLL2|MLL4|TP53"),
            ("TP53", "", "p53"),
            ("NSD2", "WHSC1", "MMSET|FLJ23286"),
        ];
        let symbols =
            symbols.map(|(approved, previous, aliases)| Symbol { approved, previous, aliases, ..Symbol::default() });
        let table = table::new([
            ("gene", of_texts(["KMT2B", "WHSC1", "X"])),
            ("score", of_numbers([0.0; 3])),
            ("known", of_flags([false; 3])),
            ("called", of_flags([false; 3])),
        ]);
        let table = table.unwrap();
        assert_eq!(listed(&Symbols::from_iter(symbols), &Ranking::new(&table).unwrap()), ["MLL4", "NSD2|MMSET", ""]);
    }
}
