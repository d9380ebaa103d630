use super::{folder::format_1, *};

/// The stored figures are made up, so that each summary differs and can be checked by hand.
#[test]
fn a_grid_in_format_1_opens_and_gives_the_papers_tables() {
    let desk = format_1();
    let printed = json_of(&mut desk.ubdi("grid --tables out"));
    let expected = [
        ("chosen", "seeded", ["30.0", "2.0", "16.0"]),
        ("best", "seeded", ["50.0", "9.0", "29.5"]),
        ("best", "seeded (published)", ["47.65", "–", "–"]),
        ("mean", "seeded", ["27.0 ± 24.6", "5.0 ± 3.6", "16.0"]),
        ("failures", "seeded", ["1/3", "1/3", "1"]),
        ("failures", "seeded (published)", ["9", "2", "5.5"]),
        ("aligned", "seeded", ["2/3", "0/3", "1"]),
        ("seconds", "seeded", ["2.0", "5.0", "3.5"]),
        ("processor-seconds", "seeded", ["4.0", "10.0", "7.0"]),
        ("mean", "fixed, vecmap.csls=0, noise-injection=0.25", ["12.5 ± 0.0", "–*", "–*"]),
        ("loss_landscape.loss", "GAN, at 0", ["0.2500*", "–*", "–*"]),
        ("loss_landscape.loss", "GAN, at 1", ["1.500*", "–*", "–*"]),
    ];
    for (table, row, texts) in expected {
        assert_eq!(cells(&printed, table, row), texts, "{table}, {row}");
    }
    assert!(desk.read("out/tables.md").contains("runs with a P@1 below 4%"));
    let rows = records(&desk, "out/results.csv");
    assert_eq!(column(&rows, "status"), [&["done"; 9][..], &["error"; 3]].concat());
    assert_eq!(column(&rows, "chosen")[..6], ["false", "true", "false", "true", "false", "false"]);
    assert_eq!((&*rows[0]["mrr"], &*rows[3]["vecmap.csls"], &*rows[9]["error"]), ("0.625", "0", "`vecmap`: no pairs"));
    assert_eq!(column(&records(&desk, "out/diagnostics.csv"), "status").last(), Some(&"pending"));

    desk.write("out/grid.json", desk.read("out/grid.json").replace("\"a-b\",", ""));
    fails(&mut desk.ubdi("grid --tables out"), "damaged");
}

#[test]
fn names_stay_text() {
    let desk = desk("");
    let names = ["=1+1", "<script>", "a_b&c|d", "[x]\\input{y}%\n,\"z\""];
    let pairs =
        names.map(|name| ubdi::api::json!({ "name": name, "source": "s.vec", "target": "t.vec", "gold": "gold.tsv" }));
    let pipelines = [ubdi::api::json!({ "name": "@*x*", "initializer": "vecmap" })];
    desk.write("e.yaml", ubdi::api::json!({ "title": "<b>\n\\x", "pairs": pairs, "pipelines": pipelines }).to_string());
    assert_eq!(new_and_reused(&desk, ""), (1, 0));

    let rows = records(&desk, "out/results.csv");
    assert_eq!(column(&rows, "pair"), ["'=1+1", names[1], names[2], names[3]]);
    assert_eq!(rows[0]["pipeline"], "'@*x*");
    let markdown = desk.read("out/tables.md");
    assert!(markdown.starts_with("# &lt;b&gt; \\\\x\n") && markdown.contains("| @\\*x\\* |"), "{markdown}");
    assert!(markdown.contains(r#"| =1+1 | &lt;script&gt; | a\_b&amp;c\|d | \[x\]\\input{y}% ,"z" |"#), "{markdown}");
    let latex = desk.read("out/tables.tex");
    let header = r#" & =1+1 & \textless{}script\textgreater{} & a\_b\&c\textbar{}d & {[}x{]}\textbackslash{}input\{y\}\% ,"z" &"#;
    assert!(latex.contains(header) && latex.contains("\n@{*}x{*} & "), "{latex}");
    assert!(latex.starts_with("% \\textless{}b\\textgreater{} \\textbackslash{}x\n"), "{latex}");
}
