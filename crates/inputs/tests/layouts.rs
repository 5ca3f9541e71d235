//! Tables of mutations that are not MAFs, and rows that are lost.

use oncoprop_inputs::{Build, Check, Options, Role, Status, Study};

use crate::mutations::maf;
use crate::support::*;
use crate::vcf::calls;

/// Cells are written with ` / ` between them.
fn table(rows: &[&str]) -> String {
    rows.iter().map(|row| row.replace(" / ", "\t") + "\n").collect()
}

fn named(pairs: &str) -> Options {
    Options { maf_columns: pairs.split(' ').map(String::from).collect(), ..Options::default() }
}

#[test]
fn older_and_rarer_terms_are_known() {
    let terms = [
        ("silent", "SYNONYMOUS_CODING SYNONYMOUS_STOP synonymous_SNV Substitution-coding_silent"),
        ("missense", "NON_SYNONYMOUS_CODING NON_SYNONYMOUS_CODING+SPLICE_SITE_REGION Substitution-Missense"),
        ("nonsense", "STOP_GAINED stopgain_SNV"),
        ("splice", "SPLICE_SITE_DONOR SPLICE_SITE_ACCEPTOR Essential_Splice"),
        ("frameshift", "FRAME_SHIFT Deletion-Frameshift"),
        ("inframe", "CODON_INSERTION CODON_CHANGE_PLUS_CODON_DELETION ITD nonframeshift_substitution"),
        ("start_lost", "START_CODON_DEL NON_SYNONYMOUS_START startloss"),
        ("noncoding", "DE_NOVO_START_OUT_FRAME FIVE_PRIME_FLANK UTR_3_PRIME START_GAINED exon_variant ncRNA_splicing"),
    ];
    for (effect, terms) in terms {
        for term in terms.split(' ') {
            let text = maf("Reference_Allele Tumor_Seq_Allele2", &[&format!("TP53 {term} S1 - GGA")]);
            assert_eq!(calls(&read(Role::Mutations, text), &["effect"]), [effect], "{term}");
        }
    }
}

#[test]
fn annovars_table_gives_regions_and_the_oldest_transcript() {
    let text = table(&[
        "Chr / Start / End / Ref / Alt / Func.refGene / Gene.refGene / ExonicFunc.refGene / AAChange.refGene / Sample",
        "17 / 10 / 10 / C / T / exonic / TP53 / nonsynonymous SNV / TP53:NM_001126115:exon1:c.G128A:p.R43H,TP53:NM_000546:exon5:c.G524A:p.R175H / S1",
        "1 / 20 / 20 / G / A / splicing / A1(NM_1:c.4+1G>A,NM_2:c.9+1G>A) / . / . / S1",
        "1 / 30 / 30 / G / A / exonic;splicing / B1;B1 / synonymous SNV / B1:NM_3:exon2:c.G9A:p.L3L / S2",
        "1 / 40 / 41 / GA / - / exonic / C1;C2 / frameshift deletion / C1:NM_4:exon2:c.1_2del:p.K7fs,C2:NM_5:exon1:c.1_2del:p.K2fs / S2",
        "1 / 50 / 50 / G / A / UTR3 / D1 / . / . / S2",
        "1 / 60 / 60 / G / A / exonic / E1 / unknown / UNKNOWN / S2",
    ]);
    let csv = text.lines().map(|line| format!("\"{}\"\n", line.replace('\t', "\",\""))).collect::<String>();
    for (name, text) in [("all.hg38_multianno.txt", &text), ("all.hg38_multianno.csv", &csv)] {
        let study = read_named(Role::Mutations, &[(name, text)]);
        let expected = [
            "A1 S1 splice _",
            "B1 S2 splice _",
            "C1 S2 frameshift 7",
            "C2 S2 frameshift 2",
            "D1 S2 noncoding _",
            "TP53 S1 missense 175",
        ];
        assert_eq!(calls(&study, &["gene", "patient", "effect", "protein_position"]), expected);
        assert_eq!(excluded(&study), ["7 E1 the annotator could not tell the effect"]);
        assert_eq!(study.build, Some(Build::Grch38));
    }
}

#[test]
fn annovars_copy_of_a_vcf_gives_its_samples_and_reads() {
    let header = "Chr / Start / End / Ref / Alt / Func.refGene / Gene.refGene / ExonicFunc.refGene / Otherinfo";
    let row = |gene: &str, samples: &str| {
        format!(
            "1 / 101 / 101 / A / - / exonic / {gene} / frameshift deletion / 0.5 / . / 30 / 1 / 100 / . / CA / CAA,C / . / PASS / DP=30 / GT:AD / {samples}"
        )
    };
    let pair = table(&[header, &row("A1", "0/0:40,0,0 / 0/1/2:20,3,10")]);
    for name in ["P1", "P1_tumor_vs_normal", "P1_T"] {
        let study = read_named(Role::Mutations, &[(&format!("{name}.hg19_multianno.txt"), &pair)]);
        assert_eq!(calls(&study, &["patient", "reference_reads", "alternate_reads"]), [format!("{name} 20 10")]);
    }
    let several =
        table(&[header, &row("A1", "0/2:9,0,9 / 0/1:9,9,0 / 0/0:9,0,0"), &row("B1", "0/0:9,0,0 / ./.:. / 2/2:0,0,9")]);
    assert_eq!(calls(&read(Role::Mutations, several), &["gene", "patient"]), ["A1 maf0:1", "B1 maf0:3"]);
}

#[test]
fn annovars_copy_of_other_columns_gives_its_samples() {
    for (model, copied) in [("refGene", "Otherinfo"), ("refGeneWithVer", "Otherinfo1 / Otherinfo2")] {
        let header =
            format!("Chr / Start / End / Ref / Alt / Gene.{model} / ExonicFunc.{model} / HDIV / HVAR / {copied}");
        let text = table(&[
            &header,
            "1 / 10 / 10 / C / T / A1 / stopgain / D / D / het / S1",
            "1 / 20 / 20 / C / T / B1 / stopgain / P / P / het / S1",
            "1 / 30 / 30 / C / T / C1 / stopgain / B / B / hom / S2",
        ]);
        assert_eq!(calls(&read(Role::Mutations, &text), &["gene", "patient"]), ["A1 S1", "B1 S1", "C1 S2"]);
        let unnamed = text.replace("\tS1", "\t1").replace("\tS2", "\t2");
        assert_eq!(calls(&read(Role::Mutations, unnamed), &["patient"]), ["maf0"; 3]);
    }
}

#[test]
fn annovars_exonic_variants_are_read_without_a_header() {
    for input in ["12 / 25 / 25 / C / T / S1", "12 25 25 C T S1"] {
        let text = table(&[&format!("line9 / nonsynonymous SNV / KRAS:NM_004985:exon2:c.G35A:p.G12D, / {input}")]);
        let study = try_read(&[(Role::Mutations, text)], &named("sample=9")).unwrap();
        let columns = ["gene", "patient", "effect", "position", "alternate", "protein_position"];
        assert_eq!(calls(&study, &columns), ["KRAS S1 missense 25 T 12"]);
        assert_notes(&study, "no splice-site mutations");
    }
}

#[test]
fn icgcs_donors_and_consequences_are_read() {
    let text = table(&[
        "icgc_donor_id / project_code / icgc_sample_id / chromosome / chromosome_start / assembly_version / mutation_type / reference_genome_allele / mutated_to_allele / total_read_count / mutant_allele_read_count / consequence_type / aa_mutation / gene_affected",
        "DO1 / PACA-AU / SA1 / 17 / 7578406 / GRCh37 / single base substitution / C / T / 40 / 12 / missense_variant / R175H / ENSG00000141510",
        "DO1 / PACA-AU / SA1 / 2 / 5000 / GRCh37 / single base substitution / C / T / 40 / 12 / intergenic_region /  / ",
    ]);
    let study = read_all(&[(Role::Mutations, &text), (Role::Symbols, HGNC)]);
    let columns = ["gene", "patient", "cohort", "effect", "position", "protein_position", "alternate_reads", "depth"];
    assert_eq!(calls(&study, &columns), ["TP53 DO1 PACA-AU missense 7578406 175 12 40"]);
    assert_eq!(rows_check(&study), Status::Passed);
}

#[test]
fn depmaps_releases_give_the_same_mutation() {
    let releases = [
        (
            Build::Grch38,
            "Chrom,Pos,Ref,Alt,VariantType,VariantInfo,HugoSymbol,ModelID\nchr1,100,CA,C,deletion,frameshift_variant&splice_region_variant,A1,ACH-1\n",
        ),
        (Build::Grch38, "Chrom,Pos,Ref,Alt,VariantInfo,HugoSymbol,DepMap_ID\nchr1,100,CA,C,FRAME_SHIFT_DEL,A1,ACH-1\n"),
        (
            Build::Grch37,
            "Hugo_Symbol,NCBI_Build,Chromosome,Start_position,Variant_Classification,Reference_Allele,Alternate_Allele,DepMap_ID\nA1,37,1,101,Frame_Shift_Del,A,-,ACH-1\n",
        ),
        (
            Build::Grch37,
            "Hugo_Symbol,NCBI_Build,Chromosome,Start_position,Variant_Classification,Reference_Allele,Tumor_Seq_Allele1,Broad_ID\nA1,37,1,101,Frame_Shift_Del,A,-,ACH-1\n",
        ),
    ];
    for (build, text) in releases {
        let study = read(Role::Mutations, text);
        let columns = ["gene", "patient", "effect", "position", "reference", "alternate"];
        assert_eq!((calls(&study, &columns), study.build), (vec!["A1 ACH-1 frameshift 101 A -".into()], Some(build)));
    }
}

#[test]
fn any_table_is_read_by_its_named_columns() {
    let text =
        table(&["Our calls", "Locus / Kind / Biopsy / Donor", "TP53 / missense / B1 / D1", "KRAS / silent / B2 / D1"]);
    let with = |pairs: &str| try_read(&[(Role::Mutations, &text)], &named(pairs));
    for pairs in ["gene=Locus effect=kind sample=3 patient=Donor", "Hugo_Symbol=Locus,effect=Kind,sample=Donor"] {
        assert_eq!(
            calls(&with(pairs).unwrap(), &["gene", "effect", "patient"]),
            ["KRAS silent D1", "TP53 missense D1"]
        );
    }
    assert_eq!(calls(&with("gene=Locus effect=Kind sample=file").unwrap(), &["gene"]), ["KRAS", "TP53"]);
    let faults = [
        ("gene", "`gene` is not a role and a column"),
        ("gen=Locus", "`gen` is not a role. The roles are gene, effect, sample"),
        ("gene=Locus gene=Kind", "`gene` is given twice"),
        ("gene=Locus effect=Type", "there is no column `Type`; the columns are `Locus`"),
        ("gene=Locus", "Column `Kind` seems to hold the effects"),
        ("gene=Locus effect=Kind", "--maf-columns sample=NAME"),
        ("gene=Locus effect=Donor sample=Biopsy", "the variant classification `D1` is not known"),
    ];
    faults.into_iter().for_each(|(pairs, cause)| assert_says(&with(pairs).unwrap_err().to_string(), cause));

    // A name applies to the files that have it, and beats a column that is known.
    let files = [(Role::Mutations, maf("Biopsy", &["A1 Silent x B1"])), (Role::Mutations, maf("", &["B1 Silent S2"]))];
    assert_eq!(calls(&try_read(&files, &named("sample=Biopsy")).unwrap(), &["patient"]), ["B1", "S2"]);
    assert_says(&error_with(&files, &named("sample=Biopsie")), "no file has a column `Biopsie`");
}

#[test]
fn mutations_without_annotation_are_told_how_to_get_it() {
    for text in ["sampleID\tchr\tpos\tref\tmut\nS1\t1\t1650\tC\tT\n", "1\t1650\t1650\tC\tT\n2\t7300\t7300\t-\tAG\n"] {
        assert_says(
            &error(Role::Mutations, text),
            "not annotated with their genes and effects. Annotate the mutations",
        );
    }
    let of_vep = table(&[
        "## ENSEMBL VARIANT EFFECT PREDICTOR v110",
        "#Uploaded_variation / Location / Allele / Gene / Feature / Consequence",
        "rs1 / 17:7675088 / T / ENSG00000141510 / ENST00000269305 / missense_variant",
    ]);
    assert_says(&error_with(&[(Role::Mutations, of_vep)], &named("sample=file")), "Run VEP again with --vcf");
    assert_says(&error(Role::Mutations, maf("", &["A1 _ S1", "B1 _ S1"])), "Annotate the mutations");
}

#[test]
fn a_sample_column_may_be_empty_only_throughout() {
    let unnamed = vec!["A1 Silent _"; 250];
    assert_eq!(rows_check(&read(Role::Mutations, maf("", &unnamed))), Status::Passed);
    let mostly = [&unnamed[..], &["B1 Silent S1"]].concat();
    assert_says(&error(Role::Mutations, maf("", &mostly)), "250 of its 251 rows cannot be used");
}

fn rows_check(study: &Study) -> Status {
    study.checks.iter().find(|finding| finding.check == Check::Rows).unwrap().status
}

#[test]
fn a_large_share_of_rows_is_never_lost_without_a_stop() {
    let with = |count: usize, row: &str| {
        let good = (count..400).map(|gene| format!("G{gene} Silent S1"));
        let rows: Vec<String> = good.chain(std::iter::repeat_n(row.to_owned(), count)).collect();
        maf("", &Vec::from_iter(rows.iter().map(String::as_str)))
    };
    assert_eq!(rows_check(&read(Role::Mutations, with(20, "A1 Odd S1"))), Status::Mended);
    let message = error(Role::Mutations, with(21, "A1 Odd S1"));
    assert_says(
        &message,
        "line 381: 21 of its 400 rows cannot be used. In 21 of them, as here, the variant classification `Odd`",
    );
    for row in ["A1 Silent", "Unknown Missense_Mutation S1", "A1 COULD_NOT_DETERMINE S1"] {
        assert_says(&error(Role::Mutations, with(100, row)), "pass --skip-check rows");
    }
    assert_says(&error(Role::Mutations, with(100, "A1,Silent,S1")), "not separated as the header's are");
    for row in ["A1 Fusion S1", "Unknown IGR S1"] {
        assert_eq!(rows_check(&read(Role::Mutations, with(100, row))), Status::Passed);
    }

    let skipping = Options { skipped_checks: vec![Check::Rows], ..Options::default() };
    for small in [maf("", &["A1 Odd S2"]), "gene\tp\nTP53\t1\n".into()] {
        let files = [(Role::Mutations, with(0, "")), (Role::Mutations, small)];
        assert!(error_with(&files, &Options::default()).starts_with("maf1"));
        let study = try_read(&files, &skipping).unwrap();
        assert_eq!((rows_check(&study), study.mutations.unwrap().num_rows()), (Status::Skipped, 400));
    }
}

#[test]
fn a_header_may_have_another_separator_than_its_rows() {
    let header = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode", "Chromosome"];
    for (above, below) in [(",", "\t"), (" ", "\t"), (";", ","), ("\t", ","), ("\t", ";"), ("\t", " ")] {
        let rows = ["A1 Silent S1 1\n", "B1 Silent S2 2\n", "C1 Silent S2 3\n"].concat().replace(' ', below);
        let study = read(Role::Mutations, format!("{}\n{rows}", header.join(above)));
        assert_eq!(calls(&study, &["gene", "chromosome"]), ["A1 1", "B1 2", "C1 3"], "{above:?} {below:?}");
    }
    let short = format!("{}\nA1\tSilent\tS1\t1\tx\nB1\tSilent\tS1\t1\tx\n", header.join(","));
    assert_says(&error(Role::Mutations, short), "line 1: the header's 4 names are separated by commas");
    assert_eq!(p_values("gene,q,p\nTP53\t0.5\t0.1\nKRAS\t1\t0.2\n"), ["KRAS 0.2", "TP53 0.1"]);
    assert_notes(&read(Role::Labels, "Significant genes\nTP53\tx\nKRAS\ty\n"), "a title above the table");
}
