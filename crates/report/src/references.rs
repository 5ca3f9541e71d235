//! The numbered references of a methods paragraph.

/// In the order in which they are first cited.
#[derive(Default)]
pub struct References(pub Vec<String>);

impl References {
    /// None for an empty citation.
    pub fn number(&mut self, citation: &str) -> Option<usize> {
        if !citation.is_empty() && !self.0.iter().any(|own| own == citation) {
            self.0.push(citation.into());
        }
        Some(1 + self.0.iter().position(|own| own == citation)?)
    }
}
