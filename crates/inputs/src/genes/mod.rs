//! Gene identity: which names in different files are the same gene, and how it is spelled.

mod hgnc;
mod names;
mod repair;

pub(crate) use hgnc::Hgnc;
pub(crate) use names::{Names, Short};
pub(crate) use repair::{NO_GENE, SUMMARY, is_identifier};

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
    pub hgnc: Option<Hgnc>,
    /// Upper-case names that are not merged with their `orf` spelling. See [`Self::respect_case`].
    literal: Names,
    /// Each gene's name in upper case, but for the `orf` that sets it apart from a `literal` one.
    keys: Names,
    spellings: Names,
    /// For each gene, its place in `spellings`.
    spelled: Vec<u32>,
    /// Genes below this number are in finished tables, so their spelling stays.
    settled: usize,
    /// Every name resolved so far, since each MAF of a folder brings mostly the same ones.
    written: Names,
    meanings: Vec<Meaning>,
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

    /// The gene that is spelled `name` in the study's tables.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.keys.find(name).or_else(|| self.keys.find(&name.to_ascii_uppercase()))
    }

    /// Call it with each file's names before resolving any.
    ///
    /// `orf` is the one part of a symbol in which case has a meaning. A file that writes both C1orf112 and C2ORF3 tells
    /// the two forms apart, so without a table it is taken at its word, as published analyses took it.
    pub fn respect_case(&mut self, names: &Names) {
        if self.hgnc.is_none() && names.iter().any(|name| convention(name) == 2) {
            let is_upper_orf = |name: &&str| name.starts_with('C') && name.contains("ORF") && convention(name) == 1;
            names.iter().filter(is_upper_orf).for_each(|name| _ = self.literal.add(name));
        }
    }

    /// The genes that [`Self::respect_case`] kept apart, as `C1orf112 and C1ORF112`.
    pub fn case_variants(&self) -> impl Iterator<Item = String> {
        let mixed = self.keys.iter().filter(|name| name.contains("orf"));
        mixed.filter_map(|name| {
            Some(format!("{name} and {}", self.keys.get(self.keys.find(&name.to_ascii_uppercase())?)))
        })
    }

    /// Fixes the spelling of every gene so far. Call it before building tables.
    pub fn settle(&mut self) {
        self.settled = self.len();
    }

    /// The gene that `written` stands for, or why it stands for none.
    pub fn resolve(&mut self, written: &str) -> Result<Meaning, String> {
        if let Some(known) = self.written.find(written) {
            return Ok(self.meanings[known as usize]);
        }
        let name = repair::repair(written)?;
        set_upper(&mut self.key, &name);
        // HGNC lists NA as a previous symbol of XK, but in a file it is more often R's missing value.
        let found =
            self.hgnc.as_ref().filter(|_| name != "NA").map_or(Err(Basis::Unknown), |hgnc| hgnc.find(&self.key));
        let (basis, spelling) = found.unwrap_or_else(|basis| (basis, &name));
        set_upper(&mut self.key, spelling);
        if spelling != self.key && self.literal.find(&self.key).is_some() {
            self.key = self.key.replacen("ORF", "orf", 1);
        }
        let gene = self.keys.add(&self.key);
        match self.spelled.get_mut(gene as usize) {
            None => self.spelled.push(self.spellings.add(spelling)),
            Some(spelled) => {
                let old = self.spellings.get(*spelled);
                if gene as usize >= self.settled && old != spelling && convention(spelling) > convention(old) {
                    *spelled = self.spellings.add(spelling);
                }
            }
        }
        self.written.push(written);
        self.meanings.push(Meaning { gene, basis });
        Ok(Meaning { gene, basis })
    }
}

fn set_upper(buffer: &mut String, name: &str) {
    buffer.clear();
    buffer.push_str(name);
    buffer.make_ascii_uppercase();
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
