//! A sample's genotype and reads, which each caller writes in its own way.

use crate::maf::fields::count;

/// One sample's values in a record.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub keys: &'a [&'a str],
    pub text: &'a str,
}

/// The reads with the reference allele, with the other, and in all.
pub(super) type Reads = [Option<i32>; 3];

impl<'a> Values<'a> {
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let value = self.text.split(':').nth(self.keys.iter().position(|own| *own == key)?)?;
        Some(value).filter(|value| !matches!(*value, "" | "."))
    }

    fn nth(&self, key: &str, place: usize) -> Option<i32> {
        count(self.get(key)?.split(',').nth(place)?)
    }

    /// Whether the genotype has an allele, if one was called.
    pub fn has(&self, allele: usize) -> Option<bool> {
        let mut called = self.get("GT")?.split(['/', '|']).filter_map(|own| own.parse::<usize>().ok()).peekable();
        called.peek().is_some().then(|| called.any(|own| own == allele))
    }

    /// Whether it has no value at all, as `./.:.` has not.
    pub fn is_blank(&self) -> bool {
        self.text.bytes().all(|byte| matches!(byte, b'.' | b':' | b',' | b'/' | b'|'))
    }

    /// Whether the sample is in a record at all, where neither a genotype nor reads tell. Some callers give a lone
    /// tumour no genotype, but among several samples that means no call.
    pub fn is_present(&self, allele: usize, is_alone: bool) -> bool {
        let share = ["AF", "VAF", "FA"].iter().find_map(|key| self.get(key)?.split(',').nth(allele - 1)?.parse().ok());
        share.map_or(is_alone || !self.keys.contains(&"GT"), |share: f64| share > 0.0)
    }

    /// `bases` are those of the reference and of `allele`, which is counted from 1.
    pub fn reads(&self, allele: usize, bases: [&str; 2]) -> Reads {
        let both = |[a, b]: [Option<i32>; 2]| Some([a?, b?]);
        let sum = |a: Option<i32>, b: Option<i32>| a?.checked_add(b?);
        let by_base = |reads: &dyn Fn(&str) -> Option<i32>| both(bases.map(reads));
        let found = None
            // VarScan has only the other alleles in AD.
            .or_else(|| self.nth("AD", allele).and_then(|other| both([self.nth("AD", 0), Some(other)])))
            .or_else(|| both([self.nth("RD", 0), self.nth("AD", allele - 1)]))
            // FreeBayes.
            .or_else(|| both([self.nth("RO", 0), self.nth("AO", allele - 1)]))
            // Strelka's indels and substitutions, in their first tier.
            .or_else(|| both([self.nth("TAR", 0), self.nth("TIR", 0)]))
            .or_else(|| by_base(&|base| self.nth(&format!("{base}U"), 0)))
            // SomaticSniper.
            .or_else(|| by_base(&|base| self.nth("BCOUNT", ["A", "C", "G", "T"].iter().position(|it| *it == base)?)))
            // CaVEMan, on each strand.
            .or_else(|| by_base(&|base| sum(self.nth(&format!("F{base}Z"), 0), self.nth(&format!("R{base}Z"), 0))))
            .or_else(|| both([0, 2].map(|at| sum(self.nth("DP4", at), self.nth("DP4", at + 1)))));
        match found {
            Some([reference, other]) => [Some(reference), Some(other), self.nth("DP", 0)],
            // Platypus.
            None => [None, self.nth("NV", allele - 1), self.nth("DP", 0).or_else(|| self.nth("NR", allele - 1))],
        }
    }
}
