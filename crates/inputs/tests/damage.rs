//! Damaged files give a result with balanced accounts, or an error, and never a panic.

use oncoprop_inputs::{Options, Role, Source, Study};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

/// `ONCOPROP_CASES` multiplies the number of cases, for a longer search.
pub fn runner(cases: u32) -> TestRunner {
    let factor = std::env::var("ONCOPROP_CASES").map_or(1, |factor| factor.parse().unwrap());
    TestRunner::new(Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

#[derive(Debug, Clone)]
enum Damage {
    Cut(Index),
    Overwrite(Index, u8),
    Delete(Index, usize),
    Insert(Index, &'static str),
}

/// Pieces that mean something to some reader.
const PIECES: &[&str] = &[
    "\t",
    "\n",
    "\r",
    ",",
    ";",
    " ",
    "|",
    "\"",
    "#",
    "-",
    ".",
    "é",
    "\u{feff}",
    "NA",
    "1e999",
    "4294967296",
    "p.",
    "gene",
    "2-Sep",
    "\t\t\t",
    "chr",
    "(",
    "9606.ENSP1",
    "Variant_Classification",
];

fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let damage = prop_oneof![
        1 => any::<Index>().prop_map(Damage::Cut),
        4 => (any::<Index>(), any::<u8>()).prop_map(|(at, byte)| Damage::Overwrite(at, byte)),
        2 => (any::<Index>(), 1..12_usize).prop_map(|(at, length)| Damage::Delete(at, length)),
        4 => (any::<Index>(), select(PIECES)).prop_map(|(at, piece)| Damage::Insert(at, piece)),
    ];
    prop::collection::vec(damage, 1..5)
}

fn damaged(bytes: &[u8], damages: &[Damage]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for damage in damages {
        let (at, length, replacement) = match damage {
            Damage::Cut(at) => (at, bytes.len(), &[][..]),
            Damage::Overwrite(at, byte) => (at, 1, std::slice::from_ref(byte)),
            Damage::Delete(at, length) => (at, *length, &[][..]),
            Damage::Insert(at, piece) => (at, 0, piece.as_bytes()),
        };
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..(start + length).min(bytes.len()), replacement.iter().copied());
    }
    bytes
}

fn use_fully(outcome: oncoprop_inputs::Result<Study>) {
    match outcome {
        Ok(mut study) => {
            study.restrict(["TP53"], |_, _| Some("not ranked"));
            assert_balanced(&study);
            let _ = (study.notes(), study.original_names());
        }
        Err(error) => assert!(!error.file().is_empty() && !error.to_string().contains(char::is_control), "{error:?}"),
    }
}

#[test]
fn every_role_survives_damage_to_every_container() {
    for (role, text) in SAMPLES {
        for (_, bytes) in in_every_container(text) {
            let check = |damages: Vec<Damage>| {
                use_fully(try_read(&[(role, damaged(&bytes, &damages))], &Options::default()));
                Ok(())
            };
            runner(100).run(&damages(), check).unwrap();
        }
    }
}

#[test]
fn every_role_survives_every_layout_damaged() {
    let layouts = [
        "TP53 pp MDM2 ATM\nKRAS pp BRAF\n",
        "1 2 1\n2 3 1\n",
        "protein1 protein2 combined_score\n9606.ENSP1 9606.ENSP2 900\n",
        "#string_protein_id\tpreferred_name\n9606.ENSP1\tTP53\n",
        "#id\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\tOrganism ID Interactor A\n1\tTP53\tATM\t9606\n",
        "Title\n\"\";\"gene\";\"p\"\n\"1\";\"1-Mar\";0,5\n\"2\";\"MLL4\";<1,0e-15\n",
        "repair\tR-1\tTP53\tATM\n",
        HGNC,
    ];
    let texts: Vec<&str> = SAMPLES.iter().map(|(_, text)| *text).chain(layouts).collect();
    let check = |(role, text, damages): (Role, &str, Vec<Damage>)| {
        let source = |name: &str, bytes: Vec<u8>| Source::from_bytes(name, bytes);
        let mut files = vec![(role, source("proteins.tsv", damaged(text.as_bytes(), &damages)))];
        match role {
            Role::Reference => files.push((Role::Mutations, source("a.maf", SAMPLES[7].1.into()))),
            Role::Network if text.starts_with('1') => files.push((role, source("index", "1 A\n2 B\n3 C\n".into()))),
            Role::Symbols => files.push((Role::Labels, source("labels", "MLL2\nMLL4\n".into()))),
            _ => files.push((Role::Symbols, source("hgnc", HGNC.into()))),
        }
        use_fully(Study::read(files, &Options::default()));
        Ok(())
    };
    runner(8000).run(&(select(&Role::ALL[..]), select(texts), damages()), check).unwrap();
}

#[test]
fn a_workbook_survives_damage_inside_a_sound_archive() {
    let check = |(part, damages): (Index, Vec<Damage>)| {
        let mut parts: Vec<_> = xlsx_parts(&[("S", "gene\tp\n@45537\t0.5\n")])
            .into_iter()
            .map(|(name, xml)| (name, xml.into_bytes()))
            .collect();
        let (_, xml) = part.get_mut(&mut parts);
        *xml = damaged(xml, &damages);
        use_fully(try_read(&[(Role::Scores, zip(&parts))], &Options::default()));
        Ok(())
    };
    runner(500).run(&(any::<Index>(), damages()), check).unwrap();
}

#[test]
fn any_run_of_meaningful_pieces_is_survived() {
    let check = |(role, pieces): (Role, Vec<&str>)| {
        use_fully(try_read(&[(role, pieces.concat())], &Options::default()));
        Ok(())
    };
    runner(4000).run(&(select(&Role::ALL[..]), prop::collection::vec(select(PIECES), 0..25)), check).unwrap();
}
