//! What a run writes: its [`Folder`] and manifest, one HTML page, a profile of each gene, and the top genes' subnetwork.
//!
//! The page holds the run folder's own tables, rounded, so it says what they and `oncoprop explain` say. `templates/`
//! has its prose, and `page/` its style and the scripts that draw its tables and charts.

mod accounts;
mod cautions;
mod checks;
mod columns;
mod contents;
pub mod drivers;
pub mod folder;
mod manifest;
mod mutations;
mod names;
mod near;
mod neighbours;
mod oncoplot;
mod page;
mod privacy;
mod profiles;
pub mod prose;
mod qq;
mod ranking;
mod reasons;
mod references;
mod row;
mod subnetwork;
mod supported;
mod templates;

use oncoprop_base::{RecordBatch, Result};
use oncoprop_genome::Cohort;
use oncoprop_inputs::Study;
use oncoprop_network::Graph;
use serde_json::{Value, json};

pub use accounts::{CHECK_NOTE, checks_table, describe_inputs, match_rates};
pub use contents::{Contents, checksum};
pub use folder::Folder;
pub use manifest::{Command, DataSet, Request};
use mutations::Mutations;
pub use near::near_matches;
use neighbours::Network;
use privacy::Privacy;
pub use profiles::{LOWERED, RAISED, of_lists};
pub use qq::Qq;
use ranking::Ranking;
pub use reasons::{Links, Subject};
pub use references::References;
pub use row::Row;
use subnetwork::Subnetwork;

/// The best genes, for which the page keeps more detail than for the rest.
pub const FEATURED: usize = 1000;

/// A finished run. Tables with a row for each gene start with `gene`, and are in the order of the ranking.
pub struct Run<'a> {
    pub study: &'a Study,
    /// The study's mutations.
    pub cohort: Option<&'a Cohort>,
    /// Its patients, with those who have no mutation.
    pub patients: Option<usize>,
    /// What the user said about how to read the files.
    pub read_options: &'a Value,
    /// The main network among at least the ranked genes, if it has been built already.
    pub graph: Option<&'a Graph>,
    pub ranking: &'a RecordBatch,
    /// The methods that the page is to show.
    pub methods: &'a RecordBatch,
    pub reasons: &'a RecordBatch,
    /// For each column of `reasons` after `gene`: what it is, in a line, and what it is about.
    pub subjects: Vec<(String, Subject<'a>)>,
    /// The tables of the tests of each gene's own mutations.
    pub tests: Vec<&'a RecordBatch>,
    /// What the columns of `methods` and `reasons` are.
    pub glossary: &'a RecordBatch,
    /// The first columns of the profiles: what the splits and the methods say of each gene.
    pub votes: &'a RecordBatch,
    pub enrichment: Option<&'a RecordBatch>,
    /// Each method that left tumours out, with a table that has a row for each.
    pub set_aside: Vec<(&'a str, &'a RecordBatch)>,
    /// How many new candidates count as the top.
    pub top: usize,
    pub command: Command,
    pub command_by_folder: Command,
    /// What `templates/` knows as `run`, but for the command.
    pub prose: Value,
    /// What `page/` knows as `data.run`.
    pub charts: Value,
}

pub struct Report {
    pub html: String,
    pub graphml: String,
    pub profiles: RecordBatch,
}

impl Report {
    pub fn of(run: &Run) -> Result<Self> {
        let ranking = &Ranking::new(run.ranking)?;
        let lengths = mutations::protein_lengths(run.study);
        let (networks, mutations) = rayon::join(
            || Network::all(run.study, run.graph, ranking),
            || run.cohort.map(|cohort| Mutations::of(cohort, ranking, &|gene| lengths.get(gene).copied())),
        );
        let networks = &networks?;
        let told = reasons::tell(run, ranking, networks, mutations.as_ref())?;
        let least_q = supported::least_q(&run.tests, ranking);
        let profiles = profiles::table(run.votes, ranking, networks.first(), mutations.as_ref(), &least_q, &told)?;
        let found = mutations.as_ref().map(|own| supported::in_order(ranking, own, &least_q)).unwrap_or_default();
        let subnetwork = Subnetwork::new(ranking, networks, run.top);
        let graphml = subnetwork.graphml(ranking)?;

        let places = |genes: &[String]| genes.iter().filter_map(|gene| ranking.place(gene)).collect::<Vec<_>>();
        let overview = json!({
            "later": run.study.later_labels.iter().map(|(list, genes)| (list, places(genes))).collect::<Vec<_>>(),
            "run": run.charts,
            "top": run.top,
            "patients": run.patients,
            "oncoplot": oncoplot::of(run.cohort, ranking, supported::drawn(&found)),
            "supported": found,
            "subnetwork": subnetwork,
            "graphml": graphml,
        });
        let parts: [page::Part; 11] = [
            ("overview", &|| Ok(overview.to_string())),
            ("ranking", &|| columns::json(run.ranking, &["rank", "low", "high"], 4)),
            ("names", &|| names::json(run.study, ranking)),
            ("told", &|| reasons::json(&told, ranking)),
            ("methods", &|| columns::json(run.methods, &["gene"], 3)),
            ("reasons", &|| columns::json(run.reasons, &["gene"], 4)),
            ("glossary", &|| columns::json(run.glossary, &["features"], 1)),
            ("profiles", &|| columns::json(&profiles, &["gene", profiles::NAMES, RAISED, LOWERED], 4)),
            ("enrichment", &|| run.enrichment.map_or(Ok("[]".into()), |table| columns::json(table, &[], 3))),
            ("neighbours", &|| neighbours::json(networks, ranking)),
            ("mutations", &|| mutations.as_ref().map_or(Ok("null".into()), Mutations::json)),
        ];
        let (privacy, mut prose) = (&Privacy::new(run.study), run.prose.clone());
        prose["command"] = json!(privacy.command(&run.command, &run.command_by_folder));
        prose["name"] = json!(checks::name(run.study, run.cohort, privacy));
        prose["patients"] = json!(run.patients);
        prose["supported"] = json!(found.each_ref().map(Vec::len));
        let checks = checks::of(run, mutations.as_ref(), privacy);
        Ok(Self { html: page::render(page::LEARNED, &prose, &checks, &parts, privacy, ranking)?, graphml, profiles })
    }
}
