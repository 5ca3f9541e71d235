use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The user can mend it. The message says how.
    #[error("{0}")]
    BadInput(String),
    /// The inputs are sound, but this method has nothing to work on, as when it needs silent mutations and a cohort has
    /// none. A run goes on without the method.
    #[error("{0}")]
    NotApplicable(String),
    #[error("{0}")]
    Failed(String),
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub fn bad_input(message: impl Display) -> Self {
        Self::BadInput(message.to_string())
    }

    pub fn not_applicable(message: impl Display) -> Self {
        Self::NotApplicable(message.to_string())
    }

    pub fn failed(message: impl Display) -> Self {
        Self::Failed(message.to_string())
    }

    /// Whether the cause is in what the user gave, and not in the program or the machine.
    pub fn is_users(&self) -> bool {
        matches!(self, Self::BadInput(_) | Self::NotApplicable(_))
    }

    /// Puts `context` before the message.
    pub fn within(self, context: impl Display) -> Self {
        match self {
            Self::BadInput(message) => Self::BadInput(format!("{context}: {message}")),
            Self::NotApplicable(message) => Self::NotApplicable(format!("{context}: {message}")),
            Self::Failed(message) => Self::Failed(format!("{context}: {message}")),
            Self::Cancelled => Self::Cancelled,
        }
    }
}

impl From<arrow_schema::ArrowError> for Error {
    fn from(error: arrow_schema::ArrowError) -> Self {
        Self::failed(error)
    }
}
