//! The sentence that gives a gene's facts on a subject.

use std::collections::BTreeSet;

use oncoprop_base::RecordBatch;
use oncoprop_inputs::is_p_value;

use super::{Links, Subject, Topic, median};
use crate::Run;
use crate::mutations::Mutations;
use crate::neighbours::Network;
use crate::prose::{equals, listed, plural, rough, thousands, where_expected};
use crate::ranking::Ranking;

/// The genes that a sentence names.
const NAMED: usize = 3;
/// A gene stands out if one of the user's P-values for it is below this.
const STRIKING: f64 = 0.001;

pub(super) struct Facts<'a> {
    ranking: &'a Ranking<'a>,
    interactions: &'a [Network<'a>],
    functional: &'a [Network<'a>],
    mutations: Option<&'a Mutations>,
    /// The patients in whom chance would alter each gene, and truncate it.
    expected: [Option<Vec<Option<f64>>>; 2],
    scores: Scores<'a>,
    typical_degree: Option<f64>,
}

/// The user's P-values, or their other scores if there are none.
struct Scores<'a> {
    columns: Vec<(&'a str, Vec<Option<f64>>)>,
    are_p_values: bool,
    /// For each gene, with its column.
    least_p: Vec<Option<(&'a str, f64)>>,
}

impl<'a> Facts<'a> {
    pub fn new(run: &Run<'a>, ranking: &'a Ranking, networks: &'a [Network], mutations: Option<&'a Mutations>) -> Self {
        let (interactions, functional) = networks.split_at(run.study.networks.len().min(networks.len()));
        // A test that left tumours out expects too little of the whole cohort.
        let is_whole = run.set_aside.iter().all(|(_, tumours)| tumours.num_rows() == 0);
        let test = run.tests.iter().find(|test| is_whole && test.column_by_name("expected_truncating").is_some());
        Self {
            ranking,
            interactions,
            functional,
            mutations,
            expected: ["expected", "expected_truncating"].map(|column| ranking.numbers(test?, column)),
            scores: Scores::of(run.study.scores.as_ref(), ranking),
            typical_degree: interactions.first().and_then(|main| median(main.edges.iter().map(|own| own.len() as f64))),
        }
    }

    pub fn sentence(&self, topic: &Topic, place: usize) -> String {
        let summary = topic.summary;
        let sentence = match topic.subject {
            Subject::Mutations => self.mutations(place),
            Subject::Scores => self.scores.sentence(place),
            Subject::Value(values) if values[place].is_nan() => Some(format!("{summary} has no value for it.")),
            Subject::Value(values) => topic.typical.map(|typical| {
                format!("{summary} is {}, where a typical gene's is {}.", rough(values[place]), rough(typical))
            }),
            Subject::KnownDrivers(links) => self.known_drivers(topic, links, place),
            Subject::Partners => self.partners(place, topic.changes[place] > 0.0),
            Subject::Place => self.typical_degree.map(|typical| {
                let own = plural(self.interactions[0].edges[place].len(), "partner");
                format!("Its place in the network, where it has {own} and a typical gene has {typical}.")
            }),
            Subject::Other => None,
        };
        sentence.unwrap_or_else(|| format!("{summary}."))
    }

    fn mutations(&self, place: usize) -> Option<String> {
        let gene = &self.mutations?.genes[place];
        if gene.tumours == 0 {
            return Some("No patient's mutations alter its protein, so only its size and silent ones count.".into());
        }
        let counted = |verb: &str, patients: usize, expected: &Option<Vec<Option<f64>>>| {
            let expected = expected.as_ref().and_then(|all| all[place]).map(where_expected);
            (patients > 0)
                .then(|| format!("{verb} in {}{}.", plural(patients, "patient"), expected.unwrap_or_default()))
        };
        let parts = [
            counted("Altered", gene.tumours, &self.expected[0]),
            counted("Truncated", gene.truncated, &self.expected[1]),
            gene.hotspot().map(|site| format!("Residue {} is hit {} times.", site.name(), thousands(site.count))),
        ];
        Some(Vec::from_iter(parts.into_iter().flatten()).join(" "))
    }

    fn known_drivers(&self, topic: &Topic, links: &Links, place: usize) -> Option<String> {
        let (networks, verb) = match links {
            Links::Interactions => (self.interactions, Some("Interacts with")),
            Links::Functional => (self.functional, Some("Is linked in function to")),
            Links::Derived(_) => (std::slice::from_ref(topic.derived.as_ref()?), None),
        };
        let known = Vec::from_iter(partners(networks, place).into_iter().filter(|&other| self.ranking.known[other]));
        let summary = topic.summary;
        let indirect = if topic.changes[place] > 0.0 { " directly, so indirect links count for it" } else { "" };
        Some(match (verb, known.len()) {
            (Some(verb), 0) => format!("{verb} no known driver{indirect}."),
            (Some(verb), count) => format!("{verb} {}: {}.", plural(count, "known driver"), self.named(&known)),
            (None, 0) => format!("{summary}: none{indirect}."),
            (None, _) => format!("{summary}: {}.", self.named(&known)),
        })
    }

    fn partners(&self, place: usize, raises: bool) -> Option<String> {
        if self.mutations.is_none() && !self.scores.are_p_values {
            return None;
        }
        let is_striking = |&other: &usize| {
            self.ranking.supported[other] || self.scores.least_p[other].is_some_and(|(_, p)| p < STRIKING)
        };
        let all = partners(self.interactions, place);
        let (striking, total) = (Vec::from_iter(all.iter().copied().filter(is_striking)), plural(all.len(), "partner"));
        let weaker = if raises { " alone, so weaker or more distant evidence counts for it" } else { "" };
        Some(match striking.len() {
            _ if all.is_empty() => "It has no partner in the network.".into(),
            0 => format!("Of its {total} in the network, none stands out in your data{weaker}."),
            count => {
                let verb = if count == 1 { "stands" } else { "stand" };
                let (count, names) = (thousands(count), self.named(&striking));
                format!("Of its {total} in the network, {count} {verb} out in your data: {names}.")
            }
        })
    }

    /// Such as `A, B, C and 9 more`.
    fn named(&self, places: &[usize]) -> String {
        let shown = if places.len() == NAMED + 1 { NAMED + 1 } else { NAMED };
        let names = places.iter().take(shown).map(|&place| self.ranking.genes[place].to_owned());
        let more = (places.len() > shown).then(|| format!("{} more", thousands(places.len() - shown)));
        listed(&Vec::from_iter(names.chain(more)))
    }
}

/// In any of these networks, best first.
fn partners(networks: &[Network], place: usize) -> BTreeSet<usize> {
    networks.iter().flat_map(|network| &network.edges[place]).map(|&(other, _)| other as usize).collect()
}

impl<'a> Scores<'a> {
    fn of(table: Option<&'a RecordBatch>, ranking: &Ranking) -> Self {
        let fields = || table.into_iter().flat_map(|table| &table.schema_ref().fields()[1..]);
        let are_p_values = fields().any(|field| is_p_value(field));
        let chosen = fields().filter(|field| is_p_value(field) == are_p_values);
        let columns = chosen.filter_map(|field| Some((field.name().as_str(), ranking.numbers(table?, field.name())?)));
        let columns: Vec<_> = columns.collect();
        let least = |place: usize| {
            let own = columns.iter().filter_map(|(name, values)| Some((*name, values[place]?)));
            own.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| are_p_values)
        };
        Self { least_p: (0..ranking.genes.len()).map(least).collect(), columns, are_p_values }
    }

    fn sentence(&self, place: usize) -> Option<String> {
        match (self.least_p[place], &self.columns[..]) {
            (Some((name, p)), columns) => {
                let among =
                    if columns.len() > 1 { format!(" ({name}), the smallest of your columns") } else { String::new() };
                Some(format!("Your scores give it {}{among}.", equals("P", p)))
            }
            (None, columns) if columns.iter().all(|(_, values)| values[place].is_none()) => {
                Some("Your scores have no value for it.".into())
            }
            (None, [(_, values)]) => Some(format!("Your score for it is {}.", rough(values[place]?))),
            (None, _) => None,
        }
    }
}
