//! The coding exons of protein-coding transcripts, from Ensembl's GTF.

use std::io::{BufRead, BufReader, Read};

use foldhash::HashMap;
use oncoprop_base::Result;
use oncoprop_inputs::{Source, limits};

use crate::archive::{damaged, gunzip};

/// Ensembl bridges an error of the assembly with an "intron" of a few bases, which has no splice sites.
const SHORTEST_INTRON: u32 = 20;

pub struct Transcript {
    pub gene: String,
    /// Ensembl's choice for the gene, which is MANE Select where there is one. GRCh37's files mark none.
    pub is_canonical: bool,
    /// Whether it is in the consensus CDS set.
    pub is_consensus: bool,
    chromosome: String,
    is_reversed: bool,
    /// The first and last base of each coding piece, the stop codon among them.
    pieces: Vec<[u32; 2]>,
}

impl Transcript {
    /// The chromosome, the first and last coding base, and the strand.
    pub fn place(&self) -> [String; 4] {
        let bases = || self.pieces.iter().flatten();
        let [first, last] = [bases().min(), bases().max()].map(|base| base.map(u32::to_string).unwrap_or_default());
        [self.chromosome.clone(), first, last, if self.is_reversed { "-" } else { "+" }.into()]
    }

    /// The coding length of each exon, in reading order.
    pub fn exons(&self) -> Vec<usize> {
        let mut pieces = self.pieces.clone();
        pieces.sort_unstable();
        let exons = pieces.chunk_by(|[_, end], [start, _]| start.saturating_sub(*end) <= SHORTEST_INTRON);
        let mut lengths: Vec<usize> =
            exons.map(|exon| exon.iter().map(|[start, end]| (end - start) as usize + 1).sum()).collect();
        if self.is_reversed {
            lengths.reverse();
        }
        lengths
    }
}

/// Transcripts by their identifier.
pub fn read(gtf: &Source) -> Result<HashMap<String, Transcript>> {
    let mut reader = BufReader::with_capacity(1 << 16, gunzip(gtf, limits::UNPACKED_BYTES)?);
    let (mut transcripts, mut line) = (HashMap::default(), String::new());
    for number in 1_u64.. {
        line.clear();
        let read = reader.by_ref().take(limits::LINE_BYTES as u64).read_line(&mut line);
        if read.map_err(|error| damaged(gtf, error))? == 0 {
            break;
        }
        if !line.starts_with('#') && !line.trim().is_empty() {
            add(&line, &mut transcripts).ok_or_else(|| damaged(gtf, format_args!("line {number} is not GTF")))?;
        }
    }
    Ok(transcripts)
}

fn add(line: &str, transcripts: &mut HashMap<String, Transcript>) -> Option<()> {
    let mut cells = line.splitn(9, '\t');
    let [chromosome, _, feature, start, end, _, strand, _, attributes] = std::array::from_fn(|_| cells.next());
    let attributes = attributes?;
    // Mitochondria have another genetic code.
    if !matches!(feature?, "CDS" | "stop_codon") || chromosome? == "MT" {
        return Some(());
    }
    let values = |key: &'static str| {
        attributes
            .split(';')
            .filter_map(move |pair| pair.trim().strip_prefix(key)?.strip_prefix(" \"")?.strip_suffix('"'))
    };
    let piece = [start?.parse().ok()?, end?.parse().ok()?];
    let id = values("transcript_id").next().filter(|_| piece.is_sorted())?;
    if let Some(transcript) = transcripts.get_mut(id) {
        transcript.pieces.push(piece);
    } else if let (Some("protein_coding"), Some(gene)) =
        (values("transcript_biotype").next(), values("gene_name").next())
    {
        let transcript = Transcript {
            gene: gene.into(),
            is_canonical: values("tag").any(|tag| tag == "Ensembl_canonical"),
            is_consensus: values("tag").any(|tag| tag == "CCDS"),
            chromosome: chromosome?.into(),
            is_reversed: strand? == "-",
            pieces: vec![piece],
        };
        transcripts.insert(id.into(), transcript);
    }
    Some(())
}
