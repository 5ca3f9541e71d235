//! Which of the gene lists of `--panel` a sample had.

use std::collections::BTreeSet;

use crate::words::{key, listed};
use crate::{Panel, Refusal, Sample};

/// The endings of MSK's barcodes.
const BARCODES: [(&str, &str); 4] =
    [("-IM3", "IMPACT341"), ("-IM5", "IMPACT410"), ("-IM6", "IMPACT468"), ("-IM7", "IMPACT505")];

/// It is made from all the samples, since a part of them does not show whether a table names any panels.
pub struct Lists<'a> {
    pub all: Vec<&'a Panel>,
    keys: Vec<String>,
    /// How many panels the tables name.
    named: usize,
}

/// The name of a sample's panel, from a table or from its barcode.
pub fn stated(sample: &Sample) -> Option<&str> {
    sample.panel.as_deref().or_else(|| of_barcode(sample))
}

pub fn of_barcode(sample: &Sample) -> Option<&'static str> {
    BARCODES.iter().find(|it| sample.name.ends_with(it.0)).map(|it| it.1)
}

impl<'a> Lists<'a> {
    pub fn new(panels: &'a [Panel], samples: &[Sample]) -> Result<Self, Refusal> {
        let all = Vec::from_iter(BTreeSet::from_iter(panels));
        let names: BTreeSet<&String> = samples.iter().filter_map(|sample| sample.panel.as_ref()).collect();
        let lists = Self { keys: all.iter().map(|list| key(&list.name)).collect(), all, named: names.len() };
        if !panels.is_empty() && samples.iter().all(|sample| matches!(lists.of(sample), Ok(None))) {
            let own = listed(lists.all.iter().map(|list| &list.name), 5);
            return Err(Refusal {
                cause: format!("no sample is on a panel of --panel ({own}); theirs are {}", listed(names, 5)),
                advice: "Name each panel's file as the table of samples names the panel".into(),
            });
        }
        Ok(lists)
    }

    /// A place in [`Self::all`], or none if no list is the sample's.
    pub fn of(&self, sample: &Sample) -> Result<Option<usize>, Refusal> {
        let only = (self.all.len() == 1 && self.named <= 1).then_some(0);
        match &sample.panel {
            Some(name) => Ok(self.find(name).or(only)),
            None if self.all.is_empty() || self.named > 0 => Ok(None),
            None => {
                let found = only.or_else(|| self.find(stated(sample)?)).or_else(|| self.find(&sample.cohort));
                found.map(Some).ok_or_else(|| Refusal {
                    cause: format!(
                        "there are {} panels, and nothing says which the sample {} had",
                        self.all.len(),
                        sample.name
                    ),
                    advice:
                        "Give --samples a table with the columns `sample` and `panel`, or --panel cBioPortal's matrix"
                            .into(),
                })
            }
        }
    }

    /// `MSK-IMPACT410` is `IMPACT410`, and so is `data_gene_panel_impact410`.
    fn find(&self, name: &str) -> Option<usize> {
        let name = key(name);
        let is_like = |own: &String| own.len().min(name.len()) > 3 && (own.ends_with(&name) || name.ends_with(own));
        self.keys.iter().position(|own| *own == name).or_else(|| self.keys.iter().position(is_like))
    }
}
