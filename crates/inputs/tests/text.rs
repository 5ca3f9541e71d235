use oncoprop_inputs::{DecimalMark, NumberError, Role, Source, Table, parse_number};

use crate::support::*;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{feff}gene\tp\r\nTP53\t0.001\r\nKRAS\t0.5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [&[u8]; 19] = [
        b"gene\tp\nTP53\t0.001\nKRAS\t0.5",
        b"\xef\xbb\xbfgene,p\r\nTP53,0.001\r\nKRAS,0.5\r\n",
        b"gene,p\rTP53,0.001\rKRAS,0.5\r",
        &utf16,
        b"gene;p\nTP53;1,00E-03\nKRAS;0,5\n",
        b"sep=;\ngene;p\nTP53;0,001\nKRAS;0,5\n",
        b"TP53;0,001\nKRAS;0,5\n",
        b"TP53 0,001\nKRAS 0,5\n",
        b"gene,p\nTP53,\"0,001\"\nKRAS,\"0,5\"\n",
        b"  gene      p\n  TP53  0.001\n  KRAS    0.5\n",
        b"gene | p\nTP53 | 0.001\nKRAS | 0.5\n",
        b"Table S1: significant genes, 2024\n\n,,\n,Gene , P-value\n,TP53, 0.1%\n,,\n,KRAS\xc2\xa0,0.5,,\n",
        b"## tool 1.0\n# a \"comment\n#gene\tp\nTP53\t0.001\n# another\nKRAS\t0.5\n",
        b"gene\tp\nTP53\t0.001\n\xef\xbb\xbfgene\tp\nKRAS\t0.5\n",
        b"\"\",\"gene\",\"p\"\n\"1\",\"TP53\",0.001\n\"2\",\"KRAS\",0.5\n",
        b"\"gene\" \"p\"\n\"1\" \"TP53\" 0.001\n\"2\" \"KRAS\" 0.5\n",
        b"p\nTP53\t0.001\nKRAS\t0.5\n",
        b",0,1\n0,TP53,0.001\n1,KRAS,0.5\n",
        b"gene,note,p\nTP53,\"two\nlines, \"\"quoted\"\"\",0.001\nKRAS,caf\xe9,0.5\n",
    ];
    for form in forms {
        assert_eq!(p_values(form), ["KRAS 0.5", "TP53 0.001"], "{}", String::from_utf8_lossy(form));
    }
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let text = "gene\tname\tp\nA1\t\"5' end\t0.1\nB1\tplain\t0.2\nC1\tthe \"other\" one\t0.3\n";
    assert_eq!(p_values(text), ["A1 0.1", "B1 0.2", "C1 0.3"]);
}

#[test]
fn lines_are_counted_through_comments_blanks_quotes_and_chunks() {
    let rows: String = (0..20_000).map(|gene| format!("G{gene},\"a\r\nb\",0.5\r\n\r\n")).collect();
    let text = format!("# one\r\ngene,note,p\r\n{rows}TP53,,high\r\n");
    assert_says(&error(Role::Scores, text), "line 60003: in column `p`, `high` is not a number");
}

#[test]
fn a_title_is_accounted_for() {
    let study = read(Role::Scores, "Our results\ngene\tp\nTP53\t0.1\n");
    assert_eq!(excluded(&study), ["1 Our results a title above the table"]);
}

#[test]
fn a_header_of_unknown_names_is_pointed_out() {
    assert_notes(
        &read(Role::Scores, "locus\tlogFC\nTP53\t2\nKRAS\t-1\n"),
        "line 1 is taken for the header (`locus`, `logFC`)",
    );
}

#[test]
fn genes_that_sound_like_a_header_are_genes() {
    assert_eq!(read(Role::Labels, "ABL1\nSET\nP\nTP53\n").labels.unwrap(), ["ABL1", "P", "SET", "TP53"]);
    assert_eq!(read(Role::Network, "gene1\tgene2\ngene1\tgene3\n").networks[0].num_rows(), 2);
}

#[test]
fn an_unquoted_decimal_comma_in_a_csv_is_refused() {
    assert_says(&error(Role::Scores, "gene,p\nTP53,0,05\nKRAS,0,5\n"), "line 2: the row has 3 cells");
}

#[test]
fn a_gene_in_another_encoding_is_refused() {
    assert_says(&error(Role::Scores, b"gene\tp\nTP53\xa0\t0.1\n"), "is not valid UTF-8. Save the file as UTF-8");
}

#[test]
fn headers_that_differ_only_by_case_stay_apart() {
    let table = Table::open(&Source::from_bytes("t", "gene\tx\tX\tP.Value\nTP53\t1\t2\t0\n")).unwrap();
    assert_eq!([["x"], ["X"], ["p_value"], ["q"]].map(|name| table.column(&name)), [Some(1), Some(2), Some(3), None]);
}

#[test]
fn numbers_are_read_as_people_write_them() {
    use DecimalMark::{Comma, Point, Unknown};
    let cases = [
        ("<1.00e-15", Unknown, Ok(Some(1e-15))),
        ("−2,5", Unknown, Ok(Some(-2.5))),
        ("0,123", Unknown, Ok(Some(0.123))),
        ("1,234.5", Unknown, Ok(Some(1234.5))),
        ("1.234,5", Unknown, Ok(Some(1234.5))),
        ("1 234 567", Unknown, Ok(Some(1_234_567.0))),
        ("12.5 %", Unknown, Ok(Some(0.125))),
        ("1,234", Point, Ok(Some(1234.0))),
        ("1,234", Comma, Ok(Some(1.234))),
        ("1,234", Unknown, Err(NumberError::Ambiguous)),
        ("1.234", Comma, Err(NumberError::Ambiguous)),
        ("NaN", Unknown, Ok(None)),
        ("#N/A", Unknown, Ok(None)),
        ("-Inf", Unknown, Err(NumberError::Infinite)),
        ("1,2,3", Unknown, Err(NumberError::Text)),
        (">0.05", Unknown, Err(NumberError::Text)),
    ];
    for (text, mark, expected) in cases {
        assert_eq!(parse_number(text, mark), expected, "{text}");
    }
}

#[test]
fn the_rest_of_a_file_settles_an_ambiguous_number() {
    assert_eq!(scores(&read(Role::Scores, "gene;z\nA1;1,234\nB1;2,5\n")), ["A1 1.234", "B1 2.5"]);
    assert_says(
        &error(Role::Scores, "gene;z\nA1;1,234\nB1;2\n"),
        "line 2: in column `z`, `1,234` may have a decimal mark",
    );
}

#[test]
fn decimals_read_exactly_as_the_standard_library_reads_them() {
    let check = |(whole, fraction): (u8, Vec<u8>)| {
        let text = fraction.iter().fold(format!("{whole}."), |text, digit| format!("{text}{digit}"));
        assert_eq!(parse_number(&text, DecimalMark::Point), Ok(text.parse().ok()), "{text}");
        Ok(())
    };
    crate::damage::runner(5000).run(&(0..12_u8, proptest::collection::vec(0..10_u8, 0..20)), check).unwrap();
}
