//! Recognises a file's container by its first bytes, and unpacks it within the limits.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::compression::{Compression, THREAD_BYTES};
use super::guard::guarded;
use super::record::Records;
use super::text::Text;
use super::{Opening, columnar, workbook};
use crate::error::listed;
use crate::source::Reader;
use crate::{Error, Result, Source, limits};

/// How many archives may be inside each other.
const NESTING: usize = 3;

pub(super) struct Container {
    pub records: Box<dyn Records>,
    /// Such as `TSV` or `Parquet`.
    pub format: String,
    /// The names of the columns, if the container keeps them apart from the rows.
    pub columns: Option<Vec<String>>,
}

enum Kind {
    Text,
    Compressed(Compression),
    Zip,
    Parquet,
    ArrowFile,
    ArrowStream,
}

pub(super) fn open(source: &Source, opening: Opening<'_>) -> Result<Container> {
    let name = source.name();
    let mut source = source.clone();
    for _ in 0..NESTING {
        let size = source.size()?;
        let (kind, bytes) = peek(name, source.reader()?)?;
        source = match kind {
            Kind::Text => return text(name, bytes),
            Kind::Parquet => return guarded(name, || columnar::parquet(&source)),
            Kind::ArrowFile => return guarded(name, || columnar::arrow_file(&source)),
            Kind::ArrowStream => return guarded(name, || columnar::arrow_stream(&source)),
            Kind::Compressed(compression) => {
                let content = compression.unpack(name, bytes, opening.has_spare_thread && size >= THREAD_BYTES);
                match peek(name, content.map_err(|error| Error::unreadable(name, error))?)? {
                    (Kind::Text, bytes) => return text(name, bytes),
                    (_, bytes) => Source::spool(name, bytes)?,
                }
            }
            Kind::Zip => {
                let mut archive = ZipArchive::new(source.reader()?).map_err(|error| Error::damaged(name, error))?;
                let unpacked = archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
                limits::check_unpacked(name, size, unpacked)?;
                if archive.index_for_name("xl/workbook.xml").is_some() {
                    check_workbook(name, &mut archive, unpacked)?;
                    return guarded(name, || workbook::open(&source, opening.sheet));
                }
                only_member(name, &mut archive)?
            }
        };
    }
    Err(Error::new(name, "it is compressed several times over", "Unpack it first"))
}

fn text(name: &str, bytes: impl Read + Send + 'static) -> Result<Container> {
    let text = Text::new(name, bytes)?;
    let format = match text.delimiter {
        b',' => "CSV",
        b';' => "CSV with semicolons",
        _ => "text",
    };
    Ok(Container { records: Box::new(text), format: format.to_owned(), columns: None })
}

/// The kind of a stream, and the stream from its start.
fn peek<R: Read>(name: &str, mut stream: R) -> Result<(Kind, impl Read + use<R>)> {
    let mut start = Vec::new();
    stream.by_ref().take(512).read_to_end(&mut start).map_err(|error| Error::from_stream(name, error))?;
    let refuse = |kind: &str, advice: &str| Err(Error::new(name, format!("this is {kind}"), advice));
    let kind = match start.as_slice() {
        [b'P', b'K', 3, 4, ..] => Kind::Zip,
        // PAR1 is a gene's name too.
        [b'P', b'A', b'R', b'1', next, ..] if !next.is_ascii_graphic() && !next.is_ascii_whitespace() => Kind::Parquet,
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => Kind::ArrowFile,
        [0xff, 0xff, 0xff, 0xff, ..] => Kind::ArrowStream,
        [b'B', b'C', b'F', 2 | 4, ..] => return refuse("a BCF file", "Make it a VCF with `bcftools view`"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return refuse(
                "an old or password-protected Excel workbook",
                "Save it as xlsx without a password, or as CSV",
            );
        }
        [b'%', b'P', b'D', b'F', ..] => return refuse("a PDF", "Give the table as TSV, CSV or xlsx"),
        [b'X', b'\n', 0, ..] | [b'R', b'D', b'X', _, b'\n', ..] => {
            return refuse("a saved R object", "Write the table with write.table or write.csv");
        }
        start if start.get(257..262) == Some(b"ustar") => {
            return refuse("a tar archive", "Unpack it and name what is in it");
        }
        start => Compression::of(start).map_or(Kind::Text, Kind::Compressed),
    };
    Ok((kind, Cursor::new(start).chain(stream)))
}

/// BioGRID and Reactome publish a table as a zip archive of one file.
fn only_member(name: &str, archive: &mut ZipArchive<Box<dyn Reader>>) -> Result<Source> {
    let is_content = |member: &String| !member.ends_with('/') && !member.starts_with("__MACOSX");
    let members: Vec<String> = archive.file_names().flatten().map(String::from).filter(is_content).collect();
    let [member] = members.as_slice() else {
        if members.iter().any(|member| member == "content.xml" || member == "xl/workbook.bin") {
            return Err(Error::new(name, "this is an OpenDocument or binary workbook", "Save it as xlsx or CSV"));
        }
        let cause = format!("this is a zip archive of {} files ({})", members.len(), listed(&members, 5));
        return Err(Error::new(name, cause, "Unpack it and name the one to read"));
    };
    let member = archive.by_name(member).map_err(|error| Error::damaged(name, error))?;
    let declared = member.size();
    Source::spool(name, member.take(declared.saturating_add(1)))
}

/// A workbook is read into memory, so its parts must be as small as the archive says.
fn check_workbook(name: &str, archive: &mut ZipArchive<Box<dyn Reader>>, unpacked: u64) -> Result<()> {
    if unpacked > limits::IN_MEMORY_BYTES {
        return Err(limits::too_large(name, limits::IN_MEMORY_BYTES, "the unpacked workbook"));
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| Error::damaged(name, error))?;
        let stated = part.size();
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(|error| Error::damaged(name, error))? > stated
        {
            return Err(Error::damaged(name, "a part is larger than stated"));
        }
    }
    Ok(())
}
