//! A network of related proteins, from the short words that their sequences share.
//!
//! Drivers come in families, and unlike interactions a sequence owes nothing to how much its gene was studied.

use oncoprop_genome::amino_acids::{RESIDUES, index};
use oncoprop_genome::references;
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::{Description, Error, FEATURES, FeatureKind, Host, Result, Settings, Tables, table};

use crate::method::Method;
use crate::proteins;

const WORD: usize = 6;
/// A few times the number of words that two unrelated proteins share by chance, for each pair of their residues.
const CHANCE: f64 = 6e-7;

pub struct Homology;

impl Method for Homology {
    fn describe() -> Description {
        Description::extractor("homology", crate::VERSION, "Proteins with a related sequence")
            .input("proteins", "Protein sequences")
            .reference(references::proteins())
            .integer("least_words", 5, 1, 1000, "Relatives share this many words of six residues, beyond chance")
            .integer("most_proteins", 60, 2, 1000, "A word in more proteins than this is a repeat, and is ignored")
            .feature("relatives", FeatureKind::Score)
            .output("network", "The related pairs, weighted by the root of the share of their words in common")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let proteins = proteins::read(Some(Input::get(inputs, "proteins")?))?;
        let (genes, sequences): (Vec<&str>, Vec<&[u8]>) = proteins.iter().map(|(gene, p)| (*gene, p.sequence)).unzip();
        let (least, most) = (settings.integer("least_words")? as f64, settings.integer("most_proteins")?);

        // Each word above the number of a protein that has it.
        let mut found: Vec<u64> = Vec::new();
        for (protein, sequence) in sequences.iter().enumerate() {
            let code = |word: &[u8]| word.iter().try_fold(0, |code, &r| Some(code * RESIDUES.len() + index(r)?));
            found.extend(sequence.windows(WORD).filter_map(code).map(|code| (code as u64) << 32 | protein as u64));
        }
        found.sort_unstable();
        found.dedup();
        // For each word of each protein, the later proteins that have it too.
        let mut sharers: Vec<Vec<&[u64]>> = vec![Vec::new(); genes.len()];
        for word in found.chunk_by(|a, b| a >> 32 == b >> 32).filter(|word| word.len() <= most) {
            (1..word.len()).for_each(|next| sharers[word[next - 1] as u32 as usize].push(&word[next..]));
        }

        let (mut pairs, mut relatives) = (Vec::new(), vec![0.0_f64; genes.len()]);
        let (mut shared, mut met) = (vec![0_u32; genes.len()], Vec::new());
        for (a, words) in sharers.iter().enumerate() {
            host.check_cancelled()?;
            for b in words.iter().copied().flatten().map(|&entry| entry as u32 as usize) {
                met.extend((shared[b] == 0).then_some(b));
                shared[b] += 1;
            }
            for b in met.drain(..) {
                let count = f64::from(std::mem::take(&mut shared[b]));
                let area = sequences[a].len() as f64 * sequences[b].len() as f64;
                if count >= least + CHANCE * area {
                    pairs.push((a, b, (count / area.sqrt()).sqrt()));
                    [a, b].into_iter().for_each(|protein| relatives[protein] += 1.0);
                }
            }
        }
        if pairs.is_empty() {
            return Err(Error::not_applicable("no two proteins are related"));
        }
        let features = table::new([
            ("gene", table::of_texts(&genes)),
            ("relatives", table::of_numbers(relatives.into_iter().map(f64::ln_1p))),
        ])?;
        let network = table::new([
            ("gene_a", table::of_texts(pairs.iter().map(|pair| genes[pair.0]))),
            ("gene_b", table::of_texts(pairs.iter().map(|pair| genes[pair.1]))),
            ("weight", table::of_numbers(pairs.iter().map(|pair| pair.2))),
        ])?;
        Ok(Tables::default().with(FEATURES, features).with("network", network))
    }
}
