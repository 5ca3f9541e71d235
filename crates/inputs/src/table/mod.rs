//! The tolerant table reader that every format goes through.
//!
//! ```
//! use oncoprop_inputs::{Source, Table};
//!
//! let source = Source::from_bytes("results.csv", "Our results\n\nGene;P-value\nTP53;<1,0E-15\nTTN;NA\n");
//! let mut table = Table::open(&source)?;
//! let (gene, p) = (table.gene_column()?, table.require(&["pvalue"])?);
//! let mut rows = Vec::new();
//! while let Some(row) = table.next_row()? {
//!     rows.push((row.get(gene).to_owned(), row.p_value(p)?));
//! }
//! assert_eq!(rows, [("TP53".to_owned(), Some(1e-15)), ("TTN".to_owned(), None)]);
//! # Ok::<(), oncoprop_inputs::Error>(())
//! ```

mod columnar;
mod columns;
mod compression;
mod container;
mod derived;
mod guard;
mod header;
mod ipc;
mod record;
mod row;
mod separators;
mod sniff;
mod split;
mod text;
pub(crate) mod vocabulary;
pub mod whole;
mod workbook;

use std::collections::VecDeque;

pub use columns::Content;
pub(crate) use compression::Compression;
use header::Header;
use record::{Record, Records, is_comment};
pub use row::Row;

use crate::number::DecimalMark;
use crate::{Error, Result, Source};

/// How many rows are read ahead to find the header and to see what each column holds.
const PREVIEW_ROWS: usize = 200;
/// How much of the `##` lines above a table is kept.
const PREAMBLE_BYTES: usize = 32 << 20;

/// The rows of a text, xlsx, Parquet or Arrow file, streamed. Blank rows, `#` lines and repeats of the header are
/// passed over.
pub struct Table {
    name: String,
    format: String,
    columns: Vec<String>,
    /// The columns without case and punctuation.
    keys: Vec<String>,
    /// Further names that the user has given to columns.
    aliases: Vec<(&'static str, usize)>,
    /// The header as written, to know it when it comes again.
    header: Option<Record>,
    /// Whether the header has no known name, and was told only by how it differs from the rows.
    is_header_guessed: bool,
    titles: Vec<Record>,
    /// The `##` lines, if this is a VCF.
    vcf_header: Option<String>,
    mark: DecimalMark,
    preview: VecDeque<Record>,
    rest: Box<dyn Records>,
    current: Record,
}

/// How to open a table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Opening<'a> {
    pub sheet: Option<&'a str>,
    pub is_all_data: bool,
    pub takes_vcf: bool,
    /// Whether only the first rows matter, so that the file may break off after them.
    pub is_glance: bool,
    /// The columns that the user has named, which show the header where none of its names is known.
    pub named: &'a [&'a str],
    /// Whether a core is free to decompress ahead of the parser.
    pub has_spare_thread: bool,
}

impl Table {
    /// Opens a table and finds its header, if it has one.
    pub fn open(source: &Source) -> Result<Self> {
        Self::open_sheet(source, None)
    }

    /// As [`Table::open`], with the sheet to take if the source is a workbook with several.
    pub fn open_sheet(source: &Source, sheet: Option<&str>) -> Result<Self> {
        Self::new(source, Opening { sheet, ..Opening::default() })
    }

    /// Opens a file in which every line is data, such as a GMT. Parquet and Arrow still name their columns.
    pub fn open_without_header(source: &Source, sheet: Option<&str>) -> Result<Self> {
        Self::new(source, Opening { sheet, is_all_data: true, ..Opening::default() })
    }

    pub(crate) fn new(source: &Source, opening: Opening<'_>) -> Result<Self> {
        let mut container = container::open(source, opening)?;
        let (mut rows, mut preamble) = (Vec::new(), String::new());
        match read_ahead(container.records.as_mut(), &mut rows, &mut preamble) {
            Err(_) if opening.is_glance && rows.len() > 2 => {}
            outcome => outcome?,
        }
        let is_vcf = rows.iter().take(header::SEARCHED_ROWS).any(header::heads_vcf);
        if !opening.takes_vcf && (is_vcf || preamble.starts_with("##fileformat=VCF")) {
            return Err(Error::new(source.name(), "this is a VCF file, not a table", "Give it with --maf"));
        }
        if !is_vcf && preamble.starts_with("##fileformat=VCF") {
            let cause = "this VCF has no #CHROM line, or one that is not separated as its records are";
            return Err(Error::new(source.name(), cause, "Give the whole file, with tabs between its columns"));
        }
        let (mut titles, mut header, mut is_header_guessed) = (Vec::new(), None, false);
        if !opening.is_all_data && container.columns.is_none() {
            if !is_vcf {
                separators::mend_header(source.name(), &mut rows)?;
            }
            let start = header::find(&rows, opening.named);
            titles = rows.drain(..start.row).filter(|row| !is_comment(row.get(0))).collect();
            header = (start.header != Header::Absent).then(|| rows.remove(0));
            is_header_guessed = start.header == Header::Guessed;
        }
        rows.retain(|row| !is_comment(row.get(0)) || (is_vcf && header::heads_vcf(row)));
        let data = rows.iter().filter(|row| !repeats(header.as_ref(), row));

        let mut columns = container.columns.unwrap_or_default();
        if let Some(header) = &header {
            columns = header.iter().map(str::to_owned).collect();
            columns[0] = columns[0].trim_start_matches('#').trim_start().to_owned();
            if header.get(0) == "#" && data.clone().all(|row| row.cells.len() < columns.len()) {
                columns.remove(0);
            } else if !is_vcf && header::omits_row_names(header, data) {
                columns.insert(0, String::new());
            }
        }
        columns.iter_mut().filter(|name| vocabulary::is_placeholder(name)).for_each(String::clear);
        Ok(Self {
            name: source.name().to_owned(),
            format: container.format,
            keys: columns.iter().map(|name| vocabulary::key(name)).collect(),
            columns,
            aliases: Vec::new(),
            // In a VCF, a header that comes again may be of other samples, so its reader must see it.
            header: header.filter(|_| !is_vcf),
            is_header_guessed,
            titles,
            vcf_header: is_vcf.then_some(preamble),
            mark: DecimalMark::of(rows.iter().flat_map(Record::iter)),
            preview: rows.into(),
            rest: container.records,
            current: Record::default(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The container, such as `CSV` or `Parquet`.
    pub fn format(&self) -> &str {
        &self.format
    }

    /// The names of the columns as written, or none if there is no header. A column of row names has an empty name.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows above the header.
    pub fn titles(&self) -> impl Iterator<Item = Row<'_>> {
        self.titles.iter().map(|record| Row { table: self, record })
    }

    /// The first rows of data. They remain to be read.
    pub fn preview(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.preview
            .iter()
            .filter(|record| !repeats(self.header.as_ref(), record))
            .map(|record| Row { table: self, record })
    }

    /// The next row of data.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        loop {
            match self.preview.pop_front() {
                Some(record) => self.current = record,
                None if self.rest.read(&mut self.current)? => {}
                None => return Ok(None),
            }
            let is_data = match self.current.bytes(0) {
                first
                    if self.header.as_ref().is_some_and(|header| header.bytes(0) == first)
                        && repeats(self.header.as_ref(), &self.current) =>
                {
                    false
                }
                [] => self.current.width() > 0,
                [b'#', ..] => {
                    !is_comment(self.current.get(0)) || (self.vcf_header.is_some() && header::heads_vcf(&self.current))
                }
                _ => true,
            };
            if is_data {
                return Ok(Some(Row { table: self, record: &self.current }));
            }
        }
    }

    /// The `##` lines, if this is a VCF.
    pub(crate) fn vcf_header(&self) -> Option<&str> {
        self.vcf_header.as_deref()
    }

    /// The line that was taken for the header although it has no known name.
    pub(crate) fn guessed_header(&self) -> Option<u32> {
        self.header.as_ref().filter(|_| self.is_header_guessed).map(|header| header.line)
    }

    /// Takes the row just read as the header of those that follow, as in files joined end to end.
    pub(crate) fn adopt_header(&mut self) {
        self.columns = self.current.iter().map(str::to_owned).collect();
        self.keys = self.current.iter().map(vocabulary::key).collect();
        self.aliases.clear();
        self.header = None;
    }

    /// An error about the whole file.
    pub fn error(&self, cause: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::new(&self.name, cause, advice)
    }

    pub(crate) fn require_rows(&self) -> Result<()> {
        if self.preview().next().is_some() {
            return Ok(());
        }
        let cause = if self.columns.is_empty() { "the file is empty" } else { "the file has a header but no rows" };
        Err(self.error(cause, "Check the step that wrote it"))
    }
}

fn repeats(header: Option<&Record>, row: &Record) -> bool {
    header.is_some_and(|header| header.iter().eq(row.iter()))
}

/// Reads the first rows that are not blank. Of a run of comments only the last is kept, since it may be the header.
/// The `##` lines above all rows go to `preamble`.
fn read_ahead(records: &mut dyn Records, rows: &mut Vec<Record>, preamble: &mut String) -> Result<()> {
    let mut record = Record::default();
    while rows.len() < PREVIEW_ROWS && records.read(&mut record)? {
        // Excel's `sep=;` line is no part of the table.
        if record.width() == 0 || (record.line == 1 && record.get(0).starts_with("sep=")) {
            continue;
        }
        if is_comment(record.get(0)) {
            rows.pop_if(|last| is_comment(last.get(0)));
        }
        if rows.is_empty() && record.get(0).starts_with("##") && preamble.len() < PREAMBLE_BYTES {
            // In a file saved as CSV, such a line has come apart at its commas.
            preamble.push_str(&Vec::from_iter(record.iter().take(record.width())).join(","));
            preamble.push('\n');
        }
        rows.push(std::mem::take(&mut record));
    }
    Ok(())
}
