//! What each diagnostic's value means, and what to try.

use super::{
    Diagnosis, Diagnostic, DictionarySimilarity, EigenvectorSimilarity, Finding, Hubness, Invocation, LossLandscape,
    MaxLearningAccuracy, MaxStartAccuracy, MinSeedSize, SimilarityThreshold, StructuralSimilarity, TopVariance,
    Variance, remedy::Remedy,
};

/// An axis dominates if it holds this share of the variance, and [`DOMINANT_LEAD`] times the next.
/// Li et al.'s spaces that needed it dropped had 49% and 97%, and the others at most 11%.
const DOMINANT_SHARE: f64 = 0.25;
const DOMINANT_LEAD: f64 = 4.0;
/// A start may fail below this share of the way from chance to 1: Li et al.'s thresholds were 0.15
/// to 0.2. Chance counts because a dominant axis lifts every similarity.
const WEAK_START: f64 = 0.2;
/// Hubs are a concern if the targets reached are fewer than this share of what chance reaches.
const FEW_TARGETS: f64 = 1.0 / 3.0;
const WEAK_STRUCTURE: f64 = 0.5;
const FEW_REACHABLE: f64 = 1.0 / 3.0;

impl Diagnosis {
    /// One for each diagnostic that ran, in their order.
    pub fn findings(&self, call: &Invocation) -> Vec<Finding> {
        let findings = [
            self.top_variance.as_ref().map(|found| top_variance(found, call)),
            self.eigenvector_similarity.as_ref().map(|found| eigenvector_similarity(found, call)),
            self.hubness.as_ref().map(|found| hubness(found, call)),
            self.dictionary_similarity.as_ref().map(|found| dictionary_similarity(found, call)),
            self.structural_similarity.as_ref().map(|found| structural_similarity(found, call)),
            self.max_start_accuracy.as_ref().map(|found| max_start_accuracy(found, call)),
            self.similarity_threshold.as_ref().map(|found| similarity_threshold(found, call)),
            self.max_learning_accuracy.as_ref().map(|found| max_learning_accuracy(found, call)),
            self.min_seed_size.as_ref().map(|found| min_seed_size(found, call)),
            self.loss_landscape.as_ref().map(|found| loss_landscape(found, call)),
        ];
        findings.into_iter().flatten().collect()
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn decimal(value: f64) -> String {
    format!("{value:.3}")
}

fn or_none(value: Option<f64>, write: fn(f64) -> String) -> String {
    value.map_or("none".into(), write)
}

fn dominated_sides(found: &TopVariance) -> Vec<&'static str> {
    let dominates = |spectrum: &[f64]| {
        spectrum[0] >= DOMINANT_SHARE && spectrum.get(1).is_some_and(|&next| spectrum[0] >= DOMINANT_LEAD * next)
    };
    found.sides().filter(|(_, side)| dominates(&side.spread.spectrum)).map(|(name, _)| name).collect()
}

fn top_variance(found: &TopVariance, call: &Invocation) -> Finding {
    let describe = |(name, side): (&str, &Variance)| {
        let after = or_none(side.without_top_axis.as_ref().map(|spread| spread.mean_cosine), decimal);
        let (share, before) = (percent(side.spread.share), decimal(side.spread.mean_cosine));
        format!("{name} {share} (mean cosine {before}, {after} without that axis)")
    };
    let value = found.sides().map(describe).collect::<Vec<_>>().join("; ");
    let finding = Finding::new(Diagnostic::TopVariance, value, "The share of the variance on the strongest axis.");
    match dominated_sides(found).join(" and the ").as_str() {
        "" => finding.so("No axis drowns the others."),
        sides => finding
            .concern(&format!("One axis dominates the {sides}, so words look alike and hubs form."))
            .drop_top_axis(call),
    }
}

fn eigenvector_similarity(found: &EigenvectorSimilarity, call: &Invocation) -> Finding {
    let EigenvectorSimilarity { value, narrowed, narrowed_width, words, .. } = *found;
    let finding = Finding::new(
        Diagnostic::EigenvectorSimilarity,
        format!("{value:.1} over {words} words; {narrowed:.1} on {narrowed_width} principal axes"),
        "How unlike the two nearest-neighbour graphs are: 0 for one shape, with no fixed scale above that.",
    );
    if narrowed < value / 2.0 && value >= 1.0 {
        finding.so("The spaces are much more alike on few axes.").search(call)
    } else {
        finding.so("Fewer axes do not make them much more alike.")
    }
}

fn hubness(found: &Hubness, call: &Invocation) -> Finding {
    let Hubness { value, without_top_axis, chance, from_known_pairs, .. } = *found;
    let (reached, dropped, random) = (percent(value), or_none(without_top_axis, percent), percent(chance));
    let pairs = if from_known_pairs { "the known pairs" } else { "the starting dictionary, which may be wrong" };
    let finding = Finding::new(
        Diagnostic::Hubness,
        format!("{reached} of the targets reached; {dropped} without the strongest axis, {random} by chance"),
        &format!("The targets that are some word's nearest, under a map fitted to {pairs}."),
    );
    if value >= FEW_TARGETS * chance {
        return finding.so("Hubs do not crowd out the rest.");
    }
    let finding = finding.concern("A few hubs attract most words.");
    if without_top_axis.is_some_and(|dropped| dropped >= 1.5 * value) {
        finding.drop_top_axis(call)
    } else {
        finding
            .advise("Use the default search, which whitens the spaces and matches by CSLS.", call.align(Remedy::Search))
    }
}

fn dictionary_similarity(found: &DictionarySimilarity, call: &Invocation) -> Finding {
    let (value, chance) = (or_none(found.value, decimal), or_none(found.chance, decimal));
    let finding = Finding::new(
        Diagnostic::DictionarySimilarity,
        format!("{value}; {chance} by chance; {} of {} pairs right", or_none(found.accuracy, percent), found.pairs),
        "How near the starting dictionary's translations are to the gold ones; 1 if all are right.",
    );
    match found.value.zip(found.chance) {
        None => finding.unmeasured(),
        Some((value, chance)) if value - chance < WEAK_START * (1.0 - chance) => {
            finding.concern("From so near chance, self-learning may take long or fail.").search(call)
        }
        Some(_) => finding.so("That is well above chance.").advise(
            "If a run fails even so, measure this pair's threshold, which is slow.",
            call.diagnose(Diagnostic::SimilarityThreshold),
        ),
    }
}

fn structural_similarity(found: &StructuralSimilarity, call: &Invocation) -> Finding {
    let finding = Finding::new(
        Diagnostic::StructuralSimilarity,
        format!("{} over {} gold pairs", or_none(found.value, decimal), found.pairs),
        "How alike a word and its translation are in their sorted similarities to other words; 1 at best, 0 by chance.",
    );
    match found.value {
        None => finding.unmeasured(),
        Some(value) if value < WEAK_STRUCTURE => {
            finding.concern("The start matches by these, so it has little to go on.").search(call)
        }
        Some(_) => finding.so("The start, which matches by these, has something to go on."),
    }
}

fn max_start_accuracy(found: &MaxStartAccuracy, call: &Invocation) -> Finding {
    let finding = Finding::new(
        Diagnostic::MaxStartAccuracy,
        format!("{} of {} gold words", or_none(found.value, percent), found.queries),
        &format!("What a perfect matcher could score among the first {} words of each side.", found.words),
    );
    match found.value {
        None => finding.unmeasured(),
        Some(value) if value < FEW_REACHABLE => finding.concern("Most frequent words lack a frequent translation.").advise(
            "If the rows are not in order of frequency, give --source-frequencies and --target-frequencies. Otherwise learn from known pairs.",
            call.align(Remedy::Seeds),
        ),
        Some(_) => finding.so("The two sides' frequent words overlap enough."),
    }
}

fn similarity_threshold(found: &SimilarityThreshold, call: &Invocation) -> Finding {
    let (threshold, start) = (or_none(found.value, decimal), or_none(found.start, decimal));
    let finding = Finding::new(
        Diagnostic::SimilarityThreshold,
        format!("{threshold}; the start has {start} and leads to P@1 {}", percent(found.start_p_at_1)),
        &format!("The least dictionary similarity from which self-learning passed {} P@1.", percent(found.success)),
    );
    match found.value {
        _ if found.start_p_at_1 > found.success => {
            finding.so("The start is good enough.").advise("Run self-learning from it.", call.align(Remedy::Published))
        }
        None => finding.concern("It failed even from the unspoiled dictionary.").supervise(call),
        Some(_) if found.start < found.value => finding.concern("The start is below it, and fails.").search(call),
        Some(_) => {
            finding.concern("The start reaches it, yet fails: its near misses do not lead the way.").search(call)
        }
    }
}

fn max_learning_accuracy(found: &MaxLearningAccuracy, call: &Invocation) -> Finding {
    let finding = Finding::new(
        Diagnostic::MaxLearningAccuracy,
        format!("P@1 {} from {} correct pairs", percent(found.value), found.pairs),
        "Where self-learning ends after a correct start; no upper bound.",
    );
    if found.value > found.success {
        finding.so("A run that ends far below it had a poor start.").search(call)
    } else {
        finding.concern("It drifts away even from correct pairs, so no better start will help.").supervise(call)
    }
}

fn min_seed_size(found: &MinSeedSize, call: &Invocation) -> Finding {
    let size = |size: Option<usize>| size.map_or(format!("over {}", found.available), |size| size.to_string());
    let each: Vec<String> = found.searches.iter().map(|search| size(search.fewest)).collect();
    let finding = Finding::new(
        Diagnostic::MinSeedSize,
        format!("{} pairs (by shuffle: {})", size(found.value), each.join(", ")),
        &format!("The fewest correct pairs from which self-learning passed {} P@1.", percent(found.success)),
    );
    match found.value {
        Some(size) => {
            finding.advise(&format!("Learn from known pairs: {size} at the very least."), call.align(Remedy::Seeds))
        }
        None => finding.concern("All the known pairs were too few.").supervise(call),
    }
}

fn loss_landscape(found: &LossLandscape, call: &Invocation) -> Finding {
    let [own, middle, gold] = [0, found.points.len() / 2, found.points.len() - 1].map(|step| found.points[step]);
    let losses = [own, middle, gold].map(|point| decimal(point.loss)).join(", ");
    let scores = [own, middle, gold].map(|point| percent(point.p_at_1)).join(", ");
    let finding = Finding::new(
        Diagnostic::LossLandscape,
        format!(
            "loss {losses} and P@1 {scores}, at the GAN's map, {:.0}% of the way, and the gold map",
            100.0 * middle.alpha
        ),
        "The frozen discriminator's loss, which the GAN's map tries to raise.",
    );
    if own.p_at_1 > found.success {
        return finding.so("This GAN succeeded.");
    }
    if gold.p_at_1 <= found.success {
        return finding.concern("Even the gold map fails, so no orthogonal map will do here.").supervise(call);
    }
    // Whether the first half of the way holds a fair part of the gain.
    if gold.loss > own.loss && middle.loss - own.loss > (gold.loss - own.loss) / 4.0 {
        let finding = finding.concern("This GAN failed, though the loss rises toward the gold map.");
        finding.advise("Restart it from several seeds, and refine the best.", call.align(Remedy::RestartAdversary))
    } else {
        let finding =
            finding.concern("This GAN is stuck: half way to the gold map, the loss has gained little or nothing.");
        finding.advise("Search without a discriminator.", call.align(Remedy::Search))
    }
}
