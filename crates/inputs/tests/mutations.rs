use oncoprop_inputs::{Build, Options, Role, Study};

use crate::support::*;

/// A MAF with the three columns it needs and `more`. Cells are written with spaces, and `_` is an empty one.
pub fn maf(more: &str, rows: &[&str]) -> String {
    let header = format!("Hugo_Symbol Variant_Classification Tumor_Sample_Barcode {more}");
    let line = |row: &str| {
        row.split_whitespace().map(|cell| if cell == "_" { "" } else { cell }).collect::<Vec<_>>().join("\t") + "\n"
    };
    line(&header) + &rows.iter().map(|row| line(row)).collect::<String>()
}

fn fields(study: &Study, names: &[&str]) -> Vec<String> {
    select(study.mutations.as_ref().unwrap(), names)
}

/// Checks what the cells of `more` give in `columns`.
#[track_caller]
fn assert_reads(more: &str, columns: &[&str], cases: &[(&str, &str)]) {
    for (cells, expected) in cases {
        let study = read(Role::Mutations, maf(more, &[&format!("TP53 Missense_Mutation S1 {cells}")]));
        assert_eq!(fields(&study, columns), [*expected], "{cells}");
    }
}

proptest::proptest! {
    #[test]
    fn padding_changes_no_cell(
        position in "[0-9]{1,10}[:/.]?",
        change in "p\\.[A-Z*a@\\[]?[0-9]{1,5}[A-Z*=a:/]{0,2}",
        allele in "[ACGT]{1,2}(A{29,31}[CG])?",
    ) {
        let study = |pad: &str| {
            let row = format!("TP53\tSilent\tS2\t{pad}{position}\t{pad}{change}\t{pad}{allele}\n");
            read(Role::Mutations, maf("Start_Position Protein_Change Reference_Allele", &["TP53 Silent S1 1 p.G1D A"]) + &row)
        };
        proptest::prop_assert_eq!(study("").mutations, study("\u{a0}").mutations);
    }
}

#[test]
fn a_row_gives_every_field() {
    let study = read(Role::Mutations, format!("#version gdc-1.0.0\n#contigs chr1,chr2\n{}", SAMPLES[7].1));
    let table = study.mutations.as_ref().unwrap();
    let expected = [
        "KRAS TCGA-AA-0001 maf0 missense 12 25245350 C T CGCCACCAGCT 12 G D 0.01 _ _ _ _",
        "TP53 TCGA-AA-0002 maf0 frameshift 17 7674220 C - _ 248 R _ _ _ _ _ _",
    ];
    assert_eq!((rows(table), study.build), (expected.map(String::from).to_vec(), Some(Build::Grch38)));
    let types = ["position", "protein_position", "sift", "context"].map(|name| table[name].data_type().to_string());
    assert_eq!(types, ["Int64", "Int32", "Float64", "Utf8"]);
}

#[test]
fn classifications_and_vep_terms_give_the_same_effects() {
    let terms = [
        ("silent", "Silent synonymous_variant splice_region_variant&synonymous_variant"),
        ("missense", "Missense_Mutation missense_variant missense_variant,splice_region_variant"),
        ("nonsense", "Nonsense_Mutation stop_gained NMD_transcript_variant;stop_gained"),
        ("nonstop", "Nonstop_Mutation stop_lost Stop_Codon_Del"),
        ("start_lost", "Translation_Start_Site start_lost Start_Codon_SNP"),
        ("splice", "Splice_Site splice_acceptor_variant splice_donor_variant&intron_variant"),
        ("frameshift", "Frame_Shift_Del Frame_Shift_Ins frameshift_variant"),
        ("inframe", "In_Frame_Del inframe_insertion protein_altering_variant"),
        ("noncoding", "3'UTR 5'Flank IGR Intron RNA Splice_Region 5_prime_UTR_variant De_novo_Start_InFrame"),
    ];
    for (effect, term) in terms.into_iter().flat_map(|(effect, terms)| terms.split(' ').map(move |term| (effect, term)))
    {
        let study =
            read(Role::Mutations, maf("Reference_Allele Tumor_Seq_Allele2", &[&format!("TP53 {term} S1 - GGA")]));
        assert_eq!(fields(&study, &["effect"]), [effect], "{term}");
    }
    let study =
        read(Role::Mutations, maf("Consequence", &["A1 Splice_Region S1 synonymous_variant", "B1 _ S1 stop_gained"]));
    assert_eq!(fields(&study, &["effect"]), ["silent", "nonsense"]);
}

#[test]
fn chromosomes_have_one_spelling() {
    let cases = [
        ("chrX", "X"),
        ("X", "X"),
        ("23", "X"),
        ("24", "Y"),
        ("chrM", "MT"),
        ("Chr07", "7"),
        ("10", "10"),
        ("NA", "_"),
    ];
    assert_reads("Chromosome", &["chromosome"], &cases);
}

#[test]
fn a_rounded_position_is_dropped_and_its_mutation_kept() {
    let cases =
        [("7577120", "7577120"), ("7,577,120", "7577120"), ("7577120.0", "7577120"), ("7.577120E+06", "7577120")];
    assert_reads("Start_position", &["position"], &cases);
    let study = read(Role::Mutations, maf("Start_Position", &["A1 Silent S1 2.01E+08", "A1 Silent S1 2.01E+08"]));
    assert_eq!(fields(&study, &["gene", "position"]), ["A1 _", "A1 _"]);
    assert_notes(&study, "rounded 2 positions to a form such as 2.01E+08, first on line 2");
}

#[test]
fn the_variant_allele_is_the_one_that_differs() {
    let cases = [("C C T", "C T"), ("C T C", "C T"), ("c _ tg", "C TG"), ("TRUE TRUE -", "T -"), ("C C C", "C _")];
    assert_reads("Reference_Allele Tumor_Seq_Allele1 Tumor_Seq_Allele2", &["reference", "alternate"], &cases);
}

#[test]
fn protein_changes_are_read_in_each_notation() {
    let columns = ["protein_position", "residue", "new_residue"];
    let cases = [
        ("p.R175H", "175 R H"),
        ("R175H", "175 R H"),
        ("ENSP00000269305.4:p.Arg175His", "175 R H"),
        ("p.(Arg213Ter)", "213 R *"),
        ("p.R213*", "213 R *"),
        ("p.G262=", "262 G G"),
        ("p.*142Sext*9", "142 * S"),
        ("p.P408Afs*99", "408 P _"),
        ("p.H57_S58delinsQ", "57 H _"),
        ("p.X200_splice", "200 _ _"),
        ("p.718_718N>KY", "718 _ _"),
        ("e12-1", "_ _ _"),
        ("p.R99999999999H", "_ _ _"),
    ];
    assert_reads("Protein_Change", &columns, &cases);
    assert_reads(
        "Protein_position Amino_acids",
        &columns,
        &[("175/393 R/H", "175 R H"), ("12 G", "12 G G"), ("7-8/99 -/X", "7 _ _")],
    );
}

#[test]
fn context_is_given_only_where_it_is_centred() {
    let cases = [("C aaCgt", "AACGT"), ("C ttttttaaaaCgggggttttt", "TAAAACGGGGG"), ("- AACGT", "_"), ("G AACGT", "_")];
    assert_reads("Reference_Allele CONTEXT", &["context"], &cases);
}

#[test]
fn several_aliquots_count_once() {
    let rows = [
        "A1 Silent TCGA-AA-0001-01A-11D 1 5",
        "A1 Silent TCGA.AA.0001.01B 1 5",
        "A1 Silent TCGA-AA-0001-06A 1 6",
        "A1 Silent TCGA-AA-0002-01A 1 5",
    ];
    let study = read(Role::Mutations, maf("Chromosome Start_Position", &rows));
    assert_eq!(fields(&study, &["patient", "position"]), ["TCGA-AA-0001 5", "TCGA-AA-0001 6", "TCGA-AA-0002 5"]);
    assert_eq!(excluded(&study), ["3 A1 the patient already has this mutation, from another aliquot or row"]);
    let others = maf("case_id", &["A1 Silent P-0000004-T01-IM3 _", "A1 Silent C3L-1-03 case7", "A1 Silent tumour-2 _"]);
    assert_eq!(fields(&read(Role::Mutations, others), &["patient"]), ["P-0000004", "case7", "tumour-2"]);
}

#[test]
fn cases_whose_samples_have_one_name_stay_apart() {
    let rows = ["A1 Silent TUMOR case1 5", "A1 Silent TUMOR case2 5", "A1 Silent TUMOR _ 5", "A1 Silent TUMOR case1 6"];
    let study = read(Role::Mutations, maf("case_id Start_Position", &rows));
    assert_eq!(fields(&study, &["patient"]), ["case1", "case1", "case2", "maf0"]);
    // Nor is one row's patient taken for another row's sample.
    let study = read(Role::Mutations, maf("patient case_id", &["A1 Silent S1 P1 _", "A1 Silent P1 _ case2"]));
    assert_eq!(fields(&study, &["patient"]), ["P1", "case2"]);
}

#[test]
fn read_counts_are_kept_and_junk_among_them_is_passed_over() {
    let rows = [
        "A1 Silent S1 30 0 30",
        "A1 Silent S2 12.0 NA 1e2",
        "A1 Silent S3 3|4 -1 2.5",
        "A1 Silent S4 x Inf 99999999999",
        "A1 Silent S5 12,0 <5 100%",
    ];
    for header in ["t_ref_count t_alt_count t_depth", "tumor_ref_reads i_t_alt_count TUMOR_DEPTH"] {
        let study = read(Role::Mutations, maf(header, &rows));
        let counts = fields(&study, &["reference_reads", "alternate_reads", "depth"]);
        assert_eq!(counts, ["30 0 30", "12 _ 100", "_ _ _", "_ _ _", "_ _ _"]);
    }
    let joined = maf("", &["A1 Silent S1"]) + &maf("t_alt_count", &["A1 Silent S2 7"]) + &maf("", &["A1 Silent S3"]);
    assert_eq!(fields(&read(Role::Mutations, joined), &["alternate_reads"]), ["_", "7", "_"]);
}

#[test]
fn joined_files_may_repeat_or_change_the_header() {
    let first = maf("", &["A1 Silent S1"]);
    let other = "#version 2.4\nTumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\nS2\tB1\tSilent\n";
    let study = read(Role::Mutations, format!("{first}{first}{other}{}", maf("", &["C1 Silent S3"])));
    assert_eq!(fields(&study, &["gene", "patient"]), ["A1 S1", "A1 S1", "B1 S2", "C1 S3"]);
    assert_eq!(study.reports()[0].rows_read, 4);
}

#[test]
fn a_joined_file_of_one_row_is_not_taken_for_the_title_of_the_next() {
    let second = "Entrez_Gene_Id\tHugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n1\tB1\tSilent\tS2\n";
    let study = read(Role::Mutations, maf("Chromosome", &["A1 Silent S1 7"]) + second);
    assert_eq!(fields(&study, &["gene", "patient"]), ["A1 S1", "B1 S2"]);
}

#[test]
fn ragged_nameless_and_germline_rows_are_accounted_for() {
    let rows = [
        "A1 Silent S1",
        "B1 Silent S1 Somatic extra",
        "C1 Silent",
        "D1",
        "Unknown IGR S1",
        "E1 Odd S1",
        "F1 Silent S1 Germline",
    ];
    let study = read(Role::Mutations, maf("Mutation_Status", &rows));
    assert_eq!(fields(&study, &["gene"]), ["A1", "B1"]);
    let expected = [
        "4 C1 the row is cut short, or names no sample",
        "5 D1 the row is cut short, or has no variant classification",
        "6 Unknown no gene is named",
        "7 E1 the variant classification `Odd` is not known",
        "8 F1 not somatic: the mutation status is Germline",
    ];
    assert_eq!(excluded(&study), expected);
    assert_notes(&study, "more cells than the header has names in 1 row, first on line 3");
}

#[test]
fn a_sample_without_mutations_is_fine_unless_it_is_all_there_is() {
    let (header_only, full) = (format!("#version 1\n{}", maf("", &[])), maf("", &["A1 Silent S1"]));
    let study = read_all(&[(Role::Mutations, &header_only), (Role::Mutations, ""), (Role::Mutations, &full)]);
    assert_notes(&study, "2 MAFs without any mutation: maf0, maf1");
    assert_says(&error(Role::Mutations, header_only), "no mutations");
}

#[test]
fn builds_must_agree() {
    let on = |build: &str| (Role::Mutations, maf("NCBI_Build", &[&format!("A1 Silent S1 {build}")]));
    let (default, grch38) = (Options::default(), Options { build: Some(Build::Grch38), ..Options::default() });
    assert_eq!(try_read(&[on("hg19"), on("37"), on("GRCh37")], &default).unwrap().build, Some(Build::Grch37));
    assert_says(
        &error_with(&[on("37"), on("GRCh38")], &default),
        "maf1, line 2: genome builds are mixed: this row is on GRCh38, but line 2 of maf0",
    );
    assert_says(
        &error(Role::Mutations, maf("NCBI_Build", &["A1 Silent S1 36", "B1 Silent S1 37"])),
        "line 3: genome builds are mixed",
    );
    assert_says(&error_with(&[on("GRCm38")], &default), "`GRCm38` is not GRCh37");
    assert_says(&error_with(&[on("37")], &grch38), "but --build says GRCh38");

    assert_notes(&try_read(&[on("_")], &default).unwrap(), "no genome build is stated, so GRCh37 is assumed");
    assert_says(&error_with(&[on("_"), on("38")], &default), "Pass --build GRCh38");
    assert_eq!(try_read(&[on("_"), on("38")], &grch38).unwrap().build, Some(Build::Grch38));
}

#[test]
fn files_given_by_mistake_are_named() {
    let alignment = "a score=23262.0\ns hg18.chr7 27578828 38 + 158545518 AAA-GGG\n";
    assert_says(&error(Role::Mutations, format!("##maf version=1\n{alignment}")), "Multiple Alignment Format");
    assert_says(&error(Role::Mutations, alignment), "Multiple Alignment Format");
    assert_says(&error(Role::Mutations, "gene\tp\nTP53\t0.1\n"), "there is no column `Variant_Classification`");
    assert_says(&error(Role::Scores, SAMPLES[7].1), "Give it with --maf");
}

#[test]
fn a_cohort_is_a_column_a_file_or_a_folder() {
    let (two, one) = (maf("", &["A1 Silent S1", "A1 Silent S2"]), maf("", &["A1 Silent S3"]));
    let files = [
        ("data/TCGA.BRCA.maf.gz", &*two),
        ("luad_tcga/data_mutations.txt", &two.replace("Silent\tS", "Silent\tS2")),
        ("gbm/092b188e-b921-4a01-8142-241ea3f4bea2/7693b20e.wxs.maf.gz", &one),
        ("all.maf", &maf("project_id", &["A1 Silent S4 TCGA-OV"])),
    ];
    let mut cohorts = fields(&read_named(Role::Mutations, &files), &["cohort"]);
    cohorts.dedup();
    assert_eq!(cohorts, ["TCGA.BRCA", "luad_tcga", "gbm", "TCGA-OV"]);
}
