//! A simulated cohort: made-up genes, their tumours' mutations, and the reference tables that describe them.

mod gene;
mod mutation;
mod text;
mod tumours;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use self::gene::Gene;

/// The name and text of `cohort.maf`, and of the site counts, covariates, proteins and phosphosites in `reference/`.
///
/// `drivers` marks the genes under selection. The first four of them are often mutated, and never in the same tumour.
/// The others are mostly weak, and are in turn truncated, hit at hotspots, hit near a phosphosite, or damaged anywhere.
pub fn files(genes: &[String], drivers: &[bool], seed: u64) -> Vec<(String, String)> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let genes: Vec<Gene> = genes.iter().enumerate().map(|(index, name)| Gene::new(name, index, &mut random)).collect();
    let mutations = tumours::mutate(&genes, drivers, &mut random);
    let files = [
        ("cohort.maf", text::maf(&mutations)),
        ("reference/site_counts_hg38.tsv", text::site_counts(&genes)),
        ("reference/gene_covariates.tsv", text::covariates(&genes)),
        ("reference/proteins.tsv", text::proteins(&genes)),
        ("reference/phosphosites.tsv", text::phosphosites(&genes)),
    ];
    files.into_iter().map(|(name, text)| (name.into(), text)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    fn cohort(genes: usize, seed: u64) -> Vec<(String, String)> {
        let names: Vec<String> = (0..genes).map(|i| format!("G{i}")).collect();
        files(&names, &(0..genes).map(|i| i < 40).collect::<Vec<_>>(), seed)
    }

    fn rows(text: &str) -> impl Iterator<Item = HashMap<&str, &str>> {
        let header: Vec<&str> = text.lines().next().unwrap().split('\t').collect();
        text.lines().skip(1).map(move |line| {
            assert_eq!(line.split('\t').count(), header.len(), "{line}");
            header.iter().copied().zip(line.split('\t')).collect()
        })
    }

    #[test]
    fn the_seed_alone_decides_the_files() {
        assert!(cohort(50, 1) == cohort(50, 1) && cohort(50, 1) != cohort(50, 2));
        assert!(cohort(0, 1).iter().all(|(_, text)| text.lines().count() == 1));
    }

    #[test]
    fn the_tables_agree_with_each_other() {
        let files = cohort(300, 1);
        let proteins: HashMap<_, _> = rows(&files[3].1).map(|row| (row["gene"], row["sequence"])).collect();
        let residue = |gene, position: &str| &proteins[gene][position.parse::<usize>().unwrap() - 1..][..1];
        for row in rows(&files[0].1).filter(|row| row["Variant_Classification"] == "Missense_Mutation") {
            let change = row["HGVSp_Short"];
            assert_eq!(residue(row["Hugo_Symbol"], &change[3..change.len() - 1]), &change[2..3]);
            assert_eq!(&row["CONTEXT"][5..6], row["Reference_Allele"]);
        }
        assert!(rows(&files[4].1).all(|row| residue(row["gene"], row["position"]) == row["residue"]));
        for row in rows(&files[1].1) {
            let coding = row.iter().filter(|(name, _)| name.ends_with("sense") || name.ends_with("silent"));
            let changes: usize = coding.map(|(_, count)| count.parse::<usize>().unwrap()).sum();
            assert_eq!(changes, 9 * proteins[row["gene"]].len());
        }
    }

    #[test]
    fn a_third_of_genes_are_mutated_at_most_once() {
        let (files, mut once, mut twice) = (cohort(3000, 1), HashSet::new(), HashSet::new());
        for row in rows(&files[0].1).filter(|row| row["Variant_Classification"] != "Silent") {
            if !once.insert(row["Hugo_Symbol"]) {
                twice.insert(row["Hugo_Symbol"]);
            }
        }
        assert!((1000..2000).contains(&twice.len()), "{}", twice.len());
    }
}
