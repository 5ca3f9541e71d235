use std::io::{Read, Write};

use oncoprop_inputs::{Options, Role, Source, Study};

use crate::support::*;

fn content(study: &Study) -> String {
    let tables = [&study.functional_network, &study.scores, &study.features, &study.gene_sets, &study.mutations];
    let tables: Vec<_> = study.networks.iter().chain(tables.into_iter().flatten()).map(rows).collect();
    format!("{tables:?} {:?} {:?} {:?}", study.labels, study.folds, study.protein_coding)
}

#[test]
fn every_role_reads_the_same_from_every_container() {
    for (role, text) in SAMPLES {
        let expected = content(&read(role, text));
        assert_ne!(expected, content(&Study::default()));
        for (container, bytes) in in_every_container(text) {
            assert_eq!(content(&read(role, bytes)), expected, "{role} in {container}");
        }
    }
}

#[test]
fn floats_pass_through_parquet_exactly() {
    assert_eq!(p_values(parquet(&batch(SAMPLES[2].1))), ["KRAS 0.1", "TP53 1.2345678901234567e-200"]);
}

#[test]
fn gzip_members_are_read_to_the_end() {
    assert_eq!(p_values([gzip("gene\tp\nTP53\t0\n"), gzip("KRAS\t1\n")].concat()), ["KRAS 1.0", "TP53 0.0"]);
}

#[test]
fn other_compressions_are_read_to_the_end_or_refused() {
    // What liblzma makes of the same two texts.
    let xz: [&[u8]; 2] = [
        b"\xfd7zXZ\x00\x00\x04\xe6\xd6\xb4F\x02\x00\x21\x01\x0c\x00\x00\x00\x8f\x98A\x9c\x01\x00\
        \x0dgene\x09p\x0aTP53\x090\x0a\x00\x00\x00P\xc6Ma\x19y\xf0\x8a\
        \x00\x01\x26\x0e\x08\x1b\xe0\x04\x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04YZ",
        b"\xfd7zXZ\x00\x00\x04\xe6\xd6\xb4F\x02\x00\x21\x01\x0c\x00\x00\x00\x8f\x98A\x9c\x01\x00\
        \x06KRAS\x091\x0a\x00\x00y\x1d\xf2\x17\xe58\xb9m\x00\x01\x1f\x07\x16\x2e\xb8s\
        \x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04YZ",
    ];
    let texts = ["gene\tp\nTP53\t0\n", "KRAS\t1\n"];
    let skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size";
    for packed in [xz.concat(), texts.map(bzip2).concat(), [skippable.to_vec(), texts.map(zstd).concat()].concat()] {
        assert_eq!(p_values(&packed), ["KRAS 1.0", "TP53 0.0"]);
        assert_says(&error(Role::Scores, &packed[..packed.len() - 5]), "damaged or cut short");
    }
    for name in ["a/BRCA.maf.bz2", "BRCA.tsv.XZ", "BRCA.vcf.zst"] {
        assert_eq!(Source::from_bytes(name, "").stem(), "BRCA");
    }
}

#[test]
fn a_short_and_wide_parquet_keeps_its_columns_in_order() {
    let line = |first: &str, cell: &dyn Fn(usize) -> String| {
        (0..600).fold(first.to_owned(), |line, at| line + "\t" + &cell(at))
    };
    let text = [line("gene", &|at| format!("c{at}")), line("TP53", &|at| at.to_string()), line("MET", &|_| "2".into())]
        .join("\n");
    assert_eq!(read(Role::Features, parquet(&batch(&text))).features, read(Role::Features, text).features);
}

#[test]
fn a_cut_gzip_is_an_error_and_not_a_shorter_table() {
    let text: String = (0..5000).map(|gene| format!("G{gene}\t0.{gene}\n")).collect();
    let packed = gzip(text);
    assert_says(&error(Role::Scores, &packed[..packed.len() / 2]), "damaged or cut short");
}

#[test]
fn a_workbook_gives_the_sheet_with_genes_or_asks() {
    let (first, second) = ("gene\tp\nTP53\t0.5\n", "gene\tp\nKRAS\t0.25\n");
    assert_eq!(p_values(xlsx(&[("Read me", "Supplementary table 2"), ("Results", first)])), ["TP53 0.5"]);
    let both = xlsx(&[("BRCA", first), ("LUAD", second)]);
    assert_says(&error(Role::Scores, &both), "the sheets `BRCA`, `LUAD`. Choose one of them with --sheet");
    let options = Options { sheet: Some("luad".into()), ..Options::default() };
    assert_eq!(scores(&try_read(&[(Role::Scores, both)], &options).unwrap()), ["KRAS 0.25"]);
}

#[test]
fn a_date_in_a_workbook_is_read_back_as_its_gene() {
    // 2 September 2024.
    assert_eq!(p_values(xlsx(&[("Sheet1", "Table S1\n\n\tgene\tp\n\t@45537\t0.5\n")])), ["SEPT2 0.5"]);
}

#[test]
fn other_kinds_of_file_are_named() {
    let cases: [(&[u8], &str); 7] = [
        (b"BCF\x02\x02", "bcftools view"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected Excel"),
        (b"<!DOCTYPE html>\n<title>404</title>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (b"{\"TP53\": 0.1}", "JSON"),
        (b"g\0e\0n\0e\0", "UTF-16 without a byte-order mark"),
        (&zip(&[("a.tsv", ""), ("b.tsv", "")]), "a zip archive of 2 files (a.tsv, b.tsv)"),
    ];
    cases.into_iter().for_each(|(bytes, cause)| assert_says(&error(Role::Scores, bytes), cause));
}

#[test]
fn genes_named_like_a_magic_number_are_text() {
    assert_eq!(read(Role::Labels, "PAR1\nTP53\n").labels.unwrap(), ["PAR1", "TP53"]);
}

#[test]
fn a_spooled_file_has_independent_readers_and_the_published_digest() {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(b"abc").unwrap();
    let source = Source::from_file("upload", file);
    let (mut reader, mut start, mut rest) = (source.reader().unwrap(), [0], String::new());
    reader.read_exact(&mut start).unwrap();
    assert_eq!(source.digest().unwrap(), "6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85");
    reader.read_to_string(&mut rest).unwrap();
    assert_eq!((&start, &*rest), (b"a", "bc"));
}

#[test]
#[cfg(unix)]
fn a_pipe_is_read_like_a_file() {
    use std::os::fd::AsRawFd;
    let (output, mut input) = std::io::pipe().unwrap();
    let path = format!("/dev/fd/{}", output.as_raw_fd());
    let writer = std::thread::spawn(move || input.write_all(&gzip("gene\tp\nTP53\t0.5\n")));
    let study = Study::read(vec![(Role::Scores, Source::open(path).unwrap())], &Options::default()).unwrap();
    writer.join().unwrap().unwrap();
    assert_eq!(scores(&study), ["TP53 0.5"]);
}

#[test]
fn a_data_frames_index_is_no_score_or_weight() {
    let study = read(Role::Features, parquet(&batch("gene\tz\t__index_level_0__\nTP53\t0.5\t7\n")));
    assert_eq!(rows(&study.features.unwrap()), ["TP53 0.5"]);
    let study = read(Role::Network, parquet(&batch("gene1\tgene2\t__index_level_0__\nTP53\tATM\t7\n")));
    assert_eq!(rows(&study.networks[0]), ["TP53 ATM 1.0"]);
}
