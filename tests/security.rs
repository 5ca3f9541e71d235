//! Who may call a server, and what its logs and metrics say.

use std::io::{Read, Write};

use oncoprop_plugin::Value;
use oncoprop_proto::{ListRunsRequest, Token};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::support::{Lab, QUICK};

const TOKEN: &str = "c0ffee-0123456789abcdef";

#[test]
fn an_empty_token_is_no_token() {
    let lab = Lab::new();
    lab.write("empty", "\n");
    lab.run("serve --listen 127.0.0.1:0 --token-file empty").fails(2, &["token is empty"]);
}

#[tokio::test]
async fn a_token_guards_both_hops_and_neither_it_nor_the_input_is_logged() {
    let lab = Lab::new();
    lab.write("token", format!("{TOKEN}\n"));
    let flags = "--token-file token --log-format json";
    let embedding = lab.serve(&format!("embedding {flags}"));
    let server = lab.serve(&format!("orchestrator {flags} --embedding {} --metrics-listen 127.0.0.1:0", embedding.url));

    for token in [None, Token::new("wrong")] {
        let link = oncoprop_proto::Link::new(server.channel(), token);
        assert_eq!(
            link.orchestrator().list_runs(ListRunsRequest::default()).await.unwrap_err().code(),
            tonic::Code::Unauthenticated
        );
    }
    HealthClient::new(server.channel()).check(HealthCheckRequest::default()).await.unwrap();
    let embed = format!("embed --network network.tsv --scores scores.tsv --out e.tsv --server {}", embedding.url);
    lab.run(&embed).fails(2, &["token is missing or wrong", "ONCOPROP_TOKEN"]);

    let rank = format!("rank {QUICK} --server {} --token-file token --out run", server.url);
    let said = lab.run(&rank).ok().err;
    let id = said.split_once("accepted run ").unwrap().1[..32].to_owned();
    lab.write("scores.tsv", lab.read("scores.tsv") + "SIM0001\tprivate\n");
    lab.run(&rank).fails(2, &["private"]);
    for log in [server.log(), embedding.log()] {
        assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
        assert!(log.contains(&id) && ![TOKEN, "SIM0", "private"].iter().any(|secret| log.contains(secret)), "{log}");
    }

    let address = server.logged_after("metrics at http://").unwrap();
    let (mut socket, mut metrics) =
        (std::net::TcpStream::connect(address.trim_end_matches("/metrics")).unwrap(), String::new());
    socket.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    socket.read_to_string(&mut metrics).unwrap();
    for line in [r#"oncoprop_runs_total{state="RUN_STATE_FAILED"} 1"#, r#"oncoprop_refusals_total{reason="token"} 2"#] {
        assert!(metrics.contains(line), "{metrics}");
    }
}

/// Writes `NAME-ca.pem`, and a certificate for 127.0.0.1 that it signed. Gives the flags for that certificate.
fn certify(lab: &Lab, name: &str) -> String {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, name);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &authority).unwrap();
    lab.write(&format!("{name}-ca.pem"), authority.pem());
    lab.write(&format!("{name}.pem"), certificate.pem());
    lab.write(&format!("{name}.key"), key.serialize_pem());
    format!("--tls-cert {name}.pem --tls-key {name}.key")
}

#[test]
fn client_certificates_guard_both_hops() {
    let lab = Lab::new();
    let (ours, theirs) = (certify(&lab, "ours"), certify(&lab, "theirs"));
    let embedding = lab.serve(&format!("embedding {ours} --tls-client-ca ours-ca.pem"));
    let server = lab.serve(&format!(
        "orchestrator {ours} --tls-client-ca ours-ca.pem --tls-ca ours-ca.pem --embedding {}",
        embedding.url
    ));
    assert!(server.url.starts_with("https://"));

    let rank = format!("{QUICK} --server {}", server.url);
    assert_eq!(lab.rank(&format!("{rank} --tls-ca ours-ca.pem {ours}"), "there"), lab.rank(QUICK, "here"));
    for flags in [
        "--tls-ca ours-ca.pem".into(),
        format!("--tls-ca ours-ca.pem {theirs}"),
        format!("--tls-ca theirs-ca.pem {ours}"),
    ] {
        lab.run(&format!("rank {rank} {flags} --out refused")).fails(1, &[]);
    }
    assert_eq!(lab.list("oncoprop-store/runs").len(), 1);
}
