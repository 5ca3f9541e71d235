//! HGNC's table of approved symbols, and the other names of each gene.

use foldhash::HashMap;

use super::{Basis, Names};
use crate::ledger::Ledger;
use crate::{Result, Table};

/// The columns of the complete set and of a custom download, and how sure a match with each is.
const OTHER_NAMES: [(&[&str], Basis); 6] = [
    (&["hgnc_id"], Basis::Identifier),
    (&["entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"], Basis::Identifier),
    (&["ensembl_gene_id", "Ensembl ID(supplied by Ensembl)"], Basis::Identifier),
    (&["prev_symbol", "Previous symbols", "Previous symbol"], Basis::Previous),
    (&["alias_symbol", "Alias symbols", "Synonyms"], Basis::Alias),
    (&["uniprot_ids"], Basis::Accession),
];

#[derive(Debug, Default)]
pub(crate) struct Hgnc {
    symbols: Names,
    /// Every name in upper case.
    keys: Names,
    /// For each key, its surest meaning.
    meanings: Vec<(Basis, u32)>,
    /// For the keys that have them, other genes that are just as sure.
    rivals: HashMap<u32, Vec<u32>>,
    pub protein_coding: Option<Vec<String>>,
}

impl Hgnc {
    pub fn read(mut table: Table, ledger: &mut Ledger) -> Result<Self> {
        let advice = "Give HGNC's hgnc_complete_set.txt, or pass --symbols none";
        let symbol = table.column(&["symbol", "Approved symbol"]).ok_or_else(|| table.lacks("symbol", advice))?;
        let others: Vec<_> =
            OTHER_NAMES.iter().filter_map(|(names, basis)| Some((table.column(names)?, *basis))).collect();
        if others.is_empty() {
            return Err(table.lacks("prev_symbol", advice));
        }
        table.require_rows()?;
        ledger.describe("HGNC table");
        let (status, group) = (table.column(&["status"]), table.column(&["locus_group"]));
        let mut hgnc = Self { protein_coding: group.map(|_| Vec::new()), ..Self::default() };
        let mut key = String::new();
        while let Some(row) = table.next_row()? {
            let name = row.get(symbol);
            if name.is_empty() || status.is_some_and(|status| row.get(status).to_lowercase().contains("withdrawn")) {
                ledger.refuse(&row, name, "not an approved symbol")?;
                continue;
            }
            ledger.keep_plain(&row)?;
            let gene = hgnc.symbols.add(name);
            let others = others
                .iter()
                .flat_map(|&(column, basis)| row.get(column).split(['|', ',']).map(move |other| (other.trim(), basis)));
            for (name, basis) in others.chain([(name, Basis::Approved)]).filter(|(name, _)| !name.is_empty()) {
                key.clear();
                key.push_str(name.strip_suffix(".0").filter(|_| basis == Basis::Identifier).unwrap_or(name));
                key.make_ascii_uppercase();
                hgnc.add(&key, basis, gene);
            }
            if let (Some(coding), Some(group)) = (&mut hgnc.protein_coding, group)
                && row.get(group) == "protein-coding gene"
            {
                coding.push(name.to_owned());
            }
        }
        Ok(hgnc)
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
