//! The files in `experiments/`, on stand-ins for the papers' data and with their methods cut short.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use ubdi::{
    api::{Space, Vocabulary},
    datasets::{
        save_space,
        synthetic::{Synthetic, Twin},
    },
};

use super::*;

const WORDS: usize = 60;

/// Each plugin's cuts, where an experiment has that plugin.
const CUTS: [(&str, &str); 11] = [
    ("gan", "gan.steps=2 gan.epochs=1 gan.hidden=[8]"),
    ("wgan", "wgan.steps=2 wgan.epochs=1 wgan.hidden=[8]"),
    ("wgan-gp", "wgan-gp.steps=2 wgan-gp.epochs=1 wgan-gp.hidden=[8]"),
    ("ct-gan", "ct-gan.steps=2 ct-gan.epochs=1 ct-gan.hidden=[8]"),
    ("icp", "icp.search-epochs=2 icp.train-epochs=2 icp.tune-epochs=2"),
    ("gromov-wasserstein", "gromov-wasserstein.max-rounds=2"),
    ("sdi", "sdi.max-rounds=2"),
    ("procrustes", "procrustes.rounds=1"),
    ("consensus", "consensus.population=2 consensus.generations=1"),
    ("topics", "topics.draws=1"),
    ("effort", "effort=quick"),
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.ends_with("xling-eval") && !path.ends_with("grid.sbatch"));
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Puts a stand-in in the cache, or beside the experiment, for each input that it names.
fn stand_in(desk: &Desk, experiment: &str) {
    let base = Synthetic { words: WORDS, width: 8, ..Synthetic::default() }.generate().spaces.source;
    let names = BTreeSet::from_iter(experiment.split([' ', '"', '\n']));
    let place = |name: &str| {
        fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        desk.path(name)
    };
    let dictionary = |file: &str, pair: &str, half: usize| {
        let (source, target) = pair.split_once('-').unwrap();
        let lines = (half..WORDS).step_by(2).map(|row| format!("{source}{row}\t{target}{row}\n"));
        fs::write(place(file), lines.collect::<String>()).unwrap();
    };
    for (name, seed) in names.into_iter().zip(0..) {
        if let Some(language) = name.strip_prefix("fasttext:") {
            let vectors = Twin { block: 1, seed, ..Twin::default() }.of(&base).spaces.target.vectors().clone();
            let space = Space::new((0..WORDS).map(|row| format!("{language}{row}")).collect::<Vocabulary>(), vectors);
            save_space(&space, &place(&format!("cache/fasttext/wiki.{language}.vec")), &|_| ()).unwrap();
        } else if let Some(pair) = name.strip_prefix("muse:").filter(|pair| !pair.is_empty()) {
            dictionary(&format!("cache/muse/{pair}.0-5000.txt"), pair, 0);
            dictionary(&format!("cache/muse/{pair}.5000-6500.txt"), pair, 1);
        } else if name.ends_with(".tsv") {
            dictionary(name, name.rsplit('.').nth(1).unwrap(), usize::from(name.contains("test")));
        }
    }
}

#[test]
fn every_experiment_runs_and_has_a_measured_figure_beside_each_published_one() {
    let files = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../experiments"));
    assert!(files.len() >= 16);
    for file in files {
        let (desk, text) = (Desk::new(), fs::read_to_string(&file).unwrap());
        desk.write("e.yaml", &text);
        stand_in(&desk, &text);
        // The mirror is no address, so a missing stand-in is an error and never a download.
        let grid = |options: &str| {
            let mut command = desk.ubdi(&format!("grid e.yaml -o out --threads 1 --quiet {options}"));
            command.env("UBDI_CACHE", desk.path("cache")).env("UBDI_MIRROR", "no mirror");
            command
        };
        succeeds(&mut grid("--dry-run"));
        // The last of very many shards has no run, and leaves just the plan.
        succeeds(&mut grid("--shard 999999/999999"));
        let plan = desk.read("out/grid.json");
        let cuts = CUTS.iter().filter(|(name, _)| plan.contains(&format!("\"{name}\": ")));
        let cuts: String = cuts.flat_map(|(_, cuts)| cuts.split(' ')).map(|cut| format!(" --set {cut}")).collect();
        let printed = json_of(&mut grid(&format!("--seeds 1{cuts}")));

        let mut published = 0;
        for table in printed["tables"].as_array().unwrap() {
            let rows = table["rows"].as_array().unwrap();
            let has_figure =
                |row: &Value| row["cells"].as_array().unwrap().iter().any(|cell| cell["value"].is_number());
            assert!(!rows.is_empty() && rows.iter().all(has_figure), "{}: {table}", file.display());
            published += rows.iter().filter(|row| row["is_published"] == true).count();
        }
        let figures = text.split_once("\npublished:").map_or("", |(_, figures)| figures);
        assert_eq!(published, figures.matches(": [").count(), "{}", file.display());
    }
}
