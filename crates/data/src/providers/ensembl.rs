//! Ensembl's coding sequences, as the site counts and GC content of one transcript for each gene.
//!
//! The transcript is Ensembl's canonical one, else one in CCDS, else the longest. Mitochondrial genes are left out. A
//! lost start or stop counts as missense, and each intron between coding bases adds four splice sites, taken as GT and
//! AG.

mod annotation;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use needletail::parser::{FastaReader, FastxReader};
use oncoprop_base::Result;
use oncoprop_genome::{Coding, bases, sites};
use oncoprop_inputs::limits;

use super::MOST_BYTES;
use crate::archive::{damaged, gunzip};
use crate::pull::{Derived, Pull};

pub struct Release {
    folder: &'static str,
    assembly: &'static str,
    number: u32,
    /// The release whose folder has the coding sequences.
    sequences: u32,
    file: &'static str,
}

pub const GRCH38: Release =
    Release { folder: "pub", assembly: "GRCh38", number: 113, sequences: 113, file: "site_counts_hg38.tsv" };
/// The gene set of GRCh37 has not changed since 87, so the sequences of a later release are those of its transcripts.
pub const GRCH37: Release =
    Release { folder: "pub/grch37", assembly: "GRCh37", number: 87, sequences: 99, file: "site_counts_hg19.tsv" };

pub fn pull(pull: &mut Pull, &Release { folder, assembly, number, sequences, file }: &Release) -> Result<Derived> {
    let base = format!("https://ftp.ensembl.org/{folder}");
    // The sequences alone do not tell where their introns are, nor which transcript stands for a gene.
    let gtf = format!("{base}/release-{number}/gtf/homo_sapiens/Homo_sapiens.{assembly}.{number}.gtf.gz");
    let transcripts = annotation::read(&pull.download(&gtf, MOST_BYTES)?.0)?;
    let fasta = format!("{base}/release-{sequences}/fasta/homo_sapiens/cds/Homo_sapiens.{assembly}.cds.all.fa.gz");
    let (fasta, _) = pull.download(&fasta, MOST_BYTES)?;

    let mut best = BTreeMap::new();
    let mut records = FastaReader::new(gunzip(&fasta, limits::IN_MEMORY_BYTES)?);
    while let Some(record) = records.next() {
        let record = record.map_err(|error| damaged(&fasta, error))?;
        // The header begins as `ENST00000269305.9 cds`, and the annotation has the identifier without its version.
        let id = record.id().split(|byte| b". ".contains(byte)).next().unwrap_or_default();
        let Some((id, transcript)) = transcripts.get_key_value(&*String::from_utf8_lossy(id)) else { continue };
        let Some(coding) = Coding::new(&record.seq(), &transcript.exons()) else { continue };
        let merit = (transcript.is_canonical, transcript.is_consensus, coding.bases().len(), Reverse(id));
        if best.get(&transcript.gene).is_none_or(|(old, _)| merit > *old) {
            best.insert(&transcript.gene, (merit, coding));
        }
    }

    let counted = sites::Counts::names().chain([sites::LENGTH.into()]).collect::<Vec<_>>();
    let header: Vec<&str> = ["gene", "transcript", "chr", "cds_st", "cds_end", "strand"]
        .into_iter()
        .chain(counted.iter().map(String::as_str))
        .collect();
    let mut counts = pull.sheet(file, "site_counts", &header)?;
    let mut covariates = pull.sheet("gene_covariates.tsv", "gene_covariates", &["gene", "local_GC_content"])?;
    for (gene, ((.., Reverse(id)), coding)) in best {
        let numbers = coding.count().values().chain([coding.bases().len()]).map(|count| count.to_string());
        counts.row([gene.clone(), id.clone()].into_iter().chain(transcripts[id].place()).chain(numbers))?;
        covariates.row([gene, &format!("{:.4}", bases::gc_content(coding.bases()))])?;
    }
    Derived::new(number.to_string(), [counts, covariates])
}
