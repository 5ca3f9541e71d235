//! Dropping libraries into the plugin folder.

use crate::support::{Lab, QUICK};

pub const C_EXAMPLE: &str = "plugins/examples/c-classifier/classifier.c";

#[test]
fn a_running_server_picks_up_a_new_library_and_names_a_bad_one() {
    let lab = Lab::new();
    lab.write(&format!("plugins/junk{}", std::env::consts::DLL_SUFFIX), "not a library");
    let server = lab.serve("--plugin-dir plugins");
    let (list, rank) = (format!("plugins list --server {}", server.url), format!("{QUICK} --classifier fisher-score"));
    assert!(!lab.run(&list).ok().out.contains("fisher-score"));
    lab.run(&format!("rank {rank} --server {} --out run", server.url))
        .fails(2, &["no classifier `fisher-score`", "junk"]);

    lab.compile(C_EXAMPLE);
    let listed = lab.run(&list).ok();
    assert!(listed.out.contains("fisher-score") && listed.err.contains("junk"));
    assert_eq!(
        lab.rank(&format!("{rank} --server {}", server.url), "there"),
        lab.rank(&format!("{rank} --plugin-dir plugins"), "here")
    );
    assert!(lab.run("plugins list fisher-score --plugin-dir plugins").ok().out.contains("shrinkage"));
}

#[test]
fn a_library_that_crashes_or_hangs_as_it_loads_is_left_out() {
    let lab = Lab::new();
    let (initialiser, entry) = ("__attribute__((constructor)) void start(void)", "void oncoprop_plugin_entry(void)");
    let faults = [
        ("aborts", initialiser, "abort();", "it crashed as it was loaded (signal: 6"),
        ("exits", initialiser, "exit(0);", "it crashed as it was loaded (exit status: 0"),
        ("sticks", initialiser, "for (;;) pause();", "it did not load"),
        ("faults", entry, "*(volatile int *volatile){0} = 1;", "it crashed as it was loaded (signal: 11"),
        ("stalls", entry, "for (;;) pause();", "it did not load"),
    ];
    let expected = faults.map(|(name, function, body, problem)| {
        lab.write(&format!("{name}.c"), format!("#include <stdlib.h>\n#include <unistd.h>\n{function} {{ {body} }}"));
        format!("{}: {problem}", lab.compile(lab.path(&format!("{name}.c")).to_str().unwrap()))
    });
    lab.compile(C_EXAMPLE);
    let server = lab.serve("--plugin-dir plugins");
    let commands = [
        format!("plugins list --server {}", server.url),
        format!("rank {QUICK} --classifier fisher-score --server {} --out there", server.url),
        format!("rank {QUICK} --classifier fisher-score --plugin-dir plugins --out here"),
    ];
    // At once, since each waits for the libraries that hang.
    std::thread::scope(|scope| {
        for command in &commands {
            scope.spawn(|| {
                let warnings = lab.run(command).ok().err;
                assert!(expected.iter().all(|problem| warnings.contains(problem)), "{warnings}");
            });
        }
    });
    assert_eq!(lab.read("there/ranking.tsv"), lab.read("here/ranking.tsv"));
    lab.run(&format!("plugins check plugins/aborts{}", std::env::consts::DLL_SUFFIX)).fails(2, &[&expected[0]]);
}

#[test]
fn check_passes_a_sound_library_and_fails_a_faulty_one() {
    let lab = Lab::new();
    assert!(lab.run(&format!("plugins check {}", lab.compile(C_EXAMPLE))).ok().out.contains("All checks passed"));
    lab.run(&format!("plugins check {}", lab.install("oncoprop_panicking_plugin"))).fails(1, &["checks failed"]);
    lab.run("plugins check scores.tsv").fails(2, &["scores.tsv"]);
}

#[test]
fn new_writes_a_crate_once() {
    let lab = Lab::new();
    lab.run("plugins new my-model").ok();
    assert!(lab.read("my-model/src/lib.rs").contains("\"my-model\""));
    lab.run("plugins new my-model").fails(2, &["exists already"]);
    lab.run("plugins new ../up").fails(2, &[]);
    lab.run("plugins new my-evidence --extractor").ok();
    assert!(lab.read("my-evidence/src/lib.rs").contains("Description::extractor(\"my-evidence\""));
    lab.write("mine.py", "kept");
    lab.run("plugins new mine --python").fails(2, &["mine.py exists already"]);
    assert_eq!(lab.read("mine.py"), "kept");
}

#[cfg(target_os = "linux")]
#[test]
fn a_faulty_plugin_fails_only_its_own_run_and_by_name() {
    let lab = Lab::new();
    lab.compile("tests/plugins/faulty.c");
    lab.install("oncoprop_panicking_plugin");
    let server = lab.serve("--plugin-dir plugins --run-memory 400 --threads 2");
    let rank = |classifier, url: &str| {
        lab.run(&format!("rank {QUICK} --classifier {classifier} --server {url} --out {classifier}"))
    };
    for (classifier, cause) in
        [("panics", "panicked"), ("segfaults", "SIGSEGV"), ("wrong-length", "scores for"), ("hogs-memory", "")]
    {
        rank(classifier, &server.url).fails(1, &[classifier, cause]);
        assert!(!lab.path(classifier).exists());
    }
    rank("prints", &server.url).ok();

    // The stage is named once the run has come that far, which a busy machine may delay past a short limit.
    for limit in [2, 10, 60] {
        let impatient = lab.serve(&format!("--plugin-dir plugins --store other --run-timeout {limit}s --threads 1"));
        let ran = rank("hangs", &impatient.url);
        if ran.err.contains("`tuning hangs`") || limit == 60 {
            ran.fails(1, &["time limit", "`tuning hangs`"]);
            crate::support::eventually(|| impatient.workers().is_empty().then_some(()));
            lab.run(&format!("runs list --server {}", impatient.url)).ok();
            break;
        }
    }
}
