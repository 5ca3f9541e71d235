//! Damage to a server's store.

use std::process::Stdio;

use oncoprop_proto::*;
use oncoprop_stats::derive_seed;
use prost::Message;
use tonic::Code;

use super::{Harm, files, restore, right_or_refused, small_lab};
use crate::support::server::{Process, Server};
use crate::support::{Lab, eventually};

/// Ranks on the server into `out`, and gives the run's id.
fn rank(lab: &Lab, server: &Server, flags: &str, out: &str) -> String {
    let id = lab.run(&format!("rank {flags} --detach --server {}", server.url)).ok().out.trim().to_owned();
    lab.run(&format!("runs download {id} --out {out} --server {}", server.url)).ok();
    id
}

#[test]
fn no_harm_to_any_kind_of_object_gives_a_wrong_result() {
    let (lab, flags) = small_lab();
    let server = lab.serve("--store store");
    let (id, other) =
        (rank(&lab, &server, &flags, "sound"), rank(&lab, &server, &format!("{flags} --seed 1"), "other"));
    drop(server);
    let (store, sound, others) = (files(&lab, "store"), files(&lab, "sound"), files(&lab, "other"));
    let apply = "--features sound/features.parquet --out";
    lab.run(&format!("apply sound {apply} scores.arrow")).ok();
    let (scores, answer) =
        (std::fs::read(lab.path("scores.arrow")).unwrap(), lab.run("explain sound SIM0007").ok().out);

    let own = ["accepted", "ended", "results/ranking", "results/models/"].map(|name| format!("runs/{id}/{name}"));
    let kinds = ["files/", "units/"].into_iter().chain(own.iter().map(String::as_str));
    for (number, (kind, harm)) in kinds.flat_map(|kind| Harm::ALL.map(|harm| (kind, harm))).enumerate() {
        restore(&lab, "store", &store);
        let (chance, is_shared) = (derive_seed(17, number as u64), !kind.contains(&id));
        let names: Vec<&String> = store.keys().filter(|name| name.starts_with(kind)).collect();
        let first = (chance >> 40) as usize % names.len();
        // The other run has units of its own, so each is harmed, to be sure of meeting one.
        let harmed = if kind == "units/" { 0..names.len() } else { first..first + 1 };
        for place in harmed {
            let partner =
                if is_shared { names[(place + 1) % names.len()].clone() } else { names[place].replace(&id, &other) };
            harm.befall(&lab, &format!("store/{}", names[place]), &format!("store/{partner}"), chance);
        }

        let (server, case) = (lab.serve("--store store"), &format!("{harm:?} {}", names[first]));
        let remote = |arguments: &str| lab.run(&format!("{arguments} --server {}", server.url));
        let download = |id: &str, out: &str| {
            _ = std::fs::remove_dir_all(lab.path(out));
            remote(&format!("runs download {id} --out {out}"))
        };
        // Without its end, a run is computed again, and has other timings.
        let is_again = kind.ends_with("ended") && matches!(harm, Harm::Delete);
        let is_sound = |out: &str, is_again: bool| {
            let found = files(&lab, out);
            let is_timed = |name: &str| is_again && ["manifest.json", "report.html"].contains(&name);
            found.keys().eq(sound.keys()) && sound.iter().all(|(name, bytes)| is_timed(name) || found[name] == *bytes)
        };
        let is_served = right_or_refused(download(&id, "fetched"), case, |_| is_sound("fetched", is_again));
        let is_needless = is_shared || is_again || (kind.ends_with("accepted") && !matches!(harm, Harm::Delete));
        assert_eq!((is_served, lab.path("fetched").exists()), (is_needless, is_needless), "{case}");
        if is_shared {
            remote(&format!("rank {flags} --out again")).ok();
            assert!(is_sound("again", true), "{case}");
            continue;
        }
        right_or_refused(remote(&format!("explain {id} SIM0007")), case, |ran| ran.out == answer);
        right_or_refused(remote(&format!("apply {id} {apply} applied.arrow")), case, |_| {
            std::fs::read(lab.path("applied.arrow")).unwrap() == scores
        });
        let is_spared = right_or_refused(download(&other, "spared"), case, |_| files(&lab, "spared") == others);
        assert!(is_spared || matches!(harm, Harm::Swap), "{case}");
    }
}

#[test]
fn a_record_that_is_cut_short_fails_its_run_and_can_be_restored() {
    let (lab, flags) = small_lab();
    let id = rank(&lab, &lab.serve("--store store"), &flags, "sound");
    let (folder, ended) =
        (format!("store/runs/{id}"), std::fs::read(lab.path(&format!("store/runs/{id}/ended"))).unwrap());
    let serve = || {
        let server = lab.serve("--store store");
        (lab.run(&format!("runs download {id} --out fetched --server {}", server.url)), server)
    };
    // The last of these leaves a good protobuf message, which lacks only its last fields.
    let shorter = (0..ended.len()).rfind(|&length| Run::decode(&ended[..length]).is_ok()).unwrap();
    for length in [0, 3, 35, ended.len() / 2, shorter] {
        lab.write(&format!("{folder}/ended"), &ended[..length]);
        serve().0.fails(1, &["ended in the store is damaged"]);
    }
    // Nothing of it was touched, so a copy of the record brings it back.
    lab.write(&format!("{folder}/ended"), &ended);
    serve().0.ok();

    lab.write(&format!("{folder}/accepted"), "");
    std::fs::remove_file(lab.path(&format!("{folder}/ended"))).unwrap();
    let (ran, server) = serve();
    ran.fails(1, &["accepted in the store is damaged"]);
    assert!(lab.run(&format!("runs list --server {}", server.url)).ok().out.contains("failed"));
    lab.run(&format!("runs delete {id} --server {}", server.url)).ok();
    assert!(!lab.path(&folder).exists());
}

#[test]
fn a_sound_record_of_any_task_outlasts_a_restart() {
    let lab = Lab::new().with_cohort();
    let commands = [
        "check --maf cohort.maf --reference reference",
        "rank --maf cohort.maf --reference reference --atlas none --out drivers",
        "extract random-walk --network network.tsv --scores scores.tsv --out heat.tsv",
    ];
    let server = lab.serve("--store store");
    for command in commands {
        lab.run(&format!("{command} --server {}", server.url)).ok();
    }
    drop(server);
    let server = lab.serve("--store store");
    let listed = lab.run(&format!("runs list --server {}", server.url)).ok().out;
    assert_eq!(listed.matches("succeeded").count(), commands.len(), "{listed}");
}

#[test]
fn an_upload_that_is_damaged_while_its_run_waits_is_sent_again() {
    let (lab, flags) = small_lab();
    lab.compile("tests/plugins/faulty.c");
    let server = lab.serve("--store store --plugin-dir plugins --max-runs 1");
    let remote = |arguments: &str| lab.run(&format!("{arguments} --server {}", server.url));
    let hanging = remote(&format!("rank {flags} --classifier hangs --detach")).ok().out;
    lab.write("fewer.tsv", lab.read("network.tsv").replacen("SIM0007", "SIM0008", 1));
    let (flags, before) = (flags.replace("network.tsv", "fewer.tsv"), lab.list("store/files"));
    let detached = remote(&format!("rank {flags} --detach")).ok().out;
    let mut client = lab.command(&format!("rank {flags} --out run --server {}", server.url));
    let mut client = Process(client.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually(|| (remote("runs list").out.lines().count() == 4).then_some(()));

    // Cut at the end of a line, it is still a good network.
    let upload = format!("store/files/{}", lab.list("store/files").iter().find(|id| !before.contains(id)).unwrap());
    lab.write(&upload, lab.read(&upload).split_inclusive('\n').take(3000).collect::<String>());
    remote(&format!("runs cancel {hanging}")).ok();
    remote(&format!("runs watch {detached}")).fails(1, &["fewer.tsv", "damaged", "submit the run again"]);
    assert!(client.0.wait().unwrap().success());
    assert_eq!(lab.read("run/ranking.tsv"), lab.rank(&flags, "calm"));
    assert_eq!(lab.read(&upload), lab.read("fewer.tsv"));
}

#[tokio::test]
async fn a_damaged_result_is_data_loss_and_none_of_it_is_sent() {
    let (lab, flags) = small_lab();
    let server = lab.serve("--store store");
    let (run_id, api) = (rank(&lab, &server, &flags, "sound"), &mut server.link().orchestrator());
    for harm in [Harm::Flip, Harm::Delete] {
        harm.befall(&lab, &format!("store/runs/{run_id}/results/methods.tsv"), "", 800);
        let request = DownloadResultRequest { run_id: run_id.clone(), name: "methods.tsv".into() };
        let first = async { api.download_result(request).await?.into_inner().message().await };
        assert_eq!(first.await.unwrap_err().code(), Code::DataLoss);
        let request = ExplainGeneRequest { run_id: run_id.clone(), gene: "SIM0007".into() };
        assert_eq!(api.explain_gene(request).await.unwrap_err().code(), Code::DataLoss);
    }
}

#[test]
fn a_damaged_marker_is_named_and_damaged_work_is_begun_again() {
    let (lab, flags) = small_lab();
    lab.write("store/oncoprop-store-format", "");
    lab.run("serve --store store --listen 127.0.0.1:0").fails(2, &["oncoprop-store-format is damaged"]);
    // As a kill leaves it while it is being removed.
    lab.write(".run.oncoprop-work/units/a/b", "left");
    lab.rank(&flags, "run");
    assert!(!lab.path(".run.oncoprop-work").exists());
}
