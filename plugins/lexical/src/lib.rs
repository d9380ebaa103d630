//! Initializers that are told some pairs, by shared spellings or by the user. None of them is
//! unsupervised.

mod romanized;

pub use romanized::Romanized;
use ubdi_api::prelude::*;
use ubdi_normalize::unit_center_unit;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Identical {}

register!(
    Plugin::initializer::<Identical>("identical", "Pair the strings that both vocabularies hold")
        .paper("Smith et al. 2017, Offline bilingual word vectors, orthogonal transformations and the inverted softmax")
        .preprocess(unit_center_unit)
        .tags(&[Tag::ReadsSpellings])
);

impl Initializer for Identical {
    fn initialize(&self, spaces: &Spaces, _: &mut Context) -> Result<Alignment> {
        shared_strings(spaces, "word", |_| true)
    }
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Numerals {}

register!(
    Plugin::initializer::<Numerals>("numerals", "Pair the strings of ASCII digits that both vocabularies hold")
        .paper("Artetxe, Labaka and Agirre 2017, Learning bilingual word embeddings with (almost) no bilingual data")
        .preprocess(unit_center_unit)
        .tags(&[Tag::ReadsSpellings])
);

impl Initializer for Numerals {
    fn initialize(&self, spaces: &Spaces, _: &mut Context) -> Result<Alignment> {
        shared_strings(spaces, "numeral", |word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
    }
}

fn shared_strings(spaces: &Spaces, what: &str, counts: fn(&str) -> bool) -> Result<Alignment> {
    let Spaces { source, target, .. } = spaces;
    let spelled = source.vocabulary().is_spelled() && target.vocabulary().is_spelled();
    let words = source.words().iter().enumerate().filter(|(_, word)| spelled && counts(word));
    let pairs: Dictionary = words
        .filter_map(|(row, word)| Some((row, target.vocabulary().row(word).filter(|&row| row < target.len())?)))
        .collect();
    told(pairs, what)
}

fn told(pairs: Dictionary, what: &str) -> Result<Alignment> {
    if pairs.is_empty() {
        return Err(Error::input(format!(
            "the vocabularies share no {what}; use an initializer that reads no spellings, such as `vecmap`"
        )));
    }
    Ok(Alignment::from_dictionary(pairs))
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SeedDictionary {
    /// Keep the seed pairs in every round of later self-learning, each with this weight.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub pin: Option<f32>,
}

register!(
    Plugin::initializer::<SeedDictionary>("dictionary", "Start from the seed pairs given with --dictionary")
        .preprocess(unit_center_unit)
        .tags(&[Tag::NeedsSeeds])
);

impl Initializer for SeedDictionary {
    fn initialize(&self, spaces: &Spaces, _: &mut Context) -> Result<Alignment> {
        let seeds =
            spaces.seeds.as_ref().ok_or_else(|| Error::input("it needs seed pairs; give them with --dictionary"))?;
        let in_view = seeds.filter(|pair| pair.source < spaces.source.len() && pair.target < spaces.target.len());
        let pinned =
            |&pair: &Pair| self.pin.map_or(pair, |weight| Pair { weight: weight * pair.weight, pinned: true, ..pair });
        Ok(Alignment::from_dictionary(in_view.pairs().iter().map(pinned).collect()))
    }
}
