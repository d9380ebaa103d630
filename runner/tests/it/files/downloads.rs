use std::{fs, process::Command};

use super::{
    Desk, fails,
    server::{COMMIT, Fault, Server},
    succeeds,
};

const VECTORS: &str = "/fasttext/vectors-wiki/wiki.fi.vec";
const SMALL: &str = "3 2\nja 0.5 1.5\non 2.5 3.5\nei 4.5 5.5\n";

fn ubdi(desk: &Desk, server: &Server, arguments: &str) -> Command {
    let mut command = desk.ubdi(arguments);
    command.envs([("UBDI_MIRROR", &server.url), ("HF_ENDPOINT", &server.url)]);
    command.envs([("UBDI_CACHE", desk.path("cache")), ("HF_HOME", desk.path("hf"))]);
    command
}

#[test]
fn fasttext_downloads_only_the_rows_needed_and_only_once() {
    // Far more than a socket's buffers hold.
    let values = " 0.5".repeat(300);
    let rows: String = (0..50_000).map(|row| format!("w{row}{values} \n")).collect();
    let (desk, server) = (Desk::new(), Server::with([(VECTORS, format!("50000 300\n{rows}").into())]));
    let first = |words: usize| {
        let printed = succeeds(&mut ubdi(&desk, &server, &format!("convert fasttext:fi - --max-vocab {words}")));
        assert!(printed.out.ends_with(&format!("\nw{}{values}\n", words - 1)) && printed.err.contains("CC BY-SA 3.0"));
        server.state().requests.len()
    };
    assert_eq!([100, 100, 50, 200, 150].map(first), [1, 1, 1, 2, 2]);
    assert_eq!(server.state().whole_bodies, 0);
    assert_eq!(desk.names("cache/fasttext"), ["wiki.fi.first-200.vec"]);
    fails(&mut ubdi(&desk, &server, "convert fasttext:xx -"), "404");
    fails(&mut ubdi(&desk, &server, "convert fasttext:../fi -"), "language code");
}

#[test]
fn a_download_outlasts_errors_and_broken_connections() {
    let scripts = [
        vec![Fault::Unavailable, Fault::CutAfter(9), Fault::CutAfter(0), Fault::CutAfter(12)],
        vec![Fault::CutAfter(SMALL.len() - 2), Fault::IgnoresRange],
    ];
    for faults in scripts {
        let (desk, server) = (Desk::new(), Server::with([(VECTORS, SMALL.into())]));
        server.state().faults = faults.into();
        assert_eq!(succeeds(&mut ubdi(&desk, &server, "convert fasttext:fi -")).out, SMALL);
        assert!(server.state().requests.last().unwrap().contains("range: bytes="));
    }
}

#[test]
fn half_a_file_is_never_kept() {
    let (desk, server) = (Desk::new(), Server::with([(VECTORS, SMALL.into())]));
    let convert = || ubdi(&desk, &server, "convert fasttext:fi -");
    server.state().faults = [Fault::CutAfter(20), Fault::Changed].into();
    fails(&mut convert(), "changed during the download");
    for (body, cause) in [(&SMALL[..26], "ends after 2"), ("<html>Sign in</html>", "web page")] {
        server.state().files.insert(VECTORS.into(), body.into());
        fails(&mut convert(), cause);
    }
    assert!(desk.names("cache/fasttext").is_empty());
    server.state().files.insert(VECTORS.into(), SMALL.into());
    assert_eq!(succeeds(&mut convert()).out, SMALL);
}

#[test]
fn muse_gives_its_training_half_as_seeds_and_its_test_half_as_gold() {
    let pairs = |rows: std::ops::Range<usize>| rows.map(|row| format!("a{row} b{row}\n")).collect::<String>().into();
    let server = Server::with([
        ("/arrival/dictionaries/fi-en.0-5000.txt", pairs(0..50)),
        ("/arrival/dictionaries/fi-en.5000-6500.txt", pairs(50..60)),
        ("/arrival/dictionaries/fi-en.txt", b"<html>Sign in</html>\n".into()),
    ]);
    let desk = Desk::with_spaces(60);
    let align = "align a.vec b.vec -o model --preset procrustes --dictionary muse:fi-en --gold muse:fi-en";
    let printed = succeeds(&mut ubdi(&desk, &server, align));
    assert!(
        printed.out.contains("over 10 words")
            && printed.err.contains("CC BY-NC 4.0")
            && !printed.err.contains("overlap")
    );
    assert!(succeeds(&mut ubdi(&desk, &server, "evaluate model muse:fi-en/train")).out.contains("over 50 words"));
    assert_eq!(server.state().requests.len(), 2);
    fails(&mut ubdi(&desk, &server, "evaluate model muse:fi-en/full"), "error page");
    assert_eq!(desk.names("cache/muse"), ["fi-en.0-5000.txt", "fi-en.5000-6500.txt"]);
}

#[test]
fn a_hub_model_goes_through_the_standard_cache_and_settings() {
    let desk = Desk::new();
    desk.write("table.vec", SMALL);
    succeeds(&mut desk.ubdi("convert table.vec table.safetensors"));
    let server = Server::with([
        ("/owner/tiny/resolve/main/vocab.txt", b"[PAD]\nthe\n##s\n".into()),
        (
            "/owner/tiny/resolve/main/model.safetensors.index.json",
            br#"{"weight_map": {"x": "1.safetensors", "wte.weight": "2.safetensors"}}"#.into(),
        ),
        ("/owner/tiny/resolve/main/2.safetensors", fs::read(desk.path("table.safetensors")).unwrap()),
    ]);
    let convert = || ubdi(&desk, &server, "convert hf:owner/tiny -");
    fails(convert().env("HF_HUB_OFFLINE", "1"), "HF_HUB_OFFLINE");
    assert!(server.state().requests.is_empty());

    server.state().faults = [Fault::CutAfter(3)].into();
    assert_eq!(succeeds(convert().env("HF_TOKEN", "made-up")).out, "1 2\nthe 2.5 3.5\n");
    let requests = std::mem::take(&mut server.state().requests);
    assert!(requests.iter().all(|request| request.contains("authorization: bearer made-up")));
    assert_eq!(desk.read("hf/hub/models--owner--tiny/refs/main"), COMMIT);
    assert_eq!(desk.read(&format!("hf/hub/models--owner--tiny/snapshots/{COMMIT}/vocab.txt")), "[PAD]\nthe\n##s\n");

    let cached = succeeds(convert().env("HF_HOME", desk.path("elsewhere")).env("HF_HUB_CACHE", desk.path("hf/hub")));
    assert!(cached.out.ends_with("the 2.5 3.5\n") && server.state().requests.is_empty());
    fails(&mut ubdi(&desk, &server, "convert hf:owner/missing -"), "check the name");
    fails(&mut ubdi(&desk, &server, "convert hf:owner/../tiny -"), "hf:OWNER/MODEL");
}
