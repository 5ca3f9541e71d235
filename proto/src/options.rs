//! The options of a request, as the libraries take them.

use oncoprop_network::mopro;
use tonic::Status;

use crate::status::invalid;
use crate::{EmbedOptions, PathRule, ReadOptions};

impl ReadOptions {
    pub fn resolve(self) -> Result<oncoprop_inputs::Options, Status> {
        let refuse = |error| invalid("spec.read", error);
        Ok(oncoprop_inputs::Options {
            gene_column: self.gene_column,
            score_columns: self.score_columns,
            score_kind: self.score_kind.map(|kind| kind.parse()).transpose().map_err(refuse)?,
            network_columns: self.network_columns,
            label_column: self.label_column,
            tier: self.tier.map(|tier| tier.try_into().unwrap_or(u8::MAX)),
            tumour_types: self.tumour_types,
            build: self.build.map(|build| build.parse()).transpose().map_err(refuse)?,
            maf_columns: self.maf_columns,
            skipped_checks: self
                .skip_checks
                .iter()
                .map(|name| name.parse())
                .collect::<Result<_, _>>()
                .map_err(refuse)?,
            division: oncoprop_inputs::Division {
                by: self.by,
                conditions: self
                    .conditions
                    .iter()
                    .map(|text| text.parse())
                    .collect::<Result<_, _>>()
                    .map_err(refuse)?,
            },
            sheet: self.sheet,
            no_symbols: self.no_symbols,
            ..Default::default()
        })
    }
}

impl EmbedOptions {
    /// With the defaults for whatever is left out.
    pub fn resolve(self) -> Result<mopro::Options, Status> {
        let default = mopro::Options::default();
        let path = PathRule::try_from(self.path).map_err(|_| invalid("options.path", "the path rule is not known"))?;
        Ok(mopro::Options {
            hops: self.hops.map_or(default.hops, |hops| hops as usize),
            steps: self.steps.map_or(default.steps, |steps| steps as usize),
            path: match path {
                PathRule::Unspecified => default.path,
                PathRule::None => mopro::PathRule::None,
                PathRule::Max => mopro::PathRule::Max,
                PathRule::Mean => mopro::PathRule::Mean,
            },
        })
    }
}

impl From<mopro::Options> for EmbedOptions {
    fn from(mopro::Options { hops, steps, path }: mopro::Options) -> Self {
        let path = match path {
            mopro::PathRule::None => PathRule::None,
            mopro::PathRule::Max => PathRule::Max,
            mopro::PathRule::Mean => PathRule::Mean,
        };
        Self { hops: Some(hops as u32), steps: Some(steps as u32), path: path.into() }
    }
}
