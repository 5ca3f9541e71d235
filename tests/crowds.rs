//! One client, however it behaves, does not stop the others.

use std::io::Read;
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use oncoprop_plugin::table;
use oncoprop_proto::embed_request::Part;
use oncoprop_proto::embedding_service_client::EmbeddingServiceClient;
use oncoprop_proto::status::{is_busy, is_passing, retry};
use oncoprop_proto::stream::{encode, pieces};
use oncoprop_proto::*;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::support::server::{Process, Server, submit, upload, watch};
use crate::support::{Lab, QUICK, STUDY, eventually};

/// A quarter of the usual limit, so that this process needs no more than the usual one to pass it.
const FILES: usize = 256;
const CROWD: usize = FILES + 20;

fn serve_with_few_files(lab: &Lab, flags: &str) -> Server {
    let (serve, mut shell) = (lab.command(&format!("serve {flags} --listen 127.0.0.1:0")), Command::new("/bin/sh"));
    shell.args(["-c", &format!("ulimit -n {FILES} && exec \"$@\""), "-"]).arg(serve.get_program());
    shell.args(serve.get_args()).current_dir(lab.path("")).env_clear();
    shell.envs(serve.get_envs().filter_map(|(name, value)| Some((name, value?))));
    lab.start(shell)
}

/// Starts a run that keeps its turn until it is cancelled. The server needs `--plugin-dir plugins`.
async fn block(lab: &Lab, api: &mut Orchestrator) -> String {
    lab.write("hangs.toml", lab.read("quick.toml").replace("logistic", "hangs"));
    let spec = lab.upload_study(api, "hangs.toml").await;
    submit(api, &spec, "").await.unwrap().id
}

async fn assert_healthy(url: String) {
    let mut health = HealthClient::new(tonic::transport::Endpoint::from_shared(url).unwrap().connect_lazy());
    let answer = tokio::time::timeout(Duration::from_secs(60), health.check(HealthCheckRequest::default())).await;
    assert_eq!(answer.expect("health gave no answer").unwrap().into_inner().status, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_connections_without_a_token_stop_no_run_probe_or_client() {
    let lab = Lab::new();
    let server = serve_with_few_files(&lab, "--max-runs 1 --metrics-listen 127.0.0.1:0");
    let probes = server.logged_after("metrics at ").unwrap().replace("/metrics", "");
    let spec = lab.upload_study(&mut server.link().orchestrator(), "quick.toml").await;
    let (api, mut ids) = (&mut server.link().orchestrator(), Vec::new());
    for seed in 0..3 {
        ids.push(submit(api, &RunSpec { seed, ..spec.clone() }, "").await.unwrap().id);
    }
    let crowd = [(&server.url, CROWD), (&probes, FILES / 4)].map(|(url, size)| {
        Vec::from_iter((0..size).map(|_| TcpStream::connect(url.trim_start_matches("http://")).unwrap()))
    });

    assert_healthy(server.url.clone()).await;
    assert_healthy(probes).await;
    lab.rank(&format!("{QUICK} --server {}", server.url), "run");
    for id in ids {
        watch(&mut server.link().orchestrator(), &id, |_| false).await.outcome().unwrap();
    }
    drop(crowd);
}

#[tokio::test(flavor = "multi_thread")]
async fn watchers_are_bounded_and_a_client_without_room_to_watch_still_gets_its_run() {
    let lab = Lab::new();
    lab.compile("tests/plugins/faulty.c");
    let server = serve_with_few_files(&lab, "--plugin-dir plugins --threads 1");
    let run_id = block(&lab, &mut server.link().orchestrator()).await;
    let (mut watching, mut refused) = (Vec::new(), Vec::new());
    for number in 0..CROWD {
        // As many clients, so that they take every place.
        let mut api = server.link().of_client(&number.to_string()).orchestrator();
        let call = api.watch_run(WatchRunRequest { run_id: run_id.clone() });
        match tokio::time::timeout(Duration::from_secs(60), call).await.expect("the server gave no answer") {
            Ok(changes) => watching.push(changes.into_inner()),
            Err(status) => refused.push((api, is_busy(&status))),
        }
    }
    assert!(watching.len() == FILES / 4 && refused.iter().all(|(_, is_busy)| *is_busy), "{}", watching.len());

    assert_healthy(server.url.clone()).await;
    lab.rank(&format!("{QUICK} --server {}", server.url), "run");
    server.link().orchestrator().cancel_run(CancelRunRequest { run_id }).await.unwrap();
    for mut changes in watching {
        while !changes.message().await.unwrap().unwrap().run.unwrap().is_final() {}
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn what_falls_silent_is_ended_but_a_quiet_watcher_is_not() {
    let lab = Lab::new();
    lab.compile("tests/plugins/faulty.c");
    let server = lab.serve("--idle-timeout 2s --plugin-dir plugins --threads 1");
    let api = &mut server.link().orchestrator();
    let run_id = block(&lab, api).await;
    let mut changes = api.watch_run(WatchRunRequest { run_id: run_id.clone() }).await.unwrap().into_inner();
    let watcher =
        tokio::spawn(async move { while !changes.message().await.unwrap().unwrap().run.unwrap().is_final() {} });

    let mut idle = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    idle.set_read_timeout(Some(Duration::from_secs(40))).unwrap();
    idle.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(api.upload_file(tokio_stream::pending()).await.unwrap_err().code(), Code::DeadlineExceeded);
    api.cancel_run(CancelRunRequest { run_id }).await.unwrap();
    watcher.await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_downloads_and_embeddings_leave_room_and_come_to_an_end() {
    let lab = Lab::new();
    let server = lab.serve("--max-transfers 4 --idle-timeout 3s");
    // With no hops and no steps, the result is this table, which is larger than all buffers together.
    let genes: Vec<String> = (0..10_000).map(|gene| format!("G{gene:06}")).collect();
    let columns = (0..200).map(|j| (format!("s{j}"), table::of_numbers((0..10_000).map(|i| f64::from(i + j + 2)))));
    let scores = table::new([("gene".to_owned(), table::of_texts(&genes))].into_iter().chain(columns)).unwrap();
    let network = table::new([("gene_a", table::of_texts(&genes[1..])), ("gene_b", table::of_texts(&genes[..9_999]))]);
    let (network, options) = (network.unwrap(), EmbedOptions { hops: Some(0), steps: Some(0), ..Default::default() });
    let (api, mut inputs) = (&mut server.link().orchestrator(), Vec::new());
    for (role, table) in [("network", &network), ("scores", &scores)] {
        let file_id = upload(api, encode(table).unwrap()).await.unwrap();
        inputs.push(InputFile { role: role.into(), name: role.into(), file_id, ..Default::default() });
    }
    let task = Some(run_spec::Task::Embed(EmbedTask { options: Some(options), format: "arrow".into() }));
    let score_columns = (0..200).map(|j| format!("s{j}")).collect();
    let read = Some(ReadOptions { score_columns, score_kind: Some("raw".into()), ..Default::default() });
    let run_id = submit(api, &RunSpec { task, inputs, read, seed: 0 }, "").await.unwrap().id;
    watch(api, &run_id, |_| false).await.outcome().unwrap();

    let request = DownloadResultRequest { run_id, name: "features.arrow".into() };
    let download = async || server.link().orchestrator().download_result(request.clone()).await;
    let mut stalled = Vec::new();
    while let Ok(pieces) = download().await {
        stalled.push(pieces.into_inner());
    }
    assert_eq!(stalled.len(), 3);
    upload(&mut server.link().of_client("another").orchestrator(), b"at once".into()).await.unwrap();

    let mut unread = Vec::new();
    for _ in 0..4 {
        let tables = pieces(encode(&network).unwrap()).map(Part::Network);
        let parts = tables.chain(pieces(encode(&scores).unwrap()).map(Part::Scores)).chain([Part::Options(options)]);
        let requests = Vec::from_iter(parts.map(|part| EmbedRequest { part: Some(part) }));
        unread.push(EmbeddingServiceClient::new(server.link()).embed(tokio_stream::iter(requests)).await.unwrap());
    }
    let link = server.link();
    let again = async {
        retry(is_passing, download).await?;
        retry(is_passing, async || link.embed(None, options, [&network, &scores], &[]).await).await
    };
    tokio::time::timeout(Duration::from_secs(100), again).await.expect("the places were never freed").unwrap();
    // What was cut short does not pass for the whole.
    while stalled[0].message().await.is_ok_and(|piece| piece.map(|_| true).expect("it ended as if it were whole")) {}
}

#[tokio::test(flavor = "multi_thread")]
async fn commands_wait_for_a_transfers_place() {
    let lab = Lab::new();
    let server = lab.serve("--max-transfers 1 --idle-timeout 2s");
    let remote = |command: &str| lab.run(&format!("{command} --server {}", server.url)).ok().out;
    let id = remote(&format!("rank {QUICK} --detach"));
    remote(&format!("runs watch {id}"));
    lab.rank(QUICK, "here");
    let gene = lab.rows("here/ranking.tsv")[0]["gene"].clone();
    for command in [format!("explain {id} {gene}"), "atlas show".into()] {
        // Of two silent uploads, one is refused and the other keeps the only place until its time is up.
        let mut uploads = tokio::task::JoinSet::new();
        for mut api in [server.link().orchestrator(), server.link().orchestrator()] {
            uploads.spawn(async move { api.upload_file(tokio_stream::pending::<UploadFileRequest>()).await });
        }
        assert!(is_busy(&uploads.join_next().await.unwrap().unwrap().unwrap_err()));
        remote(&command);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn clients_take_turns_and_rank_waits_for_its_own() {
    let lab = Lab::new();
    lab.compile("tests/plugins/faulty.c");
    let flags = "--plugin-dir plugins --threads 1 --max-runs 1 --max-queue 3";
    let server = lab.serve(flags);
    let api = &mut server.link().of_client("greedy").orchestrator();
    let (blocker, spec) = (block(&lab, api).await, lab.upload_study(api, "quick.toml").await);
    watch(api, &blocker, |run| run.progress.is_some()).await;
    let mut queued = Vec::new();
    while let Ok(run) = submit(api, &spec, "").await {
        queued.push(run.id);
    }
    assert_eq!(queued.len(), 3);

    let rank = format!("rank {QUICK} --server {}", server.url);
    let first = lab.run(&format!("{rank} --detach")).ok().out;
    (0..3).for_each(|_| _ = lab.run(&format!("{rank} --detach")).ok());
    lab.run(&format!("{rank} --detach")).fails(1, &["queue is full"]);
    let mut waiting = lab.command(&format!("{rank} --out run"));
    let mut waiting = Process(waiting.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually(|| {
        (server.log().matches("queued").count() == 9 || waiting.0.try_wait().unwrap().is_some()).then_some(())
    });

    api.cancel_run(CancelRunRequest { run_id: blocker }).await.unwrap();
    assert!(waiting.0.wait().unwrap().success());
    let mut ends = Vec::new();
    for id in [first.trim(), &queued[1], &queued[2]] {
        ends.push(SystemTime::try_from(watch(api, id, |_| false).await.end_time.unwrap()).unwrap());
    }
    assert!(ends.is_sorted(), "{ends:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_outlast_a_shortage_of_file_descriptors() {
    let lab = Lab::new();
    let long =
        lab.read("quick.toml").replace("logistic", "forest") + "\n[protocol]\nkind = 'positive-unlabeled'\nsplits = 40";
    lab.write("long.toml", long);
    let server = lab.serve("--max-runs 1");
    let api = &mut server.link().orchestrator();
    let (spec, mut ids) = (lab.upload_study(api, "long.toml").await, Vec::new());
    for _ in 0..3 {
        ids.push(submit(api, &spec, "").await.unwrap().id);
    }
    watch(api, &ids[0], |run| run.units_computed > 0).await;
    let limit = |pid, current| prlimit(Some(pid), Resource::Nofile, Rlimit { current, ..getrlimit(Resource::Nofile) });
    let pid = Pid::from_child(&server.process.0);

    // The worker cannot store a unit, and the server can neither start another nor store the end of a run.
    let usual = [pid, server.workers()[0]].map(|pid| limit(pid, Some(0)).unwrap())[0];
    let reactions = |count| {
        eventually(|| {
            (server.log().matches("WARN").count() + server.log().matches("ended").count() >= count).then_some(())
        })
    };
    reactions(2);
    let (mut second, run_id) = (api.clone(), ids.pop().unwrap());
    let cancelling = tokio::spawn(async move { second.cancel_run(CancelRunRequest { run_id }).await });
    reactions(5);
    limit(pid, usual.current).unwrap();

    assert_eq!(cancelling.await.unwrap().unwrap().into_inner().run.unwrap().state(), RunState::Cancelled);
    for id in ids {
        watch(api, &id, |_| false).await.outcome().unwrap();
    }
}

#[test]
fn classifiers_may_be_nested_four_deep_and_no_deeper() {
    let lab = Lab::new();
    let rank = |levels: usize| {
        let nest = |inner, _| format!("{{ plugin = 'decorate', size = 1, iterations = 1, members = [{inner}] }}");
        let members = (2..levels).fold("'naive-bayes'".to_owned(), nest);
        let classifier =
            format!("plugin = 'decorate', settings = {{ size = 1, iterations = 1, members = [{members}] }}");
        lab.write("nested.toml", lab.read("quick.toml").replace("plugin = 'logistic'", &classifier));
        lab.run(&format!("rank {STUDY} --recipe nested.toml --out run"))
    };
    rank(4).ok();
    for levels in [5, 20] {
        rank(levels).fails(2, &["nested more than 4 levels"]);
    }
    rank(5000).fails(2, &["nested.toml"]);
}
