//! UniProt's reviewed human entries: sequences, disordered regions, phosphosites and kinase domains.

use std::collections::{BTreeMap, HashSet};

use oncoprop_base::{Error, Result};

use super::{for_rows, require_last_line};
use crate::archive::damaged;
use crate::http::Wanted;
use crate::pull::{Derived, Pull};

const SEARCH: &str = "https://rest.uniprot.org/uniprotkb/search";
/// UniProt asks for pages of 500, in preference to its streaming endpoint.
const QUERY: &str = "query=reviewed:true+AND+organism_id:9606&format=tsv&size=500\
                     &fields=accession,gene_primary,sequence,ft_region,ft_mod_res,ft_domain";
const COLUMNS: [&str; 6] = ["Entry", "Gene Names (primary)", "Sequence", "Region", "Modified residue", "Domain [FT]"];
/// There are about 41, of less than 1 MiB each.
const MOST_PAGES: usize = 200;
const PAGE_BYTES: u64 = 16 << 20;
/// UniProt sends the status before the entries, so it can only report a later failure in the text.
const BROKEN_OFF: &str = "Error encountered when streaming data";
const PHOSPHORYLATED: [(&str, &str); 3] = [("Phosphoserine", "S"), ("Phosphothreonine", "T"), ("Phosphotyrosine", "Y")];

#[derive(Clone)]
struct Entry {
    accession: String,
    sequence: String,
    regions: String,
    residues: String,
    domains: String,
}

pub fn pull(pull: &mut Pull) -> Result<Derived> {
    let (version, entries) = fetch(pull)?;
    let mut proteins =
        pull.sheet("proteins.tsv", "proteins", &["gene", "uniprot", "length", "disorder", "sequence"])?;
    let mut sites = pull.sheet("phosphosites.tsv", "phosphosites", &["gene", "uniprot", "position", "residue"])?;
    let mut kinases =
        pull.sheet("kinase_domains.tsv", "kinase_domains", &["gene", "uniprot", "domain", "start", "end"])?;
    for (gene, Entry { accession, sequence, regions, residues, domains }) in &entries {
        let disorder = features(regions).into_iter().filter(|region| region.note == "Disordered");
        let disorder: Vec<_> = disorder.map(|Feature { start, end, .. }| format!("{start}-{end}")).collect();
        proteins.row([gene, accession, &sequence.len().to_string(), &disorder.join(","), sequence])?;

        let mut seen = HashSet::new();
        for Feature { start, note, .. } in features(residues) {
            let letter = PHOSPHORYLATED.iter().find(|(name, _)| note.starts_with(name)).map(|&(_, letter)| letter);
            if let Some(letter) = letter.filter(|&letter| sequence.get(start - 1..start) == Some(letter))
                && seen.insert(start)
            {
                sites.row([gene, accession, &start.to_string(), letter])?;
            }
        }
        for Feature { start, end, .. } in features(domains).iter().filter(|domain| is_kinase(domain.note)) {
            kinases.row([gene, accession, "Protein kinase", &start.to_string(), &end.to_string()])?;
        }
    }
    Derived::new(version, [proteins, sites, kinases])
}

/// `Protein kinase`, `Protein kinase 2` or `Protein kinase; inactive`.
fn is_kinase(note: &str) -> bool {
    note.split(';').next().is_some_and(|name| name.trim_end_matches(|c: char| !c.is_alphabetic()) == "Protein kinase")
}

/// The release, and each gene's longest entry.
fn fetch(pull: &mut Pull) -> Result<(String, BTreeMap<String, Entry>)> {
    let (mut query, mut first) = (QUERY.to_owned(), None);
    let (mut accessions, mut entries) = (HashSet::new(), BTreeMap::<String, Entry>::new());
    for _ in 0..MOST_PAGES {
        let address = &format!("{SEARCH}?{query}");
        let (page, answer) =
            pull.fetch(&Wanted { address, most_bytes: PAGE_BYTES, broken_off: Some(BROKEN_OFF) })??;
        require_last_line(&page)?;
        let stated = ["x-uniprot-release", "x-total-results"].map(|name| answer.header(name).map(String::from));
        if *first.get_or_insert_with(|| stated.clone()) != stated {
            return Err(Error::failed("UniProt's release changed between two pages. Pull it again."));
        }
        for_rows(&page, COLUMNS, |cells, row| {
            let [accession, genes, sequence, regions, residues, domains] = cells.map(String::from);
            if sequence.is_empty() {
                return Err(damaged(&page, format_args!("line {} is not an entry with a sequence", row.line())));
            }
            accessions.insert(accession.clone());
            let entry = Entry { accession, sequence, regions, residues, domains };
            let is_better =
                |old: &Entry| (entry.sequence.len(), &old.accession) > (old.sequence.len(), &entry.accession);
            // Genes that encode the same protein, such as histones, share an entry.
            for gene in genes.split(';').map(str::trim).filter(|gene| !gene.is_empty()) {
                if entries.get(gene).is_none_or(is_better) {
                    entries.insert(gene.into(), entry.clone());
                }
            }
            Ok(())
        })?;

        let [release, total] = stated;
        match (answer.next_query(), total) {
            (Some(next), _) => query = next.into(),
            (None, Some(total)) if total != accessions.len().to_string() => {
                let sent = accessions.len();
                return Err(Error::failed(format!("UniProt sent {sent} of its {total} entries. Pull it again.")));
            }
            (None, _) => return Ok((release.unwrap_or_else(|| answer.day()), entries)),
        }
    }
    Err(Error::failed(format!("{SEARCH}: there are more than {MOST_PAGES} pages, so its paging must have changed")))
}

#[derive(Debug, PartialEq)]
struct Feature<'a> {
    /// Residues from 1, with both ends included.
    start: usize,
    end: usize,
    note: &'a str,
}

/// Reads a cell such as `REGION 1..39; /note="Disordered"; /evidence="ECO:0000256"; REGION 50..96; ...`. Features of
/// other isoforms, and those with an unknown end, are left out.
fn features(cell: &str) -> Vec<Feature<'_>> {
    let mut is_quoted = false;
    let parts = cell.split(|c| {
        is_quoted ^= c == '"';
        c == ';' && !is_quoted
    });
    let (mut features, mut place) = (Vec::new(), None);
    for part in parts.map(str::trim) {
        if let Some(note) = part.strip_prefix("/note=") {
            features.extend(place.take().map(|(start, end)| Feature { start, end, note: note.trim_matches('"') }));
        } else if !part.starts_with('/') {
            place = part.split_once(' ').and_then(|(_, place)| interval(place));
        }
    }
    features
}

fn interval(place: &str) -> Option<(usize, usize)> {
    let (start, end) = place.split_once("..").unwrap_or((place, place));
    // `<` and `>` say that the feature goes on beyond the known sequence.
    let [start, end] = [start, end].map(|text| text.trim_start_matches(['<', '>']).parse().ok());
    start.zip(end).filter(|&(start, end)| (1..=end).contains(&start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_keep_their_own_notes_and_only_sure_places() {
        let cell = r#"MOD_RES 9; /note="Phosphoserine; by HIPK4"; /evidence="ECO:0000269|PubMed:1"; MOD_RES 12;
            MOD_RES P04637-2:15; /note="Phosphoserine"; REGION <1..>20; /note="Disordered"; REGION ?..30; /note="Tail";
            REGION 0..3; /note="Wrong""#;
        let expected = [
            Feature { start: 9, end: 9, note: "Phosphoserine; by HIPK4" },
            Feature { start: 1, end: 20, note: "Disordered" },
        ];
        assert_eq!(features(cell), expected);
    }

    #[test]
    fn only_protein_kinase_domains_count() {
        let notes = ["Protein kinase", "Protein kinase 2", "Protein kinase; inactive", "AGC-kinase C-terminal"];
        assert_eq!(notes.map(is_kinase), [true, true, true, false]);
    }
}
