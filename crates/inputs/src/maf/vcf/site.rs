//! One record of a VCF.

use noodles_vcf::Record;
use noodles_vcf::variant::record::AlternateBases;

use crate::maf::marks;

#[derive(Default)]
pub(in crate::maf) struct Site {
    record: Record,
    line: String,
}

impl Site {
    /// Takes the record of these cells. False if they are too few.
    pub fn read<'a>(&mut self, cells: impl Iterator<Item = &'a str>) -> bool {
        self.line.clear();
        // The specification forbids empty cells, but scripts leave them.
        for (column, cell) in cells.enumerate() {
            self.line.push_str(if column == 0 { "" } else { "\t" });
            self.line.push_str(if cell.is_empty() { "." } else { cell });
        }
        noodles_vcf::io::Reader::new(self.line.as_bytes()).read_record(&mut self.record).is_ok_and(|bytes| bytes > 0)
    }

    pub fn chromosome(&self) -> &str {
        self.record.reference_sequence_name()
    }

    pub fn reference(&self) -> &str {
        self.record.reference_bases()
    }

    /// Alleles are numbered from 1 in this order. A record without any has the one allele `.`.
    pub fn alternates(&self) -> Vec<String> {
        let bases = self.record.alternate_bases();
        let alleles: Vec<String> = bases.iter().map(|allele| allele.ok().flatten().unwrap_or(".").to_owned()).collect();
        if alleles.is_empty() { vec![".".to_owned()] } else { alleles }
    }

    /// Empty if no filter was applied.
    pub fn filter(&self) -> String {
        self.record.filters().as_ref().to_owned()
    }

    pub fn is_passed(&self) -> bool {
        matches!(self.record.filters().as_ref(), "" | "PASS")
    }

    /// As written. noodles would decode the `%7C` and `%2C` that keep an annotation's own bars and commas in their place.
    pub fn info(&self, key: &str) -> Option<String> {
        let info = self.record.info();
        let fields: &str = info.as_ref();
        let value = fields.split(';').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))?;
        (!matches!(value, "" | ".")).then(|| value.to_owned())
    }

    /// The whole INFO column.
    pub fn infos(&self) -> String {
        self.record.info().as_ref().to_owned()
    }

    pub fn samples(&self) -> noodles_vcf::record::Samples<'_> {
        self.record.samples()
    }

    /// The highest frequency of an allele among people, in the INFO fields `keys` or in Mutect2's POPAF, or 0.
    pub fn frequency(&self, keys: &[&str], allele: usize) -> f32 {
        let own = |key: &str| Some(self.info(key)?.split(',').nth(allele - 1)?.to_owned());
        let mutect = own("POPAF").and_then(|logarithm| logarithm.parse::<f32>().ok()).filter(|&it| it >= 0.0);
        let others = keys.iter().filter_map(|key| own(key)).map(|cell| marks::frequency(&cell));
        others.chain(mutect.map(|logarithm| 10_f32.powf(-logarithm))).fold(0.0, f32::max)
    }
}
