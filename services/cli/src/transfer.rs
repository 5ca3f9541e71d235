//! The client's half of a job: streams the files up, and shows and collects what comes back.

use std::io::Read;
use std::path::{Component, PathBuf};

use oncoprop_inputs::Source;
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::event::Kind;
use oncoprop_proto::stream::PIECE_BYTES;
use oncoprop_proto::upload::Part;
use oncoprop_proto::{Event, InputFile, Summary, Upload};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status, Streaming};

use crate::backend::from_status;
use crate::console::Bar;

#[derive(Default)]
pub struct Received {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub summary: Summary,
}

/// Makes one call. `call` gets the uploads, and `event` unwraps a response.
pub async fn run<R>(
    files: Vec<(InputFile, Source)>,
    call: impl AsyncFnOnce(ReceiverStream<Upload>) -> Result<Response<Streaming<R>>, Status>,
    event: fn(R) -> Option<Event>,
) -> Result<Received> {
    let bar = Bar::new();
    let (sender, uploads) = mpsc::channel(4);
    let reading = tokio::task::spawn_blocking(move || send(files, &sender));
    let response = call(ReceiverStream::new(uploads)).await;
    let mut responses = response.map_err(from_status)?.into_inner();
    // The server cannot tell a file that failed midway from a short one, so its answer would not count.
    reading.await.map_err(Error::failed)??;

    let mut received = Received::default();
    while let Some(response) = responses.message().await.map_err(from_status)? {
        match event(response).and_then(|event| event.kind) {
            Some(Kind::Progress(progress)) => bar.show(progress),
            Some(Kind::Note(note)) => bar.say(&note),
            Some(Kind::File(name)) => {
                let path =
                    inside(&name).ok_or_else(|| Error::failed(format!("the server sent a file named {name}")))?;
                received.files.push((path, Vec::new()));
            }
            Some(Kind::Data(data)) => received.files.last_mut().into_iter().for_each(|(_, bytes)| bytes.extend(&data)),
            Some(Kind::Summary(summary)) => received.summary = summary,
            None => {}
        }
    }
    Ok(received)
}

/// The name as a path, if that cannot lead out of a folder.
pub fn inside(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(name);
    (!name.is_empty() && path.components().all(|part| matches!(part, Component::Normal(_)))).then_some(path)
}

fn send(files: Vec<(InputFile, Source)>, sender: &mpsc::Sender<Upload>) -> Result<()> {
    let send = |part| sender.blocking_send(Upload { part: Some(part) }).map_err(|_| Error::Cancelled);
    for (file, source) in files {
        send(Part::File(file))?;
        let mut reader = source.reader().map_err(Error::bad_input)?;
        loop {
            let mut piece = Vec::new();
            let read = reader.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece);
            if read.map_err(|error| Error::bad_input(format!("{}: cannot be read: {error}", source.name())))? == 0 {
                break;
            }
            send(Part::Data(piece.into()))?;
        }
    }
    Ok(())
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
