//! Which panel each sample was sequenced with, and the genes of those panels.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Source, Table, is_missing};
use serde::Deserialize;

use super::AS_PUBLISHED;
use super::parts::{MOST_PANELS, Parts, text};
use crate::Stored;
use crate::archive::damaged;
use crate::pull::Pull;

/// Most archives only name their panels. The datahub has the files too, but under names that do not follow from those.
const API: &str = "https://www.cbioportal.org/api/gene-panels";
const PANEL_BYTES: u64 = 16 << 20;
/// What cBioPortal takes for no panel at all, besides `NA`.
const WHOLE: [&str; 3] = ["WXS", "WGS", "WXS/WGS"];

/// The files that a run takes as `--panel`, and the archive's other panels. A run takes them all or none.
pub fn derive(pull: &mut Pull, parts: &Parts, sequenced: &BTreeSet<String>) -> Result<Vec<Stored>> {
    let assigned = assigned(parts)?;
    let panel_of = |sample: &String| {
        let panel = assigned.get(sample).or(parts.profile.get("gene_panel"))?.as_str();
        (!is_missing(panel) && !WHOLE.contains(&panel)).then_some(panel)
    };
    let mut used: BTreeSet<&str> = sequenced.iter().filter_map(panel_of).collect();
    if used.len() > MOST_PANELS {
        return Err(Error::failed(format!(
            "the study names more than {MOST_PANELS} panels; its layout may have changed"
        )));
    }
    let mut panels = parts.panels.clone();
    for id in used.clone().into_iter().filter(|id| !parts.panels.contains_key(*id)) {
        let Some(panel) = fetch(pull, id)? else {
            pull.note(&format!(
                "cBioPortal does not give the genes of the panel {id:.60?}, so runs will infer the panels; give them \
                 with --panel if you have them"
            ));
            used.clear();
            break;
        };
        panels.insert(id.into(), panel);
    }

    let mut files = Vec::new();
    if !used.is_empty() {
        let mut sheet = pull.sheet("panel_of_samples.tsv", "panel", &["SAMPLE_ID", "mutations"])?;
        sequenced.iter().try_for_each(|sample| sheet.row([sample, panel_of(sample).unwrap_or("NA")]))?;
        files.push(sheet.finish()?);
    }
    for (number, (id, panel)) in (1..).zip(&panels) {
        let name = format!("data_gene_panel_{number}_{}.txt", if is_plain(id) { id } else { "" });
        files.push(pull.keep(&name, if used.contains(id.as_str()) { "panel" } else { AS_PUBLISHED }, panel)?);
    }
    Ok(files)
}

/// The matrix's column for the mutations, by sample. The others are for copy number and the like.
fn assigned(parts: &Parts) -> Result<BTreeMap<String, String>> {
    let mut assigned = BTreeMap::new();
    let Some(matrix) = &parts.matrix else { return Ok(assigned) };
    let mut table = Table::open_without_header(matrix, None).map_err(Error::failed)?;
    let profile = parts.profile.get("stable_id").map_or("mutations", String::as_str);
    let header = table.next_row().map_err(Error::failed)?;
    if let Some(column) = header.and_then(|header| header.cells().position(|cell| cell.eq_ignore_ascii_case(profile))) {
        while let Some(row) = table.next_row().map_err(Error::failed)? {
            assigned.insert(row.get(0).into(), row.get(column).into());
        }
    }
    Ok(assigned)
}

/// Whether an identifier can be part of an address and of a file's name.
fn is_plain(id: &str) -> bool {
    id.len() <= 100
        && id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// A panel from the portal, in the layout of a panel file. None if the portal does not have it.
fn fetch(pull: &mut Pull, id: &str) -> Result<Option<Source>> {
    #[derive(Deserialize)]
    struct Panel {
        genes: Vec<Gene>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Gene {
        hugo_gene_symbol: String,
    }

    let answer = if is_plain(id) { pull.download_if_there(&format!("{API}/{id}"), PANEL_BYTES)? } else { None };
    let Some(answer) = answer else { return Ok(None) };
    let Panel { genes } = serde_json::from_str(&text(&answer)?).map_err(|error| damaged(&answer, error))?;
    let genes: Vec<&str> = genes.iter().flat_map(|gene| gene.hugo_gene_symbol.split_whitespace()).collect();
    let file = format!("stable_id: {id}\ngene_list: {}\n", genes.join("\t"));
    Ok((!genes.is_empty()).then(|| Source::from_bytes(id, file)))
}
