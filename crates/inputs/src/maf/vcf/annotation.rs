//! The annotations in a VCF's INFO column.

use super::{Site, header};
use crate::maf::transcript::Transcript;
use crate::maf::{annovar, fields, marks};
use crate::table::vocabulary::key;
use crate::{Result, Table};

/// What the standard for `ANN` fixes, for a file that has lost the line that lists it.
const ANN: &str = "Allele|Annotation|Impact|Gene_Name|Gene_ID|Type|Feature_ID|Transcript_BioType|Rank|HGVS.c|HGVS.p";
/// SnpEff's `EFF`, once the effect that stands before the brackets is put first. Release 2 has no length.
const EFF: &str =
    "Annotation|Impact|Class|Codons|HGVS.p|Length|Gene_Name|Transcript_BioType|Coding|Feature_ID|Rank|ALLELE_NUM";
const EFF_2: &str = "Annotation|Impact|Class|Codons|HGVS.p|Gene_Name|Transcript_BioType|Coding|Feature_ID";

pub(super) enum Annotator {
    /// An INFO field that lists transcripts, each with bars between its values.
    Listed { key: String, places: Box<Places> },
    /// A run of INFO fields for each allele, with this gene model's ending.
    Annovar(&'static str),
}

/// Where a transcript has each value.
pub(super) struct Places {
    allele: usize,
    allele_number: usize,
    /// In the order of [`Transcript`]'s fields.
    texts: [usize; 9],
    flags: [usize; 3],
    biotype: usize,
    frequencies: Vec<usize>,
    /// Funcotator puts each allele's transcripts in square brackets.
    is_bracketed: bool,
}

impl Places {
    /// None unless `list` names a gene and an effect.
    fn new(list: &str) -> Option<Box<Self>> {
        // Funcotator's names begin with its source, as in `Gencode_43_hugoSymbol`.
        let is_bracketed = list.contains("Gencode_");
        let own =
            |name: &str| key(if name.contains("Gencode_") { name.rsplit('_').next().unwrap_or(name) } else { name });
        let keys: Vec<String> = list.split('|').map(own).collect();
        let place = |names: &[&str]| {
            names.iter().find_map(|name| keys.iter().position(|key| key == name)).unwrap_or(usize::MAX)
        };
        let texts = [
            place(&["symbol", "genename", "hugosymbol", "hgnc"]),
            place(&["gene", "geneid"]),
            place(&["feature", "featureid", "annotationtranscript"]),
            place(&["consequence", "annotation", "variantclassification"]),
            place(&["hgvsp", "proteinchange"]),
            place(&["proteinposition"]),
            place(&["aminoacids"]),
            place(&["sift"]),
            place(&["polyphen"]),
        ];
        // Among VEP's values, a bare `AF` is that of the 1000 Genomes.
        let frequencies = (0..keys.len()).filter(|&at| keys[at] == "af" || marks::is_frequency(&keys[at])).collect();
        let places = Self {
            allele: place(&["allele"]),
            allele_number: place(&["allelenum"]),
            texts,
            flags: [place(&["maneselect", "mane"]), place(&["canonical"]), place(&["pick"])],
            biotype: place(&["biotype", "transcriptbiotype"]),
            frequencies,
            is_bracketed,
        };
        (texts[0].min(texts[1]) < keys.len() && texts[3] < keys.len()).then(|| Box::new(places))
    }

    fn transcript<'a>(&self, values: &[&'a str]) -> Transcript<'a> {
        let value = |place: usize| values.get(place).map_or("", |value| value.trim());
        let [gene, gene_id, id, effect, protein_change, protein_position, amino_acids, sift, polyphen] =
            self.texts.map(value);
        let [is_mane, is_canonical, is_picked] = self.flags.map(|place| !matches!(value(place), "" | "-" | "0" | "NO"));
        // Funcotator joins the values of a variant that gnomAD lists twice.
        let frequencies = self.frequencies.iter().flat_map(|&place| value(place).split("_%7C_"));
        Transcript {
            gene,
            gene_id,
            id,
            effect,
            protein_change,
            protein_position,
            amino_acids,
            sift,
            polyphen,
            frequency: frequencies.map(marks::frequency).fold(0.0, f32::max),
            merits: [is_mane, is_canonical, is_picked, value(self.biotype) == "protein_coding"],
        }
    }
}

impl Annotator {
    /// Those that the header defines or the first records use. VEP's comes first, since it says most.
    pub fn find(table: &Table, header: &str) -> Result<Vec<Self>> {
        let is_used = |key: &str| {
            let is_field = |field: &str| field.strip_prefix(key).is_some_and(|rest| rest.starts_with('='));
            table.preview().any(|row| row.get(7).split(';').any(is_field))
        };
        let defined = |key: &str| header::infos(header).find(|(id, _)| *id == key).map(|(_, line)| line);
        let listed = |key: &str, list: &str| Some(Self::Listed { key: key.to_owned(), places: Places::new(list)? });
        // A file that was annotated twice defines the field twice, and has the values of the later run.
        let mut definitions: Vec<_> = header::infos(header).filter(|(id, _)| !["EFF", "BCSQ"].contains(id)).collect();
        definitions.reverse();
        definitions.sort_by_key(|(id, _)| *id != "CSQ");
        let list = |(id, line): (&str, &str)| listed(id, line[..line.find('|')?].rfind(':').map(|at| &line[at + 1..])?);
        let mut all: Vec<Self> = definitions.into_iter().filter_map(list).collect();
        if all.iter().all(|annotator| annotator.key() != "ANN") && is_used("ANN") {
            all.extend(listed("ANN", ANN));
        }
        if defined("EFF").is_some() || is_used("EFF") {
            let is_first_form =
                defined("EFF").is_some_and(|line| line.contains('|') && !key(line).contains("acidlength"));
            all.extend(listed("EFF", if is_first_form { EFF_2 } else { EFF }));
        }
        all.extend(annovar::MODELS.into_iter().find(|model| is_used(&format!("ExonicFunc{model}"))).map(Self::Annovar));
        if all.is_empty() && is_used("CSQ") {
            let cause = "no ##INFO line says where its CSQ field has the gene and the consequence";
            return Err(table.error(cause, "Give the VCF with the header that VEP wrote"));
        }
        Ok(all)
    }

    pub fn key(&self) -> &str {
        match self {
            Self::Listed { key, .. } => key,
            Self::Annovar(_) => "ExonicFunc",
        }
    }

    /// The part of a record that [`Annotator::transcripts`] reads, if it has one.
    pub fn text(&self, site: &Site) -> Option<String> {
        match self {
            Self::Listed { key, .. } if key == "EFF" => Some(site.info(key)?.replace('(', "|").replace(')', "")),
            Self::Listed { key, .. } => site.info(key),
            Self::Annovar(_) => Some(site.infos()),
        }
    }

    /// Those of one allele, counted from 1.
    pub fn transcripts<'a>(&self, text: &'a str, site: &Site, allele: usize) -> Vec<Transcript<'a>> {
        let values = |transcript: &'a str| transcript.split('|').collect::<Vec<_>>();
        match self {
            Self::Annovar(model) => {
                let own = text.split("ALLELE_END").nth(allele - 1).unwrap_or("");
                let pairs = || own.split(';').filter_map(|field| field.split_once('='));
                let value = |name: &str| pairs().find(|(key, _)| key.strip_prefix(name) == Some(model));
                let known = pairs().filter(|(key, _)| marks::is_frequency(key));
                let frequency = known.map(|(_, value)| marks::frequency(value)).fold(0.0, f32::max);
                let all = annovar::transcripts(annovar::FIELDS.map(|name| value(name).map_or("", |(_, value)| value)));
                all.into_iter().map(|transcript| Transcript { frequency, ..transcript }).collect()
            }
            Self::Listed { places, .. } if places.is_bracketed => {
                let own = text.split("],").nth(allele - 1).into_iter().flat_map(|own| own.split("]#["));
                own.map(|transcript| places.transcript(&values(transcript.trim_matches(['[', ']'])))).collect()
            }
            Self::Listed { places, .. } => {
                let all: Vec<Vec<&str>> = text.split(',').map(values).collect();
                let is_own = matcher(places, &all, site, allele);
                all.iter().filter(|values| is_own(values)).map(|values| places.transcript(values)).collect()
            }
        }
    }
}

/// Tells whether a transcript's values are about `allele`. Where they give no number, they spell it: SnpEff as the
/// record does, and VEP without the first base if all alleles share it, or with `--minimal` without any padding.
fn matcher<'a>(places: &'a Places, all: &[Vec<&str>], site: &Site, allele: usize) -> impl Fn(&[&str]) -> bool + 'a {
    // SnpEff adds other alleles after a hyphen where it compares a tumour with its normal.
    let spelled = |values: &[&str]| match values.get(places.allele).map(|it| it.to_ascii_uppercase()) {
        Some(spelled) if spelled != "-" => spelled.split('-').next().map(str::to_owned),
        spelled => spelled,
    };
    let whole: Vec<String> = site.alternates().iter().map(|it| it.to_ascii_uppercase()).collect();
    let seen: Vec<String> = all.iter().filter_map(|values| spelled(values)).collect();
    let has_several = whole.len() > 1;
    let mut spellings = Vec::new();
    // A record that was split after its annotation still lists the other alleles, under their old numbers.
    if has_several || seen.iter().any(|it| *it != seen[0]) {
        let reference = site.reference().to_ascii_uppercase();
        let shortened = |it: &String| it.get(1..).filter(|rest| !rest.is_empty()).unwrap_or("-").to_owned();
        let minimal = |it: &String| fields::unpadded(1, &reference, it).1[1].to_owned();
        let bases = || whole.iter().filter(|it| fields::is_allele(it));
        let is_padded =
            bases().all(|it| it.get(..1) == reference.get(..1)) && bases().any(|it| it.len() != reference.len());
        let mut ways: Vec<Vec<String>> = vec![whole.iter().map(minimal).collect(), whole.clone()];
        ways.extend(is_padded.then(|| whole.iter().map(shortened).collect()));
        // The way that accounts for most annotations and most alleles, and of equals the last.
        let fit = |way: &Vec<String>| {
            (seen.iter().filter(|it| way.contains(it)).count(), way.iter().filter(|it| seen.contains(it)).count())
        };
        spellings = ways.into_iter().max_by_key(fit).filter(|way| has_several || fit(way).0 > 0).unwrap_or_default();
    }
    move |values| {
        let number = values.get(places.allele_number).and_then(|number| number.parse::<usize>().ok());
        match (spellings.get(allele - 1), number.filter(|_| has_several)) {
            (None, _) => true,
            (_, Some(number)) => number == allele,
            (Some(own), None) => spelled(values).is_none_or(|spelled| spelled == *own),
        }
    }
}
