use std::borrow::Cow;
use std::fmt::Write as _;
use std::io;
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_ipc::writer::FileWriter;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Parquet,
    Arrow,
    Tsv,
    Csv,
}

impl Format {
    /// The format that a file name's ending asks for.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "parquet" => Some(Self::Parquet),
            "arrow" => Some(Self::Arrow),
            "tsv" => Some(Self::Tsv),
            "csv" => Some(Self::Csv),
            _ => None,
        }
    }

    pub fn encode(self, table: &RecordBatch) -> io::Result<Vec<u8>> {
        match self {
            Self::Parquet => parquet(table).map_err(io::Error::other),
            Self::Arrow => arrow(table).map_err(io::Error::other),
            Self::Tsv => text(table, b'\t'),
            Self::Csv => text(table, b','),
        }
    }
}

fn parquet(table: &RecordBatch) -> parquet::errors::Result<Vec<u8>> {
    let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    // Measured values seldom repeat, so a dictionary of them only costs time.
    for field in table.schema().fields().iter().filter(|field| field.data_type().is_floating()) {
        properties = properties.set_column_dictionary_enabled(field.name().as_str().into(), false);
    }
    let mut writer = ArrowWriter::try_new(Vec::new(), table.schema(), Some(properties.build()))?;
    writer.write(table)?;
    writer.into_inner()
}

fn arrow(table: &RecordBatch) -> Result<Vec<u8>, arrow_schema::ArrowError> {
    let mut writer = FileWriter::try_new(Vec::new(), &table.schema())?;
    writer.write(table)?;
    writer.into_inner()
}

/// Numbers are written in the fewest digits that read back exactly, and a null is an empty cell.
fn text(table: &RecordBatch, separator: u8) -> io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    writer.write_record(table.schema().fields().iter().map(|field| inert(field.name()).into_owned()))?;
    let options = FormatOptions::default();
    let columns = table.columns().iter().map(|column| {
        ArrayFormatter::try_new(column, &options).map(|formatter| (formatter, column.data_type().is_numeric()))
    });
    let columns = columns.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    let mut cell = String::new();
    for row in 0..table.num_rows() {
        for (formatter, numeric) in &columns {
            cell.clear();
            write!(cell, "{}", formatter.value(row)).map_err(io::Error::other)?;
            writer.write_field(&*if *numeric { Cow::from(&cell) } else { inert(&cell) })?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(io::Error::other)
}

/// Puts an apostrophe wherever a spreadsheet could start a formula: at the start of the text, and after any separator,
/// since the spreadsheet may split the line at another one than ours.
fn inert(text: &str) -> Cow<'_, str> {
    const FORMULA: [char; 4] = ['=', '+', '-', '@'];
    if !text.contains(FORMULA) {
        return text.into();
    }
    let mut safe = String::new();
    for piece in text.split_inclusive([',', ';', '\t', '\r', '\n']) {
        if piece.trim_start_matches([' ', '"']).starts_with(FORMULA) {
            safe.push('\'');
        }
        safe.push_str(piece);
    }
    safe.into()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{Float64Array, StringArray};

    use super::*;

    #[test]
    fn text_cannot_become_a_formula_and_numbers_stay_numbers() {
        let genes = StringArray::from(vec!["=1+1", " @SUM(A1)", "HLA-A", "x;-2", "\t+1"]);
        let values = Float64Array::from(vec![Some(-0.5), None, Some(1e-20), Some(0.1), Some(3.0)]);
        let table =
            RecordBatch::try_from_iter([("gene", Arc::new(genes) as _), ("=p", Arc::new(values) as _)]).unwrap();
        let expected = "gene,'=p\n'=1+1,-0.5\n' @SUM(A1),\nHLA-A,1e-20\nx;'-2,0.1\n\t'+1,3.0\n";
        assert_eq!(String::from_utf8(Format::Csv.encode(&table).unwrap()).unwrap(), expected);
    }

    #[test]
    fn the_ending_chooses_the_format() {
        assert_eq!(
            ["a.PARQUET", "a.b.tsv", "a.txt", "tsv"].map(Format::of),
            [Some(Format::Parquet), Some(Format::Tsv), None, None]
        );
    }
}
