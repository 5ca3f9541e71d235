//! What a VCF's `##` lines say. noodles' parser refuses a whole header for one line that breaks the specification, as
//! those of many callers do, so the few lines that matter are picked out here.

/// The lengths of some chromosomes in each build. One that is not supported is named, so that it is refused.
const LENGTHS: [(&str, &[&str]); 4] = [
    ("GRCh37", &["249250621", "243199373", "198022430", "159138663", "133851895", "81195210", "155270560"]),
    ("GRCh38", &["248956422", "242193529", "198295559", "159345973", "133275309", "83257441", "156040895"]),
    ("NCBI36", &["247249719", "242951149"]),
    ("T2T-CHM13", &["248387328"]),
];
/// How the names of genomes and their files begin.
const NAMES: [(&str, &[&str]); 3] = [
    ("GRCh37", &["grch37", "hg19", "b37", "hs37", "v37", "assembly19"]),
    ("GRCh38", &["grch38", "hg38", "b38", "hs38", "assembly38"]),
    ("NCBI36", &["ncbi36", "hg18", "b36", "assembly18"]),
];

/// What follows `##key=` in each line that begins so.
pub(super) fn values<'a>(header: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = header.lines().filter_map(|line| line.strip_prefix("##")?.split_once('='));
    pairs.filter(move |(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
}

/// The value of `name=` within a line, such as a map or a command line.
pub(super) fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = line.split(['<', '>', ',', ' ']).filter_map(|pair| pair.trim_matches('"').split_once('='));
    pairs.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim_matches('"'))
}

/// The identifier and the whole definition of each INFO field.
pub(super) fn infos(header: &str) -> impl Iterator<Item = (&str, &str)> {
    values(header, "INFO").filter_map(|line| Some((field(line, "ID")?, line)))
}

/// By the chromosomes' lengths, or else by the genome that the caller or the annotator names. Empty if none does.
pub(super) fn build(header: &str) -> &'static str {
    let by_length = |line| LENGTHS.iter().find(|(_, all)| field(line, "length").is_some_and(|it| all.contains(&it)));
    let by_name = |line: &str| {
        let line = line.to_ascii_lowercase();
        let has = |name: &&str| line.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word.starts_with(name));
        let mut builds = NAMES.iter().filter(|(_, names)| names.iter().any(has));
        builds.next().filter(|_| builds.next().is_none())
    };
    let stated = values(header, "VEP").chain(values(header, "contig")).filter_map(|line| field(line, "assembly"));
    let named = ["SnpEffCmd", "reference", "assembly", "VEP"].into_iter().flat_map(|key| values(header, key));
    let found = values(header, "contig").find_map(by_length).or_else(|| stated.chain(named).find_map(by_name));
    found.map_or("", |(build, _)| build)
}

/// Whether the annotator was told to leave some variants without an annotation.
pub(super) fn is_annotation_selective(header: &str) -> bool {
    let mut commands = values(header, "VEP-command-line").chain(values(header, "SnpEffCmd"));
    commands.any(|command| ["coding_only", "no_intergenic", " -no-", " -no "].iter().any(|flag| command.contains(flag)))
}
