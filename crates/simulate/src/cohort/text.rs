//! The cohort's files, in the layouts of the real ones.

use oncoprop_genome::sites::{self, Counts};
use oncoprop_genome::{Effect, bases, codons};

use super::gene::{Gene, INTRON, SPLICE_SITES};
use super::mutation::Mutation;

/// `header` has the column names, separated by spaces.
fn table(header: &str, rows: impl Iterator<Item = String>) -> String {
    std::iter::once(header.replace(' ', "\t")).chain(rows).map(|line| line + "\n").collect()
}

/// As the Genomic Data Commons writes one, with only the columns that matter here.
pub fn maf(mutations: &[(usize, Mutation)]) -> String {
    let header = "Hugo_Symbol NCBI_Build Chromosome Start_Position End_Position Variant_Classification Variant_Type \
                  Reference_Allele Tumor_Seq_Allele2 Tumor_Sample_Barcode HGVSp_Short SIFT PolyPhen CONTEXT";
    let row = |(tumour, mutation): &(usize, Mutation)| {
        let Mutation { gene, position, reference, alternate, context, protein_change, .. } = mutation;
        let class = match mutation.effect {
            Effect::Silent => "Silent\tSNP",
            Effect::Missense => "Missense_Mutation\tSNP",
            Effect::Nonsense => "Nonsense_Mutation\tSNP",
            Effect::Splice => "Splice_Site\tSNP",
            Effect::Frameshift => "Frame_Shift_Del\tDEL",
            Effect::Inframe => "In_Frame_Del\tDEL",
            Effect::Nonstop => "Nonstop_Mutation\tSNP",
            Effect::StartLost => "Translation_Start_Site\tSNP",
            Effect::Noncoding => "Intron\tSNP",
        };
        let predictions = if mutation.effect == Effect::Missense { predictions(mutation.damage) } else { "\t".into() };
        let (name, chromosome, end, tumour) = (gene.name, gene.chromosome, position + reference.len() - 1, tumour + 1);
        format!(
            "{name}\tGRCh38\tchr{chromosome}\t{position}\t{end}\t{class}\t{reference}\t{alternate}\tTUMOUR{tumour:03}\t\
             {protein_change}\t{predictions}\t{context}"
        )
    };
    table(header, mutations.iter().map(row))
}

fn predictions([sift, polyphen]: [f64; 2]) -> String {
    let sift = (1.0 - sift).powi(2);
    let by_sift = if sift < 0.05 { "deleterious" } else { "tolerated" };
    let by_polyphen = match polyphen {
        ..=0.446 => "benign",
        ..=0.908 => "possibly_damaging",
        _ => "probably_damaging",
    };
    format!("{by_sift}({sift:.2})\t{by_polyphen}({polyphen:.3})")
}

pub fn site_counts(genes: &[Gene]) -> String {
    let columns = Counts::names().chain([sites::LENGTH.into()]).collect::<Vec<_>>().join(" ");
    let row = |gene: &Gene| {
        let mut counts = Counts::default();
        for (index, &codon) in gene.codons().iter().enumerate() {
            let in_cpg = [0, 1, 2].map(|offset| bases::in_cpg(&gene.bases, 3 * index + offset));
            counts.add(codons::substitutions(codon, in_cpg));
        }
        (0..gene.introns).flat_map(|_| SPLICE_SITES).for_each(|place| counts.add_splice_site(&INTRON, place));
        let counts: Vec<String> = counts.values().map(|count| count.to_string()).collect();
        format!("{}\t+\t{}\t{}", location(gene), counts.join("\t"), gene.bases.len() + 3)
    };
    table(&format!("gene chr cds_st cds_end strand {columns}"), genes.iter().map(row))
}

pub fn covariates(genes: &[Gene]) -> String {
    let row = |gene: &Gene| {
        let (expression, time) = ((13.0 + gene.expression).exp(), 500.0 * (0.35 * gene.lateness).exp());
        let gc = bases::gc_content(&gene.bases);
        let compartment = 0.015 * (gene.expression - gene.lateness);
        format!("{}\t{expression:.0}\t{time:.0}\t{gc:.4}\t{compartment:.5}", location(gene))
    };
    table("gene chr start end expression_CCLE replication_time local_GC_content HiC_compartment", genes.iter().map(row))
}

pub fn proteins(genes: &[Gene]) -> String {
    let row = |gene: &Gene| {
        let sequence: String = (0..gene.residues()).map(|place| gene.residue(place)).collect();
        let (first, last) = (gene.disorder.start + 1, gene.disorder.end);
        let disorder = if first > last { String::new() } else { format!("{first}-{last}") };
        format!("{0}\tP_{0}\t{1}\t{disorder}\t{sequence}", gene.name, sequence.len())
    };
    table("gene uniprot length disorder sequence", genes.iter().map(row))
}

pub fn phosphosites(genes: &[Gene]) -> String {
    let row = |gene: &Gene, residue: usize| {
        format!("{0}\tP_{0}\t{1}\t{2}\t2\t1\t0", gene.name, residue + 1, gene.residue(residue))
    };
    let rows = genes.iter().flat_map(|gene| gene.phosphosites.iter().map(move |&residue| row(gene, residue)));
    table("gene uniprot position residue n_compendia in_ochoa2020 known_regulatory", rows)
}

fn location(gene: &Gene) -> String {
    format!("{}\t{}\t{}\t{}", gene.name, gene.chromosome, gene.start, gene.end())
}
