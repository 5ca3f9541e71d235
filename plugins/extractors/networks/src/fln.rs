//! FLN: the genes that are most strongly linked to the known ones in a functional network.
//!
//! It is rebuilt from the ensemble paper's description. Linghu's own network is not included, so the paper's values
//! cannot be reproduced. A seed pulls its neighbours into the list and then scores for being next to them, which is why
//! the feature must be rebuilt inside each fold.

use std::sync::Once;

use oncoprop_network::Graph;
use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, Host, Labels, RecordBatch, Result, Settings, Tables, table,
};

use crate::members::Members;
use crate::{Linkage, VERSION};

pub struct Fln(Seeding);

impl Extractor for Fln {
    fn describe() -> Description {
        let summary = "Functional links to the genes that are closest to known drivers";
        Seeding::describe(
            Description::extractor("fln", VERSION, summary).citation("Linghu et al., Genome Biology 10:R91, 2009"),
        )
        .output("top", "The top list, with each gene's linkage to the seeds")
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        Seeding::open("fln", &inputs, settings).map(Self)
    }

    fn extract(&self, labels: Option<&Labels>, _: u64, host: &Host) -> Result<Tables> {
        let labels = labels.ok_or_else(|| Error::failed("it needs labels"))?;
        let top = self.0.top(&self.0.seeds(labels));
        let names = || top.iter().map(|&(gene, _)| self.0.graph().genes()[gene].as_str());
        let scores = table::of_numbers(top.iter().map(|&(_, score)| score));
        Ok(Tables::default()
            .with(FEATURES, self.0.features(names(), labels, host)?)
            .with("top", table::new([("gene", table::of_texts(names())), ("seed_linkage", scores)])?))
    }
}

/// What FLN and FLNP share: from labels to a top list, and from the called genes to the feature.
pub struct Seeding {
    method: &'static str,
    linkage: Linkage,
    length: usize,
    counts_links: bool,
    seeds_compete: bool,
    /// A run extracts thousands of times, and one warning is enough.
    warned: Once,
}

impl Seeding {
    pub fn describe(description: Description) -> Description {
        Linkage::describe(description.uses_labels())
            .integer("top", 100, 1, 100_000, "The length of the list of genes that are closest to the seeds")
            .choice("rank_by", "weight", &["weight", "count"], "Rank by the weight or the number of links to seeds")
            .flag("seeds_in_top", false, "Let the seeds themselves enter the top list")
    }

    pub fn open(method: &'static str, inputs: &Tables, settings: &Settings) -> Result<Self> {
        Ok(Self {
            method,
            linkage: Linkage::open(inputs, settings)?,
            length: settings.integer("top")?,
            counts_links: settings.choice("rank_by")? == "count",
            seeds_compete: settings.flag("seeds_in_top")?,
            warned: Once::new(),
        })
    }

    pub fn graph(&self) -> &Graph {
        self.linkage.graph()
    }

    pub fn seeds<'a>(&self, labels: &'a Labels) -> Members<'a> {
        Members::new(self.graph(), labels.positives())
    }

    /// The genes that are closest to the seeds, with their scores; best first and then by name.
    pub fn top(&self, seeds: &Members) -> Vec<(usize, f64)> {
        let mut scores = vec![0.0; self.graph().len()];
        for (to, weight) in seeds.found.iter().flat_map(|&seed| self.graph().edges(seed)) {
            scores[to] += if self.counts_links { 1.0 } else { weight };
        }
        if !self.seeds_compete {
            seeds.found.iter().for_each(|&seed| scores[seed] = 0.0);
        }
        let mut top: Vec<_> = scores.into_iter().enumerate().filter(|&(_, score)| score > 0.0).collect();
        let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if top.len() > self.length {
            top.select_nth_unstable_by(self.length, order);
            top.truncate(self.length);
        }
        top.sort_unstable_by(order);
        top
    }

    /// The feature of the listed genes.
    pub fn features<'a>(
        &self,
        called: impl IntoIterator<Item = &'a str>,
        labels: &Labels,
        host: &Host,
    ) -> Result<RecordBatch> {
        let (method, members) = (self.method, Members::new(self.graph(), called));
        if members.is_empty() {
            self.warned.call_once(|| {
                let (seeds, found) = (labels.positives().count(), self.seeds(labels).found.len());
                host.warn(&format!(
                    "{method}: a set of {seeds} seeds, {found} of them in the functional network, gave no module, so \
                     the feature is 0 for every gene with those seeds"
                ));
            });
        }
        self.linkage.rows(&members, &labels.iter().map(|(gene, _)| gene).collect::<Vec<_>>())
    }
}
