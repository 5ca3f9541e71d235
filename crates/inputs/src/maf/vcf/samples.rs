//! Which of a VCF's samples are tumours, which normal belongs to each, and which tumours have a variant.

use super::reads::{Reads, Values};
use super::roles::{Name, declared};
use super::{Call, Site};
use crate::Result;
use crate::error::counted;

struct Tumour {
    /// Empty if the file gives none.
    name: String,
    place: usize,
    normal: Option<usize>,
}

pub(in crate::maf) struct Samples {
    normals: usize,
    tumours: Vec<Tumour>,
    /// Whether there are two, and nothing says if they are two tumours or a tumour and its normal.
    is_unclear: bool,
}

impl Samples {
    /// `tumour` and `normal` are the places of those that the user has named.
    pub fn new(names: Vec<String>, header: &str, tumour: Option<usize>, normal: Option<usize>) -> Self {
        let stated_tumours = declared(header, &["tumor", "tumour"], "Derived");
        let stated_normals = declared(header, &["normal"], "Original");
        let read: Vec<Name> = names.iter().map(|name| Name::new(name)).collect();
        // Such as `P1_tumor_vs_normal`.
        let is_comparison = names.len() == 1 && names[0].to_ascii_lowercase().contains("tumo");
        let is_stated_tumour = |at: usize| tumour == Some(at) || stated_tumours.contains(&&*names[at]) || is_comparison;
        let is_stated_normal = |at: usize| {
            let is_the_other =
                names.len() == 2 && !is_stated_tumour(at) && is_stated_tumour(1 - at) && !read[at].is_tumour;
            tumour != Some(at) && (normal == Some(at) || stated_normals.contains(&&*names[at]) || is_the_other)
        };
        let patients: foldhash::HashSet<&[String]> =
            read.iter().filter(|name| !name.is_normal && !name.may_be_normal).map(|name| &name.patient[..]).collect();
        let is_named_normal =
            |name: &Name| name.is_normal || (name.may_be_normal && patients.contains(&name.patient[..]));
        let is_normal = |&at: &usize| match normal {
            Some(normal) if names.len() == 2 => at == normal,
            _ => is_stated_normal(at) || (!is_stated_tumour(at) && is_named_normal(&read[at])),
        };
        let (normals, mut tumours): (Vec<usize>, Vec<usize>) = (0..names.len()).partition(is_normal);
        tumours.retain(|&at| tumour.is_none_or(|own| own == at));

        let by_patient: foldhash::HashMap<&[String], usize> =
            normals.iter().map(|&at| (&read[at].patient[..], at)).collect();
        let shared =
            normals.first().copied().filter(|&at| normals.len() == 1 && (tumours.len() == 1 || is_stated_normal(at)));
        let describe = |&place: &usize| {
            let is_placeholder = ["tumor", "tumour"].iter().any(|word| names[place].eq_ignore_ascii_case(word));
            let stated = stated_tumours.iter().find(|name| !name.eq_ignore_ascii_case(&names[place]));
            let name = stated.filter(|_| is_placeholder).map_or(&*names[place], |name| name).to_owned();
            Tumour { name, place, normal: shared.or_else(|| by_patient.get(&read[place].patient[..]).copied()) }
        };
        let is_unclear =
            tumours.len() == 2 && names.len() == 2 && !(0..2).all(|at| read[at].is_tumour || is_stated_tumour(at));
        Self { normals: normals.len(), tumours: tumours.iter().map(describe).collect(), is_unclear }
    }

    /// Settles an unclear pair by its records: a normal has next to no variants that its tumour lacks. `next` reads a
    /// record and says whether it is whole, or gives none at the end.
    pub fn find_normal(&mut self, mut next: impl FnMut(&mut Site) -> Result<Option<bool>>) -> Result<()> {
        if !self.is_unclear {
            return Ok(());
        }
        let (mut site, mut alone, mut shared) = (Site::default(), [0_usize; 2], 0_usize);
        while let Some(is_whole) = next(&mut site)? {
            // A caller's rejects include variants of the normal alone.
            match &self.carriers(&site, 1, |tumour, _, _, _| tumour.place)[..] {
                _ if !is_whole => {}
                &[place] if site.is_passed() => alone[place] += 1,
                [_, _] => shared += 1,
                _ => {}
            }
        }
        let normal = usize::from(alone[1] < alone[0]);
        // A sample that lacks only one or two of the variants could as well be a second patient.
        let is_telling = alone[1 - normal] >= if shared == 0 { 1 } else { 3 };
        if is_telling && 50 * alone[normal] <= alone[1 - normal] {
            self.normals = 1;
            self.tumours.remove(normal);
            self.tumours[0].normal = Some(normal);
        }
        Ok(())
    }

    /// A tumour that is left without a name takes its file's.
    pub fn rename(&mut self, new: impl Fn(&str) -> String) {
        for tumour in &mut self.tumours {
            tumour.name = new(&tumour.name);
        }
    }

    pub fn tumours(&self) -> usize {
        self.tumours.len()
    }

    /// For the report, which names no sample.
    pub fn describe(&self) -> String {
        match (self.tumours.len(), self.normals) {
            (0, 0) => ", no samples".to_owned(),
            (count, 0) => format!(", {}", counted(count, "tumour")),
            (count, normals) => format!(", {} and {}", counted(count, "tumour"), counted(normals, "normal")),
        }
    }

    /// Those of the tumours that have an allele, counted from 1.
    pub fn calls(&self, site: &Site, allele: usize) -> Vec<Call> {
        if self.tumours() + self.normals > 0 {
            return self.carriers(site, allele, |tumour, values, reads, is_inherited| {
                Call::new(&tumour.name, site, values, reads, is_inherited)
            });
        }
        // LoFreq has its reads in the INFO column.
        let text = site.info("DP4").unwrap_or_default();
        let values = Values { keys: &["DP4"], text: &text };
        vec![Call::new("", site, values, [values.reads(allele, ["", ""]), [None; 3]], false)]
    }

    /// `each` is given a tumour, its values, its own and its normal's reads, and whether the allele is inherited.
    fn carriers<T>(
        &self,
        site: &Site,
        allele: usize,
        each: impl Fn(&Tumour, Values<'_>, [Reads; 2], bool) -> T,
    ) -> Vec<T> {
        let (samples, alternates) = (site.samples(), site.alternates());
        let (keys, samples): (Vec<&str>, Vec<_>) = (samples.keys().iter().collect(), samples.iter().collect());
        let values = |place: usize| Values { keys: &keys, text: samples.get(place).map_or("", AsRef::as_ref) };
        let bases = [site.reference(), &alternates[allele - 1]];
        let is_alone = self.tumours.len() == 1;
        let call = |tumour: &Tumour| {
            let own = values(tumour.place);
            // In a merged cohort, nearly all cells are.
            if own.is_blank() {
                return None;
            }
            let genotype = own.has(allele);
            if genotype == Some(false) && !(is_alone && alternates.len() == 1) {
                return None;
            }
            let reads @ [reference, other, depth] = own.reads(allele, bases);
            let has = match (genotype, other) {
                // Mutect2 gives all of a patient's tumours the genotype of any.
                (Some(true), Some(0)) => is_alone && alternates.len() == 1,
                (Some(true), _) => true,
                // The record of a lone tumour is its call, however faint. Among several, a stray read is no call.
                (None, Some(other)) if is_alone => other > 0,
                (None, Some(other)) => other >= 2 && other >= depth.or(reference).unwrap_or(0) / 50,
                // Callers made for inherited variants give 0/0 to a tumour with few of its reads changed.
                (Some(false), Some(other)) => other >= 5 && other >= depth.or(reference).unwrap_or(0) / 20,
                (genotype, None) => genotype.is_none() && own.is_present(allele, is_alone),
            };
            has.then(|| {
                let normal = tumour.normal.map(values);
                let in_normal = normal.map_or([None; 3], |it| it.reads(allele, bases));
                // Reads are left to the checks, since scripts give both of Strelka's samples a made-up 0/1.
                let is_inherited = in_normal[1].is_none() && normal.is_some_and(|it| it.has(allele) == Some(true));
                each(tumour, own, [reads, in_normal], is_inherited)
            })
        };
        self.tumours.iter().filter_map(call).collect()
    }
}
