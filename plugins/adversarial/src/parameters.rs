use ubdi_api::{Parameters, prelude::*};

use crate::{Epochs, Noise, Optimizer, Sampling};

/// Where the map starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    Identity,
    /// A random orthogonal matrix.
    Random,
}

/// Declares a GAN's parameters: its own fields, followed by those of [`Training`].
///
/// If each own field has `= default`, and `..training` follows the struct, it implements `Default`
/// too. Serde's `flatten` would lose the line of a bad key, and give all GANs the same defaults.
#[macro_export]
macro_rules! parameters {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident { $($(#[$about:meta])* pub $field:ident: $type:ty = $default:expr,)* }
        ..$training:expr
    ) => {
        $crate::parameters! {
            $(#[$attribute])*
            #[serde(default)]
            pub struct $name { $($(#[$about])* pub $field: $type,)* }
        }

        impl Default for $name {
            fn default() -> Self {
                let training: $crate::Training = $training;
                $crate::parameters!(@from training, $name { $($field: $default,)* })
            }
        }
    };
    (@from $all:ident, $name:ident { $($own:tt)* }) => {
        $name {
            $($own)*
            hidden: $all.hidden.clone(),
            leak: $all.leak,
            input_dropout: $all.input_dropout,
            dropout: $all.dropout,
            start: $all.start,
            max_rank: $all.max_rank,
            sampling: $all.sampling,
            batch: $all.batch,
            critic_steps: $all.critic_steps,
            optimizer: $all.optimizer,
            betas: $all.betas,
            critic_rate: $all.critic_rate,
            map_rate: $all.map_rate,
            decay: $all.decay,
            shrink: $all.shrink,
            orthogonality: $all.orthogonality,
            epochs: $all.epochs,
            steps: $all.steps,
        }
    };
    ($(#[$attribute:meta])* pub struct $name:ident { $($own:tt)* }) => {
        #[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
        $(#[$attribute])*
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {
            $($own)*
            /// The width of each of the critic's hidden layers.
            #[schemars(length(min = 1), inner(range(min = 1, max = 16384)))]
            pub hidden: Vec<usize>,
            /// The slope of the critic's ReLUs below zero.
            #[schemars(range(min = 0, max = 1))]
            pub leak: f32,
            /// The share of the critic's input that is dropped while it learns.
            #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
            pub input_dropout: f32,
            /// The share of the critic's hidden units that is dropped while it learns.
            #[schemars(range(min = 0), extend("exclusiveMaximum" = 1))]
            pub dropout: f32,
            /// Where the map starts.
            pub start: $crate::Start,
            /// Batches are drawn from this many of the most frequent words.
            #[schemars(range(min = 1))]
            pub max_rank: usize,
            /// How the words of a batch are drawn.
            pub sampling: $crate::Sampling,
            /// Words from each side in a batch.
            #[schemars(range(min = 1))]
            pub batch: usize,
            /// The critic's steps before each of the map's.
            #[schemars(range(min = 1, max = 1000))]
            pub critic_steps: usize,
            /// The optimiser of both players.
            pub optimizer: $crate::Optimizer,
            /// How slowly the optimiser's running mean and mean square of the gradient change.
            #[schemars(inner(range(min = 0, max = 0.99999)))]
            pub betas: [f32; 2],
            /// The critic's learning rate.
            #[schemars(extend("exclusiveMinimum" = 0))]
            pub critic_rate: f32,
            /// The map's first learning rate.
            #[schemars(extend("exclusiveMinimum" = 0))]
            pub map_rate: f32,
            /// What the map's rate is multiplied by after each epoch.
            #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
            pub decay: f32,
            /// A further factor after each epoch, but the first, whose criterion is below the best.
            /// Training ends if this takes the rate under 1e-6.
            #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
            pub shrink: f32,
            /// How strongly each step pulls the map toward an orthogonal one: MUSE's β.
            #[schemars(range(min = 0, max = 0.5))]
            pub orthogonality: f32,
            /// How many epochs. The map with the best criterion after any of them is kept; 0 keeps
            /// the start.
            pub epochs: usize,
            /// The map's steps in an epoch.
            #[schemars(range(min = 1))]
            pub steps: usize,
        }

        impl From<&$name> for $crate::Training {
            fn from(all: &$name) -> Self {
                $crate::parameters!(@from all, Self {})
            }
        }
    };
}

parameters! {
    /// The parameters that every GAN has.
    pub struct Training {}
}

/// MUSE's settings, with a narrower critic and fewer steps.
impl Default for Training {
    fn default() -> Self {
        Self {
            hidden: vec![256, 256],
            leak: 0.2,
            input_dropout: 0.1,
            dropout: 0.0,
            start: Start::Identity,
            max_rank: 75_000,
            sampling: Sampling::Uniform,
            batch: 32,
            critic_steps: 5,
            optimizer: Optimizer::Sgd,
            betas: [0.9, 0.999],
            critic_rate: 0.1,
            map_rate: 0.1,
            decay: 0.98,
            shrink: 0.5,
            orthogonality: 0.001,
            epochs: 5,
            steps: 3000,
        }
    }
}

impl Training {
    pub fn noise(&self) -> Noise {
        Noise::Dropout { input: self.input_dropout, hidden: self.dropout }
    }

    pub fn length(&self) -> Epochs {
        Epochs { count: self.epochs, steps: self.steps }
    }
}

/// A GAN's entry for the registry. It starts from the axes as they lie, and succeeds for some seeds only.
pub const fn plugin<P: Initializer + Parameters>(name: &'static str, summary: &'static str) -> Plugin {
    Plugin::initializer::<P>(name, summary)
        .preprocess(ubdi_normalize::center_rescale)
        .words(20_000)
        .strength(Strength::RecoversInBestOfSeveral)
        .tags(&[Tag::Stochastic, Tag::DependsOnAxes])
}
