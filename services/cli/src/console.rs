//! Writes to the terminal. Gene and file names come from users' files, so control characters never get through.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use oncoprop_base::{Error, Result};
use oncoprop_proto::{Progress, Statement};

/// Sentences are wrapped at this many characters.
const WIDTH: usize = 118;

/// The first write to standard output that failed. The command goes on, so that its files are still written.
static UNPRINTED: OnceLock<io::Error> = OnceLock::new();

/// Takes the outcome of a write to standard output. A closed pipe has all that it wants.
pub fn note_printed(outcome: io::Result<()>) {
    if let Some(error) = outcome.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        _ = UNPRINTED.set(error);
    }
}

/// Fails if anything that was printed is lost.
pub fn finish() -> Result<()> {
    note_printed(io::stdout().flush());
    UNPRINTED.get().map_or(Ok(()), |error| Err(Error::failed(format!("cannot write to standard output: {error}"))))
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// A line on standard error. A closed pipe is no reason to stop.
pub fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}

/// A line on standard output.
pub fn print(line: &str) {
    note_printed(writeln!(io::stdout(), "{}", printable(line)));
}

/// For the program's own text.
pub fn print_verbatim(text: &[u8]) {
    note_printed(io::stdout().write_all(text));
}

/// Prints rows with their columns lined up.
pub fn print_table(rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in rows {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        print(cells.trim_end());
    }
}

/// Prints each text beside its topic.
pub fn print_wrapped<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let texts: Vec<_> = texts.into_iter().collect();
    let margin = 4 + texts.iter().map(|(topic, _)| topic.chars().count()).max().unwrap_or(0);
    let rows = texts.into_iter().flat_map(|(topic, text)| {
        let topics = [topic].into_iter().chain(std::iter::repeat(""));
        topics.zip(wrap(text, WIDTH.saturating_sub(margin))).map(|(topic, line)| vec![topic.into(), line])
    });
    print_table(&rows.collect::<Vec<_>>());
}

/// A paragraph, after an empty line.
pub fn print_paragraph(text: &str) {
    print(&format!("\n{}", wrap(text, WIDTH).join("\n")));
}

pub fn print_statements(statements: &[Statement]) {
    print_wrapped(statements.iter().map(|statement| (&*statement.topic, &*statement.text)));
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            // A per cent sign stays with its number.
            Some(line) if line.chars().count() + word.chars().count() < width || word.starts_with('%') => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// A progress bar, which shows only on a terminal and is gone once dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let bar = ProgressBar::no_length().with_finish(indicatif::ProgressFinish::AndClear);
        bar.enable_steady_tick(std::time::Duration::from_millis(150));
        Self(bar)
    }

    pub fn show(&self, Progress { stage, done, total }: Progress) {
        if self.0.message() != printable(&stage) {
            let template = if total == 0 {
                "{spinner} {elapsed:>3} {msg}"
            } else {
                "{spinner} {elapsed:>3} {msg:24} {bar:30} {percent} %"
            };
            self.0.set_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()));
            self.0.set_message(printable(&stage));
            self.0.set_length(total);
        }
        self.0.set_position(done);
    }

    pub fn say(&self, line: &str) {
        self.0.suspend(|| say(line));
    }
}
