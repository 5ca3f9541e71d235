//! MEMo: significant genes that are close in the network and are seldom mutated together.
//!
//! It is rebuilt from the paper for mutations only, without the copy-number and expression filters. Modules that pass
//! Westfall and Young's step-down adjustment are called; the paper only names that, and we use its minimum-P form.
//!
//! Departures: the cap on candidates is ours, since the cliques can grow exponentially with them. The paper makes each
//! null matrix with 100 swaps for each event. We do that once for every 500 matrices and then go on from the last,
//! which has the same distribution. P-values are (count + 1) / (matrices + 1), and ties go by name.

mod cliques;
mod null;

use std::collections::BTreeMap;

use foldhash::HashSet;
use oncoprop_network::gene_order;
use oncoprop_plugin::{Description, Error, Extractor, FEATURES, Host, Labels, Result, Settings, Tables, table};

use self::null::Coverage;
use crate::events::Events;
use crate::{Links, VERSION};

/// The most coverage counts, one for each module and null matrix, that are held in memory.
const MAX_COUNTS: usize = 100_000_000;

pub struct Memo {
    links: Links,
    /// The candidates only.
    events: Events,
    similarity: f64,
    alpha: f64,
    matrices: usize,
    swaps: usize,
}

impl Extractor for Memo {
    fn describe() -> Description {
        let summary = "Links to related, significantly mutated genes that are seldom mutated together";
        let description =
            Description::extractor("memo", VERSION, summary).citation("Ciriello et al., Genome Research 22:398, 2012");
        Links::describe(Events::describe(description))
            .input("significance", "A frequency test's `p` and `q` for each gene, such as MutSig's")
            .number("candidate_q", 0.1, 0.0, 1.0, "Candidates have a q-value of at most this")
            .integer("max_candidates", 100, 2, 1000, "Keep at most this many candidates, the most significant")
            .number("similarity", 0.02, 0.0, 1.0, "Join candidates whose neighbourhoods reach this Jaccard index")
            .number("alpha", 0.05, 0.0, 1.0, "Call modules with an adjusted P-value below this")
            .integer("matrices", 10_000, 100, 1_000_000, "The number of null matrices")
            .integer("swaps", 5, 1, 1000, "Swap attempts for each event between one null matrix and the next")
            .output("modules", "Every tested module, best first")
            .output("cliques", "The maximal cliques of similar candidates, before and after pruning")
            .output("pairs", "The pairs of similar candidates")
    }

    fn open(inputs: Tables, settings: &Settings, host: &Host) -> Result<Self> {
        let candidates = candidates(&inputs, settings, host)?;
        Ok(Self {
            links: Links::open(&inputs, settings)?,
            events: Events::read(&inputs, |gene, _, _| candidates.contains(gene))?,
            similarity: settings.number("similarity")?,
            alpha: settings.number("alpha")?,
            matrices: settings.integer("matrices")?,
            swaps: settings.integer("swaps")?,
        })
    }

    fn extract(&self, _: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        let events = &self.events;
        let pairs = cliques::similar_pairs(self.links.graph(), events, self.similarity);
        let cliques = cliques::maximal(&pairs);
        let pruned: Vec<_> = cliques.iter().map(|clique| cliques::prune(events, clique)).collect();
        let tested = self.test(&pruned, seed, host)?;
        let adjusted = null::step_down(&tested);

        let called = tested.iter().zip(&adjusted).filter(|&(_, &p)| p < self.alpha);
        let called: Vec<_> = called.map(|(module, _)| events.names(&module.genes)).collect();
        let list = |genes: &Vec<usize>| events.names(genes).join(",");
        let modules = table::new([
            ("genes", table::of_texts(tested.iter().map(|module| list(&module.genes)))),
            ("covered", table::of_counts(tested.iter().map(|module| module.observed))),
            ("null_mean", table::of_numbers(tested.iter().map(Coverage::null_mean))),
            ("p", table::of_numbers(tested.iter().map(Coverage::p))),
            ("p_adjusted", table::of_numbers(adjusted.iter().copied())),
            ("called", table::of_flags(adjusted.iter().map(|&p| p < self.alpha))),
        ])?;
        let cliques = table::new([
            ("genes", table::of_texts(cliques.iter().map(list))),
            ("pruned", table::of_texts(pruned.iter().map(list))),
        ])?;
        let pairs = table::new([
            ("gene_a", table::of_texts(pairs.iter().map(|pair| &events.genes[pair.a]))),
            ("gene_b", table::of_texts(pairs.iter().map(|pair| &events.genes[pair.b]))),
            ("jaccard", table::of_numbers(pairs.iter().map(|pair| pair.jaccard))),
        ])?;
        let tables = Tables::default().with(FEATURES, self.links.features("memo", &called, host)?);
        Ok(tables.with("modules", modules).with("cliques", cliques).with("pairs", pairs))
    }
}

impl Memo {
    /// Tests each pruned clique, and its sub-cliques for as long as none is significant. The best come first.
    fn test(&self, pruned: &[Vec<usize>], seed: u64, host: &Host) -> Result<Vec<Coverage>> {
        // Which gene goes next depends on the real data only, so one pass over the null matrices serves every step.
        let mut smaller = BTreeMap::new();
        for clique in pruned.iter().filter(|clique| clique.len() >= 2) {
            let mut next = Some(clique.clone());
            while let Some(module) = next.filter(|module| !smaller.contains_key(module)) {
                next = cliques::without_weakest(&self.events, &module);
                smaller.insert(module, next.clone());
            }
        }
        if smaller.len() * self.matrices > MAX_COUNTS {
            return Err(Error::not_applicable(format!(
                "{} modules are too many to test on {} null matrices; raise `similarity`, or lower `max_candidates` \
                 or `matrices`",
                smaller.len(),
                self.matrices
            )));
        }
        let modules: Vec<_> = smaller.keys().collect();
        let coverages = null::cover(&self.events, &modules, self.matrices, self.swaps, seed, host)?;

        let mut untested: BTreeMap<_, _> = modules.into_iter().zip(coverages).collect();
        let mut tested = Vec::new();
        for clique in pruned {
            let mut next = Some(clique);
            while let Some(module) = next.and_then(|genes| untested.remove(genes)) {
                next = smaller[&module.genes].as_ref().filter(|_| module.p() >= self.alpha);
                tested.push(module);
            }
        }
        tested.sort_by(|a, b| (a.reached, &a.genes).cmp(&(b.reached, &b.genes)));
        Ok(tested)
    }
}

/// The significant genes.
fn candidates<'a>(inputs: &'a Tables, settings: &Settings, host: &Host) -> Result<HashSet<&'a str>> {
    let (cutoff, most) = (settings.number("candidate_q")?, settings.integer("max_candidates")?);
    let tests = inputs.get("significance")?;
    let columns = || Ok((table::texts(tests, "gene")?, table::numbers(tests, "p")?, table::numbers(tests, "q")?));
    let (genes, p, q) = columns().map_err(|error: Error| error.within("significance"))?;
    let rows = genes.iter().zip(p).zip(q).filter(|(_, q)| q.is_some_and(|q| q <= cutoff));
    let mut rows: Vec<_> = rows.filter_map(|((gene, p), _)| Some((gene?, p.unwrap_or(1.0)))).collect();
    rows.sort_by(|a, b| a.1.total_cmp(&b.1).then(gene_order(a.0, b.0)));
    if rows.len() > most {
        host.warn(&format!("memo: of {} significant genes, the best {most} are used (`max_candidates`)", rows.len()));
    }
    Ok(rows.into_iter().take(most).map(|(gene, _)| gene).collect())
}
