//! Counts a coding sequence's possible substitutions by type and effect.

use crate::bases::{self, A, G, T};
use crate::codons::{self, SELENOCYSTEINE, STOP, translate};
use crate::sites::Counts;

/// The two bases at either end of nearly every intron.
const SPLICE_SITES: [u8; 4] = [G, T, A, G];

/// A coding sequence with its stop codon.
pub struct Coding {
    bases: Vec<u8>,
    exons: Vec<usize>,
}

impl Coding {
    /// `None` unless the sequence is whole codons up to a stop, and as long as its exons.
    pub fn new(letters: &[u8], exons: &[usize]) -> Option<Self> {
        let bases: Vec<u8> = letters.iter().map(|&letter| bases::of(letter)).collect::<Option<_>>()?;
        let (&last, body) = bases.as_chunks::<3>().0.split_last()?;
        // Within an annotated sequence, TGA is selenocysteine.
        let is_open = !body.is_empty() && body.iter().all(|&codon| translate(codon) != STOP || codon == [T, G, A]);
        let fits = bases.len().is_multiple_of(3) && exons.iter().sum::<usize>() == bases.len();
        (fits && is_open && translate(last) == STOP).then(|| Self { bases, exons: exons.into() })
    }

    pub fn bases(&self) -> &[u8] {
        &self.bases
    }

    pub fn count(&self) -> Counts {
        // The gene with only the ends of each intron, and where its coding bases and its splice sites are.
        let (mut gene, mut coding, mut splice_sites) = (Vec::new(), Vec::new(), Vec::new());
        for &length in &self.exons {
            if !coding.is_empty() {
                splice_sites.extend(gene.len()..gene.len() + SPLICE_SITES.len());
                gene.extend(SPLICE_SITES);
            }
            let exon = &self.bases[coding.len()..][..length];
            coding.extend(gene.len()..gene.len() + length);
            gene.extend(exon);
        }

        let mut counts = Counts::default();
        splice_sites.into_iter().for_each(|place| counts.add_splice_site(&gene, place));
        let triples = coding.as_chunks::<3>().0;
        for (index, places) in triples.iter().enumerate() {
            let codon = places.map(|place| gene[place]);
            let residue = match translate(codon) {
                STOP if index + 1 < triples.len() => SELENOCYSTEINE,
                residue => residue,
            };
            counts.add(codons::substitutions_as(residue, codon, places.map(|place| bases::in_cpg(&gene, place))));
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    /// The genetic code by amino acid, so that it shares nothing with the table under test.
    const CODONS: &str = "Ala GCT GCC GCA GCG,Arg CGT CGC CGA CGG AGA AGG,Asn AAT AAC,Asp GAT GAC,Cys TGT TGC,\
        Gln CAA CAG,Glu GAA GAG,Gly GGT GGC GGA GGG,His CAT CAC,Ile ATT ATC ATA,Leu TTA TTG CTT CTC CTA CTG,\
        Lys AAA AAG,Met ATG,Phe TTT TTC,Pro CCT CCC CCA CCG,Ser TCT TCC TCA TCG AGT AGC,Thr ACT ACC ACA ACG,Trp TGG,\
        Tyr TAT TAC,Val GTT GTC GTA GTG,Ter TAA TAG TGA";

    fn code() -> BTreeMap<&'static str, &'static str> {
        CODONS.split(',').flat_map(|line| line[4..].split(' ').map(|codon| (codon, &line[..3]))).collect()
    }

    /// Changes each base of the gene, whose introns are in lower case, and splices and translates all of it again.
    fn brute_force(gene: &str) -> BTreeMap<String, usize> {
        let code = code();
        let protein = |gene: &str| -> Vec<&str> {
            let message: String = gene.chars().filter(char::is_ascii_uppercase).collect();
            (0..message.len()).step_by(3).map(|start| code[&message[start..start + 3]]).collect()
        };
        let (old, upper, mut counts) = (protein(gene), gene.to_uppercase(), BTreeMap::new());
        // The inside of an intron is written as `n`.
        for (place, from) in upper.char_indices().filter(|&(_, base)| base != 'N') {
            for to in "ACGT".chars().filter(|&to| to != from) {
                let effect = if gene.as_bytes()[place].is_ascii_lowercase() {
                    "splicing"
                } else {
                    match protein(&format!("{}{to}{}", &gene[..place], &gene[place + 1..])) {
                        new if new == old => "silent",
                        new if new[..new.len() - 1].contains(&"Ter") => "nonsense",
                        _ => "missense",
                    }
                };
                let pair = |base| ["AT", "CG", "GC", "TA"].into_iter().find(|pair| pair.starts_with(base)).unwrap();
                // The names are of the strand that has the A or the C.
                let strand =
                    |base| if "AC".contains(from) { pair(base) } else { pair(pair(base).chars().last().unwrap()) };
                let is_cpg = upper[place..].starts_with("CG") || upper[..=place].ends_with("CG");
                let name = format!("{}_{}{}_{effect}", strand(from), strand(to), if is_cpg { "_GpG" } else { "" });
                *counts.entry(name).or_default() += 1;
            }
        }
        counts
    }

    fn counted(coding: &Coding) -> BTreeMap<String, usize> {
        Counts::names().zip(coding.count().values()).filter(|&(_, count)| count > 0).collect()
    }

    fn check(exons: &[&str]) {
        let lengths: Vec<usize> = exons.iter().map(|exon| exon.len()).collect();
        let coding = Coding::new(exons.concat().as_bytes(), &lengths).unwrap();
        assert_eq!(counted(&coding), brute_force(&exons.join("gtnnnnag")), "{exons:?}");
    }

    fn sense_codons() -> Vec<&'static str> {
        code().into_iter().filter(|&(_, residue)| residue != "Ter").map(|(codon, _)| codon).collect()
    }

    #[test]
    fn every_codon_in_every_context_agrees_with_brute_force() {
        assert_eq!(sense_codons().len(), 61);
        for (codon, stop) in sense_codons().into_iter().zip(["TAA", "TAG", "TGA"].into_iter().cycle()) {
            for (before, after) in "ACGT".chars().flat_map(|before| "ACGT".chars().map(move |after| (before, after))) {
                check(&[&format!("ATGGC{before}{codon}{after}CT{stop}")]);
            }
        }
    }

    proptest! {
        #[test]
        fn spliced_genes_agree_with_brute_force(
            codons in prop::collection::vec(prop::sample::select(sense_codons()), 1..30),
            cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..5),
        ) {
            let sequence = format!("ATG{}TAG", codons.concat());
            let mut ends: Vec<usize> = cuts.iter().map(|cut| cut.index(sequence.len())).chain([0, sequence.len()]).collect();
            ends.sort_unstable();
            ends.dedup();
            check(&ends.windows(2).map(|pair| &sequence[pair[0]..pair[1]]).collect::<Vec<_>>());
        }
    }

    #[test]
    fn selenocysteine_is_no_stop() {
        let totals =
            |letters: &[u8]| Coding::new(letters, &[letters.len()]).unwrap().count().0.map(|row| row.iter().sum());
        // Of the nine changes to TGA, only TAA is a stop, and none keeps the residue.
        let (without, with): ([usize; 4], _) = (totals(b"ATGTAG"), totals(b"ATGTGATAG"));
        assert_eq!([0, 1, 2].map(|effect| with[effect] - without[effect]), [0, 8, 1]);
    }

    #[test]
    fn an_incomplete_sequence_is_refused() {
        for letters in ["", "TAA", "NTGAAATAA", "ATGAAAAAA", "ATGAAATAAC", "ATGTAAAAATAA"] {
            assert!(Coding::new(letters.as_bytes(), &[letters.len()]).is_none(), "{letters}");
        }
        assert!(Coding::new(b"ATGAAATAA", &[6]).is_none());
    }
}
