//! Under default settings, patients' data reaches nobody else and stays no longer than it is needed.

mod report;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use oncoprop_proto::execute_request::Part::{Data, File, Spec};
use oncoprop_proto::*;
use rustix::process::Signal;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::support::server::{STUDY_FILES, Server, upload};
use crate::support::{Lab, QUICK, Ran, eventually};

fn mode(path: impl AsRef<Path>) -> u32 {
    std::fs::metadata(path).unwrap().permissions().mode() & 0o777
}

/// The folder and all that is in it.
fn tree(path: &Path) -> Vec<std::path::PathBuf> {
    let inner = path.read_dir().into_iter().flatten().flatten().flat_map(|entry| tree(&entry.path()));
    inner.chain([path.into()]).collect()
}

fn stored_files(lab: &Lab) -> Vec<String> {
    let files = tree(&lab.path("store")).into_iter().filter(|path| path.is_file());
    files.map(|path| path.file_name().unwrap().display().to_string()).filter(|name| !name.ends_with("format")).collect()
}

#[tokio::test]
async fn a_server_makes_a_token_that_only_its_owner_finds() {
    let lab = Lab::new();
    let mut server = lab.serve("");
    let stranger = Link::new(server.channel(), None);
    assert_eq!(
        stranger.orchestrator().list_runs(ListRunsRequest::default()).await.unwrap_err().code(),
        Code::Unauthenticated
    );
    HealthClient::new(stranger).check(HealthCheckRequest::default()).await.unwrap();
    for command in ["runs list", "embed --network network.tsv --scores scores.tsv --out e.tsv"] {
        let command = format!("{command} --server {}", server.url);
        lab.run(&command).ok();
        lab.run(&command.replace("127.0.0.1", "localhost")).ok();
        Ran::of(lab.command(&command).env("XDG_STATE_HOME", lab.path("others"))).fails(2, &["token is missing"]);
    }

    let (file, token) = (server.logged_after("its token is in ").unwrap(), server.token().unwrap());
    assert!(mode(&file) == 0o600 && token.len() == 64 && !server.log().contains(&token));
    server.signal(Signal::TERM);
    server.process.0.wait().unwrap();
    assert!(!Path::new(&file).exists());
    assert_ne!(lab.serve_again("", &server.url).token().unwrap(), token);
}

#[test]
fn the_owners_token_goes_to_no_other_address() {
    let lab = Lab::new();
    let server = lab.serve("embedding");
    lab.write("copy", server.token().unwrap());
    // These would admit a client that sent it.
    let mut others = vec![lab.serve("--token-file copy --store a")];
    let beside = server.url.replace("127.0.0.1", "[::1]");
    if std::net::TcpListener::bind(beside.trim_start_matches("http://")).is_ok() {
        others.push(lab.serve_again("--token-file copy --store b", &beside));
    }
    for other in &others {
        lab.run(&format!("runs list --server {}", other.url)).fails(2, &["token is missing"]);
    }
    lab.run(&format!("runs list --server {}", server.url.replace("127.0.0.1", "localhost")))
        .fails(2, &["does not offer"]);
}

#[test]
fn nothing_is_served_or_sent_beyond_loopback_without_tls() {
    let lab = Lab::new();
    lab.write("token", "secret");
    // No machine has this address, so it could not be bound even if it were let through.
    lab.run("serve --listen 192.0.2.1:0 --token-file token")
        .fails(2, &["unencrypted", "--tls-cert", "--allow-plaintext"]);
    // This one is not loopback's, though it would lead to the test's own server.
    let server = lab.serve("--token-file token");
    let url = server.url.replace("127.0.0.1", "0.0.0.0");
    lab.run(&format!("rank {QUICK} --detach --token-file token --server {url}")).fails(2, &["unencrypted"]);
    lab.run(&format!("serve --listen 127.0.0.1:0 --embedding {url}")).fails(2, &["unencrypted"]);
    assert_eq!(lab.list("oncoprop-store/files"), [""; 0]);
}

#[test]
fn a_store_that_exists_is_made_private_and_nothing_else_is() {
    let lab = Lab::new();
    let open_up = |folder: &str| {
        for path in tree(&lab.path(folder)) {
            std::fs::set_permissions(&path, Permissions::from_mode(if path.is_dir() { 0o755 } else { 0o644 })).unwrap();
        }
    };
    let is_private = |folder: &str| tree(&lab.path(folder)).iter().all(|path| mode(path) & 0o077 == 0);
    let use_store = |store: &str| {
        let server = lab.serve(&format!("--store {store}"));
        lab.rank(&format!("{QUICK} --server {}", server.url), "run");
    };
    // An empty folder, and then a store that was left open.
    std::fs::create_dir(lab.path("store")).unwrap();
    for _ in 0..2 {
        open_up("store");
        use_store("store");
        assert!(is_private("store") && lab.list("store/files").len() == 3);
    }

    lab.write("project/notes.txt", "ours");
    lab.write("mistaken/runs/one.txt", "ours");
    ["project", "mistaken"].into_iter().for_each(open_up);
    use_store("project");
    assert!(["files", "runs", "units"].iter().all(|folder| is_private(&format!("project/{folder}"))));
    lab.run("serve --listen 127.0.0.1:0 --store mistaken").fails(2, &["is not a store"]);
    let untouched = ["project", "project/notes.txt", "mistaken", "mistaken/runs"].map(|name| mode(lab.path(name)));
    assert_eq!(untouched, [0o755, 0o644, 0o755, 0o755]);
}

/// Sends the study in an `Execute` call, and leaves the stream open unless it `is_whole`.
async fn execute(lab: &Lab, server: &Server, recipe: &str, is_whole: bool) -> tonic::Streaming<ExecuteResponse> {
    let mut parts = vec![Spec(lab.spec(recipe))];
    for (role, name) in STUDY_FILES {
        let file = InputFile { role: role.into(), name: name.into(), ..Default::default() };
        parts.extend([File(file), Data(lab.read(name).into())]);
    }
    let requests = tokio_stream::iter(parts.into_iter().map(|part| ExecuteRequest { part: Some(part) }));
    let requests = requests.chain(tokio_stream::pending().take(usize::from(!is_whole)));
    server.link().orchestrator().execute(requests).await.unwrap().into_inner()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_execute_call_leaves_nothing_however_it_ends() {
    let lab = Lab::new();
    lab.compile("tests/plugins/faulty.c");
    lab.write("hangs.toml", lab.read("quick.toml").replace("logistic", "hangs"));
    let serve = || lab.serve("--store store --plugin-dir plugins --threads 1 --drain-timeout 0s");
    let mut server = serve();
    let others = upload(&mut server.link().orchestrator(), b"another client's".into()).await.unwrap();
    let is_clean = || stored_files(&lab) == [others.clone()];

    for (signal, is_whole) in [(Signal::KILL, true), (Signal::KILL, false), (Signal::TERM, true)] {
        let mut call = execute(&lab, &server, "hangs.toml", is_whole).await;
        if is_whole {
            call.message().await.unwrap();
        }
        eventually(|| (lab.list("store/files").iter().filter(|name| is_file_id(name)).count() > 2).then_some(()));
        server.signal(signal);
        server.process.0.wait().unwrap();
        assert!(signal == Signal::KILL || lab.list("store/files") == [others.clone()]);
        server = serve();
        assert_eq!(lab.run(&format!("runs list --server {}", server.url)).ok().out.lines().count(), 1);
        eventually(|| is_clean().then_some(()));
    }

    lab.write("mistyped.toml", "extend = 'mopro'");
    let mut refused = execute(&lab, &server, "mistyped.toml", true).await;
    assert_eq!(refused.message().await.unwrap_err().code(), Code::InvalidArgument);
    assert!(is_clean(), "{:?}", stored_files(&lab));
}

#[tokio::test(flavor = "multi_thread")]
async fn half_a_file_is_never_stored() {
    let lab = Lab::new();
    let server = lab.serve("--store store");
    let api = &mut server.link().orchestrator();
    for round in 0..5 {
        // More than can be under way, so the server has begun to read by the time that the last piece is taken.
        let (sender, pieces) = tokio::sync::mpsc::channel(1);
        let send = async {
            for _ in 0..9 {
                sender
                    .send(UploadFileRequest { data: vec![round; 1 << 20].into(), ..Default::default() })
                    .await
                    .unwrap();
            }
        };
        tokio::select! { () = send => {}, ended = api.upload_file(ReceiverStream::new(pieces)) => panic!("{ended:?}") }
        // Dropping the sender before the call is cancelled would end the file.
        sender.closed().await;
    }
    let whole = upload(api, vec![9; 9 << 20]).await.unwrap();
    assert_eq!(stored_files(&lab), [whole]);

    let cut_short = UploadFileRequest { data: "the first half".into(), file_id: "0".repeat(64) };
    let refused = api.upload_file(tokio_stream::iter([cut_short])).await;
    assert_eq!((refused.unwrap_err().code(), stored_files(&lab).len()), (Code::InvalidArgument, 1));
}

#[cfg(target_os = "linux")]
#[test]
fn of_a_reference_folder_only_what_the_run_reads_is_sent() {
    let lab = Lab::new();
    lab.install("oncoprop_screen_hits");
    let step = "features = ['*']\nextractor = [{ name = 'screen-hits', inputs.screens = 'depmap' }]";
    lab.write("own.toml", lab.read("quick.toml").replace("extractor = []", step));
    let screens = format!("gene,cell_line,effect\n{},5637,-1\n", lab.rows("scores.tsv")[0]["gene"]);
    lab.write("own/depmap.csv", screens);
    lab.write("own/clinical.tsv", "patient\tdiagnosis\nJane Doe\tglioma\n");
    let server = lab.serve("--store store --plugin-dir plugins");

    let flags = QUICK.replace("quick", "own") + " --reference own";
    let there = lab.run(&format!("rank {flags} --server {} --out there", server.url)).ok();
    assert!(there.err.contains("not used: own/clinical.tsv."), "{}", there.err);
    assert_eq!(lab.read("there/ranking.tsv"), lab.rank(&format!("{flags} --plugin-dir plugins"), "here"));
    let extract =
        format!("extract screen-hits --recipe own.toml --reference own --server {} --out hits.tsv", server.url);
    lab.run(&extract).ok();
    let sent = String::from_iter(lab.list("store/files").iter().map(|id| lab.read(&format!("store/files/{id}"))));
    assert!(sent.contains("5637,-1") && !sent.contains("Jane Doe"));
}
