//! What the methods share: their way into the plugin interface, and the layout of their results.

use std::marker::PhantomData;

use oncoprop_plugin::arrow_array::ArrayRef;
use oncoprop_plugin::{
    Description, Extractor, FEATURES, FeatureKind, Host, Labels, RecordBatch, Result, Settings, Tables, table,
};
use oncoprop_stats::benjamini_hochberg;

/// An extractor that needs no labels, and so does all its work in one call.
pub trait Method: Send + Sync + 'static {
    fn describe() -> Description;
    fn run(inputs: &Tables, settings: &Settings, seed: u64, host: &Host) -> Result<Tables>;
}

pub struct Adapter<M> {
    inputs: Tables,
    settings: Settings,
    method: PhantomData<M>,
}

impl<M: Method> Extractor for Adapter<M> {
    fn describe() -> Description {
        M::describe()
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        Ok(Self { inputs, settings: settings.clone(), method: PhantomData })
    }

    fn extract(&self, _: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        M::run(&self.inputs, &self.settings, seed, host)
    }
}

/// The description of a method that reads mutations.
pub fn describe(name: &str, summary: &str) -> Description {
    Description::extractor(name, crate::VERSION, summary).input("mutations", "The cohort's mutations")
}

/// The description of one that gives P-values.
pub fn describe_test(name: &str, summary: &str, fdr: f64) -> Description {
    describe(name, summary).feature("p", FeatureKind::PValue).number(
        "fdr",
        fdr,
        0.0,
        1.0,
        "Genes with a q-value below this are called",
    )
}

/// A gene's result. `p` is NaN if the gene was not tested.
pub struct Tested<'a, T> {
    pub gene: &'a str,
    /// As the method's authors define it.
    pub p: f64,
    /// Against what the cohort's passengers do; see [`crate::null`].
    pub calibrated: f64,
    pub detail: T,
}

/// Results, most significant first, on their way into the table `features`.
pub struct Report<'a, T> {
    rows: Vec<Tested<'a, T>>,
    columns: Vec<(String, ArrayRef)>,
}

impl<'a, T> Report<'a, T> {
    /// Starts with `gene`, `p`, `q`, `called` and `p_calibrated`, on which the order and the calls rest. Ties go by `p`,
    /// and then keep their order.
    pub fn new(mut rows: Vec<Tested<'a, T>>, settings: &Settings) -> Result<Self> {
        let key = |p: f64| if p.is_nan() { f64::INFINITY } else { p };
        let order = |a, b| key(a).total_cmp(&key(b));
        rows.sort_by(|a, b| order(a.calibrated, b.calibrated).then(order(a.p, b.p)));
        let calibrated: Vec<f64> = rows.iter().map(|row| row.calibrated).collect();
        let (q, fdr) = (benjamini_hochberg(&calibrated), settings.number("fdr")?);
        let columns = vec![
            ("gene".into(), table::of_texts(rows.iter().map(|row| row.gene))),
            ("p".into(), table::of_numbers(rows.iter().map(|row| row.p))),
            ("q".into(), table::of_numbers(q.iter().copied())),
            ("called".into(), table::of_flags(q.iter().map(|&q| q < fdr))),
            ("p_calibrated".into(), table::of_numbers(calibrated)),
        ];
        Ok(Self { rows, columns })
    }

    pub fn rows(&self) -> &[Tested<'a, T>] {
        &self.rows
    }

    pub fn number(mut self, name: &str, value: impl Fn(&T) -> f64) -> Self {
        self.columns.push((name.into(), table::of_numbers(self.rows.iter().map(|row| value(&row.detail)))));
        self
    }

    pub fn count(mut self, name: &str, value: impl Fn(&T) -> usize) -> Self {
        self.columns.push((name.into(), table::of_counts(self.rows.iter().map(|row| value(&row.detail)))));
        self
    }

    pub fn finish(self) -> Result<Tables> {
        Ok(Tables::default().with(FEATURES, table::new(self.columns)?))
    }
}

/// A side table of named numbers, such as the parameters of a fitted model.
pub fn named_values(values: &[(String, f64)]) -> Result<RecordBatch> {
    table::new([
        ("name", table::of_texts(values.iter().map(|(name, _)| name))),
        ("value", table::of_numbers(values.iter().map(|&(_, value)| value))),
    ])
}
