//! Whatever goes wrong in a pull, the message is clear and the cache stays usable.

use std::fs::File;
use std::sync::mpsc::channel;

use super::Site;
use super::mirror::{Fault, Page};
use super::providers::{COMPENDIUM, gzip, tar_gz, zip};
use crate::support::eventually;
use crate::support::server::Process;

impl Site {
    /// Updates a data set while the address with `part` misbehaves.
    #[track_caller]
    fn survives(&self, name: &str, part: &str, faults: impl IntoIterator<Item = Fault>, words: &[&str]) {
        let folder = name.replace(':', ".");
        let state = || (self.record(&folder), self.lab.list(&format!("pulled/{folder}")));
        let before = state();
        self.mirror.fail(part, faults);
        self.pull(&format!("{name} --update --retries 1"))
            .fails(1, &[words, &[&format!("could not pull {name}")]].concat());
        assert_eq!(state(), before);
        self.lab.run(&format!("data list {name}")).ok();
    }

    /// Starts a pull, and gives its log's name too.
    fn start(&self, arguments: &str, log: &'static str) -> (Process, &'static str) {
        let file = File::create(self.lab.path(log)).unwrap();
        (Process(self.puller(arguments).stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap()), log)
    }
}

fn instead(body: impl Into<Vec<u8>>) -> [Fault; 1] {
    [Fault::Instead(Page::file(body))]
}

#[test]
fn a_dropped_connection_is_resumed_and_one_that_keeps_dropping_changes_nothing() {
    let site = Site::with("hgnc string-physical");
    let (whole, length) = (site.record("hgnc")["downloads"].clone(), site.mirror.page("hgnc").body.len());
    site.mirror.fail("hgnc", [Fault::Drop]);
    assert!(site.pull("hgnc --update").ok().err.contains("trying again"));
    assert_eq!((site.mirror.requests("hgnc"), &site.record("hgnc")["downloads"]), (vec![0, 0, length / 2], &whole));

    // A file that has changed in between is fetched from its start.
    let newer =
        Page { headers: vec!["Last-Modified: Fri, 01 Nov 2024 12:00:00 GMT".into()], ..site.mirror.page("hgnc") };
    site.mirror.fail("hgnc", [Fault::Drop, Fault::Instead(newer)]);
    site.pull("hgnc --update").ok();
    assert_eq!((&site.record("hgnc")["version"], &site.record("hgnc")["downloads"]), (&"2024-11-01".into(), &whole));

    site.survives("hgnc", "hgnc", [Fault::Drop, Fault::Drop], &["the connection dropped"]);
    site.survives("hgnc", "hgnc", [Fault::DropUnannounced], &["ends in the middle of a line"]);
    site.survives("string-physical", "physical", [Fault::DropUnannounced], &["cut short"]);
    site.lab.run("embed --scores scores.tsv --out features.tsv").ok();
}

#[test]
fn a_missing_file_is_not_asked_for_again_and_does_not_stop_the_others() {
    let site = Site::new();
    site.mirror.fail("hgnc", [Fault::Status("404 Not Found")]);
    site.pull("hgnc reactome")
        .fails(1, &["hgnc_complete_set.txt", "404 Not Found", "reactome: pulled", "not pull hgnc."]);
    assert_eq!((site.mirror.requests("hgnc").len(), site.lab.list("pulled/hgnc")), (1, vec![".lock".into()]));
    site.lab.rank(crate::support::QUICK, "run");
    assert_eq!(site.taken("run"), "reactome");

    site.survives("reactome", "reactome", [Fault::Status("404 Not Found")], &["404"]);
    site.pull("cbioportal:no_such_study").fails(1, &["no_such_study.tar.gz", "404", "Check the name"]);
    site.pull("luad_tcga").fails(2, &["no data set `luad_tcga`", "cbioportal:ID"]);
    site.pull("cbioportal:../x").fails(2, &["only letters"]);
    site.pull("hgnc --data-dir scores.tsv").fails(2, &["cannot write", "--data-dir"]);
}

#[test]
fn a_busy_server_is_given_the_time_that_it_asks_for() {
    let site = Site::with("uniprot");
    site.mirror
        .fail("cursor", ["429 Too Many Requests\r\nRetry-After: 0", "503 Service Unavailable"].map(Fault::Status));
    let said = site.pull("uniprot --update").ok().err;
    assert!(
        said.contains("Requests; trying again in 0.0 s") && said.contains("Unavailable; trying again in 1.0 s"),
        "{said}"
    );
    site.survives(
        "uniprot",
        "cursor",
        [Fault::Status("429 Too Many Requests\r\nRetry-After: 86400")],
        &["try again later"],
    );
}

#[test]
fn a_web_page_or_another_layout_with_status_200_is_not_taken_for_data() {
    let site = Site::with("hgnc intogen reactome uniprot ensembl-grch38 cbioportal:sim_2024");
    let sources = [
        ("hgnc", "hgnc"),
        ("intogen", "intogen"),
        ("reactome", "reactome"),
        ("uniprot", "cursor"),
        ("ensembl-grch38", "GRCh38.113"),
        ("ensembl-grch38", "GRCh38.cds"),
        ("cbioportal:sim_2024", "sim_2024"),
    ];
    for (name, part) in sources {
        site.survives(
            name,
            part,
            instead("\n<!DOCTYPE html><title>Maintenance</title>"),
            &["a web page, not the data"],
        );
        site.survives(name, part, instead("{\"messages\": [\"Bad request\"]}\n"), &[]);
        site.survives(name, part, instead(gzip("other\tcolumns\n1\t2\n")), &[]);
    }
    site.survives(
        "intogen",
        "intogen",
        instead(zip(&[(COMPENDIUM, "SYMBOL\tTYPE\nA\tB\n")])),
        &["no column `CANCER_TYPE`"],
    );
    site.survives("reactome", "reactome", instead(zip(&[("ReactomePathways.gmt", "a\tb\n")])), &["gives no rows"]);
}

#[test]
fn uniprots_pages_must_be_all_there_and_of_one_release() {
    let site = Site::with("uniprot");
    let (mut first, mut last) = (site.mirror.page("+AND+"), site.mirror.page("cursor"));
    first.headers.retain(|header| !header.starts_with("Link"));
    site.survives("uniprot", "+AND+", [Fault::Instead(first)], &["sent 500 of its 802 entries"]);
    last.headers[0] = "X-UniProt-Release: 2024_06".into();
    site.survives("uniprot", "cursor", [Fault::Instead(last)], &["release changed"]);
}

#[test]
fn an_answer_that_uniprot_broke_off_is_asked_for_again_and_never_counted() {
    let site = Site::with("uniprot");
    let (whole, page) = (site.record("uniprot")["files"].clone(), site.mirror.page("cursor"));
    // The message takes the place of one entry, so the count of lines is right.
    let broken = |words: &str| {
        let text = String::from_utf8(page.body.clone()).unwrap();
        let body = format!("{}\n\n\n{words}\n", text.trim_end().rsplit_once('\n').unwrap().0);
        Fault::Instead(Page { body: body.into(), ..page.clone() })
    };
    let words = "Error encountered when streaming data. Please try again later.";
    site.mirror.fail("cursor", [broken(words)]);
    assert!(site.pull("uniprot --update").ok().err.contains("trying again"));
    assert_eq!(site.record("uniprot")["files"], whole);
    site.survives("uniprot", "cursor", [broken(words), broken(words)], &["broke off its answer"]);
    site.survives("uniprot", "cursor", [broken("Something else went wrong")], &["not an entry"]);
}

#[test]
fn an_archive_that_reaches_outside_itself_or_explodes_is_refused() {
    let site = Site::with("intogen cbioportal:sim_2024");
    let (maf, absolute) = (site.lab.read("cohort.maf"), site.lab.path("x").display().to_string());
    let before = site.lab.list("");
    for path in ["../x", "a/../../../../x", &absolute] {
        let words = [&*format!("`{path}` points outside the archive")];
        let archive = zip(&[(COMPENDIUM, "SYMBOL\tCANCER_TYPE\nTP53\tBRCA\n"), (path, "x")]);
        site.survives("intogen", "intogen", instead(archive), &words);
        let archive = tar_gz(&[("sim_2024/data_mutations.txt", &maf), (path, "x")]);
        site.survives("cbioportal:sim_2024", "sim_2024", instead(archive), &words);
    }
    assert_eq!(
        (site.lab.list(""), site.lab.list("pulled")),
        (before, vec!["cbioportal.sim_2024".into(), "intogen".into()])
    );

    let bomb = "\n".repeat(40 << 20);
    site.survives("intogen", "intogen", instead(zip(&[(COMPENDIUM, &bomb)])), &["unpacks to far more"]);
    let archive = tar_gz(&[("sim_2024/data_mutations.txt", &bomb)]);
    site.survives("cbioportal:sim_2024", "sim_2024", instead(archive), &["unpacks to far more"]);

    site.mirror.fail("sim_2024", instead(tar_gz(&[("sim_2024/data_cna.txt", "Hugo_Symbol\n")])));
    site.pull("cbioportal:sim_2024 --update").fails(2, &["the study has no mutations"]);
}

#[test]
fn of_two_pulls_at_once_the_second_waits_and_downloads_nothing() {
    let (site, (release, held)) = (Site::new(), channel());
    site.mirror.fail("hgnc", [Fault::Hold(held)]);
    let first = site.start("hgnc intogen", "first.log");
    eventually(|| site.mirror.requests("hgnc").pop());
    let second = site.start("hgnc intogen", "second.log");
    eventually(|| site.lab.read("second.log").contains("hgnc: waiting for another pull").then_some(()));
    release.send(()).unwrap();
    for (mut process, log) in [first, second] {
        assert!(process.0.wait().unwrap().success(), "{}", site.lab.read(log));
    }
    assert_eq!((site.mirror.requests("hgnc").len(), site.mirror.requests("intogen").len()), (1, 1));
    site.lab.rank("--network network.tsv --scores scores.tsv --recipe quick.toml", "run");
    assert_eq!(site.taken("run"), "hgnc intogen");
}

#[test]
fn runs_use_the_earlier_version_during_an_update_and_after_it_is_killed() {
    let (site, (_release, held)) = (Site::with("string-physical"), channel());
    site.mirror.fail("physical", [Fault::Hold(held)]);
    let (update, _) = site.start("string-physical --update", "update.log");
    eventually(|| site.mirror.requests("physical").get(1).copied());
    site.lab.run("embed --scores scores.tsv --out during.tsv").ok();
    drop(update);
    site.lab.run("embed --scores scores.tsv --out after.tsv").ok();
    assert_eq!(site.lab.list("pulled/string-physical").len(), 4);
    site.pull("string-physical --update").ok();
    assert_eq!(site.lab.list("pulled/string-physical").len(), 3);
}
