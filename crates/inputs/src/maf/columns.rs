//! Where a MAF keeps each field. GDC, MC3, Firehose and cBioPortal each have their own names.

use super::marks::MarkColumns;
use crate::{Result, Table};

const GENE: [&str; 6] = ["Hugo_Symbol", "SYMBOL", "Gene_Symbol", "gene_name", "Gene", "Entrez_Gene_Id"];
const EFFECT: [&str; 5] = ["Variant_Classification", "One_Consequence", "Consequence", "effect", "Mutation_Type"];
const SAMPLE: [&str; 7] =
    ["Tumor_Sample_Barcode", "Tumour_Sample_Barcode", "sample", "sample_id", "patient", "patient_id", "case_id"];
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
    ],
    &["t_depth", "i_t_depth", "tumor_depth", "tumour_depth", "t_total_count", "TTotCov", "i_TTotCov", "depth"],
];

/// A column that the file lacks is past the end of every row, and so reads as empty.
pub(super) const ABSENT: usize = usize::MAX;

pub(super) struct Columns {
    pub width: usize,
    pub gene: usize,
    pub effect: usize,
    pub consequence: usize,
    pub sample: usize,
    pub marks: MarkColumns,
    pub cohort: usize,
    pub build: usize,

    pub chromosome: usize,
    pub position: usize,
    pub reference: usize,
    pub alternate: usize,
    pub other_allele: usize,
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

/// Whether a table is meant as a MAF.
pub(crate) fn has_header(table: &Table) -> bool {
    table.column(&EFFECT[..1]).is_some()
        || [&GENE[..], &EFFECT, &SAMPLE].iter().all(|names| table.column(names).is_some())
}

/// Whether a cell is the name of the column that every MAF has.
pub(super) fn is_header_cell(cell: &str) -> bool {
    EFFECT[..3].iter().any(|name| name.eq_ignore_ascii_case(cell))
}

impl Columns {
    pub fn find(table: &Table) -> Result<Self> {
        let advice = "A MAF needs Hugo_Symbol, Variant_Classification and Tumor_Sample_Barcode";
        let required = |names: &[&str]| table.column(names).ok_or_else(|| table.lacks(names[0], advice));
        let optional = |names: &[&str]| table.column(names).unwrap_or(ABSENT);
        let changes = ["HGVSp_Short", "Protein_Change", "HGVSp", "amino_acid_change", "AAChange"];
        let (context, sift, polyphen) =
            (optional(&["CONTEXT", "ref_context"]), optional(&["SIFT"]), optional(&["PolyPhen"]));
        Ok(Self {
            width: table.width(),
            gene: required(&GENE)?,
            effect: required(&EFFECT)?,
            consequence: optional(&["Consequence"]),
            sample: required(&SAMPLE)?,
            marks: MarkColumns::find(table, None),
            cohort: optional(&["cohort", "project_id", "cancer_type", "tumor_type", "tumour_type"]),
            build: optional(&["NCBI_Build", "build", "genome_build"]),

            chromosome: optional(&["Chromosome", "chr", "chrom"]),
            position: optional(&["Start_Position", "position", "pos", "start"]),
            reference: optional(&["Reference_Allele", "reference", "ref", "ref_allele"]),
            alternate: optional(&["Tumor_Seq_Allele2", "Tumor_Allele", "alternate", "alt", "newbase"]),
            other_allele: optional(&["Tumor_Seq_Allele1"]),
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
