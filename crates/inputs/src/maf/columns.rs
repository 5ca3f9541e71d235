//! Where a table of mutations keeps each field. GDC, MC3, Firehose, cBioPortal, ICGC and DepMap each have their own
//! names, of which the earliest here counts.

use super::effect::Term;
use super::layout::{self, Shared};
use super::marks::MarkColumns;
use crate::values::Header;
use crate::{Result, Table};

const GENE: [&str; 12] = [
    "Hugo_Symbol",
    "SYMBOL",
    "Gene_Symbol",
    "gene_name",
    "hgnc_symbol",
    "Gene",
    "gene_affected",
    "Entrez_Gene_Id",
    "Ensembl_Gene_ID",
    "gene_id",
    "ANN[*].GENE",
    "ANN[0].GENE",
];
pub(super) const EFFECT: [&str; 14] = [
    "Variant_Classification",
    "One_Consequence",
    "Consequence",
    "consequence_type",
    "VariantInfo",
    "effect",
    "Mutation_Type",
    "var_class",
    "Mutation_Description",
    "ANN[*].EFFECT",
    "ANN[0].EFFECT",
    "variant_effect",
    "annotation",
    "impact",
];
const SAMPLE: [&str; 19] = [
    "Tumor_Sample_Barcode",
    "Tumour_Sample_Barcode",
    "sample",
    "sample_id",
    "sample_name",
    "tumor_sample",
    "tumour_sample",
    "icgc_sample_id",
    "icgc_specimen_id",
    "ModelID",
    "DepMap_ID",
    "Broad_ID",
    "ProfileID",
    "SequencingID",
    "patient",
    "patient_id",
    "case_id",
    "icgc_donor_id",
    "donor_id",
];
const POSITION: [&str; 6] = ["Start_Position", "position", "pos", "start", "chromosome_start", "start_pos"];
const REFERENCE: [&str; 6] =
    ["Reference_Allele", "reference", "ref", "ref_allele", "reference_genome_allele", "mutated_from_allele"];
const ALTERNATE: [&str; 10] = [
    "Tumor_Seq_Allele2",
    "Tumor_Allele",
    "alternate",
    "alt",
    "newbase",
    "Alternate_Allele",
    "alt_allele",
    "mutated_to_allele",
    "mut",
    "Tumor_Seq_Allele1",
];
/// The tumour's reads with the reference allele, with the other, and in all.
const READS: [&[&str]; 3] = [
    &[
        "t_ref_count",
        "i_t_ref_count",
        "tumor_ref_count",
        "tumour_ref_count",
        "tumor_ref_reads",
        "tumors_ref_reads",
        "t_ref_reads",
        "TumorRefReads_WU",
        "i_TumorRefReads_WU",
        "ref_count",
        "ref_counts",
        "reference_reads",
    ],
    &[
        "t_alt_count",
        "i_t_alt_count",
        "tumor_alt_count",
        "tumour_alt_count",
        "tumor_alt_reads",
        "tumor_var_reads",
        "tumors_var_reads",
        "t_alt_reads",
        "TumorVarReads_WU",
        "i_TumorVarReads_WU",
        "TVarCov",
        "i_TVarCov",
        "alt_count",
        "var_counts",
        "alternate_reads",
        "mutant_allele_read_count",
    ],
    &[
        "t_depth",
        "i_t_depth",
        "tumor_depth",
        "tumour_depth",
        "t_total_count",
        "TTotCov",
        "i_TTotCov",
        "depth",
        "total_read_count",
        "DP",
    ],
];

/// A column that the file lacks is past the end of every row, and so reads as empty.
pub(super) const ABSENT: usize = usize::MAX;

pub(super) struct Columns {
    pub width: usize,
    pub gene: usize,
    pub effect: usize,
    pub consequence: usize,
    pub sample: usize,
    /// Whether any of the first rows names its sample.
    pub names_samples: bool,
    pub marks: MarkColumns,
    pub cohort: usize,
    pub build: usize,
    pub values: Header,

    pub chromosome: usize,
    pub position: usize,
    pub reference: usize,
    pub alternate: usize,
    pub other_allele: usize,
    /// Whether the alleles may be as a VCF has them.
    pub may_be_padded: bool,
    pub context: usize,
    pub protein_changes: Vec<usize>,
    pub protein_position: usize,
    pub amino_acids: usize,
    pub sift: usize,
    pub polyphen: usize,
    pub reads: [usize; 3],
    /// Whether there is a context or an impact score to store for each row.
    pub has_annotations: bool,
}

/// Whether a table's header is that of annotated mutations.
pub(super) fn has_header(table: &Table) -> bool {
    table.column(&EFFECT[..1]).is_some()
        || [&GENE[..], &EFFECT[..9], &SAMPLE].iter().all(|names| table.column(names).is_some())
}

/// Whether it is that of mutations, annotated or not.
pub(super) fn names_alleles(table: &Table) -> bool {
    [&POSITION[..], &REFERENCE, &ALTERNATE].iter().all(|names| table.column(names).is_some())
}

pub(super) fn sample(table: &Table) -> Option<usize> {
    table.column(&SAMPLE)
}

/// Whether a cell is the name of the column that every table of mutations has.
pub(super) fn is_header_cell(cell: &str) -> bool {
    EFFECT[..5].iter().any(|name| name.eq_ignore_ascii_case(cell))
}

/// The vaguer names are also given to other things, such as `SNP` or `HIGH`, so their values must bear them out.
fn effect(table: &Table) -> Option<usize> {
    let has_terms = |&column: &usize| {
        table.preview().next().is_none() || table.values(column).any(|cell| Term::parse(cell).is_some())
    };
    let vague = || EFFECT[5..].iter().filter_map(|name| table.column(&[name])).find(has_terms);
    table.column(&EFFECT[..5]).or_else(vague)
}

impl Columns {
    /// `table` must have the user's names applied.
    pub fn find(table: &Table, Shared { named, division, .. }: &Shared) -> Result<Self> {
        let gene = table.column(&GENE).ok_or_else(|| layout::lacks(table, "gene", GENE[0]))?;
        let effect = effect(table).ok_or_else(|| layout::lacks(table, "effect", EFFECT[0]))?;
        let sample = if named.is_sample_the_file() && table.column(&["file"]).is_none() {
            ABSENT
        } else {
            sample(table).ok_or_else(|| layout::lacks(table, "sample", SAMPLE[0]))?
        };
        let optional = |names: &[&str]| table.column(names).unwrap_or(ABSENT);
        let changes = [
            "HGVSp_Short",
            "Protein_Change",
            "HGVSp",
            "amino_acid_change",
            "AAChange",
            "aa_mutation",
            "Mutation_AA",
            "ANN[*].HGVS_P",
            "ANN[0].HGVS_P",
        ];
        let (context, sift, polyphen) =
            (optional(&["CONTEXT", "ref_context"]), optional(&["SIFT"]), optional(&["PolyPhen"]));
        Ok(Self {
            width: table.width(),
            gene,
            effect,
            consequence: optional(&["Consequence"]),
            sample,
            names_samples: table.values(sample).next().is_some(),
            marks: MarkColumns::find(table, table.column(&["patient"]).filter(|_| named.has("patient"))),
            cohort: optional(&["cohort", "project_id", "project_code", "cancer_type", "tumor_type", "tumour_type"]),
            build: optional(&["NCBI_Build", "build", "genome_build", "assembly_version"]),
            values: Header::of(table, division),

            chromosome: optional(&["Chromosome", "chr", "chrom"]),
            position: optional(&POSITION),
            reference: optional(&REFERENCE),
            alternate: optional(&ALTERNATE),
            other_allele: optional(&["Tumor_Seq_Allele1"]),
            may_be_padded: table.column(&REFERENCE[..1]).is_none() || named.has(REFERENCE[0]),
            context,
            protein_changes: changes.iter().filter_map(|name| table.column(&[name])).collect(),
            protein_position: optional(&["Protein_position"]),
            amino_acids: optional(&["Amino_acids"]),
            sift,
            polyphen,
            reads: READS.map(optional),
            has_annotations: [context, sift, polyphen] != [ABSENT; 3],
        })
    }
}
