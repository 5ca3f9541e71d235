//! The input layer: reads the files that researchers have, gives each gene one name, and accounts for every row.
//!
//! ```
//! use oncoprop_inputs::{Options, Role, Source, Study};
//!
//! let inputs = vec![
//!     (Role::Network, Source::from_bytes("ppi.tsv", "TP53\tMDM2\nTP53\tATM\n")),
//!     (Role::Scores, Source::from_bytes("mutsig.csv", "gene,p\ntp53,0\nMDM2,0.2\nTTN,1\n")),
//! ];
//! let mut study = Study::read(inputs, &Options::default())?;
//! study.restrict(["TP53", "MDM2"], |role, _place| match role {
//!     Role::Network => Some("a gene has no score"),
//!     Role::Scores => Some("the gene is not in the network"),
//!     _ => None,
//! });
//! assert_eq!(study.excluded().num_rows(), 2);
//! # Ok::<(), oncoprop_inputs::Error>(())
//! ```
//!
//! - A [`Source`] is a named input: a path, an open file or bytes. [`sources`] expands the folders of a command line,
//!   and says which files it passed over.
//!   Text, its compressions, xlsx, Parquet and Arrow IPC are told by content, for every [`Role`]. Names matter only for
//!   reference tables and for the short names of scores, networks and cohorts, so pass them on with their folders.
//! - [`Options`] holds what the user said; each field's documentation gives the flag that messages call it by.
//! - [`Study::read`] gives the tables as public fields. [`Study::restrict`] accounts for rows that fall out of the
//!   join; then [`Study::excluded`], [`Study::reports`], [`Study::notes`] and [`Study::original_names`] tell the user.
//! - Importers read a tool's output with [`Table`] and [`Row`] (or [`parse_number`]), and the host passes their result
//!   through [`Study::resolve_table`].
//! - Every [`Error`] is the user's input, and says the file, the line, the cause and what to do. See also [`limits`].
//!
//! # Mutations
//!
//! | Column | Type | Content |
//! |---|---|---|
//! | `gene`, `patient`, `cohort` | Utf8 | Never null |
//! | `effect` | Utf8 | `silent`, `missense`, `nonsense`, `nonstop`, `start_lost`, `splice`, `frameshift`, `inframe` or `noncoding` |
//! | `chromosome` | Utf8 | Without `chr`; `X`, `Y`, `MT` |
//! | `position` | Int64 | |
//! | `reference`, `alternate` | Utf8 | Upper case; `-` for no bases |
//! | `context` | Utf8 | 3 to 11 reference bases centred on a one-base `reference`; otherwise null |
//! | `protein_position` | Int32 | The first residue affected |
//! | `residue`, `new_residue` | Utf8 | One letter, `*` for a stop. `new_residue` is null unless one residue is substituted, and equals `residue` if the change is silent |
//! | `sift`, `polyphen` | Float64 | The raw scores |
//! | `reference_reads`, `alternate_reads`, `depth` | Int32 | The tumour's reads; null unless the cell is one whole number |

mod account;
mod batch;
mod check;
mod choice;
mod cohort;
pub mod dndscv;
mod error;
mod features;
mod folder;
mod folds;
mod frame;
mod gene_sets;
mod genes;
pub mod groups;
mod imported;
mod label_details;
mod ledger;
pub mod limits;
mod lists;
mod maf;
mod named;
mod network;
mod notes;
mod number;
mod options;
mod panels;
mod parse;
mod pick;
mod reference;
mod samples;
mod scores;
mod source;
pub mod sources;
mod study;
pub mod table;
mod values;

pub use account::Report;
pub use batch::{is_p_value, number_field};
pub use check::{TESTED_GENES, are_miscalibrated, lists_only_significant};
pub use cohort::{DriverLists, Drivers};
pub use error::{Error, Result};
pub use folder::sources;
pub use folds::Folds;
pub use genes::{Symbol, Symbols, is_band};
pub use maf::Identifiers;
pub use named::USER_TABLES;
pub use notes::UNMATCHED_NOTE;
pub use number::{DecimalMark, NumberError, is_missing, parse_number};
pub use oncoprop_checks::{Check, Condition, Division, Finding, Status, words};
pub use options::{Build, Options, Role, ScoreKind};
pub use pick::{Pick, START_BYTES, may_hold_mutations, pick};
pub use reference::{gives_table, is_asked_for, is_reference_name};
pub use source::{Reader, Source};
pub use study::Study;
pub use table::{Row, Table};
