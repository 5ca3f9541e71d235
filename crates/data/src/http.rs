//! Downloads: through a mirror if there is one, with retries, and resumed where a connection dropped.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::{Duration, SystemTime};

use oncoprop_base::{Error, Result};
use reqwest::header::{self, HeaderMap};
use reqwest::{StatusCode, Url};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
const CONNECTING: Duration = Duration::from_secs(20);
const SILENCE: Duration = Duration::from_secs(120);

/// Hears how a pull goes.
pub trait Watcher {
    /// `total` is 0 if it is not known.
    fn progress(&self, what: &str, done: u64, total: u64);
    fn note(&self, line: &str);
}

pub struct Client {
    http: reqwest::Client,
    /// Ends with a slash.
    mirror: Option<Url>,
    retries: u32,
    runtime: tokio::runtime::Runtime,
}

/// The headers that came with a download.
#[derive(Default)]
pub(crate) struct Answer(HeaderMap);

impl Answer {
    pub fn header(&self, name: impl header::AsHeaderName) -> Option<&str> {
        self.0.get(name)?.to_str().ok()
    }

    /// The day when the file was last changed, or else today: the version of data that has no other.
    pub fn day(&self) -> String {
        let changed = self.header(header::LAST_MODIFIED).and_then(|time| httpdate::parse_http_date(time).ok());
        humantime::format_rfc3339_seconds(changed.unwrap_or_else(SystemTime::now)).to_string()[..10].into()
    }

    /// The query of the next page's address. Only that is followed, so a link leads neither past the mirror nor to
    /// another host.
    pub fn next_query(&self) -> Option<&str> {
        // An address may have commas, so the header is split at the angle brackets.
        let links = self.0.get_all(header::LINK).iter().flat_map(|links| links.to_str().unwrap_or("").split('<'));
        let mut links = links.filter_map(|link| link.split_once('>'));
        let (address, _) = links.find(|(_, parameters)| parameters.replace('"', "").contains("rel=next"))?;
        Some(address.split_once('?')?.1)
    }

    /// What tells the server which version of the file a range is wanted of.
    fn validator(&self) -> Option<&str> {
        self.header(header::ETAG).filter(|tag| !tag.starts_with("W/")).or(self.header(header::LAST_MODIFIED))
    }
}

enum Fault {
    /// Another attempt may succeed, after the pause that the server asked for, if any.
    Passing(String, Option<Duration>),
    Lasting(String),
    /// The server has no such file.
    Missing(String),
}

/// What to download.
pub(crate) struct Wanted<'a> {
    pub address: &'a str,
    pub most_bytes: u64,
    /// The words with which this provider breaks off an answer after it has sent status 200.
    pub broken_off: Option<&'a str>,
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
        let cause = causes.skip(1).last().map(ToString::to_string).unwrap_or_default();
        match error {
            _ if error.is_redirect() || error.is_builder() => Self::Lasting(format!("it leads nowhere safe ({cause})")),
            _ if error.is_connect() => Self::Passing(format!("cannot connect ({cause})"), None),
            _ => Self::Passing(format!("the connection dropped ({cause})"), None),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Lasting(format!("the cache cannot take it: {}", error.kind()))
    }
}

impl Client {
    /// With a `mirror`, `https://HOST/PATH` is fetched from `MIRROR/HOST/PATH`.
    pub fn new(mirror: Option<&str>, retries: u32) -> Result<Self> {
        let parse = |mirror: &str| {
            let url = Url::parse(&format!("{}/", mirror.trim_end_matches('/'))).ok();
            url.filter(|url| ["http", "https"].contains(&url.scheme()) && url.as_str().ends_with(url.path()))
                .ok_or_else(|| {
                    Error::bad_input("the mirror must be an address such as https://mirror.example.org/data")
                })
        };
        let mirror = mirror.map(parse).transpose()?;
        let http = reqwest::Client::builder()
            .user_agent(concat!("oncoprop/", env!("CARGO_PKG_VERSION")))
            .https_only(mirror.as_ref().is_none_or(|mirror| mirror.scheme() == "https"))
            .connect_timeout(CONNECTING)
            .read_timeout(SILENCE)
            .build()
            .map_err(|error| Error::failed(format!("cannot set up HTTPS: {error:?}")))?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::failed)?;
        Ok(Self { http, mirror, retries, runtime })
    }

    fn locate(&self, address: &str) -> Result<Url> {
        let mirrored = self.mirror.as_ref().map(|mirror| format!("{mirror}{}", address.trim_start_matches("https://")));
        Url::parse(mirrored.as_deref().unwrap_or(address)).map_err(|error| Error::failed(format!("{address}: {error}")))
    }

    /// Fills the empty `file` from a provider. The inner error says that the provider has no such file.
    pub(crate) fn get(&self, wanted: &Wanted, file: &mut File, watcher: &dyn Watcher) -> Result<Result<Answer>> {
        let url = self.locate(wanted.address)?;
        let mut shown = url.clone();
        _ = (shown.set_username(""), shown.set_password(None));
        let (mut answer, mut failures) = (Answer::default(), 0);
        loop {
            let cause = match self.runtime.block_on(self.attempt(&url, wanted, file, &mut answer, watcher)) {
                Ok(()) => return Ok(Ok(answer)),
                Err(Fault::Passing(cause, asked)) if failures < self.retries && asked <= Some(LONGEST_PAUSE) => {
                    let pause = asked.unwrap_or((FIRST_PAUSE * (1 << failures.min(16))).min(LONGEST_PAUSE));
                    watcher.note(&format!("{shown}: {cause}; trying again in {:.1} s", pause.as_secs_f32()));
                    std::thread::sleep(pause);
                    failures += 1;
                    continue;
                }
                Err(Fault::Passing(cause, _)) => format!("{cause}. Check the network, or try again later"),
                Err(Fault::Lasting(cause)) => cause,
                Err(Fault::Missing(cause)) => return Ok(Err(Error::failed(format!("{shown}: {cause}.")))),
            };
            return Err(Error::failed(format!("{shown}: {cause}.")));
        }
    }

    /// `answer` is the one that the bytes in `file` came with.
    async fn attempt(
        &self,
        url: &Url,
        &Wanted { most_bytes, broken_off, .. }: &Wanted<'_>,
        file: &mut File,
        answer: &mut Answer,
        watcher: &dyn Watcher,
    ) -> Result<(), Fault> {
        let (mut request, mut done) = (self.http.get(url.clone()), file.seek(io::SeekFrom::End(0))?);
        let validator = answer.validator().filter(|_| done > 0);
        if let Some(validator) = validator {
            request = request.header(header::RANGE, format!("bytes={done}-")).header(header::IF_RANGE, validator);
        }
        let mut response = request.send().await?;
        let (status, new) = (response.status(), Answer(response.headers().clone()));
        let continues = new.header(header::CONTENT_RANGE).is_some_and(|r| r.starts_with(&format!("bytes {done}-")));
        match status {
            StatusCode::PARTIAL_CONTENT if validator.is_some() && continues => {}
            StatusCode::OK => {
                (*answer, done) = (new, 0);
                file.set_len(0)?;
                file.rewind()?;
            }
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
                *answer = Answer::default();
                return Err(Fault::Passing("the server cannot resume the download".into(), None));
            }
            _ => return Err(refusal(status, &new)),
        }

        let total = response.content_length().map_or(0, |rest| rest.saturating_add(done));
        let name = url.path_segments().and_then(Iterator::last).unwrap_or_default();
        let too_large =
            || Fault::Lasting(format!("it is larger than {} MiB, so not the expected file", most_bytes >> 20));
        if total > most_bytes {
            return Err(too_large());
        }
        while let Some(piece) = response.chunk().await? {
            done += piece.len() as u64;
            if done > most_bytes {
                return Err(too_large());
            }
            file.write_all(&piece)?;
            watcher.progress(name, done, total);
        }

        let mut end = Vec::new();
        file.seek(io::SeekFrom::Start(done.saturating_sub(512)))?;
        file.read_to_end(&mut end)?;
        if let Some(words) = broken_off.filter(|words| String::from_utf8_lossy(&end).contains(words)) {
            // There is nothing to resume.
            *answer = Answer::default();
            return Err(Fault::Passing(format!("the server broke off its answer with `{words}`"), None));
        }

        // Told by content, since servers give files all sorts of types.
        let mut start = Vec::new();
        file.rewind()?;
        file.take(512).read_to_end(&mut start)?;
        match start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&start).trim_ascii_start() {
            [] => Err(Fault::Passing("the answer is empty".into(), None)),
            [b'<', ..] => Err(Fault::Lasting(
                "the answer is a web page, not the data. The site may be down, or a proxy may want a login".into(),
            )),
            _ => Ok(()),
        }
    }
}

fn refusal(status: StatusCode, answer: &Answer) -> Fault {
    let cause = format!("the server answered {status}");
    match status.as_u16() {
        408 | 429 | 500 | 502..=504 => {
            let pause = |text: &str| {
                let until = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
                text.parse().ok().map(Duration::from_secs).or_else(until)
            };
            Fault::Passing(cause, answer.header(header::RETRY_AFTER).and_then(pause))
        }
        // S3 answers 403 for a file that it lacks.
        403 | 404 | 410 => Fault::Missing(format!("{cause}. Check the name and any mirror; the file may have moved")),
        _ => Fault::Lasting(cause),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_page_is_found_among_other_links_and_commas() {
        let next = |links: &str| {
            let answer = Answer(HeaderMap::from_iter([(header::LINK, links.parse().unwrap())]));
            answer.next_query().map(String::from)
        };
        let both = r#"<https://a/s?cursor=1>; rel="prev", <https://a/s?fields=x,y&cursor=3>; rel="next""#;
        assert_eq!(next(both).unwrap(), "fields=x,y&cursor=3");
        assert_eq!(next(r#"<https://a/s?cursor=1>; rel="prev""#), None);
    }

    #[test]
    fn a_mirror_keeps_the_providers_host_as_a_folder() {
        for mirror in ["http://127.0.0.1:1/open", "http://127.0.0.1:1/open/"] {
            let url = Client::new(Some(mirror), 0).unwrap().locate("https://example.org/get?file=a.zip").unwrap();
            assert_eq!(url.as_str(), "http://127.0.0.1:1/open/example.org/get?file=a.zip");
        }
        for wrong in ["", "/srv/mirror", "ftp://127.0.0.1/", "localhost:1", "http://127.0.0.1:1/a?b"] {
            assert!(Client::new(Some(wrong), 0).is_err(), "{wrong}");
        }
    }
}
