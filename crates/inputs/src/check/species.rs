//! Tells another species' genes from human ones. Case alone tells nothing, since spreadsheets and scripts change it.

use rayon::prelude::*;

use super::or_skip;
use crate::error::listed;
use crate::genes::{Chromosome, Hgnc};
use crate::ledger::Ledger;
use crate::number::is_digits;
use crate::{Check, Options, Result, Role, Study};

/// Fewer genes than this could be on the wrong chromosomes by a slip.
const FEWEST_PLACED: usize = 10;
const RODENT: &str = "mouse or rat";

/// The species whose names have this form, as no human gene's has. `name` is in upper case.
fn species_of(name: &str) -> Option<&'static str> {
    let numbered = |stem: &str, digits: usize| {
        let number = name.strip_prefix(stem).map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_alphabetic()));
        number.is_some_and(|number| is_digits(number) && number.len() >= digits)
    };
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let is_yeast = matches!(name.as_bytes(), [b'Y', b'A'..=b'P', b'L' | b'R', b'0'..=b'9', _, _, b'W' | b'C']);
    // STRING puts the taxon before Ensembl's identifier.
    let ensembl = name.split_once('.').filter(|(taxon, _)| is_digits(taxon)).map_or(name, |(_, id)| id);
    let ensembl = ensembl.strip_prefix("ENS").and_then(|rest| Some(&rest[..rest.find('0')?]));
    Some(match ensembl.filter(|code| code.len() == 4).and_then(|code| code.get(..3)) {
        Some("MUS") => "mouse",
        Some("RNO") => "rat",
        Some("DAR") => "zebrafish",
        Some("CAF") => "dog",
        Some(_) => "another species'",
        None if starts(&["TRP53", "TRP63", "TRP73", "H2-", "MGI:"]) || numbered("GM", 3) || numbered("OLFR", 1) => {
            "mouse"
        }
        None if name.ends_with("RIK") && name.contains(|c: char| c.is_ascii_digit()) => "mouse",
        None if starts(&["RT1-"]) || numbered("RGD", 6) || numbered("OLR", 2) => "rat",
        None if numbered("ZFP", 2) || numbered("VMN1R", 1) || numbered("VMN2R", 1) => RODENT,
        None if starts(&["SI:", "ZGC:"]) => "zebrafish",
        // A probe of a methylation array has eight digits.
        None if numbered("FBGN", 7) || (numbered("CG", 4) && name.len() <= 7) => "fruit fly",
        None if numbered("WBGENE", 8) => "worm",
        None if is_yeast => "yeast",
        None => return None,
    })
}

/// What the names of one file, or of all the MAFs, say.
#[derive(Default)]
struct Signs<'a> {
    names: usize,
    /// Those that are not in capitals, as human symbols are.
    in_lower_case: usize,
    /// Those that only another species has, each with that species.
    foreign: Vec<(&'static str, &'a str)>,
    has_tp53: bool,
    /// Of the human genes whose rows give a chromosome: how many there are, and how many are on their human one.
    placed: [usize; 2],
    /// Likewise for the genes of the human X.
    placed_on_x: [usize; 2],
}

impl<'a> Signs<'a> {
    fn of(ledger: &'a Ledger, human: &Hgnc) -> Self {
        let mut chromosomes = vec![Chromosome::UNKNOWN; ledger.names.len()];
        for (row, &chromosome) in ledger.rows.iter().zip(&ledger.chromosomes) {
            let own = &mut chromosomes[row.names[0] as usize];
            *own = chromosome.known().unwrap_or(*own);
        }
        let (mut signs, mut key) = (Self { names: ledger.names.len(), ..Self::default() }, String::new());
        for (name, chromosome) in ledger.names.iter().zip(chromosomes) {
            name.clone_into(&mut key);
            key.make_ascii_uppercase();
            signs.in_lower_case += usize::from(key != name && !name.contains("orf"));
            signs.has_tp53 |= key == "TP53";
            signs.foreign.extend(species_of(&key).filter(|_| !human.has(&key)).map(|species| (species, name)));
            if let Some(own) = chromosome.known().and_then(|_| human.chromosome(&key)) {
                let tally = [1, usize::from(own == chromosome)];
                add(&mut signs.placed, tally);
                if own == Chromosome::X {
                    add(&mut signs.placed_on_x, tally);
                }
            }
        }
        signs
    }

    fn and(mut self, other: &Self) -> Self {
        self.names += other.names;
        self.in_lower_case += other.in_lower_case;
        self.foreign.extend(&other.foreign);
        self.has_tp53 |= other.has_tp53;
        add(&mut self.placed, other.placed);
        add(&mut self.placed_on_x, other.placed_on_x);
        self
    }

    /// Why these are not human genes, if they are not.
    fn verdict(&self) -> Option<String> {
        let Self { names, foreign, placed: [placed, right], placed_on_x: [on_x, right_on_x], .. } = self;
        let is_lower_case = 2 * self.in_lower_case > *names;
        // Human networks have a few partners from experiments in mice.
        let are_many = match is_lower_case {
            true => !foreign.is_empty() && 500 * foreign.len() >= *names,
            false => (foreign.len() >= 3 || 2 * foreign.len() > *names) && 50 * foreign.len() >= *names,
        };
        if are_many || (!self.has_tp53 && foreign.iter().any(|(_, name)| name.eq_ignore_ascii_case("Trp53"))) {
            let mut foreign = foreign.clone();
            foreign.sort_unstable();
            foreign.dedup();
            let most = foreign.chunk_by(|a, b| a.0 == b.0).max_by_key(|own| (own[0].0 != RODENT, own.len()))?;
            let examples = listed(most.iter().map(|(_, name)| name).take(3), 3);
            return Some(format!("it has {} genes ({examples})", most[0].0));
        }
        // Most mammals take the human symbols. Their genes lie elsewhere, except that those of X stay on X.
        let keeps_x = *on_x >= 3 && 5 * right_on_x >= 4 * on_x;
        let species = if is_lower_case { "another species, such as mouse or rat" } else { "another mammal" };
        (*placed >= FEWEST_PLACED && 2 * right < *placed && (is_lower_case || keeps_x))
            .then(|| format!("it has the genes of {species}: only {right} of {placed} are on their human chromosomes"))
    }
}

fn add(sum: &mut [usize; 2], more: [usize; 2]) {
    *sum = [sum[0] + more[0], sum[1] + more[1]];
}

impl Study {
    /// Refuses another species, unless the user's reference describes it. Then no human table renames its genes.
    pub(crate) fn check_species(&mut self, ledgers: &[Ledger], options: &Options) -> Result<()> {
        let Some(human) = self.human.clone().filter(|_| !self.skips(Check::Names)) else { return Ok(()) };
        let is_own = |ledger: &Ledger| !options.standard.contains(&ledger.name);
        let signs: Vec<(&Ledger, Signs)> =
            ledgers.par_iter().map(|ledger| (ledger, Signs::of(ledger, &human))).collect();
        let of_role = |role| signs.iter().filter(move |(ledger, _)| ledger.role == role);
        // One tumour's file may have too few genes to tell.
        let mafs = of_role(Role::Mutations)
            .next()
            .map(|&(first, _)| (first, of_role(Role::Mutations).fold(Signs::default(), |all, (_, own)| all.and(own))));
        let mut given = signs.iter().filter(|(ledger, _)| ledger.role != Role::Reference).chain(&mafs);
        let Some((ledger, own, cause)) = given.find_map(|(ledger, own)| Some((ledger, own, own.verdict()?))) else {
            return Ok(());
        };

        let table =
            self.identity.hgnc.as_ref().filter(|_| ledgers.iter().any(|it| it.role == Role::Symbols && is_own(it)));
        let is_in_table = |name: &str| table.is_some_and(|table| table.has(&name.to_ascii_uppercase()));
        let has_table = 2 * own.foreign.iter().filter(|(_, name)| is_in_table(name)).count() > own.foreign.len();
        if !has_table && !of_role(Role::Reference).any(|(ledger, own)| is_own(ledger) && own.verdict().is_some()) {
            return Err(refusal(ledger, &cause));
        }
        self.is_other_species = true;
        self.identity.hgnc.take_if(|_| !has_table);
        self.found(Check::Names.mended(
            "The genes are not human, and the reference describes them, so no human table is used to rename them.",
        ));
        Ok(())
    }

    pub(super) fn check_imported_species(&self, ledger: &Ledger) -> Result<()> {
        let human = self.human.as_ref().filter(|_| !self.is_other_species);
        human.and_then(|human| Signs::of(ledger, human).verdict()).map_or(Ok(()), |cause| Err(refusal(ledger, &cause)))
    }
}

fn refusal(ledger: &Ledger, cause: &str) -> crate::Error {
    let advice = "Give that species' own tables, such as its proteins and site counts, with --reference; or rename the \
                  genes to their human orthologues";
    ledger.error(format!("{cause}, and no reference describes that species"), or_skip(advice, Check::Names))
}
