//! An oncoprop extractor that uses labels: how many of a gene's neighbours are known drivers?

use std::collections::{HashMap, HashSet};

use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Plugin, Result, Settings, Tables, table,
};

oncoprop_plugin::export!(&[Plugin::extractor::<KnownNeighbours>()]);

struct KnownNeighbours {
    neighbours: HashMap<String, Vec<String>>,
    smoothing: f64,
}

impl Extractor for KnownNeighbours {
    fn describe() -> Description {
        let summary = "The share of a gene's neighbours that are known drivers";
        Description::extractor("known-neighbours", env!("CARGO_PKG_VERSION"), summary)
            .input("network", "The interaction network; its weights are ignored")
            .number("smoothing", 5.0, 0.0, 1000.0, "Count this many more neighbours, so that one link proves little")
            .feature("share", FeatureKind::Score)
            .uses_labels()
    }

    /// Runs once, so the work that needs no labels goes here.
    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        let (network, mut neighbours) = (inputs.get("network")?, HashMap::<String, Vec<String>>::new());
        let edges = table::texts(network, "gene_a")?.iter().zip(table::texts(network, "gene_b")?);
        for (a, b) in edges.filter_map(|(a, b)| a.zip(b)) {
            neighbours.entry(a.into()).or_default().push(b.into());
            neighbours.entry(b.into()).or_default().push(a.into());
        }
        Ok(Self { neighbours, smoothing: settings.number("smoothing")? })
    }

    /// Runs for each fold. The host hides the labels that would leak.
    fn extract(&self, labels: Option<&Labels>, _seed: u64, _: &Host) -> Result<Tables> {
        let labels = labels.ok_or_else(|| Error::failed("it needs labels"))?;
        let known: HashSet<&str> = labels.positives().collect();
        // A gene outside the network was not tested, so it gets a null and not a 0.
        let share = |gene: &str| {
            let neighbours = self.neighbours.get(gene)?;
            let count = neighbours.iter().filter(|neighbour| known.contains(neighbour.as_str())).count();
            Some(count as f64 / (neighbours.len() as f64 + self.smoothing))
        };
        let genes = || labels.iter().map(|(gene, _)| gene);
        let columns = [("gene", table::of_texts(genes())), ("share", table::of_numbers(genes().map(share)))];
        Ok(Tables::default().with(FEATURES, table::new(columns)?))
    }
}
