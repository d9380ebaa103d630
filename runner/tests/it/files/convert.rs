use std::{fs::File, io::Write, process::Stdio};

use ubdi_conformance::shared;

use super::{Desk, fails, succeeds};

#[test]
fn a_file_survives_every_format_in_turn() {
    let desk = Desk::with_spaces(20);
    for step in ["a.vec c.bin", "c.bin c.npy.gz", "c.npy.gz c.safetensors", "c.safetensors c.txt.zst"] {
        assert_eq!(
            succeeds(&mut desk.ubdi(&format!("convert {step} --json"))).out,
            "{\"words\":20,\"dimensions\":16}\n"
        );
    }
    assert_eq!(succeeds(&mut desk.ubdi("convert c.txt.zst -")).out, desk.read("a.vec"));
    for name in ["c.bin", "c.txt.zst"] {
        let piped = succeeds(desk.ubdi("convert - - --json").stdin(File::open(desk.path(name)).unwrap()));
        assert_eq!(piped.out, desk.read("a.vec"));
    }
    fails(&mut desk.ubdi("convert a.vec c.parquet"), "extension");
}

#[test]
fn a_pipe_is_read_no_further_than_the_words_asked_for() {
    let desk = Desk::new();
    let mut child = desk.ubdi("convert - out.vec --max-vocab 2 --quiet").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let accepted =
        (0..1_000_000).take_while(|row| input.write_all(format!("w{row} 0.5 1.5\n").as_bytes()).is_ok()).count();
    drop(input);
    assert!(child.wait().unwrap().success() && accepted < 200_000, "{accepted}");
    assert_eq!(desk.read("out.vec"), "2 2\nw0 0.5 1.5\nw1 0.5 1.5\n");
}

#[test]
fn a_fasttext_model_gives_vectors_for_unseen_words() {
    let Some(model) = shared::path("formats/crime-and-punishment.bin") else { return };
    let desk = Desk::new();
    desk.write("asked.txt", "zebras\n");
    let printed = succeeds(desk.ubdi("convert - - --words asked.txt").stdin(File::open(model).unwrap()));
    assert!(printed.out.starts_with("1 5\nzebras 0.0508"), "{}", printed.out);
}
