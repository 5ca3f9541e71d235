//! Kills, restarts, cancellations and crowds.

use std::process::Stdio;
use std::time::Duration;

use oncoprop_proto::*;
use oncoprop_stats::derive_seed;
use rustix::process::{Signal, kill_process};
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::support::server::{Process, is_alive, submit, upload, watch};
use crate::support::{Lab, QUICK, STUDY, eventually};

/// Some seconds of work, in many small units.
const LONG: &str = "extends = 'mopro'\nextractor = []\nclassifier = [{ plugin = 'forest' }]\n\
                    [protocol]\nkind = 'positive-unlabeled'\nsplits = 60";

fn long_lab() -> (Lab, String) {
    let lab = Lab::new();
    lab.write("long.toml", LONG);
    (lab, format!("{STUDY} --recipe long.toml"))
}

#[test]
fn twenty_kills_lose_no_run_and_change_no_result() {
    let (lab, long) = long_lab();
    let mut server = lab.serve("");
    let url = server.url.clone();
    let remote = |arguments: &str| lab.run(&format!("{arguments} --server {url}")).ok().out;
    let (mut runs, mut kills) = (Vec::new(), 0);
    for moment in 0.. {
        // There is always a run to disturb.
        if remote("runs list").lines().skip(1).all(|line| line.contains("succeeded")) {
            runs.push(remote(&format!("rank {long} --seed {} --detach", runs.len())));
        }
        std::thread::sleep(Duration::from_millis(derive_seed(5, moment) % 200));
        let workers = server.workers();
        if kills % 2 == 0 {
            drop(server);
            eventually(|| (!workers.iter().any(|&worker| is_alive(worker))).then_some(()));
            server = lab.serve_again("", &url);
            kills += 1;
        } else if workers.first().is_some_and(|&worker| kill_process(worker, Signal::KILL).is_ok()) {
            kills += 1;
        }
        assert!(moment < 200, "{}", remote("runs list"));
        if kills == 20 {
            break;
        }
    }
    for (seed, id) in runs.iter().enumerate() {
        remote(&format!("runs download {id} --out disturbed"));
        assert_eq!(lab.read("disturbed/ranking.tsv"), lab.rank(&format!("{long} --seed {seed}"), "calm"));
        assert_eq!(lab.read("disturbed/metrics.tsv"), lab.read("calm/metrics.tsv"));
    }
}

#[test]
fn a_repeated_command_resumes() {
    let (lab, long) = long_lab();
    let interrupted = Process(lab.command(&format!("rank {long} --out run")).stderr(Stdio::null()).spawn().unwrap());
    let units = || {
        lab.list(".run.oncoprop-work/units")
            .pop()
            .map(|scope| lab.list(&format!(".run.oncoprop-work/units/{scope}")).len())
    };
    eventually(|| units().filter(|&count| count >= 5));
    drop(interrupted);
    assert!(!lab.path("run").exists());

    assert_eq!(lab.rank(&long, "run"), lab.rank(&long, "calm"));
    assert!(lab.manifest("run")["units"]["reused"].as_u64() >= Some(3) && lab.manifest("calm")["units"]["reused"] == 0);
    assert!(!lab.path(".run.oncoprop-work").exists());
}

#[test]
fn a_waiting_client_outlasts_a_drain_and_a_restart() {
    let (lab, long) = long_lab();
    let mut server = lab.serve("--drain-timeout 0s");
    let mut client = lab.command(&format!("rank {long} --server {} --out run", server.url));
    let mut client = Process(client.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually(|| server.log().contains("stage=\"embedding\"").then_some(()));
    server.signal(Signal::TERM);
    assert!(server.process.0.wait().unwrap().success());

    let _again = lab.serve_again("", &server.url);
    assert!(client.0.wait().unwrap().success());
    assert_eq!(lab.read("run/ranking.tsv"), lab.rank(&long, "calm"));
}

#[tokio::test]
async fn a_drain_lets_running_work_finish() {
    let (lab, _) = long_lab();
    let mut server = lab.serve("--drain-timeout 5m");
    let api = &mut server.link().orchestrator();
    let spec = lab.upload_study(api, "long.toml").await;
    let id = submit(api, &spec, "").await.unwrap().id;
    watch(api, &id, |run| run.progress.is_some()).await;
    // The run is held still, so that the drain cannot end before the checks below.
    let worker = server.workers()[0];
    kill_process(worker, Signal::STOP).unwrap();
    server.signal(Signal::TERM);
    eventually(|| server.log().contains("draining").then_some(()));
    while HealthClient::new(server.channel()).check(HealthCheckRequest::default()).await.unwrap().into_inner().status
        == 1
    {}
    assert_eq!(submit(api, &spec, "").await.unwrap_err().code(), Code::Unavailable);
    let mut changes = api.watch_run(WatchRunRequest { run_id: id }).await.unwrap().into_inner();
    kill_process(worker, Signal::CONT).unwrap();
    let mut last = Run::default();
    while let Some(change) = changes.message().await.unwrap() {
        last = change.run.unwrap();
    }
    assert_eq!(last.state(), RunState::Succeeded);
    let exit = tokio::task::spawn_blocking(move || server.process.0.wait().unwrap());
    assert!(exit.await.unwrap().success());
}

#[tokio::test]
async fn a_restart_of_the_embedding_service_is_survived() {
    let lab = Lab::new();
    let embedding = lab.serve("embedding");
    let (url, server) = (embedding.url.clone(), lab.serve(&format!("orchestrator --embedding {}", embedding.url)));
    // Held still, the service takes the call and never answers it.
    embedding.signal(Signal::STOP);
    let api = &mut server.link().orchestrator();
    let spec = lab.upload_study(api, "quick.toml").await;
    let id = submit(api, &spec, "").await.unwrap().id;
    watch(api, &id, |run| run.progress.as_ref().is_some_and(|progress| progress.stage == "embedding")).await;
    tokio::time::sleep(Duration::from_millis(300)).await;
    drop(embedding);
    let _again = lab.serve_again("embedding", &url);

    lab.run(&format!("runs download {id} --server {} --out run", server.url)).ok();
    assert_eq!(lab.read("run/ranking.tsv"), lab.rank(QUICK, "calm"));
}

#[tokio::test]
async fn cancelling_stops_even_a_plugin_that_hangs() {
    let lab = Lab::new();
    lab.compile("tests/plugins/faulty.c");
    lab.write("hangs.toml", lab.read("quick.toml").replace("logistic", "hangs"));
    let server = lab.serve("--plugin-dir plugins --max-runs 1 --threads 1");
    let api = &mut server.link().orchestrator();
    let spec = lab.upload_study(api, "hangs.toml").await;
    let (running, waiting) = (submit(api, &spec, "").await.unwrap().id, submit(api, &spec, "").await.unwrap().id);
    watch(api, &running, |run| run.progress.as_ref().is_some_and(|progress| progress.stage == "tuning hangs")).await;
    for run_id in [waiting, running] {
        assert_eq!(server.workers().len(), 1);
        assert_eq!(
            api.cancel_run(CancelRunRequest { run_id }).await.unwrap().into_inner().run.unwrap().state(),
            RunState::Cancelled
        );
    }
    eventually(|| server.workers().is_empty().then_some(()));
}

#[tokio::test(flavor = "multi_thread")]
async fn fifty_clients_are_each_answered_or_cleanly_refused() {
    let lab = Lab::new();
    let server = lab.serve("--max-queue 6");
    let spec = lab.upload_study(&mut server.link().orchestrator(), "quick.toml").await;
    let mut clients = tokio::task::JoinSet::new();
    for seed in 0..50 {
        let (mut api, spec) = (server.link().orchestrator(), RunSpec { seed, ..spec.clone() });
        clients.spawn(async move {
            let (mut second, bytes) = (api.clone(), vec![seed as u8; 12 << 20]);
            let run = async {
                let id = submit(&mut api, &spec, "").await?.id;
                watch(&mut api, &id, |_| false).await.outcome()
            };
            let (run, uploaded) = tokio::join!(run, upload(&mut second, bytes));
            [run, uploaded.map(drop)].map(|outcome| outcome.map_or_else(|status| status.code(), |()| Code::Ok))
        });
    }
    let (mut health, mut answers) = (HealthClient::new(server.channel()), Vec::new());
    while !clients.is_empty() {
        assert_eq!(health.check(HealthCheckRequest::default()).await.unwrap().into_inner().status, 1);
        answers.extend(std::iter::from_fn(|| clients.try_join_next()).map(Result::unwrap));
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert!(
        answers.as_flattened().iter().all(|code| [Code::Ok, Code::ResourceExhausted].contains(code)),
        "{answers:?}"
    );
    assert!((8..50).contains(&answers.iter().filter(|[run, _]| *run == Code::Ok).count()), "{answers:?}");
    // The uploads alone come to 600 MiB.
    assert!(server.peak_mib() < 500, "{} MiB", server.peak_mib());
}
