//! Shorthand for reading spelled-out files and looking at the result.

use std::io::{Cursor, Write};
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use arrow_cast::display::array_value_to_string;
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use oncoprop_inputs::{Options, Result, Role, Source, Study, is_p_value};

/// A few rows of HGNC's table, with the clashes that the real one has.
pub const HGNC: &str = "\
hgnc_id\tsymbol\tlocus_group\tstatus\talias_symbol\tprev_symbol\tentrez_id\tensembl_gene_id
HGNC:11998\tTP53\tprotein-coding gene\tApproved\t\"p53|LFS1\"\t\t7157\tENSG00000141510
HGNC:7133\tKMT2D\tprotein-coding gene\tApproved\t\"ALR|MLL4\"\tMLL2\t8085\tENSG00000167548
HGNC:15840\tKMT2B\tprotein-coding gene\tApproved\t\"MLL2|MLL4|WBP7\"\t\t9757\tENSG00000272333
HGNC:7729\tSEPTIN2\tprotein-coding gene\tApproved\t\tSEPT2\t4735\tENSG00000168385
HGNC:15848\tSEPTIN6\tprotein-coding gene\tApproved\tSEPT2\tSEPT6\t23157\tENSG00000125354
HGNC:7029\tMET\tprotein-coding gene\tApproved\t\t\t4233\tENSG00000105976
HGNC:20709\tSLTM\tprotein-coding gene\tApproved\tMet\t\t79811\tENSG00000137776
HGNC:12811\tXK\tprotein-coding gene\tApproved\t\tNA\t7504\tENSG00000047597
HGNC:12810\tXIST\tnon-coding RNA\tApproved\t\t\t7503\tENSG00000229807
";

/// Files are named by their role and their place in the list.
pub fn try_read<T: AsRef<[u8]>>(files: &[(Role, T)], options: &Options) -> Result<Study> {
    let source = |(place, (role, content)): (usize, &(Role, T))| {
        (*role, Source::from_bytes(format!("{role}{place}"), content.as_ref().to_vec()))
    };
    Study::read(files.iter().enumerate().map(source).collect(), options).inspect(assert_balanced)
}

pub fn read_all(files: &[(Role, &str)]) -> Study {
    try_read(files, &Options::default()).unwrap()
}

pub fn read(role: Role, content: impl AsRef<[u8]>) -> Study {
    try_read(&[(role, content)], &Options::default()).unwrap()
}

pub fn read_named(role: Role, files: &[(&str, &str)]) -> Study {
    let source = |(name, content): &(&str, &str)| (role, Source::from_bytes(*name, content.to_string()));
    Study::read(files.iter().map(source).collect(), &Options::default()).unwrap()
}

pub fn error(role: Role, content: impl AsRef<[u8]>) -> String {
    error_with(&[(role, content)], &Options::default())
}

pub fn error_with<T: AsRef<[u8]>>(files: &[(Role, T)], options: &Options) -> String {
    try_read(files, options).expect_err("the input should be refused").to_string()
}

#[track_caller]
pub fn assert_says(message: &str, part: &str) {
    assert!(message.contains(part), "`{part}` is not in: {message}");
}

#[track_caller]
pub fn assert_notes(study: &Study, part: &str) {
    assert_says(&study.notes().join("\n"), part);
}

/// Every input's rows are either used or among the excluded rows.
pub fn assert_balanced(study: &Study) {
    let inputs = column(&study.excluded(), "input");
    for report in study.reports() {
        let listed = inputs.iter().filter(|input| **input == report.name).count();
        assert_eq!((report.rows_read, report.rows_excluded), (report.rows_used + listed, listed), "{}", report.name);
    }
}

/// A column as text, with `_` for null.
pub fn column(table: &RecordBatch, name: &str) -> Vec<String> {
    let array = table.column_by_name(name).unwrap_or_else(|| panic!("no column {name}"));
    let cell = |row| if array.is_null(row) { "_".to_owned() } else { array_value_to_string(array, row).unwrap() };
    (0..array.len()).map(cell).collect()
}

/// The named columns of each row, with spaces between.
pub fn select(table: &RecordBatch, names: &[&str]) -> Vec<String> {
    let columns: Vec<_> = names.iter().map(|name| column(table, name)).collect();
    (0..table.num_rows()).map(|row| columns.iter().map(|cells| &*cells[row]).collect::<Vec<_>>().join(" ")).collect()
}

pub fn names(table: &RecordBatch) -> Vec<&str> {
    table.schema_ref().fields().iter().map(|field| field.name().as_str()).collect()
}

pub fn rows(table: &RecordBatch) -> Vec<String> {
    select(table, &names(table))
}

pub fn scores(study: &Study) -> Vec<String> {
    rows(study.scores.as_ref().unwrap())
}

/// The rows of a file that must be read as P-values.
#[track_caller]
pub fn p_values(content: impl AsRef<[u8]>) -> Vec<String> {
    let study = read(Role::Scores, content);
    assert!(is_p_value(study.scores.as_ref().unwrap().schema().field(1)));
    scores(&study)
}

pub fn excluded(study: &Study) -> Vec<String> {
    select(&study.excluded(), &["line", "gene", "reason"])
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn bzip2(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(content: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(content.as_ref(), 1).unwrap()
}

pub fn zip(members: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The parts of a workbook whose sheets hold tab-separated texts. `@45537` is a date.
pub fn xlsx_parts(sheets: &[(&str, &str)]) -> Vec<(String, String)> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |row: usize, (column, text): (usize, &str)| {
        let at = format!("{}{row}", (b'A' + column as u8) as char);
        match text.strip_prefix('@') {
            Some(serial) => format!(r#"<c r="{at}" s="1"><v>{serial}</v></c>"#),
            None if text.parse::<f64>().is_ok() => format!(r#"<c r="{at}"><v>{text}</v></c>"#),
            None => format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        }
    };
    let (mut parts, mut listing, mut relations) = (Vec::new(), String::new(), String::new());
    for (id, (name, text)) in (1..).zip(sheets) {
        let row = |(row, line): (usize, &str)| {
            format!(
                r#"<row r="{row}">{}</row>"#,
                line.split('\t').enumerate().map(|text| cell(row, text)).collect::<String>()
            )
        };
        let rows: String = (1..).zip(text.lines()).map(row).collect();
        parts.push((
            format!("xl/worksheets/sheet{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        listing += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="rId{id}"/>"#);
        relations +=
            &format!(r#"<Relationship Id="rId{id}" Type="{RELATION}/worksheet" Target="worksheets/sheet{id}.xml"/>"#);
    }
    let root = format!(r#"<Relationship Id="rId1" Type="{RELATION}/officeDocument" Target="xl/workbook.xml"/>"#);
    let styles = r#"<styleSheet><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>"#;
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{listing}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    parts
}

pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    zip(&xlsx_parts(sheets))
}

/// A tab-separated text with a header as a table, with Float64 for the columns that are all numbers.
pub fn batch(text: &str) -> RecordBatch {
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split('\t').collect()).collect();
    let array = |column: usize| -> ArrayRef {
        let cells = lines[1..].iter().map(|line| Some(line[column]).filter(|cell| !cell.is_empty()));
        match cells.clone().map(|cell| cell.map(str::parse::<f64>).transpose()).collect::<Result<Float64Array, _>>() {
            Ok(numbers) => Arc::new(numbers),
            Err(_) => Arc::new(cells.collect::<StringArray>()),
        }
    };
    RecordBatch::try_from_iter(lines[0].iter().enumerate().map(|(column, name)| (name, array(column)))).unwrap()
}

pub fn parquet(table: &RecordBatch) -> Vec<u8> {
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), table.schema(), None).unwrap();
    writer.write(table).unwrap();
    writer.into_inner().unwrap()
}

pub fn arrow_file(table: &RecordBatch) -> Vec<u8> {
    let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::ZSTD)).unwrap();
    let mut writer = FileWriter::try_new_with_options(Vec::new(), &table.schema(), options).unwrap();
    writer.write(table).unwrap();
    writer.into_inner().unwrap()
}

pub fn arrow_stream(table: &RecordBatch) -> Vec<u8> {
    let mut writer = StreamWriter::try_new(Vec::new(), &table.schema()).unwrap();
    (0..table.num_rows()).for_each(|row| writer.write(&table.slice(row, 1)).unwrap());
    writer.into_inner().unwrap()
}

/// One small file for each role.
pub const SAMPLES: [(Role, &str); 9] = [
    (Role::Network, "gene1\tgene2\tweight\nTP53\tMDM2\t0.9\nTP53\tATM\t0.25\nKRAS\tBRAF\t1\n"),
    (Role::FunctionalNetwork, "gene_a\tgene_b\nTP53\tMDM2\nKRAS\tBRAF\n"),
    (Role::Scores, "gene\tp\tq\nTP53\t1.2345678901234567e-200\t0\nKRAS\t0.1\t0.3\nTTN\t\t\n"),
    (Role::Features, "gene\tlength\texpression\nTP53\t393\t-1.5\nKRAS\t189\t\n"),
    (Role::Labels, "Gene Symbol\tTier\nTP53\t1\nKRAS\t2\n"),
    (Role::Folds, "gene\tlabel\trep0\nTP53\t1\t0\nTTN\t0\t1\n"),
    (Role::GeneSets, "set\tgene\nrepair\tTP53\nrepair\tATM\n"),
    (
        Role::Mutations,
        "Hugo_Symbol\tNCBI_Build\tChromosome\tStart_Position\tReference_Allele\tTumor_Seq_Allele2\t\
         Variant_Classification\tTumor_Sample_Barcode\tHGVSp_Short\tCONTEXT\tSIFT\n\
         KRAS\t38\t12\t25245350\tC\tT\tMissense_Mutation\tTCGA-AA-0001-01A\tp.G12D\tCGCCACCAGCT\tdeleterious(0.01)\n\
         TP53\t38\t17\t7674220\tC\t-\tFrame_Shift_Del\tTCGA-AA-0002-01A\tp.R248Gfs*97\t\t\n",
    ),
    (Role::Symbols, "symbol\tlocus_group\tprev_symbol\tentrez_id\nKMT2D\tprotein-coding gene\tMLL2\t8085\n"),
];

/// A text with a header in each container.
pub fn in_every_container(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let table = batch(text);
    vec![
        ("text", text.into()),
        ("gzip", gzip(text)),
        ("bzip2", bzip2(text)),
        ("zstd", zstd(text)),
        ("zip", zip(&[("table.txt", text)])),
        ("xlsx", xlsx(&[("Sheet1", text)])),
        ("Parquet", parquet(&table)),
        ("gzipped Parquet", gzip(parquet(&table))),
        ("Arrow file", arrow_file(&table)),
        ("Arrow stream", arrow_stream(&table)),
    ]
}
