//! What each kind of evidence is about, which tells the report what facts to give for it.

use oncoprop_inputs::{Role, USER_TABLES};
use oncoprop_report::{Links, Subject};
use oncoprop_tables::column::Origin;

use super::kinds::{Kind, step};
use crate::evidence::lineage::Lineage;
use crate::{Extracted, Learned, Method};

impl Kind {
    pub fn subject<'a>(&self, run: &Learned, methods: &[Method], extracted: &'a Extracted) -> Subject<'a> {
        let columns = || self.columns.iter().map(|&i| &run.evidence.columns[i]);
        let lineage = columns().fold(Lineage::default(), |all, column| all | column.lineage);
        let method = self.origin.step().and_then(|name| step(name, methods));
        match (&self.origin, method.filter(|method| method.description().uses_labels)) {
            _ if self.altered.is_some() => Subject::Mutations,
            (Origin::Scores, _) => Subject::Scores,
            (Origin::Features, _) if self.columns.len() == 1 => {
                Subject::Value(columns().flat_map(|column| run.order().iter().map(|&row| column.values[row])).collect())
            }
            (_, Some(method)) => links(method, lineage, extracted).map_or(Subject::Other, Subject::KnownDrivers),
            _ if lineage.main_network && lineage.has_data() => Subject::Partners,
            _ if lineage.main_network => Subject::Place,
            _ => Subject::Other,
        }
    }
}

/// The network in which a step looks for known drivers.
fn links<'a>(method: &Method, lineage: Lineage, extracted: &'a Extracted) -> Option<Links<'a>> {
    let input = method.description().inputs.iter().find(|input| Lineage::of_input(&input.name).spread)?;
    let wire = method.wire(&input.name);
    let name = wire.names().first()?;
    match name.split_once('.') {
        Some((step, table)) => extracted.of_step(step)?.find(table).map(Links::Derived),
        None if USER_TABLES.contains(&(name, Role::FunctionalNetwork)) => Some(Links::Functional),
        None => lineage.main_network.then_some(Links::Interactions),
    }
}
