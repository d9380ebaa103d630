//! What the diagnostics share: the prepared spaces, the known pairs, and ways to run stages.

use std::{
    any::Any,
    cell::OnceCell,
    collections::{BTreeSet, HashSet},
    sync::{Arc, Mutex},
};

use ubdi_api::{
    Alignment, Context, Dictionary, Event, Initializer, Preprocess, Preprocessor, Settings, Space, Spaces, Stage,
    kernels::random::SliceRandom,
};

use super::{Plan, Subject, start::Start};
use crate::{Error, Result};

pub struct Study<'a> {
    pub plan: &'a Plan,
    /// Preprocessed for good, since stages start again from the raw vectors.
    pub subject: Subject,
    settings: Settings,
    normalized: OnceCell<Spaces>,
    start: OnceCell<Start>,
}

/// Known pairs in two parts that share no source word.
pub struct Lesson {
    pub taught: Dictionary,
    pub tested: Dictionary,
}

impl<'a> Study<'a> {
    pub fn new(subject: &Subject, plan: &'a Plan, settings: Settings) -> Result<Self> {
        let prepare = |space: &Space, steps: &[_], side: &str| {
            if space.vocabulary().len() < 2 {
                return Err(Error::Invalid(format!("the {side} has fewer than two words, so nothing can be compared")));
            }
            let view = preprocessed(steps, &space.raw(), side, settings.seed)?;
            Ok(Space::new(space.vocabulary().clone(), view.vectors().clone()))
        };
        let steps = &plan.preprocess.0;
        let source = prepare(&subject.source, &steps.source, "source")?;
        let target = subject.target.as_ref().map(|target| prepare(target, &steps.target, "target")).transpose()?;
        let subject = Subject { source, target, ..subject.clone() };
        Ok(Self { plan, subject, settings, normalized: OnceCell::new(), start: OnceCell::new() })
    }

    /// A new one each time, so that no diagnostic changes another's random numbers.
    pub fn context(&self) -> Context {
        Context::new(self.settings.clone())
    }

    /// A stage that was cut short gives its best so far, which is no measurement.
    pub fn check_not_interrupted(&self) -> Result<()> {
        if self.settings.interrupt.is_raised() { Err(Error::Invalid("interrupted".into())) } else { Ok(()) }
    }

    pub fn spaces(&self) -> Spaces {
        Spaces::new(self.subject.source.clone(), self.subject.target.clone().expect("checked before the work"))
    }

    pub fn gold(&self) -> &Dictionary {
        self.subject.gold.as_ref().expect("checked before the work")
    }

    pub fn apply(&self, steps: &[Stage<dyn Preprocessor>], space: &Space, side: &str) -> Result<Space> {
        preprocessed(steps, space, side, self.settings.seed)
    }

    /// Both spaces after `steps` and then the plan's normalisation, at one width.
    pub fn normalized_after(&self, steps: &[Stage<dyn Preprocessor>]) -> Result<Spaces> {
        let steps = Preprocess::both([steps, &self.plan.normalize].concat());
        Ok(steps.apply(&self.spaces(), &Context::seeded(self.settings.seed))?.unit())
    }

    pub fn normalized(&self) -> Result<&Spaces> {
        once(&self.normalized, || self.normalized_after(&[]))
    }

    pub fn start(&self) -> Result<&Start> {
        once(&self.start, || Start::run(self))
    }

    /// Runs an initializer, and keeps what it shows through the probe of the given name.
    pub fn probe<T: Any + Clone + Send>(
        &self,
        stage: &Stage<dyn Initializer>,
        probe: &'static str,
    ) -> Result<(Alignment, Vec<T>)> {
        let shown = Arc::new(Mutex::new(Vec::new()));
        let (keeper, outer) = (shown.clone(), self.settings.observer.clone());
        let observer = move |event: Event| {
            if let Event::Probe { name, value } = event
                && name == probe
            {
                keeper.lock().expect("nothing panics under this lock").extend(value.downcast_ref::<T>().cloned());
            }
            if let Some(outer) = &outer {
                outer(event);
            }
        };
        let mut cx = Context::new(Settings { observer: Some(Arc::new(observer)), ..self.settings.clone() });
        let spaces = self.spaces().with_seeds(self.subject.seeds.clone());
        let alignment = rayon::scope(|_| stage.run(&spaces, &mut cx))?;
        let shown = std::mem::take(&mut *shown.lock().expect("nothing panics under this lock"));
        Ok((alignment, shown))
    }

    /// The seed pairs of words that are not gold words; or, with no seeds, a random half of the gold words.
    pub fn lesson(&self) -> Result<Lesson> {
        let gold = self.gold();
        let mut words = Vec::from_iter(BTreeSet::from_iter(gold.sources()));
        if self.subject.seeds.is_none() {
            words.shuffle(self.context().random());
            words.truncate(words.len().div_ceil(2));
        }
        let tested: HashSet<usize> = words.into_iter().collect();
        let taught = self.subject.seeds.as_ref().unwrap_or(gold).filter(|pair| !tested.contains(&pair.source));
        if taught.is_empty() {
            return Err(Error::Invalid(
                "the slow diagnostics learn from some words and score others; give --dictionary with words that \
                 --gold lacks, or only a --gold of two words or more"
                    .into(),
            ));
        }
        Ok(Lesson { taught, tested: gold.filter(|pair| tested.contains(&pair.source)) })
    }
}

/// In a context of its own, which remembers no fit to another view of that side.
fn preprocessed(steps: &[Stage<dyn Preprocessor>], space: &Space, side: &str, seed: u64) -> Result<Space> {
    Ok(Preprocess::fit(steps, space.clone(), side, &Context::seeded(seed))?)
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
