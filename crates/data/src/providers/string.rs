//! STRING's human links, keyed by symbol.

use foldhash::{HashMap, HashSet};
use oncoprop_base::{Error, Result};
use oncoprop_inputs::sources::string_original;
use oncoprop_inputs::{Source, Table};

use super::{MOST_BYTES, for_rows};
use crate::pull::{Derived, Pull};

const VERSION: &str = "12.0";
/// The lowest combined score that is kept, of 1,000: what STRING calls medium confidence.
const CUT_OFF: u16 = 400;

pub struct Network {
    links: &'static str,
    file: &'static str,
    table: &'static str,
}

pub const PHYSICAL: Network =
    Network { links: "protein.physical.links", file: "string_physical.tsv", table: "network" };
pub const FUNCTIONAL: Network =
    Network { links: "protein.links", file: "string_functional.tsv", table: "functional_network" };

fn address(kind: &str) -> String {
    format!("https://stringdb-downloads.org/download/{kind}.v{VERSION}/9606.{kind}.v{VERSION}.txt.gz")
}

/// Each protein's symbol. The header of this file is written as a comment.
fn symbols(info: &Source) -> oncoprop_inputs::Result<HashMap<String, String>> {
    let (mut table, mut symbols) = (Table::open(info)?, HashMap::<String, String>::default());
    let (id, symbol) = (table.require(&["string_protein_id"])?, table.require(&["preferred_name"])?);
    while let Some(row) = table.next_row()? {
        symbols.insert(row.get(id).into(), row.get(symbol).into());
    }
    // A gene's second protein has a name such as `FOXP1-2`, which would split the gene in two.
    let names: HashSet<String> = symbols.values().cloned().collect();
    for name in symbols.values_mut() {
        name.truncate(string_original(name).filter(|gene| names.contains(*gene)).map_or(name.len(), str::len));
    }
    Ok(symbols)
}

pub fn pull(pull: &mut Pull, network: &Network) -> Result<Derived> {
    let symbols = symbols(&pull.download(&address("protein.info"), MOST_BYTES)?.0).map_err(Error::failed)?;
    let (links, _) = pull.download(&address(network.links), MOST_BYTES)?;
    // Each link is listed in both directions, and two proteins may share a symbol.
    let mut scores: HashMap<[&str; 2], u16> = HashMap::default();
    for_rows(&links, ["protein1", "protein2", "combined_score"], |[a, b, score], row| {
        let wrong = |cause: String| Error::failed(row.error(cause, "STRING's layout may have changed"));
        let score = (score.parse().ok().filter(|&score: &u16| score <= 1000))
            .ok_or_else(|| wrong("the score is not a whole number up to 1000".into()))?;
        if score >= CUT_OFF {
            let symbol = |id: &str| symbols.get(id).ok_or_else(|| wrong(format!("the info file lacks {id:.60}")));
            let (a, b) = (symbol(a)?.as_str(), symbol(b)?.as_str());
            if a != b {
                let best = scores.entry([a.min(b), a.max(b)]).or_default();
                *best = score.max(*best);
            }
        }
        Ok(())
    })?;

    let mut edges: Vec<_> = scores.into_iter().collect();
    edges.sort_unstable();
    let mut sheet = pull.sheet(network.file, network.table, &["gene1", "gene2", "weight"])?;
    for ([a, b], score) in edges {
        sheet.row([a, b, &format!("{}.{:03}", score / 1000, score % 1000)])?;
    }
    Derived::new(format!("{VERSION}, score >= {CUT_OFF}"), [sheet])
}
