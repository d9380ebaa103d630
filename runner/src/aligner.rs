//! From the user's vectors to a model: what the command, Python and Rust callers all go through.

use ubdi_api::{Backend, Interrupt, Settings, Sides, Space, Spaces, Tag};
use ubdi_datasets::{LoadOptions, paired_rows};

use crate::{Config, Error, Label, Listener, Model, Pairs, Result, Update, Vectors, align::align_while};

/// The options of an alignment. The default is that of `ubdi align`.
///
/// ```
/// use ubdi::{Aligner, Config, Seeds};
#[doc = include_str!("example_files.md")]
///
/// let aligner = Aligner {
///     config: Config::preset("procrustes")?,
///     seeds: Seeds::Pairs("gold.tsv".into()),
///     ..Aligner::default()
/// };
/// let model = aligner.align("fr.vec", "ja.vec")?;
/// assert_eq!(model.report()["used"]["seeds"], true);
/// # Ok::<(), ubdi::Error>(())
/// ```
#[derive(Clone)]
pub struct Aligner {
    /// The pipeline, with its seed, its effort and the number of words to load.
    pub config: Config,
    pub seeds: Seeds,
    /// How to read each side. `max_words` and `keep_rows` follow from `config` and `seeds`.
    pub rows: Sides<LoadOptions>,
    pub backend: Backend,
    pub listener: Listener,
    /// Raising it stops the run.
    pub interrupt: Interrupt,
    /// Whether a stopped run gives the best that it had, and not [`Error::Interrupted`].
    pub keep_interrupted: bool,
}

/// The known translations that a run may learn from.
#[derive(Clone, Debug, Default)]
pub enum Seeds {
    #[default]
    None,
    Pairs(Pairs),
    /// Each row of the source describes the same thing as that row of the target.
    PairedRows,
}

impl Default for Aligner {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

impl Aligner {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            seeds: Seeds::None,
            rows: Sides::default(),
            backend: Backend::cpu(),
            listener: Listener::default(),
            interrupt: Interrupt::default(),
            keep_interrupted: true,
        }
    }

    /// Finds the map and the dictionary. A run that fails still gives a model: read its [verdict](Model::verdict).
    pub fn align(&self, source: impl Into<Vectors>, target: impl Into<Vectors>) -> Result<Model> {
        self.check()?;
        let (source, target) = (source.into(), target.into());
        let labels = Sides::new(source.label(), target.label());
        let source = self.read(source, "source", &self.rows.source)?;
        let target = self.read(target, "target", &self.rows.target)?;
        Ok(self.run(&self.pair(source, target)?)?.labelled(Label::of_pair(labels)))
    }

    /// What can be refused before anything is read.
    pub(crate) fn check(&self) -> Result<()> {
        if self.config.pipeline().has(Tag::NeedsSeeds) && matches!(self.seeds, Seeds::None) {
            return Err(Error::Invalid("this pipeline learns from seed pairs; give them with --dictionary".into()));
        }
        Ok(())
    }

    /// `role` names vectors that come from no file.
    pub(crate) fn read(&self, vectors: Vectors, role: &str, options: &LoadOptions) -> Result<Space> {
        let options = LoadOptions {
            max_words: Some(self.config.max_vocab.get()),
            keep_rows: matches!(self.seeds, Seeds::PairedRows),
            ..options.clone()
        };
        let space = vectors.read(role, &options, &self.listener)?;
        if self.is_abandoned() { Err(Error::Interrupted) } else { Ok(space.on(&self.backend)) }
    }

    /// The two spaces with their seed pairs.
    pub(crate) fn pair(&self, source: Space, target: Space) -> Result<Spaces> {
        let vocabularies = Sides::new(source.vocabulary().as_ref(), target.vocabulary().as_ref());
        let seeds = match &self.seeds {
            Seeds::None => None,
            Seeds::Pairs(pairs) => Some(pairs.as_seeds(vocabularies, &self.listener)?),
            Seeds::PairedRows => Some(paired_rows(vocabularies)?),
        };
        Ok(Spaces::new(source, target).with_seeds(seeds))
    }

    pub(crate) fn run(&self, spaces: &Spaces) -> Result<Model> {
        let (interrupt, observer) = (self.interrupt.clone(), Some(self.listener.observer()));
        let proceed = |done: f64| {
            self.listener.tell(Update::Status(&|| (format!("matching every word: {:.0}%", 100.0 * done), Some(done))));
            !self.is_abandoned()
        };
        let outcome =
            align_while(spaces, &self.config, Settings { interrupt, observer, ..Settings::default() }, &proceed);
        self.listener.tell(Update::Finished);
        outcome.map(|(model, _)| model)
    }

    fn is_abandoned(&self) -> bool {
        self.interrupt.is_raised() && !self.keep_interrupted
    }
}
