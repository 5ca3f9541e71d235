//! The gRPC methods.

use oncoprop_proto::orchestrator_service_server::OrchestratorService;
use oncoprop_proto::status::invalid;
use oncoprop_proto::*;
use tokio::sync::mpsc::{self, Sender};
use tokio_stream::wrappers::ReceiverStream;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status, Streaming};

use super::files::{self, Upload};
use super::runs::{Submitter, position, run_id};
use super::sharing::{Place, client};
use super::{Orchestrator, atlas, execute, explain, folders, validate};
use crate::records::from_work;
use crate::worker::unread;

type Answer<T> = Result<Response<T>, Status>;

/// Streams what `produce` sends, and then its error if it has one. It holds `place` until it ends.
fn respond<R: Send + 'static, F>(
    place: Place,
    produce: impl FnOnce(Sender<Result<R, Status>>) -> F,
) -> Answer<BoxStream<R>>
where
    F: Future<Output = Result<(), Status>> + Send + 'static,
{
    let (sender, responses) = mpsc::channel(2);
    let producing = produce(sender.clone());
    tokio::spawn(async move {
        if let Err(status) = producing.await {
            // If the client has gone, there is nobody to tell.
            let _ = sender.send(Err(status)).await;
        }
        drop(place);
    });
    Ok(Response::new(Box::pin(ReceiverStream::new(responses))))
}

#[tonic::async_trait]
impl OrchestratorService for Orchestrator {
    type WatchRunStream = BoxStream<WatchRunResponse>;
    type DownloadResultStream = BoxStream<DownloadResultResponse>;
    type ExecuteStream = BoxStream<ExecuteResponse>;

    async fn upload_file(&self, request: Request<Streaming<UploadFileRequest>>) -> Answer<UploadFileResponse> {
        let (_place, mut requests) = (self.transfers.take(&client(&request))?, request.into_inner());
        let (mut upload, mut expected) = (Upload::new(self.limits.upload_bytes)?, None);
        while let Some(request) = requests.message().await? {
            upload.add(&request.data)?;
            expected = expected.or(Some(request.file_id).filter(|id| !id.is_empty()));
        }
        if expected.is_some_and(|id| id != upload.id()) {
            return Err(invalid("file_id", "it changed or could not be read while it was sent"));
        }
        Ok(Response::new(UploadFileResponse { file_id: self.runs.keep_file(upload).await? }))
    }

    async fn find_missing_files(&self, request: Request<FindMissingFilesRequest>) -> Answer<FindMissingFilesResponse> {
        let mut file_ids = Vec::new();
        for (index, id) in request.into_inner().file_ids.into_iter().enumerate() {
            validate::file_id(&format!("file_ids[{index}]"), &id)?;
            if !self.runs.find_file(&id).await? {
                file_ids.push(id);
            }
        }
        Ok(Response::new(FindMissingFilesResponse { file_ids }))
    }

    async fn choose_files(&self, request: Request<ChooseFilesRequest>) -> Answer<ChooseFilesResponse> {
        folders::choose(request.into_inner()).await.map(Response::new)
    }

    async fn find_unread_files(&self, request: Request<FindUnreadFilesRequest>) -> Answer<FindUnreadFilesResponse> {
        let spec = request.into_inner().spec.unwrap_or_default();
        // Only a table that is not a standard one depends on the plugins.
        if unread::beside(&spec, &[]).names.is_empty() {
            return Ok(Response::new(FindUnreadFilesResponse::default()));
        }
        self.runs.executor.unread(&spec).await.map(Response::new)
    }

    async fn submit_run(&self, request: Request<SubmitRunRequest>) -> Answer<SubmitRunResponse> {
        let (client, SubmitRunRequest { spec, request_id, waits }) = (client(&request), request.into_inner());
        let run = self.runs.submit(run_id(&request_id)?, spec.unwrap_or_default(), Submitter { client, waits }).await?;
        Ok(Response::new(SubmitRunResponse { run: Some(run) }))
    }

    async fn get_run(&self, request: Request<GetRunRequest>) -> Answer<GetRunResponse> {
        let run = self.runs.get(&request.get_ref().run_id)?.run.borrow().clone();
        Ok(Response::new(GetRunResponse { run: Some(run) }))
    }

    async fn watch_run(&self, request: Request<WatchRunRequest>) -> Answer<Self::WatchRunStream> {
        let place = self.watchers.take(&client(&request))?;
        let (this, id) = (self.clone(), request.into_inner().run_id);
        respond(place, |sender| async move {
            this.follow(&id, &sender, |run| WatchRunResponse { run: Some(run) }).await.map(drop)
        })
    }

    async fn list_runs(&self, request: Request<ListRunsRequest>) -> Answer<ListRunsResponse> {
        let ListRunsRequest { page_size, page_token: token } = request.into_inner();
        let size = match page_size {
            ..0 => return Err(invalid("page_size", "page_size cannot be negative")),
            0 => 50,
            size => size.min(1000) as usize,
        };
        if !token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(invalid("page_token", "page_token must come from an earlier answer"));
        }
        let mut entries: Vec<_> =
            self.runs.all().into_iter().map(|entry| (position(&entry.run.borrow()), entry.clone())).collect();
        entries.retain(|(position, _)| token.is_empty() || *position < token);
        entries.sort_by(|a, b| b.0.cmp(&a.0));
        let next_page_token = if entries.len() > size { entries[size - 1].0.clone() } else { String::new() };
        let brief = |run: Run| Run {
            notes: Vec::new(),
            summary: None,
            files: Vec::new(),
            checksums: Default::default(),
            ..run
        };
        let runs = entries.iter().take(size).map(|(_, entry)| brief(entry.run.borrow().clone())).collect();
        Ok(Response::new(ListRunsResponse { runs, next_page_token }))
    }

    async fn cancel_run(&self, request: Request<CancelRunRequest>) -> Answer<CancelRunResponse> {
        Ok(Response::new(CancelRunResponse { run: Some(self.runs.cancel(&request.get_ref().run_id).await?) }))
    }

    async fn delete_run(&self, request: Request<DeleteRunRequest>) -> Answer<DeleteRunResponse> {
        self.runs.delete(request.into_inner().run_id).await.map(|()| Response::new(DeleteRunResponse {}))
    }

    async fn download_result(&self, request: Request<DownloadResultRequest>) -> Answer<Self::DownloadResultStream> {
        let (client, DownloadResultRequest { run_id, name }) = (client(&request), request.into_inner());
        let run = self.runs.get(&run_id)?.run.borrow().clone();
        if run.state() != RunState::Succeeded {
            return Err(Status::failed_precondition("only a run that has succeeded has results"));
        }
        if !run.files.contains(&name) {
            return Err(Status::not_found("the run has no result of this name; see its `files`"));
        }
        let store = self.runs.store.clone();
        respond(self.transfers.take(&client)?, |sender| async move {
            files::download(&store, &run, &name, &sender, |data| DownloadResultResponse { data }).await
        })
    }

    async fn explain_gene(&self, request: Request<ExplainGeneRequest>) -> Answer<ExplainGeneResponse> {
        let (client, ExplainGeneRequest { run_id, gene }) = (client(&request), request.into_inner());
        let (run, _place) = (self.runs.get(&run_id)?.run.borrow().clone(), self.transfers.take(&client)?);
        let explanation = explain::gene(self.runs.store.clone(), run, gene).await?;
        Ok(Response::new(ExplainGeneResponse { explanation: Some(explanation) }))
    }

    async fn execute(&self, request: Request<Streaming<ExecuteRequest>>) -> Answer<Self::ExecuteStream> {
        let (this, client) = (self.clone(), client(&request));
        respond(self.watchers.take(&client)?, |sender| async move {
            execute::run(&this, client, request.into_inner(), &sender).await
        })
    }

    async fn list_plugins(&self, _: Request<ListPluginsRequest>) -> Answer<ListPluginsResponse> {
        self.runs.executor.plugins().await.map(Response::new)
    }

    async fn get_atlas(&self, request: Request<GetAtlasRequest>) -> Answer<GetAtlasResponse> {
        let (_place, GetAtlasRequest { file_id }) = (self.transfers.take(&client(&request))?, request.into_inner());
        Ok(Response::new(GetAtlasResponse { atlas: Some(atlas::describe(&self.runs.store, &file_id).await?) }))
    }

    async fn list_recipes(&self, _: Request<ListRecipesRequest>) -> Answer<ListRecipesResponse> {
        let recipes = oncoprop_recipe::BUILT_IN.iter().map(|&(name, text)| {
            Ok(Recipe {
                name: name.into(),
                text: text.into(),
                summary: oncoprop_recipe::Recipe::built_in(name).map_err(from_work)?.summary,
            })
        });
        Ok(Response::new(ListRecipesResponse { recipes: recipes.collect::<Result<_, Status>>()? }))
    }
}
