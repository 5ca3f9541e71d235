//! An example extractor with a reference table of its own: in how many cell lines a screen found the gene essential.
//!
//! It reads `screens.tsv` from the folder of `--reference`, with the columns `gene`, `cell_line` and `effect`.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_plugin::columns::{Input, Numbers, Texts};
use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Plugin, Reference, Result, Settings, Tables,
    table,
};

struct ScreenHits(Tables);

impl Extractor for ScreenHits {
    fn describe() -> Description {
        Description::extractor("screen-hits", "1.0", "The cell lines in which a screen found the gene essential")
            .input("screens", "The effect of losing each gene in each cell line")
            // Some cell lines are named by a number, such as 5637.
            .reference(Reference::new("screens").text_columns(&["cell_line"]))
            .number("below", -0.5, -100.0, 0.0, "An effect below this is a hit")
            .feature("lines", FeatureKind::Score)
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        // A missing column is bad input, which ends the run.
        let (screens, below) = (Input::get(&inputs, "screens")?, settings.number("below")?);
        let (line, effect): (Texts, Numbers) = (screens.required("cell_line")?, screens.required("effect")?);
        let mut hits: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (row, gene) in screens.genes()? {
            let is_hit = effect.get(row).is_some_and(|effect| effect < below);
            hits.entry(gene).or_default().extend(line.get(row).filter(|_| is_hit));
        }
        // A sound table with nothing in it for this method only skips the method.
        if hits.values().all(BTreeSet::is_empty) {
            return Err(Error::not_applicable(format!("no effect is below {below}")));
        }
        let lines = table::of_numbers(hits.values().map(|lines| lines.len() as f64));
        let features = table::new([("gene", table::of_texts(hits.keys())), ("lines", lines)])?;
        Ok(Self(Tables::default().with(FEATURES, features)))
    }

    fn extract(&self, _: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        Ok(self.0.clone())
    }
}

oncoprop_plugin::export!(&[Plugin::extractor::<ScreenHits>()]);
