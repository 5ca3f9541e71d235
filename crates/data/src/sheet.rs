//! Writes a derived table as tab-separated text.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use oncoprop_base::{Error, Result};

use crate::Stored;
use crate::cache::unwritable;

pub(crate) struct Sheet {
    path: PathBuf,
    stored: Stored,
    writer: Writer,
    line: String,
}

enum Writer {
    Plain(BufWriter<File>),
    Gzip(Box<BufWriter<GzEncoder<File>>>),
}

impl Sheet {
    /// A name that ends in `.gz` is compressed. An empty `header` gives no header.
    pub fn create(folder: &Path, name: &str, table: &str, header: &[&str]) -> Result<Self> {
        let path = folder.join(name);
        let file = File::create_new(&path).map_err(|error| unwritable(&path, error))?;
        let writer = match name.ends_with(".gz") {
            true => Writer::Gzip(Box::new(BufWriter::new(GzEncoder::new(file, Compression::fast())))),
            false => Writer::Plain(BufWriter::new(file)),
        };
        let stored = Stored { name: name.into(), table: table.into(), rows: 0, blake3: String::new() };
        let mut sheet = Self { path, stored, writer, line: String::new() };
        if !header.is_empty() {
            sheet.write(header)?;
        }
        Ok(sheet)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        self.stored.rows += 1;
        self.write(cells)
    }

    fn write(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        self.line.clear();
        for cell in cells {
            match cell.as_ref() {
                cell if cell.starts_with('"') || cell.contains(['\t', '\n', '\r']) => {
                    self.line.extend(["\"", &cell.replace('"', "\"\""), "\""]);
                }
                cell => self.line.push_str(cell),
            }
            self.line.push('\t');
        }
        self.line.pop();
        self.line.push('\n');
        let written = match &mut self.writer {
            Writer::Plain(writer) => writer.write_all(self.line.as_bytes()),
            Writer::Gzip(writer) => writer.write_all(self.line.as_bytes()),
        };
        written.map_err(|error| unwritable(&self.path, error))
    }

    pub fn is_empty(&self) -> bool {
        self.stored.rows == 0
    }

    /// Puts the file on the disk. A run would refuse an empty table, so none is kept.
    pub fn finish(self) -> Result<Stored> {
        if self.is_empty() {
            let name = self.stored.name;
            return Err(Error::failed(format!("the download gives no rows for {name}; its layout may have changed")));
        }
        let finish = || -> io::Result<_> {
            match self.writer {
                Writer::Plain(writer) => writer.into_inner()?.sync_all()?,
                Writer::Gzip(writer) => writer.into_inner()?.finish()?.sync_all()?,
            }
            Ok(blake3::Hasher::new().update_reader(File::open(&self.path)?)?.finalize().to_string())
        };
        Ok(Stored { blake3: finish().map_err(|error| unwritable(&self.path, error))?, ..self.stored })
    }
}
