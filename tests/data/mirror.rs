//! A web server on loopback that stands in for the providers, and misbehaves on request.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Page {
    pub headers: Vec<String>,
    pub body: Vec<u8>,
}

impl Page {
    pub fn file(body: impl Into<Vec<u8>>) -> Self {
        Self { headers: vec!["Last-Modified: Tue, 01 Oct 2024 12:00:00 GMT".into()], body: body.into() }
    }
}

/// What becomes of one request.
pub enum Fault {
    /// The connection closes halfway through the body.
    Drop,
    /// As `Drop`, from a server that states no length.
    DropUnannounced,
    /// A status and its headers.
    Status(&'static str),
    /// This, with status 200.
    Instead(Page),
    /// The answer waits for a signal.
    Hold(Receiver<()>),
}

#[derive(Default)]
struct State {
    /// By the provider's address, without `https://`.
    pages: HashMap<String, Page>,
    faults: HashMap<String, VecDeque<Fault>>,
    /// Each request's address and the first byte that it asked for.
    requests: Vec<(String, usize)>,
}

pub struct Mirror {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Mirror {
    pub fn new(pages: HashMap<String, Page>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/open", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { pages, ..State::default() }));
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = shared.clone();
                std::thread::spawn(move || answer(stream, &state));
            }
        });
        Self { url, state }
    }

    /// The one address that has `part`.
    #[track_caller]
    fn address(&self, part: &str) -> String {
        let state = self.state.lock().unwrap();
        let found: Vec<_> = state.pages.keys().filter(|address| address.contains(part)).collect();
        assert_eq!(found.len(), 1, "{part}: {found:?}");
        found[0].clone()
    }

    pub fn page(&self, part: &str) -> Page {
        let address = self.address(part);
        self.state.lock().unwrap().pages[&address].clone()
    }

    pub fn put(&self, address: &str, body: impl Into<Vec<u8>>) {
        self.state.lock().unwrap().pages.insert(address.into(), Page::file(body));
    }

    /// Applies to the next requests, one each.
    pub fn fail(&self, part: &str, faults: impl IntoIterator<Item = Fault>) {
        let address = self.address(part);
        self.state.lock().unwrap().faults.insert(address, faults.into_iter().collect());
    }

    /// The first byte asked for in each request whose address has `part`.
    pub fn requests(&self, part: &str) -> Vec<usize> {
        let state = self.state.lock().unwrap();
        state.requests.iter().filter(|(address, _)| address.contains(part)).map(|&(_, from)| from).collect()
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) {
    let lines: Vec<String> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
    let Some(address) = lines.first().and_then(|line| line.split(' ').nth(1)?.strip_prefix("/open/")) else { return };
    let header = |name| lines.iter().find_map(|line| line.strip_prefix(name));
    let from: usize = header("range: bytes=").map_or(0, |range| range.trim_end_matches('-').parse().unwrap());
    let (page, fault) = {
        let mut state = state.lock().unwrap();
        state.requests.push((address.into(), from));
        (state.pages.get(address).cloned(), state.faults.get_mut(address).and_then(VecDeque::pop_front))
    };
    let refusal = Page { headers: Vec::new(), body: b"<html>No</html>".into() };
    let (mut status, Page { mut headers, mut body }) = match (&fault, page) {
        (Some(Fault::Status(status)), _) => (*status, refusal),
        (Some(Fault::Instead(page)), _) => ("200 OK", page.clone()),
        (_, Some(page)) => ("200 OK", page),
        (_, None) => ("404 Not Found", refusal),
    };
    if header("if-range: ").is_some_and(|time| headers.contains(&format!("Last-Modified: {time}"))) {
        status = "206 Partial Content";
        headers.push(format!("Content-Range: bytes {from}-{}/{}", body.len() - 1, body.len()));
        body.drain(..from);
    }
    if !matches!(fault, Some(Fault::DropUnannounced)) {
        headers.push(format!("Content-Length: {}", body.len()));
    }
    match fault {
        Some(Fault::Drop | Fault::DropUnannounced) => body.truncate(body.len() / 2),
        Some(Fault::Hold(signal)) => _ = signal.recv(),
        _ => {}
    }
    let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\n{}\r\n\r\n", headers.join("\r\n"));
    // The program may have hung up.
    _ = stream.write_all(&[head.as_bytes(), &body].concat());
}
