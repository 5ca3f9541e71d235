use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use oncoprop_inputs::{Options, Role, Source, Study, limits};

use crate::support::*;

#[test]
#[cfg(unix)]
fn a_file_that_is_too_large_is_refused_unread() {
    // Sparse, so it takes no space.
    let file = tempfile::tempfile().unwrap();
    file.set_len(limits::FILE_BYTES + 1).unwrap();
    let error = Study::read(vec![(Role::Scores, Source::from_file("huge", file))], &Options::default()).unwrap_err();
    assert_says(&error.to_string(), "the file is larger than the limit of 16 GiB");
}

#[test]
fn a_file_that_unpacks_too_far_is_refused() {
    let comment = format!("#{}\n", "x".repeat(1 << 19));
    assert_says(&error(Role::Scores, gzip(&comment).repeat(4000)), "more than 200 times its size");
    assert_says(&error(Role::Scores, zstd(&comment).repeat(4000)), "more than 200 times its size");
    assert_says(&error(Role::Scores, zip(&[("a.tsv", comment.repeat(70))])), "more than 200 times its size");
    let zeros: ArrayRef = Arc::new(Float64Array::from(vec![0.0; 5_000_000]));
    assert_says(
        &error(Role::Scores, arrow_file(&RecordBatch::try_from_iter([("p", zeros)]).unwrap())),
        "more than 200 times its size",
    );
    assert_says(&error(Role::Scores, gzip(gzip(gzip(gzip("TP53\t0.1\n"))))), "compressed several times");
}

#[test]
fn long_lines_and_names_are_refused() {
    let line = "A".repeat(limits::LINE_BYTES + 1);
    assert_says(&error(Role::Labels, format!("TP53\n{line}\n")), "line 2: the line is larger than the limit of 1 MiB");
    assert_says(
        &error(Role::Labels, format!("TP53\n{line}{line}")),
        "line 2: the line is larger than the limit of 1 MiB",
    );
    assert_says(&error(Role::Labels, format!("TP53\n{}\n", &line[..201])), "longer than the limit of 200 bytes");
    assert_says(&error(Role::Labels, "A\t".repeat(limits::COLUMNS + 1)), "more than 50000 columns");
}

#[test]
fn too_many_genes_or_rows_are_refused() {
    let genes: String = (0..=limits::GENES).map(|gene| format!("G{gene}\n")).collect();
    assert_says(&error(Role::Labels, genes), "line 500001: more than 500000 distinct genes");
    assert_says(&error(Role::Labels, "A\n".repeat(limits::ROWS + 1)), "more than 5000000 rows");
}
