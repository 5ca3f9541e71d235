//! Dendrix: sets of genes that cover many patients and overlap in few.
//!
//! Departures from version 0.1: branch and bound replaces the Markov chain, so the result is exact and has no visit
//! counts or lesser sets. At most 1,000 tied sets are kept for a size. After a fixed amount of work, a search keeps its
//! best so far, warns, and sets `optimal` to false. The permutation test has not been compared with the original's.

mod search;

use oncoprop_plugin::{Description, Error, Extractor, FEATURES, Host, Labels, Result, Settings, Tables, table};

use self::search::{Best, MAX_SETS};
use crate::events::{Events, Patients};
use crate::{Links, VERSION, random};

pub struct Dendrix {
    links: Links,
    events: Events,
    sizes: Vec<usize>,
    permutations: usize,
}

impl Extractor for Dendrix {
    fn describe() -> Description {
        let summary = "Links to sets of genes whose mutations cover most patients with little overlap";
        let description = Description::extractor("dendrix", VERSION, summary)
            .citation("Vandin, Upfal and Raphael, Genome Research 22:375, 2012");
        Links::describe(Events::describe_frequent(description))
            .integer("min_size", 2, 1, 12, "The smallest number of genes in a set")
            .integer("max_size", 4, 1, 12, "The largest number of genes in a set")
            .integer("permutations", 0, 0, 100_000, "Shuffled cohorts to test the best weights against; 0 skips this")
            .output("sets", "For each size, the sets that reach the best weight")
    }

    fn open(inputs: Tables, settings: &Settings, host: &Host) -> Result<Self> {
        let (min, max) = (settings.integer("min_size")?, settings.integer("max_size")?);
        if min > max {
            return Err(Error::bad_input(format!("`min_size` is {min}, which is above `max_size`, {max}")));
        }
        let events = Events::frequent(&inputs, settings)?;
        let genes = events.genes.len();
        if genes < min {
            return Err(Error::not_applicable(format!(
                "a set needs {min} genes, and only {genes} passed the frequency rule; lower `min_patients` or \
                 `min_share`"
            )));
        } else if genes < max {
            host.warn(&format!("dendrix: only {genes} genes are mutated often enough, so there are no larger sets"));
        }
        let (sizes, permutations) = ((min..=max.min(genes)).collect(), settings.integer("permutations")?);
        Ok(Self { links: Links::open(&inputs, settings)?, events, sizes, permutations })
    }

    fn extract(&self, _: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        let Self { events, sizes, .. } = self;
        let found = host.parallel_map(sizes.len(), |i| search::best(&events.rows, events.patients, sizes[i], host))?;
        for (size, best) in sizes.iter().zip(&found) {
            if !best.proven {
                host.warn(&format!("dendrix: the search for {size} genes was cut short, so a better set may exist"));
            } else if best.sets.len() == MAX_SETS {
                host.warn(&format!("dendrix: {MAX_SETS} or more sets of {size} genes tie; only {MAX_SETS} are kept"));
            }
        }
        let p = self.test(&found, seed, host)?;
        let rows = || found.iter().zip(&p).flat_map(|(best, &p)| best.sets.iter().map(move |set| (set, best, p)));
        let modules: Vec<_> = rows().map(|(set, ..)| events.names(set)).collect();
        let sets = table::new([
            ("genes", table::of_texts(modules.iter().map(|genes| genes.join(",")))),
            ("size", table::of_counts(modules.iter().map(Vec::len))),
            ("weight", table::of_numbers(rows().map(|(_, best, _)| best.weight as f64))),
            ("covered", table::of_counts(rows().map(|(set, ..)| events.covered(set.iter().copied()).count()))),
            ("optimal", table::of_flags(rows().map(|(_, best, _)| best.proven))),
            ("p", table::of_numbers(rows().map(|(.., p)| p))),
        ])?;
        Ok(Tables::default().with(FEATURES, self.links.features("dendrix", &modules, host)?).with("sets", sets))
    }
}

impl Dendrix {
    /// For each size, how often the best weight is reached once each gene's mutations go to random patients.
    fn test(&self, found: &[Best], seed: u64, host: &Host) -> Result<Vec<Option<f64>>> {
        let patients = self.events.patients;
        let weights = host.parallel_map(self.permutations, |round| {
            let mut random = random::stream(seed, round);
            let shuffle = |row: &Patients| {
                let mut shuffled = Patients::none(patients);
                rand::seq::index::sample(&mut random, patients, row.count()).iter().for_each(|i| shuffled.insert(i));
                shuffled
            };
            let rows: Vec<_> = self.events.rows.iter().map(shuffle).collect();
            let weight = |&size: &usize| Ok(search::best(&rows, patients, size, host)?.weight);
            self.sizes.iter().map(weight).collect::<Result<Vec<_>>>()
        })?;
        let p_value = |(i, best): (usize, &Best)| {
            let reached = weights.iter().filter(|weights| weights[i] >= best.weight).count();
            (self.permutations > 0).then(|| random::p_value(reached, self.permutations))
        };
        Ok(found.iter().enumerate().map(p_value).collect())
    }
}
