//! The client's half of a run: upload, submit, watch, download. Each step outlasts a restart of the server.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Component, PathBuf};
use std::time::{Duration, Instant};

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Role, Source};
use oncoprop_proto::status::{Patience, is_busy, is_passing, retry};
use oncoprop_proto::stream::PIECE_BYTES;
use oncoprop_proto::*;
use rayon::prelude::*;
use tokio_stream::StreamExt;
use tonic::codegen::BoxStream;

use crate::backend::Backend;
use crate::console::{Bar, say};
use crate::summary;
use crate::transport::from_status;

/// A run that is over by then says its notes last, so that the screen starts with its result.
const NOTES_WAIT: Duration = Duration::from_secs(3);
const POLL_EVERY: Duration = Duration::from_millis(500);

/// Names with contents.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

pub struct Client {
    pub api: Orchestrator,
    is_remote: bool,
}

impl Client {
    pub async fn connect(backend: &Backend) -> Result<Self> {
        Self::holding(backend, HashMap::new()).await
    }

    async fn holding(backend: &Backend, files: HashMap<String, Vec<Source>>) -> Result<Self> {
        Ok(Self { api: backend.orchestrator(files).await?.orchestrator(), is_remote: backend.server.is_some() })
    }

    /// Empties the reference files that the run would not read, such as a table of patients that lies among them. They
    /// keep their names, for the run's notes.
    async fn withhold(backend: &Backend, spec: &RunSpec, files: &mut [(InputFile, Source)]) -> Result<()> {
        let is_reference = |file: &InputFile| file.role == Role::Reference.name();
        if backend.server.is_none() || !files.iter().any(|(file, _)| is_reference(file)) {
            return Ok(());
        }
        let spec = Some(RunSpec { inputs: files.iter().map(|(file, _)| file.clone()).collect(), ..spec.clone() });
        let mut api = Self::connect(backend).await?.api;
        let call = async || api.find_unread_files(FindUnreadFilesRequest { spec: spec.clone() }).await;
        let unread = retry(is_busy, call).await.map_err(from_status)?.into_inner().names;
        for (file, source) in files.iter_mut().filter(|(file, _)| is_reference(file) && unread.contains(&file.name)) {
            *source = Source::from_bytes(&file.name, "");
        }
        Ok(())
    }

    /// Uploads the files that the server lacks, and queues the run. Gives its id. `waits` if the caller will watch it.
    pub async fn submit(
        backend: &Backend,
        mut spec: RunSpec,
        mut files: Vec<(InputFile, Source)>,
        waits: bool,
    ) -> Result<(Self, String)> {
        Self::withhold(backend, &spec, &mut files).await?;
        let ids = files
            .par_iter()
            .map(|(_, source)| source.digest().map_err(Error::bad_input))
            .collect::<Result<Vec<_>>>()?;
        let mut sources: HashMap<String, Vec<Source>> = HashMap::new();
        for ((file, source), file_id) in files.into_iter().zip(ids) {
            sources.entry(file_id.clone()).or_default().push(source);
            spec.inputs.push(InputFile { file_id, ..file });
        }
        spec.read.get_or_insert_default().no_data = backend.data.no_data;
        let mut client = Self::holding(backend, sources.clone()).await?;
        // Only a busy server is tried again, so that a wrong address or certificate fails at once.
        let request = FindMissingFilesRequest { file_ids: sources.keys().cloned().collect() };
        let missing = retry(is_busy, async || client.api.find_missing_files(request.clone()).await).await;
        let missing: HashSet<String> = missing.map_err(from_status)?.into_inner().file_ids.into_iter().collect();
        for (id, copies) in sources.iter().filter(|(id, _)| missing.contains(*id)) {
            client.upload(&copies[0], id).await?;
        }

        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(Error::failed)?;
        let request = SubmitRunRequest { spec: Some(spec), request_id: u128::from_le_bytes(random).to_string(), waits };
        let accepted =
            retry(is_passing, async || client.api.submit_run(request.clone()).await).await.map_err(from_status)?;
        Ok((client, accepted.into_inner().run.unwrap_or_default().id))
    }

    pub async fn upload(&mut self, source: &Source, id: &str) -> Result<()> {
        let call = async || {
            let mut reader = source.reader().map_err(|error| tonic::Status::invalid_argument(error.to_string()))?;
            let pieces = std::iter::from_fn(move || {
                let mut data = Vec::new();
                let read = reader.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut data);
                read.is_ok_and(|length| length > 0)
                    .then(|| UploadFileRequest { data: data.into(), file_id: String::new() })
            });
            // By this the server refuses what a failed read has cut short.
            let first = UploadFileRequest { file_id: id.into(), ..UploadFileRequest::default() };
            self.api.upload_file(tokio_stream::iter([first].into_iter().chain(pieces))).await
        };
        retry(is_passing, call).await.map(drop).map_err(|status| from_status(status).within(source.name()))
    }

    /// Shows the run's progress and notes, and gives it once it has succeeded. Notes that are to follow its summary
    /// are left in it.
    pub async fn watch(&mut self, id: &str) -> Result<Run> {
        succeeded(self.watch_to_end(id).await?)
    }

    async fn watch_to_end(&mut self, id: &str) -> Result<Run> {
        let (bar, mut said, mut patience) = (Bar::new(), HashSet::new(), Patience::default());
        let start = Instant::now();
        loop {
            let follow = async {
                let mut changes = self.changes(id).await?;
                while let Some(WatchRunResponse { run: Some(mut run) }) = changes.next().await.transpose()? {
                    patience = Patience::default();
                    if summary::keeps_notes(&run) {
                        run.notes.retain(|note| !said.contains(note));
                    } else if run.is_final() || start.elapsed() > NOTES_WAIT {
                        run.notes.iter().filter(|&note| said.insert(note.clone())).for_each(|note| bar.say(note));
                    }
                    if run.is_final() {
                        return Ok(run);
                    }
                    bar.show(run.progress.unwrap_or(Progress { stage: "waiting".into(), done: 0, total: 0 }));
                }
                Err(tonic::Status::unavailable("the server ended the call before the run"))
            };
            match follow.await {
                Ok(run) => return Ok(run),
                Err(status) => patience.wait(status, is_passing).await.map_err(from_status)?,
            }
        }
    }

    /// If the server has no room for a watcher, the run as it stands, and then that refusal.
    async fn changes(&mut self, id: &str) -> Result<BoxStream<WatchRunResponse>, tonic::Status> {
        match self.api.watch_run(WatchRunRequest { run_id: id.into() }).await {
            Err(refusal) if is_busy(&refusal) => {
                let run = self.api.get_run(GetRunRequest { run_id: id.into() }).await?.into_inner().run;
                let pieces = tokio_stream::iter([Ok(WatchRunResponse { run }), Err(refusal)]);
                Ok(Box::pin(pieces.throttle(POLL_EVERY)))
            }
            changes => Ok(Box::pin(changes?.into_inner())),
        }
    }

    pub async fn download(&mut self, run: &Run) -> Result<Files> {
        let mut files = Vec::new();
        for name in &run.files {
            let path = inside(name).ok_or_else(|| Error::failed(format!("the server offered a file named {name}")))?;
            let call = async || {
                let request = DownloadResultRequest { run_id: run.id.clone(), name: name.clone() };
                let (mut pieces, mut bytes) = (self.api.download_result(request).await?.into_inner(), Vec::new());
                while let Some(piece) = pieces.message().await? {
                    bytes.extend_from_slice(&piece.data);
                }
                Ok(bytes)
            };
            files.push((path, retry(is_passing, call).await.map_err(from_status)?));
        }
        Ok(files)
    }

    /// A whole run. Ctrl-C stops it, on a server too.
    pub async fn run(backend: &Backend, spec: RunSpec, files: Vec<(InputFile, Source)>) -> Result<(Run, Files)> {
        let (mut run, mut results) = Self::attempt(backend, spec.clone(), files.clone()).await?;
        // An upload was damaged while the run waited. The server now says that it lacks it.
        if run.outcome().is_err_and(|status| status.code() == tonic::Code::DataLoss) {
            say("Something of this run is damaged in the server's store; sending it again");
            (run, results) = Self::attempt(backend, spec, files).await?;
        }
        Ok((succeeded(run)?, results))
    }

    /// Gives the run however it ended, with any results.
    async fn attempt(backend: &Backend, spec: RunSpec, files: Vec<(InputFile, Source)>) -> Result<(Run, Files)> {
        let (mut client, id) = Self::submit(backend, spec, files, true).await?;
        let (mut api, is_remote) = (client.api.clone(), client.is_remote);
        if is_remote {
            say(&format!("The server accepted run {id}"));
        }
        let finish = async {
            let run = client.watch_to_end(&id).await?;
            client.download(&run).await.map(|files| (run, files))
        };
        tokio::select! {
            finished = finish => finished,
            _ = async { tokio::signal::ctrl_c().await }, if is_remote => {
                api.cancel_run(CancelRunRequest { run_id: id.clone() }).await.map_err(from_status)?;
                Err(Error::Cancelled)
            }
        }
    }
}

fn succeeded(run: Run) -> Result<Run> {
    run.outcome().map(|()| run).map_err(from_status)
}

/// The name as a path, if that cannot lead out of a folder.
pub fn inside(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(name);
    (!name.is_empty() && path.components().all(|part| matches!(part, Component::Normal(_)))).then_some(path)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_from_a_server_stays_inside_the_folder() {
        let allowed =
            ["models/svm.parquet", "../x", "/etc/x", "a/../../x", ""].map(|name| super::inside(name).is_some());
        assert_eq!(allowed, [true, false, false, false, false]);
    }
}
