//! Which files are scripts, and what runs them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How scripts are run.
#[derive(Debug, Clone)]
pub struct Options {
    pub python: PathBuf,
    pub rscript: PathBuf,
    /// How long one fit, prediction or extraction may take.
    pub patience: Duration,
    /// Whether what a script prints goes on to standard error.
    pub echo: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    R,
    /// An executable file that speaks the protocol itself.
    Program,
}

/// An interpreter's first code reads its half of the bridge, which is too long for a command line, and runs it.
/// Python must not import from the working folder, where a plugin called lightgbm.py would hide its library.
const PYTHON_START: &str = "import sys;sys.path[:]=filter(None,sys.path);\
    r=open(3,'rb');exec(compile(r.read(int(r.readline())),'<bridge>','exec'));serve(r,open(4,'wb'))";
const R_START: &str = "r=file('/dev/fd/3','rb',raw=TRUE);b=new.env();\
    eval(parse(text=rawToChar(readBin(r,'raw',as.integer(readLines(r,1)))),keep.source=FALSE),b);b$serve(r)";

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "py" => Some(Self::Python),
            "R" | "r" => Some(Self::R),
            "plugin" => Some(Self::Program),
            _ => None,
        }
    }

    /// The program and its arguments. An interpreter is given the script's path only to be recognised in `ps`.
    pub fn command(self, script: &Path, options: &Options) -> Vec<OsString> {
        let (program, flags): (&Path, &[&str]) = match self {
            Self::Python => (&options.python, &["-u", "-c", PYTHON_START]),
            Self::R => (&options.rscript, &["-e", R_START]),
            Self::Program => return vec![script.into()],
        };
        [program.into()].into_iter().chain(flags.iter().map(Into::into)).chain([script.into()]).collect()
    }

    /// What a new process reads before its first request.
    pub fn preamble(self) -> Vec<u8> {
        let half = match self {
            Self::Python => include_str!("../halves/bridge.py"),
            Self::R => include_str!("../halves/bridge.R"),
            Self::Program => return Vec::new(),
        };
        format!("{}\n{half}", half.len()).into_bytes()
    }

    /// What to do if the program cannot be run at all.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Python => "Install Python, or name it with --plugin-python or ONCOPROP_PYTHON.",
            Self::R => "Install R, or name its Rscript with --plugin-rscript or ONCOPROP_RSCRIPT.",
            Self::Program => "It must be executable, and the interpreter on its first line must exist.",
        }
    }
}
