//! Gene identity: which names in different files are the same gene, and how it is spelled.

mod chromosome;
mod hgnc;
mod names;
mod repair;
mod symbols;

use std::cmp::Reverse;
use std::sync::Arc;

pub use chromosome::is_band;
pub(crate) use chromosome::{Chromosome, ChromosomeColumn};
pub(crate) use hgnc::Hgnc;
pub(crate) use names::{Names, Short};
pub(crate) use repair::{NO_GENE, SUMMARY, is_identifier};
pub use symbols::{Symbol, Symbols};

/// Why a name was taken for a gene, surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    Approved,
    Identifier,
    Previous,
    /// Not in the HGNC table, or there is no table. It matches the same name in other files.
    Unknown,
    /// Several genes have had this name. It is treated as unknown, and reported.
    Ambiguous,
    Alias,
    Accession,
}

/// What a name in a file stands for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Meaning {
    pub gene: u32,
    pub basis: Basis,
}

/// The genes of a study, numbered.
#[derive(Debug, Default)]
pub(crate) struct Identity {
    pub hgnc: Option<Arc<Hgnc>>,
    /// Each gene's name in upper case.
    keys: Names,
    spellings: Names,
    /// For each gene, its place in `spellings`.
    spelled: Vec<u32>,
    /// Genes below this number are in finished tables, so their spelling stays.
    settled: usize,
    key: String,
}

impl Identity {
    pub fn len(&self) -> usize {
        self.spelled.len()
    }

    #[inline]
    pub fn name(&self, gene: u32) -> &str {
        self.spellings.get(self.spelled[gene as usize])
    }

    /// The name in upper case, by which the study's tables are sorted.
    pub fn key(&self, gene: u32) -> &str {
        self.keys.get(gene)
    }

    /// The genes that pass `test`, in the order of their names.
    pub fn sorted(&self, test: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut genes: Vec<u32> = (0..self.len() as u32).filter(|&gene| test(gene)).collect();
        genes.sort_unstable_by_key(|&gene| self.key(gene));
        genes
    }

    /// The gene that is spelled `name` in the study's tables.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.keys.find(&name.to_ascii_uppercase())
    }

    /// How a name from elsewhere is spelled in the study's tables, or would be if they had its gene.
    pub fn spelling<'a>(&'a self, name: &'a str) -> &'a str {
        let approved = self.hgnc.as_ref().and_then(|hgnc| hgnc.find(&name.to_ascii_uppercase()).ok());
        let name = approved.map_or(name, |(_, symbol)| symbol);
        self.find(name).map_or(name, |gene| self.name(gene))
    }

    /// Fixes the spelling of every gene so far. Call it before building tables.
    pub fn settle(&mut self) {
        self.settled = self.len();
    }

    /// The gene that `written` stands for, or why it stands for none.
    pub fn resolve(&mut self, written: &str) -> Result<Meaning, String> {
        let name = repair::repair(written)?;
        set_upper(&mut self.key, &name);
        // HGNC lists NA as a previous symbol of XK, but in a file it is more often R's missing value.
        let found =
            self.hgnc.as_ref().filter(|_| name != "NA").map_or(Err(Basis::Unknown), |hgnc| hgnc.find(&self.key));
        let (basis, spelling) = found.unwrap_or_else(|basis| (basis, &name));
        set_upper(&mut self.key, spelling);
        let gene = self.keys.add(&self.key);
        match self.spelled.get_mut(gene as usize) {
            None => self.spelled.push(self.spellings.add(spelling)),
            Some(spelled) => {
                let old = self.spellings.get(*spelled);
                if gene as usize >= self.settled && old != spelling && merit(spelling) > merit(old) {
                    *spelled = self.spellings.add(spelling);
                }
            }
        }
        Ok(Meaning { gene, basis })
    }
}

fn set_upper(buffer: &mut String, name: &str) {
    buffer.clear();
    buffer.push_str(name);
    buffer.make_ascii_uppercase();
}

/// Of equally usual spellings, the same one wins in any order of the rows.
fn merit(spelling: &str) -> (u8, Reverse<&str>) {
    (convention(spelling), Reverse(spelling))
}

/// How closely a spelling follows HGNC's: upper case, except for the `orf` of C1orf112.
fn convention(spelling: &str) -> u8 {
    let is_upper = |text: &str| !text.bytes().any(|byte| byte.is_ascii_lowercase());
    match spelling.split_once("orf") {
        Some((start, end)) if start.starts_with('C') && is_upper(start) && is_upper(end) => 2,
        _ => u8::from(is_upper(spelling)),
    }
}

/// Whether a spreadsheet has made this name into a date.
pub(crate) fn is_date(written: &str) -> bool {
    written.bytes().any(|byte| b"-/. ".contains(&byte)) && repair::date_symbols(written).is_some()
}
