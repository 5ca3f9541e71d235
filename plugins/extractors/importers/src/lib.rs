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
    Description::extractor(&name, env!("CARGO_PKG_VERSION"), summary).citation(citation).imports(method)
}
