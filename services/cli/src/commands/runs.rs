use std::path::PathBuf;
use std::time::SystemTime;

use oncoprop_base::{Error, Result};
use oncoprop_proto::{CancelRunRequest, DeleteRunRequest, ListRunsRequest, Run};

use crate::backend::Backend;
use crate::client::Client;
use crate::console::{print, print_table, say};
use crate::output::RunFolder;
use crate::summary;
use crate::transport::from_status;

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the server's runs, newest first
    List,
    /// Follow a run until it ends; Ctrl-C leaves it running
    Watch { id: String },
    /// Wait for a run, and write its results into a folder
    Download {
        id: String,
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Stop a run
    Cancel { id: String },
    /// Delete a run, with the uploads and cached work that no other run uses
    Delete { id: String },
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    if backend.server.is_none() {
        return Err(Error::bad_input("runs are kept by a server; name it with --server"));
    }
    let mut client = Client::connect(backend).await?;
    match args {
        Args::List => {
            let (mut rows, mut request) =
                (vec![["id", "state", "created", "task"].map(String::from).into()], ListRunsRequest::default());
            loop {
                let page = client.api.list_runs(request.clone()).await.map_err(from_status)?.into_inner();
                rows.extend(
                    page.runs.iter().map(|run| vec![run.id.clone(), state(run), created(run), run.title.clone()]),
                );
                request.page_token = page.next_page_token;
                if request.page_token.is_empty() {
                    break print_table(&rows);
                }
            }
        }
        Args::Watch { id } => summary::show(&client.watch(&id).await?),
        Args::Download { id, out } => {
            let (folder, run) = (RunFolder::new(&out, [])?, client.watch(&id).await?);
            folder.write(&client.download(&run).await?)?;
            run.notes.iter().filter(|_| summary::keeps_notes(&run)).for_each(|note| say(note));
            say(&format!("Wrote {} files to {}", run.files.len(), out.display()));
        }
        Args::Cancel { id } => {
            let ended = client.api.cancel_run(CancelRunRequest { run_id: id }).await.map_err(from_status)?;
            print(&state(&ended.into_inner().run.unwrap_or_default()));
        }
        Args::Delete { id } => _ = client.api.delete_run(DeleteRunRequest { run_id: id }).await.map_err(from_status)?,
    }
    Ok(())
}

fn state(run: &Run) -> String {
    run.state().as_str_name().trim_start_matches("RUN_STATE_").to_lowercase()
}

fn created(run: &Run) -> String {
    let time =
        run.create_time.and_then(|time| SystemTime::try_from(time).ok()).filter(|&time| time >= SystemTime::UNIX_EPOCH);
    time.map_or(String::new(), |time| humantime::format_rfc3339_seconds(time).to_string())
}
