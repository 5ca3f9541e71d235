//! The page of a `drivers` run. It names no patient, so that it can be passed on.

use std::collections::BTreeMap;

use oncoprop_atlas::Source;
use oncoprop_base::{RecordBatch, Result};
use oncoprop_genome::Cohort;
use oncoprop_inputs::{Role, Study};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Gene, Summary, Tally, oncoplot};
use crate::columns::{self, rounded, to_json};
use crate::mutations::{Mutations, protein_lengths};
use crate::prose::{FLOOR, listed, plural};
use crate::ranking::Ranking;
use crate::{Command, FEATURED, checks, page};

/// What the page keeps of every gene. The rest of a row is only there for the featured ones.
const COLUMNS: [&str; 12] =
    ["gene", "score", "known", "called", "patients", "p", "q", "prior", "bayes_factor", "role", "hotspot", "excess"];
const ONCOPLOT_GENES: usize = 30;
/// A shorter identifier, such as `12`, could be any word or number of a text.
const IDENTIFIER_BYTES: usize = 4;

pub struct Page<'a> {
    pub study: &'a Study,
    pub ranking: &'a RecordBatch,
    pub summary: &'a Summary,
    pub cohort: Option<&'a Cohort>,
    /// The length of a protein that the study's reference lacks.
    pub residues: &'a (dyn Fn(&str) -> Option<usize> + Sync),
    pub recipe: &'a str,
    /// What the prior rests on, to follow "based on".
    pub prior: Vec<String>,
    /// The citation of the test, if it has one.
    pub citation: &'a str,
    pub notes: Vec<String>,
    pub command: Command,
    pub command_by_folder: Command,
}

impl Page<'_> {
    pub fn html(&self) -> Result<String> {
        let ranking = &Ranking::new(self.ranking)?;
        let shown = COLUMNS.into_iter().chain(self.summary.given.iter().map(String::as_str));
        let shown: Vec<usize> = shown.filter_map(|name| self.ranking.schema_ref().index_of(name).ok()).collect();
        let parts: [page::Part; 4] = [
            ("ranking", &|| columns::json(&self.ranking.project(&shown)?, &[], 3)),
            ("overview", &|| Ok(self.overview(ranking).to_string())),
            ("featured", &|| self.featured(ranking)),
            ("mutations", &|| self.mutations(ranking)),
        ];

        let reports = self.study.reports();
        let names = |role| reports.iter().filter(move |own| own.role == role).map(|own| own.name.as_str());
        let mafs: Vec<&str> = names(Role::Mutations).collect();
        // A file for each tumour is named after it, if not always by the identifier that is inside.
        let is_personal = |name: &&str| {
            let stem = name.rsplit(['/', '\\']).next().and_then(|file| file.split('.').next()).unwrap_or_default();
            let could_be_one = stem.len() >= IDENTIFIER_BYTES && stem.contains(|c: char| c.is_ascii_digit());
            self.names_patient(name) || (could_be_one && self.patients().iter().any(|patient| patient.contains(stem)))
        };
        let hides_mafs = 2 * mafs.len() > self.patients().len().max(2) || mafs.iter().any(is_personal);
        let is_private =
            |text: &str| self.names_patient(text) || (hides_mafs && mafs.iter().any(|name| text.contains(name)));
        let name = match self.cohort.map(|cohort| &cohort.cohorts[..]) {
            None => names(Role::Scores).next().and_then(|name| name.rsplit('/').next()).unwrap_or_default().into(),
            Some(own) if own.iter().any(|name| name.is_empty() || self.names_patient(name)) => "your cohort".into(),
            Some(own) if own.len() <= 3 => listed(own),
            Some(own) => plural(own.len(), "cohort"),
        };

        let mut run = self.credits();
        run.extend([
            ("version", json!(env!("CARGO_PKG_VERSION"))),
            ("name", json!(name)),
            ("recipe", json!(self.recipe.rsplit('/').next())),
            ("summary", json!(self.summary)),
            ("headline", json!(self.summary.headline())),
            ("statements", json!(self.summary.statements())),
            ("power", json!(self.summary.power().unwrap_or_default())),
            ("prior", json!(self.prior)),
            ("notes", json!(Vec::from_iter(self.notes.iter().filter(|note| !is_private(note))))),
            ("command", json!(if hides_mafs { &self.command_by_folder } else { &self.command })),
        ]);
        let excluded = checks::excluded(self.study, &is_private);
        let checks = json!({ "roles": checks::roles(self.study, hides_mafs), "excluded": excluded });
        page::render(page::DRIVERS, &json!(run), &checks, &parts)
    }

    fn patients(&self) -> &[String] {
        self.cohort.map_or(&[], |cohort| &cohort.patients)
    }

    fn names_patient(&self, text: &str) -> bool {
        self.patients().iter().any(|patient| patient.len() >= IDENTIFIER_BYTES && text.contains(patient))
    }

    fn overview(&self, ranking: &Ranking) -> Value {
        let places = 0..ranking.genes.len();
        let drivers: Vec<usize> = places.clone().filter(|&place| ranking.called[place]).take(ONCOPLOT_GENES).collect();
        let genes: Vec<&str> = drivers.iter().map(|&place| ranking.genes[place]).collect();
        let runs = self.cohort.map(|cohort| oncoplot::runs(cohort, &genes)).unwrap_or_default();
        let cautions = places.map(|place| (place, super::gene::cautions(ranking.genes[place], ranking.known[place])));
        json!({
            "patients": self.cohort.map(|cohort| cohort.patients.len()),
            "has_known": self.summary.known.is_some(),
            "floor": FLOOR,
            "given": self.summary.given,
            "aliases": Vec::from_iter(self.study.original_names()),
            "cautions": Vec::from_iter(cautions.filter(|(_, own)| !own.is_empty())),
            "oncoplot": Vec::from_iter(drivers.iter().zip(runs)),
        })
    }

    /// The sentences and the counts of the best genes, and of every known driver.
    fn featured(&self, ranking: &Ranking) -> Result<String> {
        let tally = |Tally { effect, observed, expected }| (effect.name(), observed, rounded(expected, 3));
        let details = |place: usize| {
            let gene = Gene::at(self.ranking, place, self.summary);
            let effects = gene.counts.iter().flat_map(|counts| counts.effects.iter().copied().map(tally));
            (place, (gene.statements(self.summary), Vec::from_iter(effects)))
        };
        let places = (0..ranking.genes.len()).into_par_iter().filter(|&place| place < FEATURED || ranking.known[place]);
        to_json(&places.map(details).collect::<BTreeMap<_, _>>())
    }

    fn mutations(&self, ranking: &Ranking) -> Result<String> {
        let Some(cohort) = self.cohort else { return Ok("null".into()) };
        let own = protein_lengths(self.study);
        Mutations::of(cohort, ranking, &|gene| own.get(gene).copied().or_else(|| (self.residues)(gene))).json()
    }

    /// What the methods paragraph says of the test's and the atlas's sources.
    fn credits(&self) -> BTreeMap<&str, Value> {
        let mut references = crate::References::default();
        let test = references.number(self.citation);
        let sources = self.summary.atlas.iter().flat_map(|atlas| &atlas.sources);
        let credit = |source: &Source| match references.number(&source.citation) {
            Some(number) => format!("{} [{number}]", source.name),
            None => listed(&source.files),
        };
        let credits: Vec<String> = sources.clone().map(credit).collect();
        let licences =
            sources.filter(|own| !own.licence.is_empty()).map(|own| format!("{}, {}", own.name, own.licence));
        BTreeMap::from([
            ("test", json!(test)),
            ("credits", json!(credits)),
            ("licences", json!(Vec::from_iter(licences))),
            ("references", json!(references.0)),
        ])
    }
}
