//! The known drivers, each with the cohorts that it is known from.

use foldhash::HashMap;
use oncoprop_base::Result;
use oncoprop_base::columns::{Input, Texts};
use oncoprop_inputs::Study;
use oncoprop_inputs::sources::is_of_type;
use oncoprop_selection::Role;
use serde::{Deserialize, Serialize};

use crate::content::Cohort;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Known {
    /// Whether patients that the atlas does not have showed it to be a driver.
    is_independent: bool,
    /// For each finding in the atlas's own patients, the cohorts that it came from.
    pub findings: Vec<Vec<u32>>,
    /// How many findings give each of [`Role::ALL`].
    votes: [u32; 2],
}

impl Known {
    /// The study's labels, with their findings tied to these cohorts.
    pub fn all<'a>(study: &'a Study, cohorts: &[Cohort]) -> Result<HashMap<&'a str, Self>> {
        let mut known = HashMap::<&str, Self>::default();
        if let Some(details) = &study.label_details {
            let input = Input::new("labels", details);
            let (studies, types): (Texts, Texts) = (input.required("cohort")?, input.required("cancer_type")?);
            let roles: Texts = input.required("role")?;
            for (row, gene) in input.genes()? {
                let own = known.entry(gene).or_default();
                own.add(studies.get(row).unwrap_or_default(), types.get(row).unwrap_or_default(), cohorts);
                Role::ALL
                    .into_iter()
                    .for_each(|it| own.votes[it as usize] += u32::from(roles.get(row) == Some(it.name())));
            }
        }
        for gene in study.labels.iter().flatten() {
            known.entry(gene).or_insert(Self { is_independent: true, ..Self::default() });
        }
        Ok(known)
    }

    /// A finding in TCGA's patients counts only through cohorts that can be left out. PCAWG has some of them too.
    fn add(&mut self, study: &str, tumour_type: &str, cohorts: &[Cohort]) {
        if study.starts_with("TCGA") {
            let tied: Vec<u32> =
                (0..).zip(cohorts).filter(|it| is_of_type(&it.1.name, tumour_type)).map(|it| it.0).collect();
            self.findings.extend(Some(tied).filter(|tied| !tied.is_empty()));
        } else if !study.starts_with("PCAWG") {
            self.is_independent = true;
        }
    }

    /// Whether it would be known without the patients of the cohorts that are left out.
    pub fn holds(&self, is_kept: &[bool]) -> bool {
        self.is_independent || self.findings.iter().any(|own| own.iter().all(|&cohort| is_kept[cohort as usize]))
    }

    /// The role that two thirds or more of the findings agree on.
    pub fn role(&self) -> Option<Role> {
        let votes = self.votes.map(u64::from);
        Role::ALL.into_iter().find(|&role| votes[role as usize] >= (2 * votes[1 - role as usize]).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_in_two_cohorts_together_needs_them_both() {
        let cohorts = ["COAD", "READ", "OV"].map(|name| Cohort { name: name.into(), ..Cohort::default() });
        let mut known = Known::default();
        known.add("TCGA_WXS_COADREAD", "COADREAD", &cohorts);
        known.add("TCGA_WXS_MEL", "MEL", &cohorts);
        assert!(known.holds(&[true, true, false]) && !known.holds(&[false, true, true]));
    }
}
