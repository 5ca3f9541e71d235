//! The checked cohort as tables, each built a column at a time.

use std::slice;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int32Array, Int64Array, RecordBatch, StringArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use oncoprop_checks::{Call, Checked, Cleaned, Division, Panel, Patient};
use oncoprop_genome::Reads;
use rayon::prelude::*;

use super::Annotation;
use super::merge::Rows;
use crate::batch::{batch, nullable, numbers, required, texts};
use crate::groups::{Group, Groups, Tables};
use crate::{Error, Result};

pub(crate) struct Merged {
    pub whole: Tables,
    pub groups: Option<Groups>,
    pub unmatched: Option<RecordBatch>,
    pub too_small: Option<Error>,
}

pub(super) struct Writer<'a> {
    /// For errors.
    pub file: &'a str,
    pub rows: &'a Rows<'a>,
    pub genes: &'a [&'a str],
    pub words: &'a [&'a str],
}

impl Writer<'_> {
    pub fn all(&self, checked: Checked, too_small: Option<Error>, division: &Division) -> Result<Merged> {
        let Checked { whole, groups, small, unmatched } = checked;
        let group = |oncoprop_checks::Group { name, cohort, shared_panels }| {
            Ok(Group { name, cohort: self.tables(cohort)?, shared_panels: self.panels(&shared_panels)? })
        };
        let groups = groups.into_par_iter().map(group).collect::<Result<_>>()?;
        let samples = batch([
            required("sample", texts(self.file, unmatched.iter().map(|it| &it.0))?),
            required("detail", texts(self.file, unmatched.iter().map(|it| it.1))?),
        ]);
        Ok(Merged {
            whole: self.tables(whole)?,
            groups: division.by.clone().map(|by| Groups { by, groups, small }),
            unmatched: Some(samples).filter(|samples| samples.num_rows() > 0),
            too_small,
        })
    }

    fn tables(&self, cleaned: Cleaned) -> Result<Tables> {
        Ok(Tables {
            mutations: mutations(self.file, &cleaned, self.rows, self.genes, self.words)?,
            patients: patients(self.file, &cleaned)?,
            panels: self.panels(&cleaned.panels)?,
            findings: cleaned.findings,
        })
    }

    fn panels(&self, panels: &[Panel]) -> Result<Option<RecordBatch>> {
        let members = || panels.iter().flat_map(|panel| panel.genes.iter().map(move |&gene| (panel, gene)));
        let table = batch([
            required("panel", texts(self.file, members().map(|(panel, _)| &panel.name))?),
            required("gene", texts(self.file, members().map(|(_, gene)| self.genes[gene as usize]))?),
        ]);
        Ok(Some(table).filter(|table| table.num_rows() > 0))
    }
}

fn patients(file: &str, Cleaned { patients, samples, panels, .. }: &Cleaned) -> Result<RecordBatch> {
    let names = |patient: &Patient| {
        let mut names: Vec<&str> = patient.samples.iter().map(|&sample| samples[sample].name.as_str()).collect();
        names.dedup();
        names.join("; ")
    };
    let groups = patients.iter().map(|patient| Vec::from_iter(patient.groups.iter().map(String::as_str)).join("; "));
    let groups =
        Some(required("group", texts(file, groups)?)).filter(|_| patients.iter().any(|it| !it.groups.is_empty()));
    let columns = [
        required("patient", texts(file, patients.iter().map(|it| &it.name))?),
        required("samples", texts(file, patients.iter().map(names))?),
        required("cohort", texts(file, patients.iter().map(|it| &it.cohort))?),
        nullable("panel", texts(file, patients.iter().map(|it| it.panel.map_or("", |panel| &panels[panel].name)))?),
        required("mutations", Arc::new(Int64Array::from_iter_values(patients.iter().map(|it| it.mutations as i64)))),
        nullable("set_aside", texts(file, patients.iter().map(|it| it.set_aside.unwrap_or_default()))?),
    ];
    Ok(batch(columns.into_iter().chain(groups)))
}

fn mutations(file: &str, cleaned: &Cleaned, rows: &Rows, genes: &[&str], words: &[&str]) -> Result<RecordBatch> {
    type Builder<'a> = &'a (dyn Fn() -> Result<(Field, ArrayRef)> + Sync);
    let (calls, count) = (|| cleaned.calls.iter(), cleaned.calls.len());
    let patients = || calls().map(|call| &cleaned.patients[call.owner as usize]);
    let text = |word: fn(&Call) -> u32| texts(file, calls().map(|call| words[word(call) as usize]));
    let residues = |side: usize| {
        let letters = calls().map(|call| &call.replacement[side]);
        texts(file, letters.map(|letter| if *letter == 0 { &[] } else { slice::from_ref(letter) }))
    };
    let reads = |count: fn(Reads) -> Option<u32>| -> ArrayRef {
        Arc::new(calls().map(|call| count(rows.reads(call.row)).map(|count| count as i32)).collect::<Int32Array>())
    };
    // Where no file has annotations, their columns are zeroed vectors, whose pages are never written.
    let (has_annotations, nulls) = (rows.has_annotations(), || Some(NullBuffer::new_null(count)));
    let contexts = || match has_annotations {
        true => texts(file, calls().map(|call| rows.annotation(call.row).context.bases())),
        false => {
            let offsets = OffsetBuffer::new(vec![0_i32; count + 1].into());
            Ok(Arc::new(StringArray::new(offsets, Vec::<u8>::new().into(), nulls())) as ArrayRef)
        }
    };
    let impacts = |score: fn(&Annotation) -> f64| match has_annotations {
        true => numbers(calls().map(|call| score(rows.annotation(call.row))).collect()),
        false => Arc::new(Float64Array::new(vec![0.0; count].into(), nulls())),
    };
    let positions = || calls().map(|call| Some(i64::from(call.position)).filter(|&at| at != 0)).collect::<Int64Array>();
    let residue_numbers = || calls().map(|call| Some(call.residue).filter(|&at| at != 0)).collect::<Int32Array>();
    let columns: [Builder<'_>; 17] = [
        &|| Ok(required("gene", texts(file, calls().map(|call| genes[call.gene as usize]))?)),
        &|| Ok(required("patient", texts(file, patients().map(|patient| &patient.name))?)),
        &|| Ok(required("cohort", texts(file, patients().map(|patient| &patient.cohort))?)),
        &|| Ok(required("effect", texts(file, calls().map(|call| call.effect.name()))?)),
        &|| Ok(nullable("chromosome", text(|call| call.chromosome)?)),
        &|| Ok(nullable("position", Arc::new(positions()))),
        &|| Ok(nullable("reference", text(|call| call.reference)?)),
        &|| Ok(nullable("alternate", text(|call| call.alternate)?)),
        &|| Ok(nullable("context", contexts()?)),
        &|| Ok(nullable("protein_position", Arc::new(residue_numbers()))),
        &|| Ok(nullable("residue", residues(0)?)),
        &|| Ok(nullable("new_residue", residues(1)?)),
        &|| Ok(nullable("sift", impacts(|annotation| annotation.sift))),
        &|| Ok(nullable("polyphen", impacts(|annotation| annotation.polyphen))),
        &|| Ok(nullable("reference_reads", reads(|reads| reads.reference))),
        &|| Ok(nullable("alternate_reads", reads(|reads| reads.alternate))),
        &|| Ok(nullable("depth", reads(|reads| reads.depth))),
    ];
    Ok(batch(columns.par_iter().with_max_len(1).map(|build| build()).collect::<Result<Vec<_>>>()?))
}
