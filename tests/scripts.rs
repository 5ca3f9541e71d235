//! Plugins that are scripts. Those here are in the shell's language, and so need nothing installed.

mod python;
mod r;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Lab, QUICK, Ran};

/// Reads `load` with its own text, answers it, and waits for the next request.
const DESCRIBES: &str = r#"read -r load <&3; head -c $(wc -c < "$0") <&3 > /dev/null
    echo '{"status": "ok", "description": {"kind": "classifier", "summary": "In sh"}}' >&4
    read -r request <&3"#;

impl Lab {
    fn shell_plugin(&self, name: &str, code: &str) {
        let file = format!("plugins/{name}.plugin");
        self.write(&file, format!("#!/bin/sh\n{code}\n"));
        std::fs::set_permissions(self.path(&file), Permissions::from_mode(0o755)).unwrap();
    }

    /// Copies one of `plugins/examples/scripts` into `plugins/`.
    fn example(&self, file: &str, name: &str) {
        let path = format!("{}/../../plugins/examples/scripts/{file}", env!("CARGO_MANIFEST_DIR"));
        self.write(&format!("plugins/{name}"), std::fs::read(path).unwrap());
    }

    /// As `command`, with the interpreters that the tests were given.
    fn scripted(&self, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command.envs(
            std::env::vars_os().filter(|(name, _)| {
                ["PATH", "ONCOPROP_PYTHON", "ONCOPROP_RSCRIPT"].iter().any(|passed| name == passed)
            }),
        );
        command
    }

    /// Runs the program with the folder `plugins/`.
    fn with_scripts(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.scripted(&format!("{arguments} --plugin-dir plugins")))
    }
}

#[test]
fn a_script_is_run_only_by_those_who_ask_for_it() {
    let lab = Lab::new();
    lab.shell_plugin("My_Model", &format!("echo >> started\n{DESCRIBES}"));
    lab.write("plugins/absent.py", "");
    lab.write("plugins/_helper.py", "");
    lab.write("plugins/two words.py", "");
    let ran = lab.with_scripts(&format!("rank {QUICK} --plugin-python nowhere --out run")).ok();
    assert!(!lab.path("started").exists() && !ran.err.contains("absent.py"), "{}", ran.err);

    let Ran { out, err, .. } = lab.with_scripts("plugins list --plugin-python nowhere").ok();
    let row = out.lines().find(|line| line.contains("my-model")).unwrap();
    assert!(row.contains("My_Model.plugin") && row.contains("In sh") && lab.read("started") == "\n", "{row}");
    assert!(err.contains("absent.py: it could not be run. Install Python") && !err.contains("_helper"), "{err}");
    assert!(err.contains("two words.py: a plugin is named after its file"), "{err}");
    lab.with_scripts(&format!("rank {QUICK} --classifier absent --plugin-python nowhere --out no"))
        .fails(1, &["absent.py", "--plugin-python"]);
}

#[test]
fn a_faulty_script_fails_only_its_own_run_and_by_name() {
    let lab = Lab::new();
    let listens = "cat <&3 > /dev/null";
    let faults = [
        ("dies", "ulimit -c 0; echo last words; kill -s SEGV $$".into(), ["SIGSEGV", "last words"]),
        ("exits", "exit 127".into(), ["its process ended", "127"]),
        ("babbles", format!("echo nonsense >&4; {listens}"), ["does not follow the protocol", "its reply to"]),
        ("mute", format!(r#"echo '{{"status": "ok"}}' >&4; {listens}"#), ["lacks the part", "its reply"]),
        ("fails", format!(r#"echo '{{"status": "failed", "message": "no luck"}}' >&4; {listens}"#), ["no luck", ""]),
    ];
    std::fs::create_dir(lab.path("plugins")).unwrap();
    let server = lab.serve("--plugin-dir plugins --threads 1");
    for (name, code, words) in faults {
        lab.shell_plugin(name, &format!("{DESCRIBES}\n{code}"));
        lab.run(&format!("rank {QUICK} --classifier {name} --server {} --out no", server.url))
            .fails(1, &[&format!("{name}.plugin: "), words[0], words[1]]);
    }
    lab.rank(&format!("{QUICK} --server {}", server.url), "run");
    assert!(!lab.path("no").exists() && !server.log().contains("last words"), "{}", server.log());
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_that_a_script_started_outlives_its_time_or_the_program() {
    use crate::support::eventually;
    use crate::support::server::{Process, is_alive};

    let lab = Lab::new();
    lab.shell_plugin("hangs", "sleep 1000 &\necho $! > pid.part; mv pid.part pid; wait");
    let take_pid = || {
        let pid = eventually(|| std::fs::read_to_string(lab.path("pid")).ok());
        std::fs::remove_file(lab.path("pid")).unwrap();
        rustix::process::Pid::from_raw(pid.trim().parse().unwrap()).unwrap()
    };
    let rank = format!("rank {QUICK} --classifier hangs --out no");
    lab.with_scripts(&format!("{rank} --plugin-timeout 3s"))
        .fails(1, &["hangs.plugin", "did not finish `load` within 3s"]);
    let pid = take_pid();
    eventually(|| (!is_alive(pid)).then_some(()));

    let mut command = lab.scripted(&format!("{rank} --plugin-dir plugins"));
    let program = Process(command.env("TMPDIR", lab.path("")).spawn().unwrap());
    let pid = take_pid();
    assert!(is_alive(pid));
    drop(program);
    eventually(|| (!is_alive(pid)).then_some(()));
}

#[test]
fn a_script_gets_no_model_from_someone_elses_folder() {
    let lab = Lab::new();
    lab.rank(QUICK, "run");
    lab.shell_plugin("logistic", "echo > started");
    let apply = "apply run --scores scores.tsv --out no.tsv";
    lab.with_scripts(apply).fails(2, &["`logistic` is a script", "--trust-models"]);
    let server = lab.serve("--plugin-dir plugins");
    lab.run(&format!("{apply} --server {}", server.url)).fails(2, &["`logistic` is a script", "by its id"]);
    lab.run(&format!("{apply} --server {} --trust-models", server.url)).fails(2, &["leave out --trust-models"]);
    assert!(!lab.path("started").exists());
    lab.with_scripts(&format!("{apply} --trust-models"));
    assert!(lab.path("started").exists());
}

#[test]
fn only_ones_own_work_is_resumed_where_a_script_could_load_its_models() {
    let lab = Lab::new();
    lab.shell_plugin("dies", DESCRIBES);
    let rank = |classifier: &str| lab.scripted(&format!("rank {QUICK} {classifier} --plugin-dir plugins --out run"));
    for (state, is_resumed) in [("state", true), ("other", false)] {
        Ran::of(&mut rank("--classifier dies")).fails(1, &["dies.plugin"]);
        let work = ["run/.oncoprop-work", ".run.oncoprop-work"].into_iter().find(|work| lab.path(work).exists());
        lab.run(&format!("rank {QUICK} --plugin-dir plugins --store {} --out earlier", work.unwrap())).ok();
        Ran::of(rank("").env("XDG_STATE_HOME", lab.path(state))).ok();
        assert_eq!(lab.manifest("run")["units"]["computed"] == 0, is_resumed);
        assert_eq!(lab.list(&format!("{state}/oncoprop/runs")).len(), if is_resumed { 2 } else { 1 });
    }
}

#[test]
fn a_file_that_passes_for_a_runs_model_is_checked_too() {
    let lab = Lab::new();
    lab.rank(QUICK, "run");
    lab.rank(&format!("{QUICK} --seed 7"), "other");
    let stray = lab.path(r"run/models/other\models\logistic.parquet");
    std::fs::copy(lab.path("other/models/logistic.parquet"), stray).unwrap();
    lab.run("apply run --scores scores.tsv --out no.tsv").fails(2, &["models/logistic.parquet has changed"]);
}
