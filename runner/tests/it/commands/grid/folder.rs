use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
};

use super::*;

const SEEDED: &str = "initializers: [vecmap, { clusters: { runs: 2, refinements: 2 } }]\n\
                      refiners: [[], [{ sdi: { max-rounds: 5 } }]]\nseeds: 4\n";
const DISTINCT_RUNS: u64 = 1 + 3 * 4;

/// All that does not depend on the clock.
fn results(desk: &Desk, folder: &str) -> Vec<Record> {
    let mut rows = records(desk, &format!("{folder}/results.csv"));
    rows.iter_mut().for_each(|row| row.retain(|column, _| !column.ends_with("seconds")));
    rows
}

#[test]
fn a_killed_grid_keeps_its_finished_runs() {
    let endless = "pipelines: [{ name: endless, initializer: { gan: { hidden: [4], epochs: 1000, steps: 100000 } } }]";
    let desk = desk(&format!("{SEEDED}{endless}"));
    let mut child = desk.ubdi("grid e.yaml -o out").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("endless, seed 0")));
    child.kill().unwrap();
    child.wait().unwrap();

    let printed = json_of(&mut desk.ubdi("grid --tables out"));
    assert_eq!(cells(&printed, "best", "endless"), ["–*"]);
    assert_eq!(column(&results(&desk, "out"), "status"), [&["done"; 16][..], &["pending"; 4]].concat());

    let finish = "--set gan.epochs=1 --set gan.steps=5";
    assert_eq!(new_and_reused(&desk, finish), (4, DISTINCT_RUNS));
    succeeds(&mut desk.ubdi(&format!("grid e.yaml -o unbroken {finish}")));
    assert_eq!(results(&desk, "out"), results(&desk, "unbroken"));
}

#[test]
fn a_lost_or_damaged_record_is_made_again() {
    let desk = desk(SEEDED);
    new_and_reused(&desk, "");
    let before = results(&desk, "out");
    fs::remove_file(desk.path(&format!("out/runs/{}.json", before[5]["key"]))).unwrap();
    desk.write(&format!("out/runs/{}.json", before[14]["key"]), "{\"run\": {\"verd");
    assert_eq!(new_and_reused(&desk, ""), (2, DISTINCT_RUNS - 2));
    assert_eq!(results(&desk, "out"), before);
}

#[test]
fn a_changed_setting_or_input_reuses_nothing() {
    let desk = desk("");
    let experiment = PAIR.replace(" }", ", dictionary: train.tsv }") + "presets: [procrustes]\n";
    desk.write("e.yaml", &experiment);
    assert_eq!([new_and_reused(&desk, ""), new_and_reused(&desk, "--threads 3 --seeds 2")], [(1, 0), (0, 1)]);
    for option in ["--set procrustes.rounds=1", "--set effort=quick", "--max-vocab 299", "--kernel exact"] {
        assert_eq!(new_and_reused(&desk, &format!("--dry-run {option}")), (1, 0), "{option}");
    }

    // Each edit keeps the file's length and its time.
    let swap_two_words = |text: &str| text.replace("s10", "s@@").replace("s11", "s10").replace("s@@", "s11");
    type Edit = fn(&str) -> String;
    let edits: [(&str, Edit); 4] = [
        ("s.vec", swap_two_words),
        ("t.vec", |text| text.replacen(" 0.", " 7.", 1)),
        ("gold.tsv", |text| text.replacen("s1\t", "s0\t", 1)),
        ("train.tsv", |text| text.replacen("s0\t", "s1\t", 1)),
    ];
    for (file, edit) in edits {
        let (original, time) = (desk.read(file), fs::metadata(desk.path(file)).unwrap().modified().unwrap());
        desk.write(file, edit(&original));
        fs::File::options().write(true).open(desk.path(file)).unwrap().set_modified(time).unwrap();
        assert_eq!(new_and_reused(&desk, "--dry-run"), (1, 0), "{file}");
        desk.write(file, original);
    }

    desk.write("e.yaml", experiment.replace(" }", ", rows: sentences }"));
    assert_eq!(new_and_reused(&desk, "--dry-run"), (1, 0));

    fs::rename(desk.path("s.vec"), desk.path("moved.vec")).unwrap();
    desk.write("e.yaml", experiment.replace("s.vec", "moved.vec").replace("s-t", "renamed"));
    assert_eq!(new_and_reused(&desk, ""), (0, 1));
}

#[cfg(target_os = "linux")]
#[test]
fn another_build_reuses_runs_only_when_told_to_and_keeps_its_own_apart() {
    let desk = desk("initializers: [vecmap]");
    assert_eq!(new_and_reused(&desk, ""), (1, 0));
    // The shell makes the copy: a file that this process holds open for writing could not be run.
    let copy = |addition: &str, options: &str| {
        let script = format!("cat \"$0\" >other; printf '{addition}' >>other; chmod +x other; ./other \"$@\"");
        let mut command = desk.command("/bin/sh", "-c");
        command.args([&script, BINARY, "grid", "e.yaml", "-o", "out", "--json"]).args(options.split_whitespace());
        let Printed { out, err } = succeeds(&mut command);
        let runs = &serde_json::from_str::<Value>(&out).unwrap()["runs"];
        (runs["new"].as_u64().unwrap(), err.contains("--any-build reuses"))
    };
    assert_eq!([copy("", "--dry-run"), copy("x", "--dry-run")], [(0, false), (1, true)]);

    desk.write("e.yaml", format!("{PAIR}initializers: [vecmap]\nrefiners: [[], [procrustes]]"));
    assert_eq!(copy("x", "--any-build"), (1, false));
    assert_eq!(column(&results(&desk, "out"), "status"), ["done"; 2]);
    assert!(desk.read("out/tables.md").contains("--any-build"));
    assert_eq!([new_and_reused(&desk, "--dry-run"), new_and_reused(&desk, "--any-build")], [(1, 1), (0, 2)]);
}

#[test]
fn shards_at_once_do_each_run_once_and_leave_the_whole_table() {
    let desk = desk(SEEDED);
    succeeds(&mut desk.ubdi("grid e.yaml -o whole"));
    for (folder, numbers) in [("from-1", [1, 2, 3]), ("from-0", [0, 1, 2])] {
        let start = |number| {
            let mut command = desk.ubdi(&format!("grid e.yaml -o {folder} --shard {number}/3 --json --quiet"));
            command.stdout(Stdio::piped()).spawn().unwrap()
        };
        let tallies = numbers.map(start).map(|child| {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success());
            let runs = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["runs"];
            assert_eq!(runs["reused"], 0);
            runs["new"].as_u64().unwrap()
        });
        assert!(tallies.iter().sum::<u64>() == DISTINCT_RUNS && tallies.iter().all(|&new| new >= 3), "{tallies:?}");
        assert_eq!(results(&desk, folder), results(&desk, "whole"));
    }
    for shard in ["4/3", "1/0", "2", "a/b"] {
        ends_with_status(&mut desk.ubdi(&format!("grid e.yaml -o out --shard {shard}")), 2);
    }
}

#[test]
fn nothing_of_another_s_is_replaced() {
    let desk = desk("initializers: [vecmap]");
    fs::create_dir(desk.path("out")).unwrap();
    let refusals = [
        ("results.csv", "mine", "results.csv would be lost"),
        ("grid.json", "{\"mine\": 1}", "is not ubdi's"),
        ("grid.json", "{\"format\": 2}", "in format 2"),
    ];
    for (file, text, cause) in refusals {
        desk.write(&format!("out/{file}"), text);
        fails(&mut desk.ubdi("grid e.yaml -o out"), cause);
        assert_eq!(desk.read(&format!("out/{file}")), text);
    }
    fails(&mut desk.ubdi("grid e.yaml -o s.vec"), "s.vec");
    fails(&mut desk.ubdi("grid --tables nowhere"), "grid.json");
}

/// With a copy of the stored grid as `out`.
pub fn format_1() -> Desk {
    let (desk, stored) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grids/format-1"));
    fs::create_dir_all(desk.path("out/runs")).unwrap();
    fs::copy(stored.join("grid.json"), desk.path("out/grid.json")).unwrap();
    for record in fs::read_dir(stored.join("runs")).unwrap().map(Result::unwrap) {
        fs::copy(record.path(), desk.path("out/runs").join(record.file_name())).unwrap();
    }
    desk
}
