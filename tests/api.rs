//! The gRPC API, as another language's client sees it.

use std::process::Command;

use oncoprop_plugin::table;
use oncoprop_proto::embed_request::Part;
use oncoprop_proto::embedding_service_client::EmbeddingServiceClient;
use oncoprop_proto::stream::{encode, pieces};
use oncoprop_proto::*;
use oncoprop_tables::Format;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::support::server::{STUDY_FILES, submit, upload, watch};
use crate::support::{Lab, QUICK, Ran, STUDY};

#[track_caller]
fn field(status: Status) -> String {
    assert_eq!(status.code(), Code::InvalidArgument, "{status}");
    status.get_details_bad_request().unwrap().field_violations[0].field.clone()
}

#[tokio::test]
async fn runs_are_submitted_once_paged_and_deleted_without_a_trace() {
    let lab = Lab::new();
    let server = lab.serve("--store store");
    let api = &mut server.link().orchestrator();
    let spec = lab.upload_study(api, "quick.toml").await;
    let mut ids = Vec::new();
    for name in ["a", "b", "c", "a"] {
        ids.push(submit(api, &spec, name).await.unwrap().id);
        assert_eq!(watch(api, ids.last().unwrap(), |_| false).await.state(), RunState::Succeeded);
    }
    assert_eq!(ids.pop().unwrap(), ids[0]);
    assert_eq!(submit(api, &RunSpec { seed: 9, ..spec.clone() }, "a").await.unwrap_err().code(), Code::AlreadyExists);
    let (first, last) = (watch(api, &ids[0], |_| true).await, watch(api, &ids[2], |_| true).await);
    assert_eq!((last.units_computed, last.units_reused), (0, first.units_computed + first.units_reused));

    let page = api.list_runs(ListRunsRequest { page_size: 2, page_token: String::new() }).await.unwrap().into_inner();
    let rest =
        api.list_runs(ListRunsRequest { page_size: 2, page_token: page.next_page_token }).await.unwrap().into_inner();
    assert!(
        page.runs.iter().chain(&rest.runs).map(|run| &run.id).eq(ids.iter().rev()) && rest.next_page_token.is_empty()
    );

    for id in &ids {
        assert_eq!((lab.list("store/files").len(), lab.list("store/units").len()), (3, 1));
        api.delete_run(DeleteRunRequest { run_id: id.clone() }).await.unwrap();
    }
    assert!(["files", "runs", "units"].iter().all(|folder| lab.list(&format!("store/{folder}")).is_empty()));
    assert_eq!(api.get_run(GetRunRequest { run_id: ids[0].clone() }).await.unwrap_err().code(), Code::NotFound);
    assert_eq!(submit(api, &spec, "d").await.unwrap_err().code(), Code::FailedPrecondition);
}

#[tokio::test]
async fn deleting_a_run_spares_the_files_that_another_client_is_about_to_use() {
    let lab = Lab::new();
    let server = lab.serve("--store store");
    let api = &mut server.link().orchestrator();
    // The other client either finds the files there or uploads them too, before the first has even submitted.
    for uploads in [false, true] {
        let spec = lab.upload_study(api, "quick.toml").await;
        if uploads {
            lab.upload_study(api, "quick.toml").await;
        } else {
            let file_ids = spec.inputs.iter().map(|input| input.file_id.clone()).collect();
            let missing = api.find_missing_files(FindMissingFilesRequest { file_ids }).await.unwrap();
            assert_eq!(missing.into_inner().file_ids, [""; 0]);
        }
        for (client, files_left) in [("first", 3), ("other", 0)] {
            let run_id = submit(api, &spec, client).await.unwrap().id;
            // A repeated call is still one client's.
            submit(api, &spec, client).await.unwrap();
            assert_eq!(watch(api, &run_id, |_| false).await.state(), RunState::Succeeded);
            api.delete_run(DeleteRunRequest { run_id }).await.unwrap();
            assert_eq!(lab.list("store/files").len(), files_left);
        }
    }
    // A refused run wants its files no longer.
    lab.run(&format!("rank {STUDY} --recipe mistyped --detach --server {}", server.url)).fails(2, &["mistyped"]);
    let id = lab.run(&format!("rank {QUICK} --detach --server {}", server.url)).ok().out;
    lab.run(&format!("runs delete {id} --server {}", server.url)).ok();
    assert_eq!(lab.list("store/files"), [""; 0]);
}

#[tokio::test]
async fn a_folders_files_are_chosen_by_name_and_start() {
    let lab = Lab::new();
    let server = lab.serve("");
    let choose = async |role: &str, paths: &[&str]| {
        let paths = paths.iter().map(ToString::to_string).collect();
        let request = ChooseFilesRequest { role: role.into(), folder: "given".into(), paths, ..Default::default() };
        let answer = server.link().orchestrator().choose_files(request).await?.into_inner();
        Ok([answer.chosen, answer.undecided].map(|paths| paths.join(" ")))
    };
    let download = ["a/one.MAF.gz", "a/calls.tsv", "data_mutations_uncalled.txt", "data_mutations.txt"];
    assert_eq!(choose("maf", &download).await.unwrap(), ["a/one.MAF.gz data_mutations.txt", download[1]]);
    let reference = ["README.md", "proteins.tsv", "proteins.tsv.gz", "hgnc_complete_set_2024.txt"];
    assert_eq!(choose("reference", &reference).await.unwrap(), ["proteins.tsv hgnc_complete_set_2024.txt", ""]);
    let starts = [("calls.tsv", "gene\teffect\tsample\n"), ("clinical.tsv", "sample\tage\nS1\t61\n")];
    let request = ChooseFilesRequest {
        role: "maf".into(),
        paths: starts.map(|(path, _)| path.into()).into(),
        starts: starts.into_iter().map(|(path, start)| (path.into(), start.into())).collect(),
        ..Default::default()
    };
    let answer = server.link().orchestrator().choose_files(request).await.unwrap().into_inner();
    assert_eq!((answer.chosen, answer.undecided), (vec!["calls.tsv".to_owned()], Vec::new()));
    assert_eq!(field(choose("maf", &["one.maf.gz.partial"]).await.unwrap_err()), "paths");
    assert_eq!(field(choose("reference", &["README.md"]).await.unwrap_err()), "paths");
    assert_eq!(field(choose("scores", &["one.tsv"]).await.unwrap_err()), "paths");
}

#[test]
fn the_command_line_does_it_all_through_a_server() {
    let lab = Lab::new();
    let server = lab.serve("");
    let remote = |arguments: &str| lab.run(&format!("{arguments} --server {}", server.url));
    let id = remote(&format!("rank {QUICK} --detach")).ok().out.trim().to_owned();
    assert!(remote(&format!("runs watch {id}")).ok().out.contains("Best new genes"));
    remote(&format!("runs download {id} --out fetched")).ok();
    assert_eq!(lab.read("fetched/ranking.tsv"), lab.rank(QUICK, "here"));
    assert_eq!(remote(&format!("runs cancel {id}")).ok().out, "succeeded\n");

    remote(&format!("apply {id} --features here/features.parquet --out applied.tsv")).ok();
    assert_eq!(lab.rows("applied.tsv")[0]["score"], lab.rows("here/ranking.tsv")[0]["score"]);
    remote("extract random-walk --network network.tsv --scores scores.tsv --out heat.tsv").ok();
    assert_eq!(lab.read("heat.tsv").lines().count(), 801);
    assert!(remote("recipes list").ok().out.contains("ensemble-paper"));

    assert!(remote("runs list").ok().out.contains(&id));
    remote(&format!("runs delete {id}")).ok();
    remote(&format!("runs watch {id}")).fails(2, &["there is no run"]);
}

#[test]
fn a_flag_means_the_same_before_the_subcommand() {
    let lab = Lab::new();
    let server = lab.serve("");
    let id = lab.run(&format!("--server {} rank {QUICK} --detach", server.url)).ok().out;
    lab.run(&format!("--threads=1 runs --server={} watch {id}", server.url)).ok();
    lab.run(&format!("--store oncoprop-store worker --run {id} --stage features")).ok();
    lab.run(&format!("--server {} recipes list --store ignored", server.url)).fails(2, &["cannot be used with"]);
    lab.run("--tls-cert a.pem recipes --tls-key a.key list").ok();
    lab.run("--plugin-dir nowhere plugins list --plugin-dir .").fails(2, &["nowhere"]);
}

#[tokio::test]
async fn execute_is_a_whole_run_in_one_call() {
    use execute_request::Part::{Data, File, Spec};
    let lab = Lab::new();
    let server = lab.serve("--store store");
    let mut parts = vec![Spec(lab.spec("quick.toml"))];
    for (role, name) in STUDY_FILES {
        parts.extend([
            File(InputFile { role: role.into(), name: name.into(), ..Default::default() }),
            Data(lab.read(name).into()),
        ]);
    }
    let requests = tokio_stream::iter(parts.into_iter().map(|part| ExecuteRequest { part: Some(part) }));
    let mut responses = server.link().orchestrator().execute(requests).await.unwrap().into_inner();
    let (mut file, mut ranking) = (String::new(), Vec::new());
    while let Some(response) = responses.message().await.unwrap() {
        match response.part.unwrap() {
            execute_response::Part::File(name) => file = name,
            execute_response::Part::Data(data) if file == "ranking.tsv" => ranking.extend(data),
            _ => {}
        }
    }
    assert_eq!(String::from_utf8(ranking).unwrap(), lab.rank(QUICK, "here"));
    assert!(lab.list("store/files").is_empty());
}

#[tokio::test]
async fn a_bad_request_gets_its_status_and_field() {
    let lab = Lab::new();
    let server = lab.serve("--max-upload 2");
    let api = &mut server.link().orchestrator();
    let spec = lab.upload_study(api, "quick.toml").await;
    let with_scores = |file: InputFile| RunSpec {
        inputs: vec![spec.inputs[0].clone(), file, spec.inputs[2].clone()],
        ..spec.clone()
    };

    assert_eq!(field(api.get_run(GetRunRequest { run_id: "../x".into() }).await.unwrap_err()), "run_id");
    assert_eq!(field(api.delete_run(DeleteRunRequest { run_id: "../x".into() }).await.unwrap_err()), "run_id");
    let path = InputFile { file_id: "../../scores.tsv".into(), ..spec.inputs[1].clone() };
    assert_eq!(field(submit(api, &with_scores(path), "").await.unwrap_err()), "spec.inputs[1].file_id");
    let role = InputFile { role: "plugin".into(), ..spec.inputs[1].clone() };
    assert_eq!(field(submit(api, &with_scores(role), "").await.unwrap_err()), "spec.inputs[1].role");
    lab.write("huge.toml", "extends = 'mopro'\n[protocol]\nkind = 'balanced'\ndraws = 1000000");
    assert_eq!(field(submit(api, &lab.spec("huge.toml"), "").await.unwrap_err()), "spec.rank");
    // A recipe's name is never a path, though this file lies beside the server.
    let named =
        RankTask { recipe: Some(Recipe { name: "quick.toml".into(), ..Default::default() }), ..Default::default() };
    let named = RunSpec { task: Some(run_spec::Task::Rank(named)), ..spec.clone() };
    assert_eq!(field(submit(api, &named, "").await.unwrap_err()), "spec.rank");
    assert_eq!(upload(api, vec![0; 3 << 20]).await.unwrap_err().code(), Code::ResourceExhausted);

    let done = submit(api, &spec, "").await.unwrap().id;
    watch(api, &done, |_| false).await;
    let outside = DownloadResultRequest { run_id: done, name: "../accepted".into() };
    assert_eq!(api.download_result(outside).await.unwrap_err().code(), Code::NotFound);

    let scores = table::new([("gene", table::of_texts(["A", "B"])), ("p", table::of_numbers([0.1, 0.2]))]).unwrap();
    for mut bytes in [Format::Parquet.encode(&scores).unwrap(), encode(&scores).unwrap()] {
        bytes.truncate(bytes.len() - 30);
        let parts = [Part::Network(bytes.clone().into())].map(|part| EmbedRequest { part: Some(part) });
        let refused = EmbeddingServiceClient::new(server.link()).embed(tokio_stream::iter(parts)).await;
        assert_eq!(field(refused.unwrap_err()), "network");
        let damaged = InputFile { file_id: upload(api, bytes).await.unwrap(), ..spec.inputs[1].clone() };
        let id = submit(api, &with_scores(damaged), "").await.unwrap().id;
        assert_eq!(watch(api, &id, |_| false).await.outcome().unwrap_err().code(), Code::InvalidArgument);
    }
}

#[tokio::test]
async fn a_200_mb_table_streams_both_ways() {
    let lab = Lab::new();
    let server = lab.serve("");
    let genes: Vec<String> = (0..100_000).map(|gene| format!("G{gene:06}")).collect();
    let columns = (0..260).map(|j| (format!("s{j}"), table::of_numbers((0..100_000).map(|i| f64::from(i * 260 + j)))));
    let scores = table::new([("gene".to_owned(), table::of_texts(&genes))].into_iter().chain(columns)).unwrap();
    let network =
        table::new([("gene_a", table::of_texts(&genes[1..])), ("gene_b", table::of_texts(&genes[..99_999]))]).unwrap();

    // With no hops and no steps, the embedding is the table itself.
    let options = EmbedOptions { hops: Some(0), steps: Some(0), ..Default::default() };
    let features = server.link().embed(None, options, [&network, &scores], &[]).await.unwrap();
    assert!(features.columns() == scores.columns());
    let bytes = encode(&scores).unwrap();
    assert!(pieces(bytes.clone()).count() >= 200);
    let id = upload(&mut server.link().orchestrator(), bytes.clone()).await.unwrap();
    assert!(std::fs::read(lab.path(&format!("oncoprop-store/files/{id}"))).unwrap() == bytes);
}

#[test]
#[ignore = "needs grpcurl"]
fn grpcurl_explores_and_calls_the_api_by_reflection() {
    let lab = Lab::new();
    let server = lab.serve("");
    let grpcurl = |data: &str, what: &[&str]| {
        let mut command = Command::new("grpcurl");
        command.env("ONCOPROP_TOKEN", server.token().unwrap());
        command.args(["-expand-headers", "-H", "authorization: Bearer ${ONCOPROP_TOKEN}"]);
        command.arg("-plaintext").args((!data.is_empty()).then_some(["-d", data]).into_iter().flatten());
        Ran::of(command.arg(server.url.trim_start_matches("http://")).args(what))
    };
    assert!(grpcurl("", &["list"]).ok().out.contains("oncoprop.v1.EmbeddingService"));
    assert!(grpcurl("", &["describe", "oncoprop.v1.Run"]).ok().out.contains("create_time"));
    assert!(grpcurl("", &["grpc.health.v1.Health/Check"]).ok().out.contains("\"SERVING\""));
    let id = lab.run(&format!("rank {QUICK} --detach --server {}", server.url)).ok().out;
    let watched = grpcurl(&format!(r#"{{"run_id": "{}"}}"#, id.trim()), &["oncoprop.v1.OrchestratorService/WatchRun"]);
    assert!(watched.ok().out.contains("RUN_STATE_SUCCEEDED"));
}
