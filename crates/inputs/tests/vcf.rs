use oncoprop_inputs::{Build, Options, Role, Study};

use crate::support::*;

const CSQ: &str = "##INFO=<ID=CSQ,Number=.,Type=String,Description=\"Consequence annotations from Ensembl VEP. Format: \
    Allele|Consequence|SYMBOL|Feature|HGVSp|CANONICAL|SIFT|gnomADe_AF\">\n";
const ANN: &str = "##INFO=<ID=ANN,Number=.,Type=String,Description=\"Functional annotations: 'Allele | Annotation | \
    Annotation_Impact | Gene_Name | Gene_ID | Feature_Type | Feature_ID | Transcript_BioType | Rank | HGVS.c | HGVS.p' \">\n";

/// Columns are written with spaces. A record has no ID and QUAL, and a filter only where it is not PASS.
pub fn vcf(header: &str, samples: &str, records: &[impl AsRef<str>]) -> String {
    let format = if samples.is_empty() { "" } else { "FORMAT" };
    let names = format!("#CHROM POS ID REF ALT QUAL FILTER INFO {format} {samples}");
    let mut text = format!("##fileformat=VCFv4.2\n{header}{}\n", Vec::from_iter(names.split_whitespace()).join("\t"));
    for record in records {
        let mut cells: Vec<&str> = record.as_ref().split(' ').collect();
        if !cells[4].contains('=') {
            cells.insert(4, ".");
        } else {
            cells.splice(4..4, [".", "PASS"]);
        }
        cells.insert(2, ".");
        text += &(cells.join("\t") + "\n");
    }
    text
}

/// A substitution in the gene `G{place}`, with the FORMAT and the samples of `calls`.
fn snv(place: usize, calls: &str) -> String {
    format!("1 {place}000 C T CSQ=T|missense_variant|G{place}||||| {calls}")
}

pub fn lone_tumour(name: &str) -> String {
    vcf(CSQ, name, &[snv(1, "GT 0/1")])
}

/// In no order, since that of the table is not the file's.
pub fn calls(study: &Study, names: &[&str]) -> Vec<String> {
    let mut rows = select(study.mutations.as_ref().unwrap(), names);
    rows.sort();
    rows
}

fn read_calls(text: impl AsRef<[u8]>, names: &[&str]) -> Vec<String> {
    calls(&read(Role::Mutations, text), names)
}

#[test]
fn the_most_severe_transcript_counts_and_ties_go_to_the_canonical_one() {
    let mut transcripts = [
        "T|upstream_gene_variant|WRAP53|ENST1||YES||",
        "T|missense_variant|TP53|ENST2|ENSP2:p.Arg43His||tolerated(0.4)|",
        "T|missense_variant&splice_region_variant|TP53|ENST3|ENSP3:p.Arg175His|YES|deleterious(0.01)|",
        "T|intron_variant|TP53|ENST4||||",
        "T|missense_variant|OVER1|ENST5|ENSP5:p.Leu9Pro|||",
    ];
    for _ in 0..transcripts.len() {
        transcripts.rotate_left(1);
        let text = vcf(CSQ, "S1", &[format!("chr17 7675088 C T DP=9;CSQ={} GT 0/1", transcripts.join(","))]);
        let columns = ["gene", "patient", "effect", "chromosome", "protein_position", "residue", "new_residue", "sift"];
        let expected = ["OVER1 S1 missense 17 9 L P _", "TP53 S1 missense 17 175 R H 0.01"];
        assert_eq!(read_calls(text, &columns), expected);
    }
}

#[test]
fn each_annotator_gives_the_same_mutation() {
    let funcotator = "##INFO=<ID=FUNCOTATION,Number=A,Type=String,Description=\"Funcotation fields are: \
        Gencode_43_hugoSymbol|Gencode_43_variantClassification|Gencode_43_proteinChange\">\n";
    let ann = "ANN=T|structural_interaction_variant|HIGH|KRAS|E1|interaction|4DSN|protein_coding|2/6|c.35G>A|,\
        T|missense_variant|MODERATE|KRAS|E1|transcript|ENST1|protein_coding|2/6|c.35G>A|p.Gly12Asp";
    let cases = [
        (CSQ, "CSQ=T|missense_variant|KRAS|ENST1|p.Gly12Asp|||"),
        (&CSQ.replace("CSQ", "vep"), "SOMATIC;;vep=T|missense_variant|KRAS|ENST1|p.Gly12Asp|||;"),
        (ANN, ann),
        ("", ann),
        (
            "",
            "EFF=INTRON(MODIFIER||||9|KRAS||CODING|T2|1|1),NON_SYNONYMOUS_CODING(MODERATE|MISSENSE|gGt/gAt|G12D|189|KRAS||CODING|T1|2|1)",
        ),
        (funcotator, "FUNCOTATION=[KRAS|FIVE_PRIME_UTR|]#[KRAS|MISSENSE|p.G12D]"),
        (
            "",
            "Func.refGene=exonic;Gene.refGene=KRAS;ExonicFunc.refGene=nonsynonymous_SNV;AAChange.refGene=KRAS:NM_1:exon2:c.G35A:p.G12D;ALLELE_END",
        ),
    ];
    for (header, info) in cases {
        let text = vcf(header, "S1", &[format!("12 25245350 C T {info} GT 0/1")]);
        assert_eq!(
            read_calls(text, &["gene", "effect", "protein_position", "new_residue"]),
            ["KRAS missense 12 D"],
            "{info}"
        );
    }
}

#[test]
fn an_escaped_separator_moves_no_value() {
    let funcotator = "##INFO=<ID=FUNCOTATION,Number=A,Type=String,Description=\"Funcotation fields are: \
        Gencode_43_hugoSymbol|Gencode_43_variantClassification|ClinVar_CLNDN|gnomAD_exome_AN|gnomAD_exome_AF\">\n";
    let records = [
        "12 100 C T FUNCOTATION=[KRAS|MISSENSE|Carcinoma_%7C_Leukaemia|1|] GT 0/1",
        "17 100 C T FUNCOTATION=[TP53|MISSENSE|Carcinoma_%7C_Leukaemia||1e-5_%7C_0.3] GT 0/1",
    ];
    assert_eq!(read_calls(vcf(funcotator, "S1", &records), &["gene"]), ["KRAS"]);
    for (change, residue) in [("ENSP1:p.Leu9%3D", "9"), ("ENST1:c.27G>A(p.%3D)", "_")] {
        let record = format!("1 100 C T CSQ=T|synonymous_variant|A1|ENST1|{change}||| GT 0/1");
        assert_eq!(read_calls(vcf(CSQ, "S1", &[record]), &["protein_position"]), [residue]);
    }
}

#[test]
fn padded_alleles_take_the_form_of_a_maf() {
    let cases = [
        ("CAG C", "101 AG -"),
        ("C CTT", "100 - TT"),
        ("CAA CA", "101 A -"),
        ("CAT TAT", "100 C T"),
        ("CAT CGG", "101 AT GG"),
        ("AC C", "100 A -"),
        ("ca cgt", "101 A GT"),
    ];
    for (alleles, expected) in cases {
        let text = vcf(CSQ, "S1", &[format!("1 100 {alleles} CSQ=-|frameshift_variant|A1||||| GT 0/1")]);
        assert_eq!(read_calls(text, &["position", "reference", "alternate"]), [expected]);
    }
}

#[test]
fn each_of_several_alleles_has_its_own_annotation_and_samples() {
    let (lost, gained) = ("frameshift_variant|A1|||||", "inframe_insertion|A1|||||");
    let numbered = CSQ.replace("Format: Allele", "Format: ALLELE_NUM");
    for (header, first, second) in [(CSQ, "-", "AAAA"), (CSQ, "C", "CAAAA"), (CSQ, "-", "AAA"), (&numbered, "1", "2")] {
        let record = format!(
            "1 100 CA C,CAAAA,* CSQ={second}|{gained},{first}|{lost} GT:AD 0/1:9,4,0,0 0|2:8,0,5,0 0/3:7,0,0,6"
        );
        let found =
            read_calls(vcf(header, "S1 S2 S3", &[record]), &["patient", "effect", "alternate", "alternate_reads"]);
        assert_eq!(found, ["S1 frameshift - 4", "S2 inframe AAA 5"], "{second}");
    }
    // Where the first bases differ, VEP trims none.
    let record = "1 100 G T,GT CSQ=T|missense_variant|A1|||||,GT|frameshift_variant|A1||||| GT 0/1 0/2 0/0";
    assert_eq!(read_calls(vcf(CSQ, "S1 S2 S3", &[record]), &["patient", "effect"]), ["S1 missense", "S2 frameshift"]);
}

#[test]
fn a_record_may_have_been_split_or_merged_after_its_annotation() {
    let both = "CSQ=A|stop_gained|A1|||||,T|synonymous_variant|A1|||||";
    let split = [format!("1 100 C A {both} GT 0/1 0/0 0/0"), format!("1 100 C T {both} GT 0/0 0/1 0/0")];
    assert_eq!(read_calls(vcf(CSQ, "S1 S2 S3", &split), &["patient", "effect"]), ["S1 nonsense", "S2 silent"]);
    let merged = ["1 100 C A,T CSQ=A|stop_gained|A1||||| GT 0/1 0/2 0/1".to_owned(), snv(2, "GT 0/0 0/0 0/1")];
    assert_says(&error(Role::Mutations, vcf(CSQ, "S1 S2 S3", &merged)), "Annotate the VCF after merging");
}

#[test]
fn each_callers_tumour_and_reads_are_found() {
    let stated = "##SAMPLE=<ID=NORMAL,NAME=b>\n##SAMPLE=<ID=TUMOR,NAME=a>\n";
    let cases = [
        ("##normal_sample=b\n##tumor_sample=a\n", "a b", "GT:AD:DP 0/1:20,10:31 0/0:40,0:40"),
        ("##tumor_sample=a\n", "b a", "GT:AD:DP 0/0:40,0:40 0/1:20,10:31"),
        ("##PEDIGREE=<Derived=a,Original=b>\n", "b a", "GT:RO:AO:DP 0/0:40:0:40 0/1:20:10:31"),
        ("##TUMOR=\"Sample=a,File=a.bam\"\n", "TUMOR NORMAL", "GT:DP:AD:SS 0/1:31:20,10:2 0/0:40:40,0:."),
        (stated, "NORMAL TUMOR", "DP:AU:CU:GU:TU 40:0,0:40,41:0,0:0,0 31:1,1:20,22:0,0:10,12"),
        (stated, "NORMAL TUMOR", "DP:TAR:TIR 40:40,41:0,0 31:20,22:10,12"),
        (stated, "NORMAL TUMOR", "GT:DP:RD:AD:FREQ 0/0:40:40:0:0% 0/1:31:20:10:33.3%"),
        (stated, "NORMAL TUMOR", "GT:DP:DP4:BCOUNT 0/0:40:20,20,0,0:0,40,0,0 0/1:31:10,10,6,5:1,20,0,10"),
        (stated, "NORMAL TUMOUR", "GT:DP:FCZ:FTZ:RCZ:RTZ 0|0:40:20:0:20:0 0|1:31:12:4:8:6"),
        ("", "b a", "GT:AD:DP 0/0:40,0:40 0/1:20,10:31"),
    ];
    for (header, samples, values) in cases {
        let study = read(Role::Mutations, vcf(&format!("{CSQ}{header}"), samples, &[snv(1, values)]));
        let found = calls(&study, &["patient", "reference_reads", "alternate_reads", "depth"]);
        assert_eq!(found, ["a 20 10 31"], "{values}");
        assert_says(&study.reports()[0].format, "1 tumour and 1 normal");
    }
}

#[test]
fn a_normal_is_never_a_patient() {
    let records = [snv(1, "GT 0/1 0/0"), snv(2, "GT 0/0 0/1")];
    let pairs = [
        ("P1_N P1_T", "P1_T"),
        ("N7 T7", "T7"),
        ("P1-blood P1", "P1"),
        ("p1Normal x", "x"),
        ("TCGA-AA-0001-10A TCGA-AA-0001-01A", "TCGA-AA-0001"),
    ];
    for (samples, tumour) in pairs {
        assert_eq!(read_calls(vcf(CSQ, samples, &records), &["gene", "patient"]), [format!("G2 {tumour}")]);
    }
    for samples in ["A B", "N1 N2", "A_blood B_blood"] {
        assert_eq!(read_calls(vcf(CSQ, samples, &records), &["gene"]), ["G1", "G2"], "{samples}");
    }
    assert_eq!(read_calls(lone_tumour("P1_tumor_vs_normal"), &["gene"]), ["G1"]);
    let options = Options { maf_columns: vec!["normal=B".into()], ..Options::default() };
    let study = try_read(&[(Role::Mutations, vcf(CSQ, "A B", &records))], &options).unwrap();
    assert_eq!(calls(&study, &["gene", "patient"]), ["G1 A"]);
}

#[test]
fn an_unnamed_pair_is_told_by_all_its_records() {
    let run = |places: std::ops::Range<usize>, values: &'static str| places.map(move |place| snv(place, values));
    let records: Vec<String> = run(1..300, "GT 0/1 0/0").chain(run(300..400, "GT 0/0 0/1")).collect();
    assert_says(&read(Role::Mutations, vcf(CSQ, "A B", &records)).reports()[0].format, "2 tumours");
    let records: Vec<String> = run(1..30, "GT 0/1 0/0").chain(run(30..40, "GT 0/1 0/1")).collect();
    assert!(read_calls(vcf(CSQ, "A B", &records), &["patient"]).iter().all(|patient| patient == "A"));
}

#[test]
fn among_several_samples_the_genotype_or_else_the_reads_decide() {
    let records = [
        snv(1, "GT:AD 0/1:9,5 0/0:30,1 ./.:. ."),
        snv(2, "GT:AD 0/1:30,0 1|1:0,9 ./.:20,8 ./.:90,1"),
        snv(3, "AD 30,0 . 40,1 20,8"),
        snv(4, "GT 0/0 0/0 ./. 0"),
    ];
    let study = read(Role::Mutations, vcf(CSQ, "A B C D", &records));
    assert_eq!(calls(&study, &["gene", "patient"]), ["G1 A", "G2 B", "G2 C", "G3 D"]);
    assert_eq!(excluded(&study), ["7 G4 no tumour has the variant"]);
}

#[test]
fn a_vcf_without_samples_is_one_tumour() {
    let record = "1 100 C T DP4=10,10,3,4;CSQ=T|stop_gained|A1|||||";
    assert_eq!(read_calls(vcf(CSQ, "", &[record]), &["gene", "reference_reads", "alternate_reads"]), ["A1 20 7"]);
}

#[test]
fn a_callers_status_is_passed_on() {
    let varscan = |place: usize| snv(place, "GT 0/0 0/1").replace("CSQ=", &format!("SS={place};CSQ="));
    assert_eq!(read_calls(vcf(CSQ, "NORMAL TUMOR", &[1, 2, 3].map(varscan)), &["gene"]), ["G2"]);
}

#[test]
fn without_reads_the_normals_genotype_shows_what_is_inherited() {
    let records = [snv(1, "GT 0/1 0/1"), snv(2, "GT 0/0 0/1"), snv(3, "GT:AD 0/1:40,0 0/1:20,10")];
    assert_eq!(read_calls(vcf(CSQ, "NORMAL TUMOR", &records), &["gene"]), ["G2", "G3"]);
}

#[test]
fn the_build_comes_from_the_header() {
    let cases = [
        ("##contig=<ID=chr1,length=248956422>\n##reference=/hg19/old.fa\n", Build::Grch38),
        ("##contig=<ID=17,assembly=x,length=81195210>\n", Build::Grch37),
        ("##reference=file:///ref/Homo_sapiens_assembly38.fasta\n", Build::Grch38),
        ("##VEP=\"v110\" cache=\"/vep\" assembly=\"GRCh38.p14\"\n", Build::Grch38),
        ("##SnpEffCmd=\"SnpEff  GRCh38.99 in.vcf \"\n", Build::Grch38),
    ];
    for (header, build) in cases {
        let study = read(Role::Mutations, vcf(&format!("{header}{CSQ}"), "S1", &[snv(1, "GT 0/1")]));
        assert_eq!(study.build, Some(build), "{header}");
        assert!(!study.notes().join("").contains("is assumed"));
    }
    assert_notes(&read(Role::Mutations, lone_tumour("S1")), "GRCh37 is assumed");
}

#[test]
fn a_vcf_is_read_as_callers_and_people_leave_it() {
    let broken = "##FILTER=<ID=a b,Description=no quotes>\n##FORMAT=<ID=AD,Number=1,Type=Int>\n##just words\n\n";
    let text = vcf(&format!("{broken}{CSQ}"), "S1", &[snv(1, "GT:AD 0/1:20,10"), snv(2, "GT:AD:DP 0/1")]);
    let (start, rest) = text.split_at(text.len() / 2);
    let forms = [
        text.clone().into_bytes(),
        text.replace('\n', "\t\r\n").into_bytes(),
        text.replace("##fileformat=VCFv4.2\n", "\u{feff}").into_bytes(),
        text.replace("\t.\t", "\t\t").into_bytes(),
        // As bgzip writes it, in members and with an empty one last.
        [gzip(start), gzip(rest), gzip("")].concat(),
    ];
    forms.iter().for_each(|form| assert_eq!(read_calls(form, &["gene", "alternate_reads"]), ["G1 10", "G2 _"]));
}

#[test]
fn a_vcf_that_cannot_be_used_says_why() {
    let bare = vcf("", "S1", &["1 100 C T DP=9 GT 0/1"]);
    assert_says(&error(Role::Mutations, &bare), "not annotated with genes and effects");
    assert_says(&error(Role::Mutations, &bare), "vep -i IN.vcf");
    assert_says(&error(Role::Scores, &bare), "this is a VCF file, not a table. Give it with --maf");
    assert_says(&error(Role::Mutations, lone_tumour("S1").replace(CSQ, "")), "the header that VEP wrote");
    assert_says(&error(Role::Mutations, lone_tumour("S1").replace("0/1", "0/0")), "none of its variants");
    assert_says(&error(Role::Mutations, lone_tumour("S1_normal")), "none of its variants is in a tumour");
    assert_says(&error(Role::Mutations, lone_tumour("S1").repeat(2)), "line 7: another VCF begins here");
    assert_says(&error(Role::Mutations, lone_tumour("S1").replace("#CHROM", "#")), "no #CHROM line");

    let mut records: Vec<String> = (1..30).map(|place| format!("2 {place} C T DP=9 GT 0/1")).collect();
    records.push(snv(1, "GT 0/1"));
    assert_says(&error(Role::Mutations, vcf(CSQ, "S1", &records)), "the variant has no annotation");
    let coding_only = format!("{CSQ}##VEP-command-line='vep --coding_only'\n");
    assert_eq!(read_calls(vcf(&coding_only, "S1", &records), &["gene"]), ["G1"]);
}
