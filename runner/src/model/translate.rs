use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    sync::OnceLock,
};

use serde::Serialize;
use ubdi_api::{
    Matrix, RowOrder, Sides,
    kernels::{CSLS_NEIGHBOURS, Neighbour, Neighbours, cached},
    measure::Confidence,
};
use ubdi_datasets::{Block, Notice, Notify, subword_vectors};

use super::{Side, side::has_direction, spelling::Spellings};
use crate::{Error, Result};

/// How many of the model's own words a fastText model must get right before it is believed on others.
const WITNESSES: usize = 16;

/// A word of the other language.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Translation<'a> {
    pub word: &'a str,
    /// Its CSLS with the query.
    pub score: f32,
    /// Whether the query is in turn this word's best translation.
    pub mutual: bool,
    /// The estimated chance that it is right.
    pub confidence: f32,
}

impl Translation<'_> {
    /// The columns that follow the two words in a table.
    pub fn figures(&self) -> [String; 3] {
        [format!("{:.4}", self.score), u8::from(self.mutual).to_string(), format!("{:.4}", self.confidence)]
    }
}

/// What a model says of one word.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer<'a> {
    pub word: String,
    /// Best first; none for a word that has no vector.
    pub translations: Vec<Translation<'a>>,
    /// Whether the model lacks the word, and its vector was built from its character n-grams.
    pub from_subwords: bool,
    /// For a word that has no vector, the model's words that are spelled nearly so.
    pub suggestions: Vec<&'a str>,
}

/// Answers queries in one direction.
pub struct Translator<'a> {
    from: &'a Side,
    to: &'a Side,
    confidence: Confidence,
    subwords: Option<&'a Path>,
    suggests: bool,
    spellings: OnceLock<Spellings<'a>>,
}

impl<'a> Translator<'a> {
    pub(super) fn new(sides: Sides<&'a Side>, confidence: Confidence) -> Self {
        Self {
            from: sides.source,
            to: sides.target,
            confidence,
            subwords: None,
            suggests: true,
            spellings: OnceLock::new(),
        }
    }

    /// Builds unseen words from this fastText `.bin`, and not from the one that the model remembers.
    pub fn with_subwords(self, model: &'a Path) -> Result<Self> {
        self.build(model, BTreeSet::new())?;
        Ok(Self { subwords: Some(model), ..self })
    }

    /// Whether a word without a vector gets near spellings, as it does by default. Each takes a pass over the words.
    pub fn suggesting(self, suggests: bool) -> Self {
        Self { suggests, ..self }
    }

    /// The `k` best translations of each word.
    pub fn translate(&self, words: &[impl AsRef<str>], k: usize, notify: Notify) -> Result<Vec<Answer<'a>>> {
        let row = |word: &str| self.from.vocabulary.row(word);
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let known: Vec<usize> = words.iter().filter_map(|word| row(word)).collect();
        let mut lists = self.search(&self.from.raw_rows(&known)?, Some(&known), k)?.into_iter();
        let unseen =
            self.translate_unseen(words.iter().copied().filter(|word| row(word).is_none()).collect(), k, notify)?;
        let answer = |word: &str| {
            let list = if row(word).is_some() { lists.next() } else { unseen.get(word).cloned() };
            let translations = list.unwrap_or_default();
            Answer {
                word: word.to_owned(),
                from_subwords: unseen.contains_key(word) && !translations.is_empty(),
                suggestions: if translations.is_empty() { self.near_spellings(word) } else { Vec::new() },
                translations,
            }
        };
        Ok(words.into_iter().map(answer).collect())
    }

    /// The `k` best translations of new vectors, each as if it were one more word; none for a zero vector.
    pub fn translate_vectors(&self, vectors: &Matrix, k: usize) -> Result<Vec<Vec<Translation<'a>>>> {
        self.search(&self.from.admit(vectors)?, None, k)
    }

    fn search(&self, raw: &Matrix, rows: Option<&[usize]>, k: usize) -> Result<Vec<Vec<Translation<'a>>>> {
        if raw.rows() == 0 {
            return Ok(Vec::new());
        }
        let queries = self.from.transform.apply(raw);
        let penalties: Vec<f32> = match rows {
            Some(rows) => rows.iter().map(|&row| self.from.penalties[row]).collect(),
            None => self
                .to
                .nearest(&queries, CSLS_NEIGHBOURS, false)?
                .mean_scores()
                .iter()
                .map(|radius| radius / 2.0)
                .collect(),
        };
        // Confidence needs the runner-up.
        let found = lowered(&self.to.nearest(&queries, k.max(2), true)?, &penalties);
        let backwards = self.best_backwards(&found)?;
        let list = |(query, (found, raw)): (usize, (&[Neighbour], &[f32]))| {
            let row = rows.map(|rows| rows[query]);
            let is_mutual = |candidate: Neighbour| {
                let best = backwards[&candidate.index()];
                row.map_or(candidate.score >= best.score, |row| row == best.index())
            };
            let mut list = self.rated(row, found, is_mutual);
            list.truncate(if has_direction(raw) { k } else { 0 });
            list
        };
        Ok(found.iter().zip(raw.iter_rows()).enumerate().map(list).collect())
    }

    /// The best translation of each candidate.
    fn best_backwards(&self, found: &Neighbours) -> Result<HashMap<usize, Neighbour>> {
        let candidates = Vec::from_iter(BTreeSet::from_iter(found.iter().flatten().map(|found| found.index())));
        if let Some(matches) = self.to.matches.get() {
            return Ok(candidates.into_iter().map(|row| (row, matches[row][0])).collect());
        }
        let queries = self.to.transform.apply(&self.to.raw_rows(&candidates)?);
        let penalties: Vec<f32> = candidates.iter().map(|&row| self.to.penalties[row]).collect();
        let best = lowered(&self.from.nearest(&queries, 1, true)?, &penalties);
        Ok(candidates.into_iter().zip(best.iter().map(|list| list[0])).collect())
    }

    /// `found` is scored by half the CSLS.
    pub(super) fn rated(
        &self,
        row: Option<usize>,
        found: &[Neighbour],
        is_mutual: impl Fn(Neighbour) -> bool,
    ) -> Vec<Translation<'a>> {
        let ranked = [self.from, self.to].iter().all(|side| side.vocabulary.order() == RowOrder::Frequency);
        let translation = |(&found, confidence): (&Neighbour, f32)| Translation {
            word: &self.to.vocabulary.words()[found.index()],
            score: 2.0 * found.score,
            mutual: is_mutual(found),
            // Rounded as it is printed, so that a threshold keeps what it is seen to.
            confidence: (confidence * 1e4).round() / 1e4,
        };
        found.iter().zip(self.confidence.chances(row.filter(|_| ranked), found, &is_mutual)).map(translation).collect()
    }

    /// A fastText model that has gone or changed costs only these words.
    fn translate_unseen(
        &self,
        words: BTreeSet<&str>,
        k: usize,
        notify: Notify,
    ) -> Result<HashMap<String, Vec<Translation<'a>>>> {
        let Some(model) = self.subwords.or(self.from.label.subwords.as_deref()).filter(|_| !words.is_empty()) else {
            return Ok(HashMap::new());
        };
        match self.build(model, words) {
            Ok(Block { words, vectors }) => Ok(words.into_iter().zip(self.translate_vectors(&vectors, k)?).collect()),
            Err(cause) => {
                notify(Notice::Warning(format!(
                    "unseen words cannot be built: {cause}; name the fastText model's new place with --subwords"
                )));
                Ok(HashMap::new())
            }
        }
    }

    /// The vectors of those unseen `words` that the fastText model has n-grams for.
    fn build(&self, model: &Path, words: BTreeSet<&str>) -> Result<Block> {
        let witnesses = self.from.vocabulary.words().iter().take(WITNESSES).cloned();
        let asked = witnesses.chain(words.iter().map(|&word| word.to_owned())).collect();
        let built = subword_vectors(model, asked, &|_| ())?;
        let known = self.from.recognise(&built.words, &built.vectors).map_err(Error::foreign(model))?;
        if known == 0 {
            return Err(Error::foreign(model)(Error::Invalid("it has none of the model's words".into())));
        }
        Ok(Block { words: built.words[known..].to_vec(), vectors: built.vectors.slice_rows(known..built.words.len()) })
    }

    fn near_spellings(&self, word: &str) -> Vec<&'a str> {
        let vocabulary = &self.from.vocabulary;
        if !(self.suggests && vocabulary.is_spelled()) {
            return Vec::new();
        }
        cached(&self.spellings, || Spellings::new(vocabulary.words())).near(word)
    }
}

/// Each list with its query's own penalty taken off.
fn lowered(lists: &Neighbours, penalties: &[f32]) -> Neighbours {
    let lower = |(list, penalty): (&[Neighbour], &f32)| {
        Vec::from_iter(list.iter().map(|found| Neighbour::new(found.index(), found.score - penalty)))
    };
    lists.iter().zip(penalties).map(lower).collect()
}
