//! The largest inputs that are accepted. Each is well above what real studies bring.

use crate::Error;

/// Bytes in a file as given.
pub const FILE_BYTES: u64 = 16 << 30;
/// Bytes in a file once decompressed.
pub const UNPACKED_BYTES: u64 = 32 << 30;
/// How many times its own size a file may unpack to, once it is past [`EXPANSION_FREE_BYTES`].
pub const EXPANSION: u64 = 200;
pub const EXPANSION_FREE_BYTES: u64 = 32 << 20;
/// Unpacked bytes that must be held at once: a workbook or an Arrow batch.
pub const IN_MEMORY_BYTES: u64 = 1 << 30;
pub const LINE_BYTES: usize = 1 << 20;
pub const COLUMNS: usize = 50_000;
/// Bytes in a gene's name.
pub const NAME_BYTES: usize = 200;
/// Distinct gene names in one file.
pub const GENES: usize = 500_000;
/// Rows of one network.
pub const EDGES: usize = 30_000_000;
/// Rows of all MAFs together.
pub const MUTATIONS: usize = 50_000_000;
/// Rows of any other file.
pub const ROWS: usize = 5_000_000;
/// Values in a workbook, or in the joined score or feature table.
pub const CELLS: usize = 100_000_000;
/// Files under one folder.
pub const FILES: usize = 200_000;

/// The error for more than `limit` of `what`.
pub(crate) fn exceeded(file: &str, limit: usize, what: &str) -> Error {
    let cause = format!("more than {limit} {what}, which is the limit");
    Error::new(file, cause, "Check that this is the right file, or filter it first")
}

/// The error for `what` being larger than `limit` bytes.
pub(crate) fn too_large(file: &str, limit: u64, what: &str) -> Error {
    let size = if limit >= 1 << 30 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
    let cause = format!("{what} is larger than the limit of {size}");
    Error::new(file, cause, "Check that this is the right file, or filter it first")
}

/// Refuses a file that has grown to `unpacked` bytes from `packed`.
pub(crate) fn check_unpacked(file: &str, packed: u64, unpacked: u64) -> Result<(), Error> {
    if unpacked > UNPACKED_BYTES {
        return Err(too_large(file, UNPACKED_BYTES, "the decompressed file"));
    }
    if unpacked > EXPANSION_FREE_BYTES.max(packed.saturating_mul(EXPANSION)) {
        let cause = format!("it decompresses to more than {EXPANSION} times its size, which is the limit");
        return Err(Error::new(file, cause, "If it is real data, pass it uncompressed"));
    }
    Ok(())
}
