//! HGNC's table of approved symbols, and the other names of each gene.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Basis, Names, Symbol, Symbols};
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
    /// For the keys that have them, other genes that are just as sure.
    rivals: HashMap<u32, Vec<u32>>,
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
            symbols.push(Symbol { approved, previous, aliases, hgnc, entrez, ensembl, uniprot, is_protein_coding });
        }
        Ok(Self::new(symbols.into()))
    }

    pub fn new(table: Arc<Symbols>) -> Self {
        Self {
            symbols: table.iter().map(|gene| gene.approved.to_owned()).collect(),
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

    /// The approved symbol for an upper-case name, or why there is none.
    pub fn find(&self, key: &str) -> Result<(Basis, &str), Basis> {
        let Index { keys, meanings, rivals } = self.index(key);
        let key = keys.find(key).ok_or(Basis::Unknown)?;
        let (basis, gene) = meanings[key as usize];
        let is_other = |other: &u32| self.symbols[*other as usize] != self.symbols[gene as usize];
        let is_ambiguous = rivals.get(&key).is_some_and(|rivals| rivals.iter().any(is_other));
        if is_ambiguous { Err(Basis::Ambiguous) } else { Ok((basis, &self.symbols[gene as usize])) }
    }

    /// The genes that an ambiguous name may stand for, as `A or B`.
    pub fn candidates(&self, name: &str) -> String {
        let name = name.to_ascii_uppercase();
        let Index { keys, meanings, rivals } = self.index(&name);
        let Some(key) = keys.find(&name) else { return "several genes".to_owned() };
        let genes = [&meanings[key as usize].1].into_iter().chain(rivals.get(&key).into_iter().flatten());
        genes.take(8).map(|&gene| &*self.symbols[gene as usize]).collect::<Vec<_>>().join(" or ")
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
            Some(meaning) if basis < meaning.0 => {
                *meaning = (basis, gene);
                self.rivals.remove(&key);
            }
            Some(meaning) if basis == meaning.0 && gene != meaning.1 => self.rivals.entry(key).or_default().push(gene),
            Some(_) => {}
        }
    }
}

fn split(names: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr2_iter(b'|', b',', names.as_bytes()).chain([names.len()]);
    ends.scan(0, |start, end| Some(names[std::mem::replace(start, end + 1)..end].trim()))
}
