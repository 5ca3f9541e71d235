//! HGNC's table of approved symbols, and the other names of each gene.

use std::sync::Arc;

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
/// HGNC's complete set has between five and six.
const NAMES_PER_GENE: usize = 6;

/// Finds the approved symbol of any name.
#[derive(Debug, Default)]
pub(crate) struct Hgnc {
    pub table: Arc<Symbols>,
    symbols: Names,
    /// Every name in upper case.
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
        let (symbols, keys) = (Names::with_capacity(table.len()), Names::with_capacity(NAMES_PER_GENE * table.len()));
        let (mut hgnc, mut key) = (Self { table: table.clone(), symbols, keys, ..Self::default() }, String::new());
        for gene in table.iter() {
            let number = hgnc.symbols.add(gene.approved);
            let others = [
                (gene.hgnc, Basis::Identifier),
                (gene.entrez, Basis::Identifier),
                (gene.ensembl, Basis::Identifier),
                (gene.previous, Basis::Previous),
                (gene.aliases, Basis::Alias),
                (gene.uniprot, Basis::Accession),
            ];
            let others = others
                .into_iter()
                .flat_map(|(names, basis)| names.split(['|', ',']).map(move |name| (name.trim(), basis)));
            for (name, basis) in others.chain([(gene.approved, Basis::Approved)]).filter(|(name, _)| !name.is_empty()) {
                key.clear();
                key.push_str(name.strip_suffix(".0").filter(|_| basis == Basis::Identifier).unwrap_or(name));
                key.make_ascii_uppercase();
                hgnc.add(&key, basis, number);
            }
        }
        hgnc
    }

    /// None if the table does not say which they are.
    pub fn protein_coding(&self) -> Option<Vec<String>> {
        let coding = self.table.iter().filter(|gene| gene.is_protein_coding).map(|gene| gene.approved.to_owned());
        Some(coding.collect::<Vec<_>>()).filter(|coding| !coding.is_empty())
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

    /// The approved symbol for an upper-case name, or why there is none.
    pub fn find(&self, key: &str) -> Result<(Basis, &str), Basis> {
        let key = self.keys.find(key).ok_or(Basis::Unknown)?;
        let (basis, gene) = self.meanings[key as usize];
        if self.rivals.contains_key(&key) { Err(Basis::Ambiguous) } else { Ok((basis, self.symbols.get(gene))) }
    }

    /// The genes that an ambiguous name may stand for, as `A or B`.
    pub fn candidates(&self, name: &str) -> String {
        let Some(key) = self.keys.find(&name.to_ascii_uppercase()) else { return "several genes".to_owned() };
        let genes = [&self.meanings[key as usize].1].into_iter().chain(self.rivals.get(&key).into_iter().flatten());
        genes.take(8).map(|&gene| self.symbols.get(gene)).collect::<Vec<_>>().join(" or ")
    }
}
