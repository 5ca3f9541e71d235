//! The known drivers, each with the cohorts that it is known from.

use foldhash::HashMap;
use oncoprop_base::Result;
use oncoprop_base::columns::{Input, Texts};
use oncoprop_inputs::Study;
use oncoprop_inputs::sources::tcga_code;
use oncoprop_selection::Role;

use crate::content::{Known, Stored};
use crate::prior::roles;

pub fn add(stored: &mut Stored, study: &Study) -> Result<()> {
    let mut known = HashMap::<&str, Known>::default();
    if let Some(details) = &study.label_details {
        let input = Input::new("labels", details);
        let (cohorts, types): (Texts, Texts) = (input.required("cohort")?, input.required("cancer_type")?);
        for (row, gene) in input.genes()? {
            let (own, cohort) = (known.entry(gene).or_default(), cohorts.get(row).unwrap_or_default());
            // A finding in TCGA's patients counts only through a cohort that can be left out. PCAWG has some of them too.
            if cohort.starts_with("TCGA") {
                // IntOGen joins two cohorts as COADREAD.
                let code = tcga_code(types.get(row).unwrap_or_default());
                let is_same = |name: &str| code == name || (code.len() == 2 * name.len() && code.contains(name));
                own.cohorts.extend((0..).zip(&stored.cohorts).filter(|it| is_same(&it.1.name)).map(|it| it.0));
            } else if !cohort.starts_with("PCAWG") {
                own.is_independent = true;
            }
        }
    }
    for gene in study.labels.iter().flatten() {
        known.entry(gene).or_insert(Known { is_independent: true, ..Known::default() });
    }
    let roles = roles(study)?;
    for gene in &mut stored.genes {
        let is_oncogene = roles.get(gene.name.as_str()).map(|&role| role == Role::Oncogene);
        gene.known = known.remove(gene.name.as_str()).map(|own| Known { is_oncogene, ..own });
    }
    Ok(())
}
