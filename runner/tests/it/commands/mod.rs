//! The commands, run as users run them.

mod align;
mod apply;
mod compare;
mod diagnose;
mod errors;
mod evaluate;
mod grid;
mod plugins;
mod real;
mod reports;
mod saved;
mod sentences;
mod several;
mod translate;

use std::process::Command;

use ubdi::{
    api::Value,
    datasets::{
        save_space,
        synthetic::{KnownPair, Synthetic},
    },
};

use crate::desk::{Desk, succeeds};

/// With `s.vec`, `t.vec`, and the true pairs in halves as `train.tsv` and `gold.tsv`.
fn desk_with(pair: &KnownPair) -> Desk {
    let (desk, source, target) = (Desk::new(), &pair.spaces.source, &pair.spaces.target);
    save_space(source, &desk.path("s.vec"), &|_| ()).unwrap();
    save_space(target, &desk.path("t.vec"), &|_| ()).unwrap();
    for (half, name) in ["train.tsv", "gold.tsv"].into_iter().enumerate() {
        let pairs = pair.truth.pairs().iter().skip(half).step_by(2);
        desk.write(
            name,
            pairs
                .map(|pair| format!("{}\t{}\n", source.words()[pair.source], target.words()[pair.target]))
                .collect::<String>(),
        );
    }
    desk
}

fn desk() -> Desk {
    desk_with(&Synthetic { noise: 0.1, ..Synthetic::default() }.generate())
}

#[track_caller]
fn json_of(command: &mut Command) -> Value {
    serde_json::from_str(&succeeds(command.arg("--json")).out).unwrap()
}
