//! Extractors that read other tools' own output.

mod files;
mod hotnet;
mod modules;
mod p_values;

use std::marker::PhantomData;

use oncoprop_plugin::{Description, Extractor, Host, Labels, Plugin, Result, Settings, Tables};

use crate::modules::{Dendrix, GeneList, Memo, NetBox};
use crate::p_values::PValues;

pub const PLUGINS: &[Plugin] = &[
    plugin::<PValues<0>>(),
    plugin::<PValues<1>>(),
    plugin::<PValues<2>>(),
    plugin::<PValues<3>>(),
    plugin::<PValues<4>>(),
    plugin::<PValues<5>>(),
    plugin::<NetBox>(),
    plugin::<Memo>(),
    plugin::<Dendrix>(),
    plugin::<GeneList<0>>(),
    plugin::<GeneList<1>>(),
    plugin::<hotnet::HotNet>(),
];

/// `apply` computes a model's features only with the version that the run had. So this does not follow the program's
/// version, and changes only if a feature's values do.
const VERSION: &str = "0.1.0";

/// One tool's files. Reading them takes neither labels nor a seed.
trait Importer: Send + Sync + 'static {
    fn describe() -> Description;
    fn read(inputs: &Tables, settings: &Settings, host: &Host) -> Result<Tables>;
}

struct Imported<I>(Tables, PhantomData<I>);

impl<I: Importer> Extractor for Imported<I> {
    fn describe() -> Description {
        I::describe()
    }

    fn open(inputs: Tables, settings: &Settings, host: &Host) -> Result<Self> {
        Ok(Self(I::read(&inputs, settings, host)?, PhantomData))
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        Ok(self.0.clone())
    }
}

const fn plugin<I: Importer>() -> Plugin {
    Plugin::extractor::<Imported<I>>()
}

/// The start of the description of `method`'s importer.
fn description(method: &str, summary: &str, citation: &str) -> Description {
    let name = format!("import-{method}");
    Description::extractor(&name, VERSION, summary).citation(citation).imports(method)
}
