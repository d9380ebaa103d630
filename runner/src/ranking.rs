use clap::ValueEnum;
use serde::Deserialize;
use ubdi_api::kernels::Retrieval;

/// The ways of ranking candidates, as users name them.
#[derive(Clone, Copy, Debug, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    /// By cosine, less each word's mean cosine to its 10 nearest words on the other side
    Csls,
    /// By cosine
    Nn,
    /// By how high the word stands in the candidate's own ranking
    InvertedNn,
    /// By the chance that the candidate picks the word
    InvertedSoftmax,
}

impl Ranking {
    /// The usual inverse temperature of the inverted softmax.
    pub const BETA: f32 = 30.0;

    pub fn with_beta(self, beta: f32) -> Retrieval {
        match self {
            Self::Csls => Retrieval::default(),
            Self::Nn => Retrieval::Nearest,
            Self::InvertedNn => Retrieval::InvertedNearest,
            Self::InvertedSoftmax => Retrieval::InvertedSoftmax { beta },
        }
    }
}
