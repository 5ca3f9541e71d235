//! HGNC's table of approved symbols, and the other names of each gene.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Basis, Chromosome, Names, Symbol, Symbols};
use crate::ledger::Ledger;
use crate::{Result, Table};

/// The columns of the complete set and of a custom download.
const OTHER_NAMES: [&[&str]; 6] = [
    &["prev_symbol", "Previous symbols", "Previous symbol"],
    &["alias_symbol", "Alias symbols", "Synonyms"],
    &["hgnc_id"],
    &["entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"],
    &["ensembl_gene_id", "Ensembl ID(supplied by Ensembl)"],
    &["uniprot_ids"],
];
/// HGNC's complete set has nearly this many in each index.
const NAMES_PER_GENE: usize = 3;

/// Finds the approved symbol of any name.
#[derive(Debug, Default)]
pub(crate) struct Hgnc {
    pub table: Arc<Symbols>,
    /// The approved symbol of each row.
    symbols: Vec<String>,
    chromosomes: Vec<Chromosome>,
    /// The names that people write, and those that [`is_code`]. Codes are most of the table, and few files have any.
    names: Index,
    codes: OnceLock<Index>,
}

#[derive(Debug, Default)]
struct Index {
    /// In upper case.
    keys: Names,
    /// For each key, its surest meaning.
    meanings: Vec<(Basis, u32)>,
    /// For the keys that have them, their other meanings.
    others: HashMap<u32, Vec<(Basis, u32)>>,
}

impl Hgnc {
    pub fn read(mut table: Table, ledger: &mut Ledger) -> Result<Self> {
        let advice = "Give HGNC's hgnc_complete_set.txt, or pass --symbols none";
        let symbol = table.column(&["symbol", "Approved symbol"]).ok_or_else(|| table.lacks("symbol", advice))?;
        let others = OTHER_NAMES.map(|names| table.column(names));
        if others.iter().all(Option::is_none) {
            return Err(table.lacks("prev_symbol", advice));
        }
        table.require_rows()?;
        ledger.describe("HGNC table");
        let (status, group) = (table.column(&["status"]), table.column(&["locus_group"]));
        let location = table.column(&["location", "Chromosome"]);
        let mut symbols = Symbols::default();
        while let Some(row) = table.next_row()? {
            let (approved, cell) = (row.get(symbol), |column: Option<usize>| column.map_or("", |at| row.get(at)));
            if approved.is_empty() || cell(status).to_lowercase().contains("withdrawn") {
                ledger.refuse(&row, approved, "not an approved symbol")?;
                continue;
            }
            ledger.keep_plain(&row)?;
            let [previous, aliases, hgnc, entrez, ensembl, uniprot] = others.map(cell);
            let is_protein_coding = cell(group) == "protein-coding gene";
            // The band would only make the stored table larger.
            let location = cell(location).split(['p', 'q', ' ']).next().unwrap_or_default();
            symbols.push(Symbol {
                approved,
                previous,
                aliases,
                hgnc,
                entrez,
                ensembl,
                uniprot,
                location,
                is_protein_coding,
            });
        }
        Ok(Self::new(symbols.into()))
    }

    pub fn new(table: Arc<Symbols>) -> Self {
        Self {
            symbols: table.iter().map(|gene| gene.approved.to_owned()).collect(),
            chromosomes: table.iter().map(|gene| Chromosome::of(gene.location)).collect(),
            names: Index::new(&table, false),
            codes: OnceLock::new(),
            table,
        }
    }

    /// None if the table does not say which they are.
    pub fn protein_coding(&self) -> Option<Vec<String>> {
        let coding = self.table.iter().filter(|gene| gene.is_protein_coding).map(|gene| gene.approved.to_owned());
        Some(coding.collect::<Vec<_>>()).filter(|coding| !coding.is_empty())
    }

    fn index(&self, key: &str) -> &Index {
        if is_code(key) { self.codes.get_or_init(|| Index::new(&self.table, true)) } else { &self.names }
    }

    /// Each gene that has had an upper-case name, and in what way. The surest comes first.
    fn bearers(&self, key: &str) -> impl Iterator<Item = (Basis, u32)> + Clone + use<'_> {
        let Index { keys, meanings, others } = self.index(key);
        let key = keys.find(key);
        let others = key.and_then(|key| others.get(&key)).into_iter().flatten().copied();
        key.map(|key| meanings[key as usize]).into_iter().chain(others)
    }

    /// The surest of `bearers`, unless another gene is just as sure.
    fn surest(&self, mut bearers: impl Iterator<Item = (Basis, u32)> + Clone) -> Result<(Basis, &str), Basis> {
        let (basis, gene) = bearers.clone().min().ok_or(Basis::Unknown)?;
        let symbol = &self.symbols[gene as usize];
        let is_ambiguous = bearers.any(|(own, other)| own == basis && self.symbols[other as usize] != *symbol);
        if is_ambiguous { Err(Basis::Ambiguous) } else { Ok((basis, symbol)) }
    }

    pub fn has(&self, key: &str) -> bool {
        self.index(key).keys.find(key).is_some()
    }

    /// The approved symbol for an upper-case name, or why there is none.
    pub fn find(&self, key: &str) -> Result<(Basis, &str), Basis> {
        self.surest(self.bearers(key))
    }

    /// As [`Self::find`], among the genes of one chromosome. None for an approved symbol, which is in no doubt.
    pub fn find_on(&self, key: &str, chromosome: Chromosome) -> Option<(Basis, &str)> {
        self.bearers(key).next().filter(|(basis, _)| *basis != Basis::Approved)?;
        self.surest(self.bearers(key).filter(|&(_, gene)| self.chromosomes[gene as usize] == chromosome)).ok()
    }

    /// That of the gene whose approved symbol this is.
    pub fn chromosome(&self, key: &str) -> Option<Chromosome> {
        let (_, gene) = self.bearers(key).next().filter(|(basis, _)| *basis == Basis::Approved)?;
        self.chromosomes[gene as usize].known()
    }

    /// The genes that an ambiguous name may stand for, as `A or B`.
    pub fn candidates(&self, name: &str) -> String {
        let bearers = self.bearers(&name.to_ascii_uppercase());
        let Some((surest, _)) = bearers.clone().next() else { return "several genes".to_owned() };
        let genes = bearers.filter(|&(basis, _)| basis == surest).take(8);
        genes.map(|(_, gene)| &*self.symbols[gene as usize]).collect::<Vec<_>>().join(" or ")
    }
}

/// Whether a name has the form of an Entrez, HGNC or Ensembl identifier.
fn is_code(name: &str) -> bool {
    let starts = |start: &str| name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    starts("HGNC:") || starts("ENSG0") || name.bytes().all(|byte| byte.is_ascii_digit())
}

impl Index {
    fn new(table: &Symbols, of_codes: bool) -> Self {
        let keys = Names::with_capacity(NAMES_PER_GENE * table.len());
        let (mut index, mut key) = (Self { keys, ..Self::default() }, String::new());
        for (gene, number) in table.iter().zip(0..) {
            let mut add = |name: &str, basis| {
                if !name.is_empty() && is_code(name) == of_codes {
                    name.clone_into(&mut key);
                    key.make_ascii_uppercase();
                    index.add(&key, basis, number);
                }
            };
            for name in [gene.hgnc, gene.entrez, gene.ensembl].into_iter().flat_map(split) {
                add(name.strip_suffix(".0").unwrap_or(name), Basis::Identifier);
            }
            for (names, basis) in
                [(gene.previous, Basis::Previous), (gene.aliases, Basis::Alias), (gene.uniprot, Basis::Accession)]
            {
                split(names).for_each(|name| add(name, basis));
            }
            add(gene.approved, Basis::Approved);
        }
        index
    }

    fn add(&mut self, key: &str, basis: Basis, gene: u32) {
        let key = self.keys.add(key);
        match self.meanings.get_mut(key as usize) {
            None => self.meanings.push((basis, gene)),
            Some(meaning) if gene == meaning.1 => meaning.0 = basis.min(meaning.0),
            Some(meaning) => {
                let other = if basis < meaning.0 { std::mem::replace(meaning, (basis, gene)) } else { (basis, gene) };
                self.others.entry(key).or_default().push(other);
            }
        }
    }
}

fn split(names: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr2_iter(b'|', b',', names.as_bytes()).chain([names.len()]);
    ends.scan(0, |start, end| Some(names[std::mem::replace(start, end + 1)..end].trim()))
}
