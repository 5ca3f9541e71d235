//! The one error type: something is wrong with an input.

use std::fmt;

pub(crate) use oncoprop_checks::words::{counted, listed};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem with the user's input. It displays as `file, line 7: cause. What to do.`
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: String,
    line: Option<u32>,
    cause: String,
    advice: String,
}

impl Error {
    /// `cause` and `advice` are clauses without a final full stop.
    pub fn new(file: &str, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        // Either may quote a damaged file.
        let printable = |text: String| text.replace(char::is_control, " ");
        Self { file: file.to_owned(), line: None, cause: printable(cause.into()), advice: printable(advice.into()) }
    }

    #[must_use]
    pub fn at(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// With one more sentence of advice.
    pub(crate) fn or(self, advice: &str) -> Self {
        Self { advice: format!("{}. {advice}", self.advice), ..self }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn line(&self) -> Option<u32> {
        self.line
    }

    pub(crate) fn unreadable(file: &str, cause: impl fmt::Display) -> Self {
        Self::new(file, format!("cannot be read: {cause}"), "Check the path and its permissions")
    }

    pub(crate) fn damaged(file: &str, cause: impl fmt::Display) -> Self {
        Self::new(file, format!("the file is damaged or cut short ({cause})"), "Download or write it again")
    }

    /// An error met while unpacking, which may be a limit that a reader below has hit.
    pub(crate) fn from_stream(file: &str, error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::damaged(file, error))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}. {}.", self.cause, self.advice)
    }
}

impl std::error::Error for Error {}

/// A value from a file, made short and safe for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown: String = text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}
