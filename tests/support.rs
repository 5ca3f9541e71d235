//! A scratch folder with a small simulated study, and ways to run the program in it.

pub mod server;

use std::collections::HashMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use oncoprop_inputs::Source;
use oncoprop_plugin::{RecordBatch, Value};
use tempfile::TempDir;

/// The flags of the study in a [`Lab`].
pub const STUDY: &str = "--network network.tsv --scores scores.tsv --labels known_drivers.txt";
/// Ranks that study in a fraction of a second.
pub const QUICK: &str = "--network network.tsv --scores scores.tsv --labels known_drivers.txt --recipe quick.toml";

/// `stack` with all its evidence, but few and quick fits.
const LIGHT: &str = "extends = 'stack'
    protocol = { kind = 'positive-unlabeled', predictions = 1, repeats = 2 }
    remove.classifier = ['forest', 'boosting', 'mutation-boosting']";

pub struct Lab(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, code: i32, words: &[&str]) {
        assert_eq!(self.code, Some(code), "{}", self.err);
        assert!(words.iter().all(|word| self.err.contains(word)), "{words:?} in {}", self.err);
    }
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        let study = oncoprop_simulate::study(800, 1);
        study.files.iter().for_each(|(name, text)| lab.write(name, text));
        lab.write("quick.toml", "extends = 'mopro'\nextractor = []\nclassifier = [{ plugin = 'logistic' }]");
        lab.write("light.toml", LIGHT);
        lab
    }

    /// Adds `cohort.maf` and `reference/`.
    pub fn with_cohort(self) -> Self {
        let study = oncoprop_simulate::study(800, 1);
        oncoprop_simulate::cohort::files(&study.genes, &study.drivers, 1)
            .iter()
            .for_each(|(name, text)| self.write(name, text));
        self
    }

    /// Adds `null.maf`: a cohort with the genes of `cohort.maf`, of which none is under selection.
    pub fn with_null_cohort(self) -> Self {
        let genes = oncoprop_simulate::study(800, 1).genes;
        self.write("null.maf", &oncoprop_simulate::cohort::files(&genes, &[false; 800], 1)[0].1);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The rows of a TSV file, by column name.
    pub fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        let text = self.read(name);
        let header: Vec<&str> = text.lines().next().unwrap().split('\t').collect();
        let row =
            |line: &str| header.iter().zip(line.split('\t')).map(|(&key, cell)| (key.into(), cell.into())).collect();
        text.lines().skip(1).map(row).collect()
    }

    /// A column of numbers in a TSV file, by gene.
    pub fn numbers(&self, name: &str, column: &str) -> HashMap<String, f64> {
        self.rows(name).into_iter().map(|row| (row["gene"].clone(), row[column].parse().unwrap())).collect()
    }

    pub fn parquet(&self, name: &str) -> RecordBatch {
        oncoprop_inputs::table::whole::parquet(&Source::open(self.path(name)).unwrap()).unwrap()
    }

    pub fn manifest(&self, run: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{run}/manifest.json"))).unwrap()
    }

    #[track_caller]
    pub fn metric(&self, run: &str, model: &str, metric: &str) -> f64 {
        let rows = self.rows(&format!("{run}/metrics.tsv"));
        rows.iter().find(|row| row["model"] == model && row["metric"] == metric).unwrap()["mean"].parse().unwrap()
    }

    /// The program with these space-separated arguments, and none of the developer's own credentials or data.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oncoprop"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command.env("ONCOPROP_DATA_DIR", self.path("pulled")).env("XDG_STATE_HOME", self.path("state"));
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Ranks into `out`, and gives the ranking.
    #[track_caller]
    pub fn rank(&self, flags: &str, out: &str) -> String {
        self.run(&format!("rank {flags} --out {out}")).ok();
        self.read(&format!("{out}/ranking.tsv"))
    }

    /// Copies a library that cargo built for these tests into `plugins/`.
    pub fn install(&self, crate_name: &str) -> String {
        let name = format!("{DLL_PREFIX}{crate_name}{DLL_SUFFIX}");
        self.write(
            &format!("plugins/{name}"),
            std::fs::read(std::env::current_exe().unwrap().with_file_name(&name)).unwrap(),
        );
        format!("plugins/{name}")
    }

    /// Compiles a C file of the repository into `plugins/`.
    pub fn compile(&self, source: &str) -> String {
        let library = format!("plugins/{}{DLL_SUFFIX}", Path::new(source).file_stem().unwrap().display());
        std::fs::create_dir_all(self.path("plugins")).unwrap();
        let mut cc = Command::new("cc");
        cc.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).args([
            "-shared",
            "-fPIC",
            "-O2",
            "-Iplugins/sdk/include",
            source,
        ]);
        Ran::of(cc.arg("-o").arg(self.path(&library)).arg("-lm")).ok();
        library
    }
}

/// Polls until `check` gives something. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually<T>(mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
