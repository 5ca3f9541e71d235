//! A `drivers` run in sentences. The terminal, `explain`, the API and the page all say these.

use oncoprop_genome::Effect;
use serde::Serialize;

use super::{Counts, Excess, Gene, Groups, Rule, Summary};
use crate::prose::{FLOOR, chance, equals, listed, percent, plural, rough, small, thousands, where_expected};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Statement {
    pub topic: &'static str,
    pub text: String,
}

fn statements(all: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<Statement> {
    all.into_iter().filter_map(|(topic, text)| Some(Statement { topic, text: text? })).collect()
}

impl Summary {
    pub fn headline(&self) -> String {
        let found = if self.called == 0 { "No driver gene".into() } else { plural(self.called, "driver gene") };
        let among = match &self.cohort {
            Some(cohort) => format!("in {}", plural(cohort.patients, "patient")),
            None => format!("among {} with P-values", thousands(self.genes)),
        };
        let kinds =
            |known| format!(": {} known and {} new", thousands(known), thousands(self.called.saturating_sub(known)));
        let kinds = self.known.filter(|_| self.called > 0).map(kinds).unwrap_or_default();
        format!("{found} {among}, at a false discovery rate of {}{kinds}.", percent(self.rule.fdr))
    }

    /// How far to trust the list, and what it may lack.
    pub fn statements(&self) -> Vec<Statement> {
        let left_out = (!self.left_out.is_empty()).then(|| {
            format!(
                "Its data on the same patients were left out, so that no patient counts twice: {}.",
                listed(&self.left_out)
            )
        });
        let atlas = match (&self.atlas, &self.cohort) {
            (None, _) => Some("None was used, so other cohorts had no say in the mutation rates or the prior.".into()),
            (Some(_), None) if left_out.is_none() => Some(
                "If the P-values are a TCGA cohort's, name it with --tumour-type, so that it does not count twice."
                    .into(),
            ),
            _ => left_out,
        };
        let groups = self.groups.as_ref().map(Groups::in_words);
        statements([("Groups", groups), ("Trust", self.trust()), ("Power", self.power()), ("Atlas", atlas)])
    }

    fn trust(&self) -> Option<String> {
        let calls = plural(self.called, "call");
        let errors = match self.expected_false {
            _ if self.called == 1 => format!("The chance that this call is false is {}.", chance(self.expected_false)),
            ..0.5 => format!("Fewer than one of the {calls} is expected to be false."),
            _ => format!(
                "About {:.0} of the {calls} may be false, most likely among the last.",
                self.expected_false.round()
            ),
        };
        let caveat = if self.cohort.is_some() { "" } else { " This holds only if the P-values are well calibrated." };
        (self.called > 0).then(|| errors + caveat)
    }

    pub(super) fn power(&self) -> Option<String> {
        let cohort = self.cohort.as_ref().filter(|cohort| cohort.is_power_known)?;
        Some(match (cohort.detectable_known.map(percent), cohort.detectable_new.map(percent)) {
            (Some(known), Some(new)) if known != new => {
                format!(
                    "The cohort could show a known driver that is mutated in {known} of patients, and a new one in {new}."
                )
            }
            (_, Some(any)) => format!("The cohort could show a driver that is mutated in {any} of patients."),
            (Some(known), None) => {
                format!(
                    "The cohort could show a known driver that is mutated in {known} of patients, but hardly a new one."
                )
            }
            (None, None) => "The cohort is too small to show even a common driver reliably.".into(),
        })
    }
}

impl Gene {
    pub fn statements(&self, run: &Summary) -> Vec<Statement> {
        let patients = run.cohort.as_ref().map_or(0, |cohort| cohort.patients);
        let counts = self.counts.as_ref();
        let role = self.role.as_deref().map(|role| match role {
            "suppressor" => "Its likely role is that of a tumour suppressor, which drives when it is lost.".into(),
            _ => "Its likely role is that of an oncogene, which drives when it is switched on.".into(),
        });
        let given: Vec<String> = self.given.iter().map(|(name, value)| format!("{name} = {}", rough(*value))).collect();
        statements([
            ("Result", Some(self.result(run.rule))),
            ("Mutations", counts.map(|counts| counts.in_words(counts.sequenced.unwrap_or(patients)))),
            ("Excess", counts.filter(|counts| counts.patients > 0).and_then(|counts| counts.excess).map(excess)),
            ("Role", role),
            ("Prior", Some(self.prior_in_words(run))),
            ("Evidence", Some(self.evidence())),
            ("Without the prior", Some(self.without_prior(run.rule))),
            ("Your scores", (!given.is_empty()).then(|| format!("{}. They do not enter the result.", listed(&given)))),
            ("Power", run.power().filter(|_| !self.called)),
        ])
    }

    fn result(&self, rule: Rule) -> String {
        let standing =
            format!("Its chance of driving this cohort is {}, and {}.", chance(self.score), equals("q", self.q));
        let why = if self.called {
            return format!("Called as a driver. {standing}");
        } else if self.counts.as_ref().is_some_and(|counts| counts.patients == 0) {
            "no patient has a mutation that alters its protein".into()
        } else if self.bayes_factor <= rule.least_bayes_factor {
            format!(
                "this cohort has too little evidence, and no prior can make up for that (a call needs a Bayes factor above {})",
                rule.least_bayes_factor
            )
        } else if self.score <= rule.least_score {
            format!(
                "its evidence does not outweigh its prior (a call needs a chance above {})",
                percent(rule.least_score)
            )
        } else {
            format!("its q is above the false discovery rate of {}", rule.fdr)
        };
        format!("Not called, because {why}. {standing}")
    }

    fn prior_in_words(&self, run: &Summary) -> String {
        let (own, typical) = (chance(self.prior), chance(run.typical_prior));
        let grounds = [
            run.known.map(|_| match (self.known, self.counts_as_known) {
                (true, true) => "it is a known driver".into(),
                (true, false) => {
                    "it is known only from patients who may be this cohort's (which does not count)".into()
                }
                (false, _) => "it is not a known driver".into(),
            }),
            self.other_cancers.map(|cohorts| match cohorts {
                ..0.5 => "it seems to drive none of the atlas's cohorts".into(),
                _ => format!("it seems to drive {:.0} of the atlas's cohorts", cohorts.round()),
            }),
            self.network_score.map(|score| format!("its likeness to known drivers in the networks is {score:.2} of 1")),
        ];
        let grounds = listed(&Vec::from_iter(grounds.into_iter().flatten()));
        if grounds.is_empty() {
            return format!("Before looking at this cohort, its chance was {own}, like any gene's.");
        }
        format!("Before looking at this cohort, its chance was {own}, where a typical gene's is {typical}: {grounds}.")
    }

    fn evidence(&self) -> String {
        let data = self.p.map_or("Its mutations are".into(), |p| format!("Its P-value ({}) is", equals("P", p)));
        let times = |factor: f64| match factor {
            _ if factor > 1.0 / FLOOR => format!("over {}", rough(1.0 / FLOOR)),
            _ => rough(factor),
        };
        match self.bayes_factor {
            factor @ 1.0.. => {
                format!("{data} {} times as likely in a driver as in a passenger (the Bayes factor).", times(factor))
            }
            factor => format!(
                "{data} {} times as likely in a passenger as in a driver (a Bayes factor of {}).",
                times(1.0 / factor),
                small(factor)
            ),
        }
    }

    fn without_prior(&self, rule: Rule) -> String {
        let meaning = match (self.called, self.q_without_prior <= rule.fdr) {
            (true, true) => ", so the cohort alone supports the call",
            (true, false) => ", so the call needs the prior",
            (false, _) => "",
        };
        format!("If all genes had the same prior, it would have {}{meaning}.", equals("q", self.q_without_prior))
    }
}

impl Counts {
    fn in_words(&self, cohort: usize) -> String {
        let kind = |is_kind: fn(Effect) -> bool, noun: &str| {
            let own = self.effects.iter().filter(|own| is_kind(own.effect));
            let (observed, expected) = own.fold((0, 0.0), |sum, own| (sum.0 + own.observed, sum.1 + own.expected));
            (observed > 0).then(|| format!("{}{}.", plural(observed, noun), where_expected(expected)))
        };
        let altered = match self.patients {
            0 => format!("Altered in none of {}.", plural(cohort, "patient")),
            own => {
                format!("Altered in {} of {} ({}).", thousands(own), plural(cohort, "patient"), percent(self.frequency))
            }
        };
        let hotspot = self
            .hotspot
            .as_ref()
            .map(|(residue, patients)| format!("Its hotspot {residue} is hit in {}.", plural(*patients, "patient")));
        let parts = [
            Some(altered),
            kind(Effect::truncates, "truncating mutation"),
            kind(|effect| effect.alters() && !effect.truncates(), "missense or in-frame mutation"),
            kind(|effect| !effect.alters(), "silent mutation"),
            hotspot,
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

fn excess(Excess { ratio, low, high }: Excess) -> String {
    let [ratio, low, high] = [ratio, low, high].map(rough);
    format!("It has {ratio} times the protein-altering mutations of a passenger (95 % interval {low} to {high}).")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::{Cohort, Tally};

    fn run() -> Summary {
        let (detectable_known, detectable_new) = (Some(0.03), Some(0.08));
        Summary {
            pairs: Vec::new(),
            groups: None,
            genes: 19_000,
            called: 20,
            known: Some(17),
            prior_scales: [1.0; 2],
            expected_false: 1.6,
            rule: Rule { fdr: 0.1, least_score: 0.5, least_bayes_factor: 3.0 },
            typical_prior: 0.0004,
            cohort: Some(Cohort {
                patients: 80,
                mutations: 4000,
                is_power_known: true,
                detectable_known,
                detectable_new,
            }),
            atlas: None,
            left_out: Vec::new(),
            given: Vec::new(),
        }
    }

    fn gene() -> Gene {
        let (observed, expected) = ([0, 0, 12, 4, 8, 0], [1.0, 3.0, 1.0, 0.5, 0.5, 0.1]);
        let effects = Vec::from_iter((0..6).map(|i| Tally {
            effect: Effect::CLASSES[i],
            observed: observed[i],
            expected: expected[i],
        }));
        Gene {
            name: "BAP1".into(),
            rank: 1,
            score: 1.0,
            known: true,
            counts_as_known: true,
            called: true,
            q: 0.0,
            prior: 0.2,
            bayes_factor: 1e300,
            q_without_prior: 0.3,
            role: None,
            counts: Some(Counts {
                patients: 24,
                sequenced: None,
                frequency: 0.3,
                hotspot: None,
                excess: None,
                effects,
            }),
            p: None,
            network_score: None,
            other_cancers: None,
            given: Vec::new(),
        }
    }

    fn said(gene: &Gene, topic: &str) -> String {
        gene.statements(&run()).into_iter().find(|own| own.topic == topic).unwrap().text
    }

    #[test]
    fn a_driver_is_told_by_its_counts_its_prior_and_its_evidence_apart() {
        let topics = ["Result", "Mutations", "Prior", "Evidence", "Without the prior"];
        assert_eq!(
            topics.map(|topic| said(&gene(), topic)),
            [
                "Called as a driver. Its chance of driving this cohort is over 99 %, and q < 1e-16.",
                "Altered in 24 of 80 patients (30 %). 24 truncating mutations, where 2 are expected.",
                "Before looking at this cohort, its chance was 20 %, where a typical gene's is 0.04 %: it is a known driver.",
                "Its mutations are over 1e16 times as likely in a driver as in a passenger (the Bayes factor).",
                "If all genes had the same prior, it would have q = 0.3, so the call needs the prior.",
            ]
        );
    }

    #[test]
    fn being_known_from_the_same_patients_is_not_given_as_a_reason() {
        assert!(said(&Gene { counts_as_known: false, ..gene() }, "Prior").contains("does not count"));
    }

    #[test]
    fn a_gene_that_is_not_called_is_told_the_rule_that_it_fails() {
        let unmutated = gene().counts.map(|counts| Counts { patients: 0, ..counts });
        for (gene, why) in [
            (Gene { counts: unmutated, ..gene() }, "no patient has a mutation"),
            (Gene { bayes_factor: 2.0, ..gene() }, "too little evidence"),
            (Gene { q: 0.2, ..gene() }, "above the false discovery rate of 0.1"),
            (Gene { score: 0.4, ..gene() }, "a chance above 50 %"),
        ] {
            let result = said(&Gene { called: false, ..gene }, "Result");
            assert!(result.starts_with("Not called") && result.contains(why), "{result}");
        }
    }

    #[test]
    fn an_empty_list_still_says_what_could_have_been_found() {
        assert_eq!(
            run().headline(),
            "20 driver genes in 80 patients, at a false discovery rate of 10 %: 17 known and 3 new."
        );
        assert!(run().statements()[0].text.starts_with("About 2 of the 20 calls"));
        let empty = Summary { called: 0, known: Some(0), expected_false: 0.0, ..run() };
        assert_eq!(empty.headline(), "No driver gene in 80 patients, at a false discovery rate of 10 %.");
        assert!(empty.statements()[0].text.ends_with("mutated in 3 % of patients, and a new one in 8 %."));
    }
}
