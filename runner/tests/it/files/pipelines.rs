use ubdi::Config;

use super::Desk;

const PLAIN: &str = "seed: 3\ninitializer: dictionary\nrefiners:\n  - procrustes:\n      rounds: 0\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let desk = Desk::new();
    desk.write("pipeline.yaml", bytes);
    Config::from_file(&desk.path("pipeline.yaml")).map(|config| config.to_yaml()).map_err(|error| error.to_string())
}

#[test]
fn every_way_of_saving_gives_the_same_pipeline() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{PLAIN}").encode_utf16().flat_map(bytes).collect();
    let texts = [
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', " \t\n\n"),
        format!("# mine [\n---\n{PLAIN}...\n"),
        PLAIN.trim_end().into(),
        r#"{"seed": 3, "initializer": "dictionary", "refiners": [{"procrustes": {"rounds": 0}}]}"#.into(),
    ];
    let expected = read(PLAIN).unwrap();
    for bytes in texts.map(Vec::from).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(read(&bytes).as_ref(), Ok(&expected), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn unclear_or_oversized_pipelines_are_refused_with_the_cause() {
    let laughs: String =
        (1..6).map(|level| format!("- &a{level} [{}]\n", format!("*a{},", level - 1).repeat(3))).collect();
    let cases = [
        (PLAIN.replace("  ", "\t"), "use plain spaces"),
        (PLAIN.replace("  ", "\u{a0}\u{a0}"), "use plain spaces"),
        (format!("{PLAIN}seed: 4\n"), "duplicate"),
        (format!("{PLAIN}      rounds: 5\n"), "twice"),
        (format!("{PLAIN}---\n{PLAIN}"), "more than one document"),
        (String::new(), "initializer"),
        (format!("{PLAIN}#{}", " ".repeat(1 << 20)), "larger than the limit"),
        (format!("initializer: {}", "[".repeat(500_000)), "deeper than the limit"),
        (format!("initializer:\n{}a\n", "- ".repeat(100)), "deeper than the limit"),
        (format!("- &a0 [{}]\n{laughs}", "x,".repeat(5000)), "aliases expand beyond the limit"),
    ];
    for (text, cause) in cases {
        let message = read(text).unwrap_err();
        assert!(message.contains(cause) && message.contains("pipeline.yaml"), "{message:?} does not name {cause:?}");
    }
}
