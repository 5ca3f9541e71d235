//! A table of approved symbols and each gene's other names, in a form that is small to store and quick to load.

use serde::{Deserialize, Serialize};

/// One gene. A field with several names has `|` or `,` between them, as HGNC's own table does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub approved: &'a str,
    pub previous: &'a str,
    pub aliases: &'a str,
    pub hgnc: &'a str,
    pub entrez: &'a str,
    pub ensembl: &'a str,
    pub uniprot: &'a str,
    /// The chromosome, alone or with the band.
    pub location: &'a str,
    pub is_protein_coding: bool,
}

/// Collect one from [`Symbol`]s, or take a study's with [`Study::symbols`](crate::Study::symbols).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbols {
    /// Each text field of [`Symbol`], with a line for each gene.
    columns: [String; 8],
    protein_coding: Vec<bool>,
}

impl Symbols {
    pub fn len(&self) -> usize {
        self.protein_coding.len()
    }

    pub fn is_empty(&self) -> bool {
        self.protein_coding.is_empty()
    }

    pub fn push(&mut self, gene: Symbol<'_>) {
        let Symbol { approved, previous, aliases, hgnc, entrez, ensembl, uniprot, location, is_protein_coding } = gene;
        for (column, names) in
            self.columns.iter_mut().zip([approved, previous, aliases, hgnc, entrez, ensembl, uniprot, location])
        {
            // A spreadsheet's cell may have its names on separate lines.
            column.extend(names.split('\n').flat_map(|name| ["|", name]).skip(1));
            column.push('\n');
        }
        self.protein_coding.push(is_protein_coding);
    }

    pub fn iter(&self) -> impl Iterator<Item = Symbol<'_>> {
        let mut columns = self.columns.each_ref().map(|column| column.split('\n'));
        self.protein_coding.iter().map(move |&is_protein_coding| {
            let [approved, previous, aliases, hgnc, entrez, ensembl, uniprot, location] =
                columns.each_mut().map(|lines| lines.next().unwrap_or_default());
            Symbol { approved, previous, aliases, hgnc, entrez, ensembl, uniprot, location, is_protein_coding }
        })
    }
}

impl<'a> FromIterator<Symbol<'a>> for Symbols {
    fn from_iter<I: IntoIterator<Item = Symbol<'a>>>(genes: I) -> Self {
        let mut symbols = Self::default();
        genes.into_iter().for_each(|gene| symbols.push(gene));
        symbols
    }
}
