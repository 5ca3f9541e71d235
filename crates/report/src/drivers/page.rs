//! The page of a `drivers` run.

use std::collections::BTreeMap;

use oncoprop_atlas::Source;
use oncoprop_base::{RecordBatch, Result};
use oncoprop_contrasts::Difference;
use oncoprop_genome::Cohort;
use oncoprop_inputs::Study;
use oncoprop_inputs::groups::Group;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Gene, Summary, Tally, groups};
use crate::columns::{self, shortened, to_json};
use crate::mutations::{Mutations, protein_lengths};
use crate::privacy::Privacy;
use crate::prose::listed;
use crate::ranking::Ranking;
use crate::{Command, FEATURED, checks, names, oncoplot, page};

/// What the page keeps of every gene. The rest of a row is only there for the featured ones.
const COLUMNS: [&str; 13] = [
    "gene",
    "score",
    "known",
    "called",
    "patients",
    "frequency",
    "p",
    "q",
    "prior",
    "bayes_factor",
    "role",
    "hotspot",
    "excess",
];

type Residues<'a> = dyn Fn(&str) -> Option<usize> + Sync + 'a;

pub struct Page<'a> {
    pub study: &'a Study,
    pub ranking: &'a RecordBatch,
    pub summary: &'a Summary,
    pub cohort: Option<&'a Cohort>,
    /// If the page is about one of the study's groups.
    pub group: Option<&'a Group>,
    /// If it is about all of them.
    pub differences: &'a [Difference],
    pub by_group: Option<&'a RecordBatch>,
    /// The length of a protein that the study's reference lacks.
    pub residues: Box<Residues<'a>>,
    pub recipe: &'a str,
    /// What the prior rests on, to follow "based on".
    pub prior: Vec<String>,
    /// The citation of the test, if it has one.
    pub citation: &'a str,
    /// The pulled studies among the inputs.
    pub data: &'a [crate::DataSet],
    /// What the user said about how to read the files.
    pub read_options: &'a Value,
    pub notes: Vec<String>,
    pub command: Command,
    pub command_by_folder: Command,
}

impl Page<'_> {
    pub fn html(&self) -> Result<String> {
        let ranking = &Ranking::new(self.ranking)?;
        let shown = COLUMNS.into_iter().chain(self.summary.given.iter().map(String::as_str));
        let shown: Vec<usize> = shown.filter_map(|name| self.ranking.schema_ref().index_of(name).ok()).collect();
        let privacy = &Privacy::new(self.study);
        let parts: [page::Part; 6] = [
            ("ranking", &|| columns::json(&self.ranking.project(&shown)?, &[], 3)),
            ("overview", &|| Ok(self.overview(ranking).to_string())),
            ("names", &|| names::json(self.study, ranking)),
            ("featured", &|| self.featured(ranking)),
            ("mutations", &|| self.mutations(ranking)),
            ("groups", &|| self.groups(ranking, privacy)),
        ];

        let mut checks = checks::of_study(self.study, self.read_options, privacy);
        let mut name = checks::name(self.study, self.cohort, privacy);
        let by = self.study.groups.as_ref().map(|all| &all.by);
        if let Some((Group { name: own, cohort, .. }, by)) = self.group.zip(by) {
            checks::of_cohort(&mut checks, &cohort.findings, Some(&cohort.patients));
            name = format!("{own} ({by})");
        } else if let Some(by) = by {
            name = format!("{name}, by {by}");
        }
        let mut run = self.credits();
        run.extend([
            ("version", json!(env!("CARGO_PKG_VERSION"))),
            ("name", json!(name)),
            ("by", json!(by)),
            ("group", json!(self.group.map(|own| &own.name))),
            ("conditions", self.read_options["conditions"].clone()),
            ("recipe", json!(self.recipe.rsplit('/').next())),
            ("summary", json!(self.summary)),
            ("headline", json!(self.summary.headline())),
            ("statements", json!(self.summary.statements())),
            ("power", json!(self.summary.power().unwrap_or_default())),
            ("prior", json!(self.prior)),
            ("notes", json!(self.notes)),
            ("command", json!(privacy.command(&self.command, &self.command_by_folder))),
        ]);
        page::render(page::DRIVERS, &json!(run), &checks, &parts, privacy, ranking)
    }

    fn overview(&self, ranking: &Ranking) -> Value {
        let places = 0..ranking.genes.len();
        let drivers = places.clone().filter(|&place| ranking.called[place]).take(oncoplot::MOST_GENES).collect();
        let cautions = places.map(|place| (place, super::gene::cautions(ranking.genes[place], ranking.known[place])));
        json!({
            "patients": self.summary.cohort.as_ref().map(|cohort| cohort.patients),
            "has_known": self.summary.known.is_some(),
            "given": self.summary.given,
            "pairs": self.summary.pairs,
            "cautions": Vec::from_iter(cautions.filter(|(_, own)| !own.is_empty())),
            "oncoplot": oncoplot::of(self.cohort, ranking, drivers),
        })
    }

    /// The sentences and the counts of the best genes, and of every known driver.
    fn featured(&self, ranking: &Ranking) -> Result<String> {
        let tally = |Tally { effect, observed, expected }| (effect.name(), observed, shortened(expected, 3));
        let details = |place: usize| {
            let gene = Gene::at(self.ranking, place, self.summary);
            let effects = gene.counts.iter().flat_map(|counts| counts.effects.iter().copied().map(tally));
            (place, (gene.statements(self.summary), Vec::from_iter(effects)))
        };
        let places = (0..ranking.genes.len()).into_par_iter().filter(|&place| place < FEATURED || ranking.known[place]);
        to_json(&places.map(details).collect::<BTreeMap<_, _>>())
    }

    fn groups(&self, ranking: &Ranking, privacy: &Privacy) -> Result<String> {
        let page = |(all, by_group)| groups::page(all, self.differences, by_group, ranking, privacy);
        to_json(&self.summary.groups.as_ref().zip(self.by_group).map(page).transpose()?)
    }

    fn mutations(&self, ranking: &Ranking) -> Result<String> {
        let Some(cohort) = self.cohort else { return Ok("null".into()) };
        let own = protein_lengths(self.study);
        Mutations::of(cohort, ranking, &|gene| own.get(gene).copied().or_else(|| (self.residues)(gene))).json()
    }

    /// What the methods paragraph says of the test's and the atlas's sources.
    fn credits(&self) -> BTreeMap<&str, Value> {
        let mut references = crate::References::default();
        let data: Vec<Value> = self.data.iter().map(|set| set.credit(&mut references)).collect();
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
            ("data", json!(data)),
            ("test", json!(test)),
            ("credits", json!(credits)),
            ("licences", json!(Vec::from_iter(licences))),
            ("references", json!(references.0)),
        ])
    }
}
