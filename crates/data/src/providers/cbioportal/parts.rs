//! The files of a study's archive that a run has use for. They may have any names; its meta files tell what each is.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;

use crate::archive::{damaged, spool, untar};
use crate::pull::Pull;

const META_BYTES: u64 = 64 << 10;
/// A list of cases names each of the study's samples.
const TEXT_BYTES: u64 = 64 << 20;
const MOST_META_FILES: usize = 1000;
/// Each is held open, here and by a run. The largest consortium has about half as many.
pub const MOST_PANELS: usize = 300;

/// The `key: value` lines of a meta file, a panel or a list of cases.
pub type Meta = HashMap<String, String>;

pub struct Parts {
    /// What the meta files say of the study, and of its mutations.
    pub study: Meta,
    pub profile: Meta,
    pub mutations: Source,
    pub samples: Option<Source>,
    /// The list of the cases that were sequenced.
    pub sequenced: Option<Source>,
    pub matrix: Option<Source>,
    pub licence: Option<Source>,
    /// By their identifiers.
    pub panels: BTreeMap<String, Source>,
}

impl Parts {
    pub fn of(archive: &Source, pull: &Pull) -> Result<Self> {
        let metas = meta_files(archive)?;
        let saying = |key: &str, value: &str| metas.iter().find(|meta| meta.get(key).is_some_and(|own| own == value));
        let profile = saying("genetic_alteration_type", "MUTATION_EXTENDED");
        let names = [
            named(profile, &["data_mutations.txt"]),
            named(saying("datatype", "SAMPLE_ATTRIBUTES"), &["data_clinical_sample.txt"]),
            named(saying("datatype", "GENE_PANEL_MATRIX"), &["data_gene_panel_matrix.txt", "data_gene_matrix.txt"]),
            vec!["LICENSE", "LICENSE.txt", "LICENSE.md"],
        ];
        let (mut files, mut sequenced, mut panels) = ([const { None }; 4], None, BTreeMap::new());
        untar(archive, |name, entry| {
            let mut copy = || spool(archive, name, entry, pull.scratch()?);
            if let Some(place) = names.iter().position(|own| own.contains(&name)) {
                if files[place].is_none() {
                    files[place] = Some(copy()?);
                }
            } else if name.starts_with("case") && sequenced.is_none() {
                let list = copy()?;
                let is_sequenced = pairs(&text(&list)?).get("stable_id").is_some_and(|id| id.ends_with("_sequenced"));
                sequenced = (is_sequenced || name == "cases_sequenced.txt").then_some(list);
            } else if name.contains("gene_panel") && !name.starts_with('.') && panels.len() < MOST_PANELS {
                let panel = copy()?;
                let mut lines = pairs(&text(&panel)?);
                panels.extend(lines.remove("stable_id").filter(|_| lines.contains_key("gene_list")).zip(Some(panel)));
            }
            Ok(())
        })?;
        let [Some(mutations), samples, matrix, licence] = files else {
            return Err(Error::bad_input(format!("the study has no mutations: its archive lacks {}", names[0][0])));
        };
        let study = metas.iter().find(|meta| meta.contains_key("type_of_cancer") || meta.contains_key("citation"));
        let [study, profile] = [study, profile].map(|meta| meta.cloned().unwrap_or_default());
        Ok(Self { study, profile, mutations, samples, sequenced, matrix, licence, panels })
    }

    pub fn sequenced_samples(&self) -> Result<Vec<String>> {
        let list = pairs(&self.sequenced.as_ref().map(text).transpose()?.unwrap_or_default());
        Ok(list.get("case_list_ids").iter().flat_map(|ids| ids.split_whitespace()).map(String::from).collect())
    }
}

/// The file that `meta` describes, or else the `usual` ones.
fn named<'a>(meta: Option<&'a Meta>, usual: &[&'a str]) -> Vec<&'a str> {
    meta.and_then(|meta| meta.get("data_filename")?.rsplit('/').next()).map_or_else(|| usual.to_vec(), |own| vec![own])
}

pub fn text(source: &Source) -> Result<String> {
    let mut bytes = Vec::new();
    source.reader().map_err(Error::failed)?.take(TEXT_BYTES).read_to_end(&mut bytes).map_err(Error::failed)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn pairs(text: &str) -> Meta {
    let pairs = text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split_once(':'));
    pairs.map(|(key, value)| (key.trim().into(), value.trim().into())).collect()
}

fn meta_files(archive: &Source) -> Result<Vec<Meta>> {
    let mut metas = Vec::new();
    untar(archive, |name, entry| {
        if name.contains("meta") && !name.starts_with(['.', '_']) && metas.len() < MOST_META_FILES {
            let mut bytes = Vec::new();
            entry.take(META_BYTES).read_to_end(&mut bytes).map_err(|error| damaged(archive, error))?;
            metas.push(pairs(&String::from_utf8_lossy(&bytes)));
        }
        Ok(())
    })?;
    Ok(metas)
}
