use std::fs;

use oncoprop_base::Reference;
use oncoprop_inputs::{Options, Result, Role, Source, Study, sources};
use tempfile::TempDir;

use crate::mutations::maf;
use crate::support::*;
use crate::vcf::{calls, lone_tumour};

fn folder(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn inputs(role: Role, folder: &TempDir) -> Result<Vec<(Role, Source)>> {
    Ok(sources(role, &[folder.path().into()])?.0.into_iter().map(|source| (role, source)).collect())
}

#[test]
fn a_download_is_searched_for_mafs() {
    let sample = |patient: &str| maf("", &[&format!("TP53 Silent {patient}")]).into_bytes();
    let download = folder(&[
        ("MANIFEST.txt", b"id\tfilename\tmd5\n1\tb/two.maf.gz\t0\n".to_vec()),
        ("b/two.maf.gz", gzip(sample("S2"))),
        ("b/logs/two.maf.gz.parcel", vec![0x80, 0]),
        ("a/one.maf", sample("S1")),
        ("a/._one.maf", vec![0, 5]),
        ("c/calls.tsv", sample("S3")),
        ("c/data_mutations_uncalled.txt", sample("S4")),
    ]);
    let (found, notes) = sources(Role::Mutations, &[download.path().into()]).unwrap();
    assert_eq!(found.iter().map(Source::stem).collect::<Vec<_>>(), ["one", "two", "calls"]);
    assert_says(&notes[0], "passed over 3 files");
}

#[test]
fn a_broken_sample_is_never_passed_over() {
    let partial = folder(&[("one.maf", maf("", &["TP53 Silent S1"])), ("two.maf.gz.partial", String::new())]);
    assert_says(
        &inputs(Role::Mutations, &partial).unwrap_err().to_string(),
        "two.maf.gz.partial: this download is unfinished",
    );
    let damaged = folder(&[("one.maf.gz", [0x1f, 0x8b, 8])]);
    let error = Study::read(inputs(Role::Mutations, &damaged).unwrap(), &Options::default()).unwrap_err();
    assert_says(&error.to_string(), "one.maf.gz: the file is damaged");
    assert_says(
        &inputs(Role::Mutations, &folder(&[("a.txt", "")])).unwrap_err().to_string(),
        "holds no mutations, only a.txt",
    );
    assert_says(&inputs(Role::Scores, &damaged).unwrap_err().to_string(), "this is a folder");
}

#[test]
fn every_layout_is_found_under_any_name_and_other_files_are_left() {
    let annovar =
        "Chr,Start,Ref,Alt,Func.refGene,Gene.refGene,ExonicFunc.refGene,sample\n1,5000,C,T,exonic,A1,stopgain,S4\n";
    // Only its start is looked at, where its compression breaks off.
    let large: String =
        (0..150_000_u64).map(|n| format!("G{n}\t{:x}\t{}\n", n.wrapping_mul(u64::MAX / 7919), n * n)).collect();
    let cohort = folder(&[
        ("a.vcf.gz", gzip(lone_tumour("S1"))),
        ("a.vcf.gz.tbi", gzip(b"TBI\x01\0")),
        ("b.txt.bz2", bzip2(maf("", &["A1 Silent S2"]))),
        ("c", zstd(lone_tumour("S3"))),
        ("d.hg19_multianno.csv", annovar.into()),
        ("d.avinput", "1\t5000\t5000\tC\tT\n".into()),
        ("e.xlsx", xlsx(&[("Sheet1", &maf("", &["A1 Silent S5"]))])),
        ("f.bam.tsv", maf("", &["B1 Silent S6"]).into()),
        ("f.fastq.gz", gzip([0; 9])),
        ("README", "{ Our cohort }".into()),
        ("Thumbs.db", vec![0; 9]),
        ("clinical.tsv", "patient\tdays\tstage\tsmoker\nS1\t1200\tNA\tN\n".into()),
        ("data_fusions.txt", "Hugo_Symbol\tTumor_Sample_Barcode\tFrame\nALK\tS1\tframeshift\n".into()),
        ("expression.tsv.zst", zstd(large).repeat(2)),
    ]);
    let study = Study::read(inputs(Role::Mutations, &cohort).unwrap(), &Options::default()).unwrap();
    assert_eq!(calls(&study, &["patient"]), ["S1", "S2", "S3", "S4", "S5", "S6"]);
}

#[test]
fn a_file_that_may_hold_mutations_is_read_or_stops_the_run() {
    let sample = maf("", &["A1 Silent S2"]);
    let cases: [(&str, &[u8], &str); 7] = [
        ("b.tsv.gz", &gzip(&sample)[..20], "damaged"),
        ("b.zip", &zip(&[("b.maf", &sample), ("c.maf", &sample)]), "a zip archive of 2 files"),
        ("b.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "Excel"),
        ("b.txt", b"<html>404</html>", "a web page"),
        ("b.txt", b"sampleID chr pos ref mut\nS2 1 5000 C T\n", "not annotated"),
        ("b.txt", b"A1\tMissense_Mutation\tS2\n", "no header was found"),
        ("b.csv", b"Gene,Kind,Biopsy\nA1,missense,S2\n", "--maf-columns effect=NAME"),
    ];
    for (name, content, cause) in cases {
        let cohort = folder(&[("a.maf", maf("", &["A1 Silent S1"]).as_bytes()), (name, content)]);
        let error = Study::read(inputs(Role::Mutations, &cohort).unwrap(), &Options::default()).unwrap_err();
        assert!(error.file().ends_with(name));
        assert_says(&error.to_string(), cause);
    }
}

#[test]
fn a_folder_may_hold_more_files_than_the_usual_limit_on_descriptors() {
    let files: Vec<_> = (0..1500).map(|n| (format!("{n}.maf"), maf("", &[&format!("TP53 Silent S{n}")]))).collect();
    let cohort = folder(&files);
    let study = Study::read(inputs(Role::Mutations, &cohort).unwrap(), &Options::default()).unwrap();
    assert_eq!(study.mutations.unwrap().num_rows(), 1500);
}

#[test]
fn the_reference_folder_gives_symbols_and_the_tables_for_the_build() {
    let reference = folder(&[
        ("hgnc_complete_set.txt.gz", gzip(HGNC)),
        ("site_counts_hg19.tsv", "gene\tchr\tCDS_size\nMLL2\t12\t19\n".into()),
        ("site_counts_hg38.tsv.gz", gzip("gene\tchr\tCDS_size\nALR\t1\t1\nMLL2\t12\t38\nTP53\t17\tNA\n")),
        ("phosphosites.tsv.bz2", bzip2("gene\tposition\tresidue\nTP53\t15\tS\nTP53\t18\tT\n")),
        ("BLOSUM80.txt", "A R N\n".into()),
    ]);
    let mut files = inputs(Role::Reference, &reference).unwrap();
    let study = Study::read(files.clone(), &Options::default()).unwrap();
    assert!(study.reference.is_empty() && study.protein_coding.is_some());

    files.push((Role::Mutations, Source::from_bytes("a.maf", maf("NCBI_Build", &["MLL2 Silent S1 38"]))));
    let study = Study::read(files.clone(), &Options::default()).unwrap();
    assert_eq!(rows(&study.reference["site_counts"]), ["KMT2D 12 38.0", "TP53 17 _"]);
    assert_eq!(rows(&study.reference["phosphosites"]), ["TP53 15.0 S", "TP53 18.0 T"]);
    assert_balanced(&study);

    let study = Study::read(files, &Options { no_symbols: true, ..Options::default() }).unwrap();
    assert_eq!(column(&study.mutations.unwrap(), "gene"), ["MLL2"]);
}

#[test]
fn any_table_of_the_reference_is_read_if_it_is_asked_for_and_named_if_not() {
    let reference = folder(&[
        ("Screens_hg19.tsv", "gene\tline\thits\nTP53\t007\t1\nTP53\t22Rv1\t2\nMET\t5637\t3\n"),
        ("proteins.tsv", "gene\tsequence\nTP53\tMEEP\n"),
        ("notes.txt", "not a table\n"),
        ("network.tsv", "gene\tx\nTP53\t1\n"),
        ("README.md", "# Ours\n"),
    ]);
    let (files, passed_over) = sources(Role::Reference, &[reference.path().into()]).unwrap();
    assert_says(&passed_over[0], "without a reference table's name: README.md, network.tsv");
    let read = |references: Vec<Reference>| {
        let inputs = files.iter().map(|file| (Role::Reference, file.clone())).collect();
        Study::read(inputs, &Options { references, ..Options::default() }).unwrap()
    };
    let unasked = read(Vec::new());
    assert!(unasked.reference.is_empty());
    assert!(["Screens_hg19.tsv", "notes.txt"].iter().all(|name| unasked.notes()[0].contains(name)));

    let screens = Reference::new("screens").text_columns(&["line"]);
    let study = read(vec![screens.clone()]);
    assert_eq!(rows(&study.tables()["screens"]), ["MET 5637 3.0", "TP53 007 1.0", "TP53 22Rv1 2.0"]);
    assert!(!study.notes()[0].contains("Screens") && !study.notes()[0].contains("proteins"));
    assert_eq!(rows(&read(vec![screens.one_row_per_gene()]).reference["screens"]), ["MET 5637 3.0", "TP53 22Rv1 2.0"]);

    let only_unknown = vec![(Role::Reference, files[0].clone())];
    assert_says(&Study::read(only_unknown, &Options::default()).unwrap_err().to_string(), "no reference table");
}

#[test]
fn a_broken_link_in_the_reference_is_an_error_only_if_it_is_a_standard_table() {
    let reference = folder(&[("proteins.tsv", "gene\tsequence\nTP53\tMEEP\n")]);
    let with_link = |name: &str| {
        std::os::unix::fs::symlink("gone", reference.path().join(name)).unwrap();
        sources(Role::Reference, &[reference.path().into()])
    };
    let (files, notes) = with_link("notes.txt").unwrap();
    assert_eq!(files.len(), 1);
    assert_says(&notes[0], "notes.txt");
    assert_says(&with_link("phosphosites.tsv").unwrap_err().to_string(), "phosphosites.tsv");
}
