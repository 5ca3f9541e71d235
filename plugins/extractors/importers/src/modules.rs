//! Tools that give sets of genes.

mod dendrix;
mod list;
mod memo;
mod netbox;

use std::collections::{BTreeSet, HashMap};

pub use dendrix::Dendrix;
pub use list::GeneList;
pub use memo::Memo;
pub use netbox::NetBox;
use oncoprop_inputs::{Source, is_band};
use oncoprop_network_extractors::{Links, module_columns};
use oncoprop_plugin::arrow_array::Int64Array;
use oncoprop_plugin::{Description, Error, FEATURES, Host, Result, Settings, Tables, table};

use crate::files;

/// Each module's genes.
pub type Modules = Vec<Vec<String>>;

/// The distinct modules of all the files, with their genes resolved, in the order of those genes.
///
/// `parse` gives `None` for a file that the tool writes beside the one with the modules, which `wanted` names.
pub fn read(
    inputs: &Tables,
    wanted: &str,
    host: &Host,
    parse: impl Fn(&Source) -> oncoprop_inputs::Result<Option<Modules>>,
) -> Result<Modules> {
    let (sources, mut found) = (files::sources(inputs)?, None);
    for source in &sources {
        host.check_cancelled()?;
        if let Some(modules) = parse(source).map_err(Error::bad_input)? {
            found.get_or_insert_with(Vec::new).extend(resolve(source.name(), &modules, host)?);
        }
    }
    let mut modules = found.ok_or_else(|| {
        let names: Vec<_> = sources.iter().map(Source::name).collect();
        Error::bad_input(format!("{}: the modules are not here. Give {wanted}.", names.join(", ")))
    })?;
    modules.retain(|genes| !genes.is_empty());
    modules.sort_unstable();
    modules.dedup();
    Ok(modules)
}

/// The host keeps one row for each gene, so it gets each name once, with a number to know it by.
fn resolve(file: &str, modules: &Modules, host: &Host) -> Result<Modules> {
    let written = Vec::from_iter(BTreeSet::from_iter(modules.iter().flatten()));
    let names = table::new([("gene", table::of_texts(&written)), ("number", table::of_counts(0..written.len()))])?;
    let names = host.resolve_genes(file, names)?;
    let rows = table::column::<Int64Array>(&names, "number")?.iter().zip(table::texts(&names, "gene")?);
    let genes: HashMap<_, _> =
        rows.filter_map(|(number, gene)| Some((*written.get(number? as usize)?, gene?))).collect();
    let resolve = |module: &Vec<String>| {
        let genes: BTreeSet<_> = module.iter().filter_map(|name| genes.get(name)).collect();
        genes.into_iter().map(|&gene| gene.to_owned()).collect()
    };
    Ok(modules.iter().map(resolve).collect())
}

pub fn borrowed(modules: &Modules) -> Vec<Vec<&str>> {
    modules.iter().map(|genes| genes.iter().map(String::as_str).collect()).collect()
}

/// The description of an importer whose outputs come from [`link_tables`].
fn describe_links(method: &str, summary: &str, citation: &str) -> Description {
    Links::describe(crate::description(method, summary, citation)).output("modules", "The genes of each module")
}

fn link_tables(method: &str, modules: &Modules, inputs: &Tables, settings: &Settings, host: &Host) -> Result<Tables> {
    let modules = borrowed(modules);
    let features = Links::open(inputs, settings)?.features(method, &modules, host)?;
    Ok(Tables::default().with(FEATURES, features).with("modules", table::new(module_columns(&modules))?))
}

/// Turns labels of events, such as `EGFR(A)` for an amplification, into genes. Chromosome bands are reported and dropped.
fn genes_of_events(file: &str, mut modules: Modules, host: &Host) -> Modules {
    let mut bands = BTreeSet::new();
    for module in &mut modules {
        module.iter_mut().for_each(|label| label.truncate(label.find('(').unwrap_or(label.len())));
        bands.extend(module.extract_if(.., |label| is_band(label)));
    }
    if !bands.is_empty() {
        host.warn(&format!(
            "{file}: left out what is a chromosome band, not a gene: {}",
            Vec::from_iter(bands).join(", ")
        ));
    }
    modules
}
