//! Proof that each check can fail: plugins with one flaw each, and a sound twin that passes.

use std::sync::atomic::{AtomicU64, Ordering};

use ubdi_api::{
    Backend, Kind, Stage,
    kernels::{
        Kernel,
        random::{SeedableRng, Stream},
    },
    prelude::*,
};
use ubdi_conformance::{Check, assert_no_failures, check_compositions, check_named};

pub const PREFIX: &str = "broken-";

/// The checks that the plugin fails. The exact kernel stands in for a second backend.
fn failed_checks(name: &str) -> Vec<Check> {
    let failures = check_named(name, &[Backend::cpu(), Backend::cpu().exact()]);
    failures.iter().for_each(|failure| println!("{failure}"));
    let mut checks: Vec<_> = failures.iter().map(|failure| failure.check).collect();
    checks.sort();
    checks.dedup();
    checks
}

/// Registers a plugin, and tests that it fails exactly the given checks.
macro_rules! broken {
    ($test:ident, $name:literal, $kind:ident $(.$setter:ident($value:expr))*, [$($check:ident),*], $method:expr) => {
        mod $test {
            use super::*;

            #[derive(Default, Serialize, Deserialize, JsonSchema)]
            struct Broken {}

            broken!(@implement $kind, $method);
            register!(Plugin::$kind::<Broken>(concat!("broken-", $name), "For tests")$(.$setter($value))*);

            #[test]
            fn fails_the_expected_checks() {
                assert_eq!(failed_checks(concat!("broken-", $name)), [$(Check::$check),*]);
            }
        }
    };
    (@implement preprocessor, $method:expr) => {
        impl Preprocessor for Broken {
            fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
                let method: fn(&Space) -> Transform = $method;
                Ok(method(space))
            }
        }
    };
    (@implement initializer, $method:expr) => {
        impl Initializer for Broken {
            fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
                let method: fn(&Spaces, &mut Context) -> Matrix = $method;
                Ok(Alignment::from_map(spaces, method(spaces, cx)))
            }
        }
    };
    (@implement refiner, $method:expr) => {
        impl Refiner for Broken {
            fn refine(&self, spaces: &Spaces, start: Alignment, _: &mut Context) -> Result<Alignment> {
                let method: fn(&Spaces, Alignment) -> Alignment = $method;
                Ok(method(spaces, start))
            }
        }
    };
}

fn sound_pairs(spaces: &Spaces) -> Dictionary {
    let vecmap = Stage::<dyn Initializer>::from_value(json!("vecmap")).unwrap();
    vecmap.method().initialize(&spaces.unit(), &mut Context::seeded(0)).unwrap().dictionary(spaces)
}

fn sound(spaces: &Spaces) -> Matrix {
    sound_pairs(spaces).procrustes(spaces)
}

/// The sound map, changed too little to spoil it.
fn jittered(spaces: &Spaces, seed: u64) -> Matrix {
    let width = spaces.source.width();
    sound(spaces).add_scaled(1e-4, &random::gaussian(width, width, &mut Stream::seed_from_u64(seed)))
}

fn fresh_seed() -> u64 {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    CALLS.fetch_add(1, Ordering::Relaxed)
}

broken!(no_flaw, "by-nothing", initializer, [], |spaces, _| sound(spaces));

broken!(identity, "identity", initializer.tags(&[Tag::DependsOnAxes]), [Recovery, BackendAgreement], |spaces, _| {
    Matrix::identity(spaces.source.width())
});

broken!(transposed, "transposed", initializer, [Recovery, Rotation, UnequalWidths, BackendAgreement], |spaces, _| {
    sound(spaces).transpose()
});

broken!(unseeded, "unseeded", initializer.tags(&[Tag::Stochastic]), [Repeatability], |spaces, _| {
    jittered(spaces, fresh_seed())
});

broken!(peeking, "peeking", initializer, [Spellings], |spaces, _| {
    let words = spaces.source.words().iter().enumerate();
    let alike = words.filter_map(|(row, word)| Some((row, spaces.target.vocabulary().row(word)?))).collect();
    sound_pairs(spaces).with(&alike).procrustes(spaces)
});

broken!(untagged_randomness, "untagged", initializer, [Seed], |spaces, cx| jittered(spaces, cx.random().random()));

broken!(thread_count, "threads", initializer, [Threads], |spaces, _| {
    jittered(spaces, rayon::current_num_threads() as u64)
});

broken!(not_finite, "not-finite", initializer, [ValidOutput], |spaces, _| sound(spaces).map(|_| f32::NAN));

broken!(unlucky, "unlucky", initializer.tags(&[Tag::Stochastic]), [Recovery], |spaces, cx| {
    // The draw of a stage under seed 0, as `Context` derives it.
    let lucky: u64 = random::branch(&mut Stream::seed_from_u64(0)).random();
    if cx.random().random::<u64>() == lucky { sound(spaces) } else { sound(spaces).transpose() }
});

broken!(
    never_lucky,
    "never-lucky",
    initializer.tags(&[Tag::Stochastic]).strength(Strength::RecoversInBestOfSeveral),
    [Recovery, Rotation, BackendAgreement],
    |spaces, cx| random::orthogonal(spaces.source.width(), cx.random())
);

broken!(ignores_missing_seeds, "seeds", initializer.tags(&[Tag::NeedsSeeds]), [SeedPairs], |spaces, _| sound(spaces));

broken!(assumes_equal_sizes, "sizes", initializer, [UnequalSizes], |spaces, _| {
    spaces.source.vectors().row_dots(spaces.target.vectors());
    sound(spaces)
});

broken!(assumes_equal_widths, "widths", initializer, [UnequalWidths], |spaces, _| {
    sound_pairs(spaces).procrustes(&spaces.raw())
});

broken!(fixed_batch, "batch", initializer, [TinyVocabulary], |spaces, _| {
    spaces.source.vectors().slice_rows(0..32);
    sound(spaces)
});

broken!(divides_by_zero, "zeros", initializer, [ZeroVectors], |spaces, _| {
    let x = spaces.source.vectors();
    let inverse_lengths: Vec<f32> = x.row_dots(x).iter().map(|square| square.sqrt().recip()).collect();
    let unit = Space::new(spaces.source.vocabulary().clone(), x.scale_rows(&inverse_lengths));
    sound_pairs(spaces).procrustes(&Spaces::new(unit, spaces.target.clone()))
});

broken!(ignores_interrupts, "deaf", initializer, [Cancellation], |spaces, cx| {
    (0..100).for_each(|_| _ = cx.next_round());
    sound(spaces)
});

broken!(has_no_best_so_far, "empty-handed", initializer, [Cancellation], |spaces, cx| {
    cx.next_round().then(|| sound(spaces)).unwrap()
});

broken!(backend_fault, "backend", initializer, [BackendAgreement], |spaces, _| {
    if spaces.source.backend().kernel() == Kernel::Exact { sound(spaces).transpose() } else { sound(spaces) }
});

broken!(idle_refiner, "idle", refiner.tags(&[Tag::DependsOnAxes]), [Recovery, BackendAgreement], |spaces, start| {
    Alignment::from_map(spaces, start.rotation(spaces))
});

broken!(
    boastful_refiner,
    "boastful",
    refiner.tags(&[Tag::DependsOnAxes]).strength(Strength::RecoversAlways),
    [Recovery, BackendAgreement],
    |_, start| start
);

broken!(
    collapsing_refiner,
    "collapsing",
    refiner.tags(&[Tag::DependsOnAxes]),
    [Recovery, BackendAgreement],
    |spaces, _| {
        let far_away = Step::Subtract(vec![1e3; spaces.source.width()]);
        Alignment::from_maps(spaces, far_away.clone(), far_away)
    }
);

broken!(reads_beyond_its_words, "beyond", refiner, [Composition], |spaces, start| {
    let (pairs, (x, y)) = (start.dictionary(spaces), spaces.vectors());
    Alignment::from_map(spaces, x.gather(&pairs.sources()).transposed_matmul(&y.gather(&pairs.targets())).polar())
});

broken!(stray_pair, "stray", refiner, [ValidOutput], |spaces, start| {
    Alignment::from_map(spaces, start.rotation(spaces))
        .with_dictionary([(0, spaces.target.len())].into_iter().collect())
});

broken!(needs_a_dictionary, "needy", refiner, [ValidOutput], |_, start| {
    Alignment::from_dictionary(start.given_dictionary().unwrap().clone())
});

broken!(slightly_axial, "axial", preprocessor, [Rotation], |space| {
    let scales: Vec<f32> = (0..space.width()).map(|axis| if axis == 0 { 1.3 } else { 1.0 }).collect();
    Matrix::identity(space.width()).scale_columns(&scales).into()
});

broken!(lossy, "lossy", preprocessor.tags(&[Tag::DependsOnAxes]), [Recovery, BackendAgreement], |space| {
    Matrix::eye(space.width(), 2).into()
});

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct NoRange {
    /// Has no minimum, though zero is divided by.
    batch: usize,
}

impl Default for NoRange {
    fn default() -> Self {
        Self { batch: 1 }
    }
}

impl Preprocessor for NoRange {
    fn fit(&self, space: &Space, cx: &mut Context) -> Result<Transform> {
        cx.expect_rounds(space.len() / self.batch);
        Ok(Transform::identity())
    }
}

register!(Plugin::preprocessor::<NoRange>("broken-no-range", "For tests"));

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Careless {
    undocumented: bool,
    /// Takes anything, though its schema says otherwise.
    #[schemars(with = "f32")]
    rate: Option<ubdi_api::Value>,
}

impl Preprocessor for Careless {
    fn fit(&self, _: &Space, _: &mut Context) -> Result<Transform> {
        Ok(Transform::identity())
    }
}

register!(Plugin::preprocessor::<Careless>("broken-careless", "For tests").small(|| json!({ "rate": 1 })));

#[test]
fn flaws_in_parameters_are_found() {
    assert_eq!(failed_checks("broken-no-range"), [Check::Parameters]);
    assert_eq!(failed_checks("broken-careless"), [Check::Registration, Check::Parameters]);
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Namesake {}

impl Preprocessor for Namesake {
    fn fit(&self, _: &Space, _: &mut Context) -> Result<Transform> {
        Ok(Transform::identity())
    }
}

register!(Plugin::preprocessor::<Namesake>("broken-namesake", "For tests"));
register!(Plugin::preprocessor::<Namesake>("broken-namesake", "For tests"));

#[test]
fn a_name_that_is_taken_fails() {
    assert_eq!(failed_checks("broken-namesake"), [Check::Registration]);
}

#[test]
fn an_unregistered_name_fails() {
    assert_eq!(failed_checks("broken-unlinked"), [Check::Registration]);
}

#[test]
fn a_pair_that_does_not_compose_is_found() {
    let compose = |initializer| {
        let plugins = [Plugin::find(Kind::Initializer, initializer), Plugin::find(Kind::Refiner, "broken-needy")];
        check_compositions(&plugins.map(Result::unwrap), &Backend::cpu())
    };
    assert_no_failures(&compose("vecmap"));
    assert_eq!(Vec::from_iter(compose("broken-by-nothing").iter().map(|failure| failure.check)), [Check::Composition]);
}
