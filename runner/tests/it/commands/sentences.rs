//! Vectors without names or order, through the default pipeline.

use std::fs;

use ubdi::{
    Model,
    api::{
        Matrix, Space, Value, Vocabulary,
        kernels::{
            Search,
            random::{self, RngExt, SeedableRng, Stream},
        },
    },
    datasets::{save_space, synthetic::Synthetic},
};

use super::{desk, json_of};
use crate::desk::{Desk, succeeds};

const TOPICS: usize = 24;
const HELD_OUT: usize = 300;

/// Two encoders, of unequal width, for sentences that mix a few topics each.
struct World {
    encoders: [Matrix; 2],
    stream: Stream,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut stream = Stream::seed_from_u64(seed);
        let topics = random::gaussian(TOPICS, 32, &mut stream);
        let encoders = [32, 40].map(|width| {
            let own = topics.add_scaled(0.1, &random::gaussian(TOPICS, 32, &mut stream));
            own.matmul(&random::orthogonal(width, &mut stream).head(32))
        });
        Self { encoders, stream }
    }

    /// Each sentence's weight for each topic. Earlier topics are commoner.
    fn sentences(&mut self, count: usize) -> Matrix {
        Matrix::from_fn(count, TOPICS, |_, topic| {
            let is_present = self.stream.random_bool(0.5 / (2.0 + topic as f64).sqrt());
            f32::from(is_present) * self.stream.random_range(0.3..1.5) + 0.1 * random::normal(&mut self.stream)
        })
    }

    fn save(&self, desk: &Desk, name: &str, side: usize, sentences: &Matrix) {
        let space = Space::new(Vocabulary::numbered(sentences.rows()), sentences.matmul(&self.encoders[side]));
        save_space(&space, &desk.path(name), &|_| ()).unwrap();
    }

    /// `a.npy` and `b.npy`, which have no sentence in common.
    fn unpaired(&mut self, count: usize) -> Desk {
        let (desk, a, b) = (Desk::new(), self.sentences(count), self.sentences(count));
        self.save(&desk, "a.npy", 0, &a);
        self.save(&desk, "b.npy", 1, &b);
        desk
    }

    /// The share of new sentences whose two vectors the model `m` puts nearest to each other.
    fn top_1(&mut self, desk: &Desk) -> f64 {
        let (model, sentences) = (Model::load(desk.path("m")).unwrap(), self.sentences(HELD_OUT));
        let x = model.spaces().source.transform().apply(&sentences.matmul(&self.encoders[0]));
        let y = model.spaces().target.transform().apply(&sentences.matmul(&self.encoders[1]));
        let best = Search::new(&x, &y).forward(1).best();
        (0..HELD_OUT).filter(|&row| best[row] == row).count() as f64 / HELD_OUT as f64
    }
}

fn by_strongest_topic(sentences: &Matrix) -> Vec<usize> {
    let strongest = |row: usize| (0..TOPICS).max_by(|&a, &b| sentences.row(row)[a].total_cmp(&sentences.row(row)[b]));
    let mut rows = Vec::from_iter(0..sentences.rows());
    rows.sort_by_cached_key(|&row| strongest(row));
    rows
}

fn assert_aligned(outcome: &Value, top_1: f64) {
    assert!(outcome["verdict"] == "aligned" && top_1 > 0.9, "top-1 {top_1}: {outcome}");
}

#[test]
fn samples_with_no_sentence_in_common_are_aligned_with_names_or_without() {
    let mut world = World::new(0);
    let desk = world.unpaired(4000);
    let outcome = json_of(&mut desk.ubdi("align a.npy b.npy -o m"));
    assert_aligned(&outcome, world.top_1(&desk));
    let unnamed = desk.read("m/dictionary.tsv");

    // Equal names that belong to different sentences must not be taken for pairs.
    desk.write("ids", (0..4000).map(|row| format!("doc{row}\n")).collect::<String>());
    let named = "align a.npy b.npy -o m --force --rows sentences --source-words ids --target-words ids";
    json_of(&mut desk.ubdi(named));
    assert!(desk.read("m/dictionary.tsv").replace("doc", "") == unnamed);
}

/// The leading rows of the two files, all that a stage looks at, are on different topics.
#[test]
fn files_that_are_sorted_by_topic_are_aligned() {
    let (mut world, desk) = (World::new(1), Desk::new());
    let (a, b) = (world.sentences(24_000), world.sentences(24_000));
    world.save(&desk, "a.npy", 0, &a.gather(&by_strongest_topic(&a)));
    world.save(&desk, "b.npy", 1, &b.gather(&Vec::from_iter(by_strongest_topic(&b).into_iter().rev())));
    assert_aligned(&json_of(&mut desk.ubdi("align a.npy b.npy -o m --effort quick")), world.top_1(&desk));
}

#[test]
fn samples_of_unrelated_things_are_not_aligned() {
    let desk = World::new(2).unpaired(16_000);
    let other = Synthetic { words: 16_000, width: 40, ..Synthetic::default() }.generate().spaces.source;
    save_space(&Space::new(Vocabulary::numbered(16_000), other.vectors().clone()), &desk.path("b.npy"), &|_| ())
        .unwrap();
    let printed = desk.ubdi("align a.npy b.npy -o m --effort quick --json").output().unwrap();
    let outcome: Value = serde_json::from_slice(&printed.stdout).unwrap();
    assert!(outcome["verdict"] != "aligned" && outcome["advice"].to_string().contains("--rows words"), "{outcome}");
}

#[test]
fn a_few_paired_rows_are_enough() {
    let (mut world, desk) = (World::new(4), Desk::new());
    let sentences = world.sentences(150);
    world.save(&desk, "a.npy", 0, &sentences);
    world.save(&desk, "b.npy", 1, &sentences);
    let outcome = json_of(&mut desk.ubdi("align a.npy b.npy -o m --paired"));
    assert_aligned(&outcome, world.top_1(&desk));
    assert_eq!(outcome["reason"], "held-out");
}

#[test]
fn unnamed_rows_that_are_said_to_be_words_are_aligned_as_named_ones() {
    let desk = desk();
    for side in ["s", "t"] {
        succeeds(&mut desk.ubdi(&format!("convert {side}.vec {side}.npy")));
        fs::remove_file(desk.path(&format!("{side}.npy.words.txt"))).unwrap();
    }
    let transform = |inputs: &str| {
        succeeds(&mut desk.ubdi(&format!("align {inputs} -o m --force --preset unsupervised")));
        Model::load(desk.path("m")).unwrap().spaces().source.transform().clone()
    };
    assert!(transform("s.npy t.npy --rows words") == transform("s.vec t.vec"));
}

/// The encoders share no geometry, so there is no right rotation, yet topics can be matched with topics.
#[test]
fn a_map_between_interchangeable_topics_is_not_aligned() {
    let (desk, stream, topics) = (Desk::new(), &mut Stream::seed_from_u64(0), 200);
    let spectrum = Vec::from_iter((1..=topics).map(|axis| (axis as f32).sqrt().recip()));
    for name in ["a.npy", "b.npy"] {
        let encoder = random::gaussian(topics, topics, stream).scale_columns(&spectrum);
        let sentences = Matrix::from_fn(16_000, topics, |_, topic| {
            let is_present = stream.random_bool(0.25 / (2.0 + topic as f64).sqrt());
            f32::from(is_present) * stream.random_range(0.3..1.5) + 0.05 * random::normal(stream)
        });
        let space = Space::new(Vocabulary::numbered(16_000), sentences.matmul(&encoder));
        save_space(&space, &desk.path(name), &|_| ()).unwrap();
    }
    let outcome = json_of(&mut desk.ubdi("align a.npy b.npy -o m --effort quick"));
    assert!(outcome["verdict"] == "unsure" && outcome["reason"] == "ambiguous", "{}", outcome["evidence"]);
}
