use std::collections::HashMap;

use ubdi_api::{prelude::*, romanize};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Romanized {
    /// Keep the longer pairs in every round of later self-learning, each with this weight.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub pin: Option<f32>,
    /// The fewest letters that a pinned spelling has; shorter ones are often equal by chance.
    pub pin_letters: usize,
}

impl Default for Romanized {
    fn default() -> Self {
        Self { pin: None, pin_letters: 4 }
    }
}

register!(
    Plugin::initializer::<Romanized>(
        "romanized",
        "Pair the words that are spelled alike after transliteration and lower-casing"
    )
    .preprocess(ubdi_normalize::unit_center_unit)
    .tags(&[Tag::ReadsSpellings])
);

impl Initializer for Romanized {
    fn initialize(&self, spaces: &Spaces, _: &mut Context) -> Result<Alignment> {
        let (sources, targets) = (first_rows(&spaces.source), first_rows(&spaces.target));
        let pair = |(spelling, &source): (&String, &usize)| {
            let pair = Pair::new(source, *targets.get(spelling)?);
            let pin = self.pin.filter(|_| spelling.len() >= self.pin_letters);
            Some(pin.map_or(pair, |weight| Pair { weight, pinned: true, ..pair }))
        };
        let mut pairs: Vec<Pair> = sources.iter().filter_map(pair).collect();
        pairs.sort_by_key(|pair| pair.source);
        crate::told(pairs.into_iter().collect(), "spelling")
    }
}

/// The most frequent word of each romanized spelling.
fn first_rows(space: &Space) -> HashMap<String, usize> {
    let words = space.words().iter().enumerate().rev().filter(|_| space.vocabulary().is_spelled());
    words.map(|(row, word)| (romanize(word), row)).filter(|(spelling, _)| !spelling.is_empty()).collect()
}
