//! Writing results: all or nothing, never over the user's own files, and never in silence when it fails.

use std::fs::File;
use std::os::unix::fs::MetadataExt;

use super::{files, small_lab};
use crate::support::{Lab, Ran};

/// Kills the command `new` at each of its steps in turn, where `old` has written before. Both write into `out/`.
fn kill_at_each_step(lab: &Lab, old: &str, new: &str) {
    let library = lab.path(&lab.compile("tests/damage/faults.c"));
    lab.write("out/mine.txt", "my notes");
    lab.write("out/models/mine.txt", "more of them");
    let inode = || lab.path("out").metadata().unwrap().ino();
    let written = |command| {
        lab.run(command).ok();
        (files(lab, "out"), lab.list("out"), inode())
    };
    let (after, before, mut seen) = (written(new), written(old), [0, 0]);
    assert!(after.0.keys().ne(before.0.keys()) && after.2 == before.2 && after.0["models/mine.txt"] == b"more of them");
    for step in 1.. {
        let ran = Ran::of(lab.command(new).env("LD_PRELOAD", &library).env("KILL_AT", step.to_string()));
        if ran.code.is_some() {
            ran.ok();
            break;
        }
        let found = files(lab, "out");
        seen[[&before.0, &after.0].iter().position(|&whole| *whole == found).expect("a mix of old and new")] += 1;
        // The next command also clears away whatever the kill left.
        assert!(written(old) == before, "step {step}");
        assert!(found.keys().all(|name| !lab.path(&format!("out/{name}")).is_symlink()));
    }
    assert!(seen.iter().all(|&kills| kills >= 2), "{seen:?}");
}

#[test]
fn a_kill_at_any_step_leaves_the_old_run_or_the_new() {
    let (lab, flags) = small_lab();
    let server = lab.serve("");
    let [old, new] = ["--classifier knn", "--seed 1"].map(|flag| {
        let id = lab.run(&format!("rank {flags} {flag} --detach --server {}", server.url)).ok().out;
        format!("runs download {id} --out out --server {}", server.url)
    });
    kill_at_each_step(&lab, &old, &new);
}

const WALK: &str = "extract random-walk --network network.tsv --scores scores.tsv";
const EMBED: &str = "embed --network network.tsv --scores scores.tsv --hops 1";

#[test]
fn a_kill_at_any_step_leaves_a_table_with_its_own_side_tables() {
    kill_at_each_step(&Lab::new(), &format!("{EMBED} --out out/x.tsv"), &format!("{WALK} --out out/x.tsv"));
}

#[test]
fn a_file_system_without_links_is_written_all_the_same() {
    let (lab, flags) = small_lab();
    let library = lab.path(&lab.compile("tests/damage/faults.c"));
    lab.rank(&format!("{flags} --classifier knn"), "run");
    Ran::of(lab.command(&format!("rank {flags} --out run")).env("LD_PRELOAD", library).env("NO_LINKS", "1")).ok();
    assert_eq!(lab.read("run/ranking.tsv"), lab.rank(&flags, "fresh"));
    assert!(files(&lab, "run").keys().eq(files(&lab, "fresh").keys()));
}

#[test]
fn a_side_table_replaces_only_an_earlier_commands() {
    let lab = Lab::new();
    for command in [format!("{WALK} --out x.tsv"), format!("{EMBED} --excluded --out x.tsv")] {
        // Even with the header that the program writes.
        let mine = "input\tline\tgene\treason\nmine\t1\tTP53\tI left it out\n";
        lab.write("x.excluded.tsv", mine);
        let before = std::fs::read(lab.path("x.tsv")).ok();
        lab.run(&command).fails(2, &["x.excluded.tsv would be overwritten"]);
        assert_eq!((lab.read("x.excluded.tsv"), std::fs::read(lab.path("x.tsv")).ok()), (mine.into(), before));

        std::fs::remove_file(lab.path("x.excluded.tsv")).unwrap();
        lab.run(&command).ok();
        let first = lab.read("x.excluded.tsv");
        lab.write("scores.tsv", lab.read("scores.tsv") + "LONER\tnone\n");
        lab.run(&command).ok();
        assert_ne!(lab.read("x.excluded.tsv"), first);
    }
    // Once it is edited it is the user's, and stays when the table that it came with is replaced.
    lab.write("x.excluded.tsv", "edited");
    lab.run(&format!("{EMBED} --out x.tsv")).ok();
    assert_eq!(lab.read("x.excluded.tsv"), "edited");
}

#[test]
fn lost_output_is_a_failure_and_a_closed_pipe_is_not() {
    let (lab, flags) = small_lab();
    let rank = format!("rank {flags} --out run");
    let others =
        ["explain run SIM0007", "recipes show stack", "plugins list", "completions bash", "--help", "--version"];
    for command in [&*rank].into_iter().chain(others) {
        let full = File::options().write(true).open("/dev/full").unwrap();
        Ran::of(lab.command(command).stdout(full)).fails(1, &["cannot write to standard output"]);
        let (_, closed) = std::io::pipe().unwrap();
        assert!(!Ran::of(lab.command(command).stdout(closed)).ok().err.contains("error"), "{command}");
    }
}
