//! A store in S3, which SeaweedFS serves on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::{Signal, kill_process};

use crate::support::server::{Process, Server, is_alive};
use crate::support::{Lab, QUICK, Ran, eventually};

const KEYS: [(&str, &str); 2] = [("AWS_ACCESS_KEY_ID", "test"), ("AWS_SECRET_ACCESS_KEY", "test-secret")];

struct Bucket {
    _weed: Process,
    port: u16,
}

impl Bucket {
    fn new(lab: &Lab) -> Self {
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = listeners.map(|listener| listener.local_addr().unwrap().port());
        let roles = ["master", "volume", "filer", "s3"]
            .into_iter()
            .flat_map(|role| [format!("{role}.port"), format!("{role}.port.grpc")]);
        std::fs::create_dir(lab.path("s3")).unwrap();
        let mut weed = Command::new("weed");
        weed.args("server -s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -dir=. -master.volumeSizeLimitMB=64 -master.telemetry=false -s3.port.iceberg=0".split(' '));
        weed.args(roles.zip(ports).map(|(flag, port)| format!("-{flag}={port}")))
            .envs(KEYS)
            .current_dir(lab.path("s3"));
        let weed = Process(weed.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let bucket = Self { _weed: weed, port: ports[6] };
        eventually(|| bucket.request("PUT", "").code.filter(|&code| code == 0));
        bucket
    }

    fn request(&self, method: &str, path: &str) -> Ran {
        let mut curl = Command::new("curl");
        curl.args("--silent --fail --noproxy * --aws-sigv4 aws:amz:us-east-1:s3 --user test:test-secret".split(' '));
        Ran::of(curl.args(["-X", method]).arg(format!("http://127.0.0.1:{}/oncoprop{path}", self.port)))
    }
}

/// A server whose store is behind this port.
fn serve(lab: &Lab, port: u16, lease_time: &str) -> Command {
    let mut command =
        lab.command(&format!("serve --listen 127.0.0.1:0 --store s3://oncoprop/team --lease-time {lease_time}"));
    command.envs(KEYS).env("AWS_ENDPOINT", format!("http://127.0.0.1:{port}")).env("AWS_ALLOW_HTTP", "true");
    command
}

fn remote(lab: &Lab, server: &Server, arguments: &str) -> String {
    lab.run(&format!("{arguments} --server {}", server.url)).ok().out
}

#[test]
#[ignore = "needs seaweedfs"]
fn runs_live_in_s3_across_a_restart() {
    let lab = Lab::new();
    let bucket = Bucket::new(&lab);
    let start = || lab.start(serve(&lab, bucket.port, "2s"));
    let id = remote(&lab, &start(), &format!("rank {QUICK} --detach"));
    let second = start();
    remote(&lab, &second, &format!("runs download {id} --out there"));
    assert_eq!(lab.read("there/ranking.tsv"), lab.rank(QUICK, "here"));
    remote(&lab, &second, &format!("rank {QUICK} --out cached"));
    assert_eq!(lab.manifest("cached")["units"]["computed"], 0);
    remote(&lab, &second, &format!("runs delete {id}"));
    drop(second);
    assert_eq!(remote(&lab, &start(), "runs list").lines().count(), 2);
}

#[test]
#[ignore = "needs seaweedfs"]
fn a_second_server_is_refused_until_the_first_has_stopped() {
    let lab = Lab::new();
    let bucket = Bucket::new(&lab);
    let mut first = lab.start(serve(&lab, bucket.port, "20s"));
    let mut second = Process(serve(&lab, bucket.port, "1s").stderr(Stdio::null()).spawn().unwrap());
    assert_eq!(eventually(|| second.0.try_wait().unwrap()).code(), Some(2));
    remote(&lab, &first, &format!("rank {QUICK} --out run"));
    first.signal(Signal::TERM);
    assert!(first.process.0.wait().unwrap().success());
    assert_eq!(bucket.request("GET", "/team/oncoprop-lease").ok().out, "");

    let mut unconditional = serve(&lab, bucket.port, "20s");
    unconditional.env("AWS_CONDITIONAL_PUT", "disabled");
    let third = lab.start(unconditional);
    Ran::of(&mut serve(&lab, bucket.port, "1s")).fails(2, &["another server"]);
    assert_eq!(remote(&lab, &third, "runs list").lines().count(), 2);
}

#[test]
#[ignore = "needs seaweedfs"]
fn a_server_that_stood_still_and_its_worker_leave_the_next_ones_run_alone() {
    let lab = Lab::new();
    let bucket = Bucket::new(&lab);
    let mut first = lab.start(serve(&lab, bucket.port, "2s"));
    let id = remote(&lab, &first, &format!("rank {QUICK} --classifier forest --detach"));
    eventually(|| first.log().contains("stage=\"reading\"").then_some(()));
    let worker = first.workers()[0];
    kill_process(worker, Signal::STOP).unwrap();
    first.signal(Signal::STOP);

    let second = lab.start(serve(&lab, bucket.port, "2s"));
    remote(&lab, &second, &format!("runs download {id} --out before"));
    kill_process(worker, Signal::CONT).unwrap();
    eventually(|| (!is_alive(worker)).then_some(()));
    first.signal(Signal::CONT);
    assert_eq!(eventually(|| first.process.0.try_wait().unwrap()).code(), Some(1));
    assert!(first.log().contains("no longer has the lease"), "{}", first.log());

    drop(second);
    remote(&lab, &lab.start(serve(&lab, bucket.port, "2s")), &format!("runs download {id} --out after"));
    assert_eq!(lab.read("after/manifest.json"), lab.read("before/manifest.json"));
}

/// Stands for a slow link, on which a request runs out of time after so many bytes: up, and down. Gives its port.
fn slow_link(port: u16, limits: [usize; 2]) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(("127.0.0.1", port)) else { return };
            let link = Arc::new(([near, far], [0, 0].map(AtomicUsize::new)));
            for (way, link) in [(0, link.clone()), (1, link)] {
                std::thread::spawn(move || {
                    let ((ends, carried), mut buffer) = (&*link, [0; 1 << 16]);
                    while let Ok(length @ 1..) = (&ends[way]).read(&mut buffer) {
                        carried[1 - way].store(0, Ordering::Relaxed);
                        let is_late = carried[way].fetch_add(length, Ordering::Relaxed) > limits[way];
                        if is_late || (&ends[1 - way]).write_all(&buffer[..length]).is_err() {
                            break;
                        }
                    }
                    ends.iter().for_each(|end| _ = end.shutdown(Shutdown::Both));
                });
            }
        }
    });
    own
}

#[test]
#[ignore = "needs seaweedfs"]
fn objects_that_no_one_request_could_carry_in_time_go_up_and_come_down() {
    let lab = Lab::new();
    let bucket = Bucket::new(&lab);
    let server = lab.start(serve(&lab, slow_link(bucket.port, [11 << 20, 5 << 20]), "20s"));
    // The upload is too long for the client's ten further attempts, and the rows that are left out make a long result.
    let strangers: String = (0..130_000).map(|gene| format!("G{gene:080}\t0.5\n")).collect();
    lab.write("scores.tsv", format!("#{}\n", "-".repeat(999)).repeat(55_000) + &lab.read("scores.tsv") + &strangers);
    remote(&lab, &server, &format!("rank {QUICK} --out there"));
    assert_eq!(lab.read("there/ranking.tsv"), lab.rank(QUICK, "here"));
    let excluded = lab.read("there/excluded.tsv");
    assert!(excluded.len() > 12 << 20 && excluded == lab.read("here/excluded.tsv"));
}
