//! Writes a twin of a real space, on which any sound method should succeed: `source.vec`,
//! `target.vec` and `gold.tsv`.

use std::{error::Error, fs, path::PathBuf};

use clap::Parser;
use ubdi::datasets::{LoadOptions, load_space, save_space, synthetic::Twin};

#[derive(Parser)]
struct Arguments {
    vectors: PathBuf,
    folder: PathBuf,
    #[arg(long, default_value_t = 6000)]
    words: usize,
    #[arg(long, default_value_t = 50)]
    axes: usize,
    #[arg(long, default_value_t = 0.1)]
    noise: f32,
    #[arg(long, default_value_t = 0.0)]
    dominant_direction: f32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The extension of the two vector files.
    #[arg(long, default_value = "vec")]
    format: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { vectors, folder, words, axes, noise, dominant_direction, seed, format } = Arguments::parse();
    let space = load_space(&vectors, &LoadOptions { max_words: Some(words), ..LoadOptions::default() }, &|_| {})?;
    let twin = Twin { words, axes: Some(axes), noise, dominant_direction, seed, ..Twin::default() }.of(&space);
    let (source, target) = (&twin.spaces.source, &twin.spaces.target);
    fs::create_dir_all(&folder)?;
    save_space(source, &folder.join(format!("source.{format}")), &|_| {})?;
    save_space(target, &folder.join(format!("target.{format}")), &|_| {})?;
    let lines = twin
        .truth
        .pairs()
        .iter()
        .map(|pair| format!("{}\t{}\n", source.words()[pair.source], target.words()[pair.target]));
    Ok(fs::write(folder.join("gold.tsv"), lines.collect::<String>())?)
}
