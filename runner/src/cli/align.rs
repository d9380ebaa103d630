use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Args;
use ubdi_api::{Backend, Sides, Space};
use ubdi_datasets::LoadOptions;

use super::{
    Console,
    between::chance,
    job::{Job, Method, Place, interrupt_on_ctrl_c},
    rows::Rows,
    several::Several,
};
use crate::{Aligner, Destination, Error, Folder, Label, Pairs, Result, Seeds, Vacancy};

#[derive(Args)]
pub struct Align {
    /// The vectors to translate from, most frequent word first
    source: PathBuf,
    /// The vectors to translate into
    #[arg(required_unless_present = "add")]
    target: Option<PathBuf>,
    /// Further spaces; each is then aligned with the pivot
    more: Vec<PathBuf>,
    /// The folder to save the model as
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Replace whatever is at the output path; with --add, only an added space of the same name
    #[arg(long)]
    force: bool,
    /// Seed pairs to learn from, one pair a line
    #[arg(long, value_name = "SEED_PAIRS")]
    dictionary: Option<PathBuf>,
    /// Known translations to score the result with; training never sees them
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// How many words to load from each space [default: 200000]
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    /// Leave out of dictionary.tsv the pairs whose estimated chance of being right is below this
    #[arg(long, value_name = "CHANCE", default_value_t = 0.0, value_parser = chance)]
    min_confidence: f32,
    /// Add the files to the model at the output path, whose spaces stay as they are
    #[arg(long, help_heading = "Several spaces")]
    add: bool,
    /// The space that the others are aligned with, by name [default: the last]
    #[arg(long, value_name = "NAME", help_heading = "Several spaces")]
    pivot: Option<String>,
    /// A name for each file, separated by commas [default: the file's, without its extension]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Several spaces")]
    names: Vec<String>,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    rows: Rows,
}

/// A space that has been read.
struct Input {
    label: Label,
    space: Space,
}

impl Input {
    fn name(&self) -> &str {
        name_of(&self.label)
    }
}

fn name_of(label: &Label) -> &str {
    label.name.as_deref().unwrap_or_default()
}

impl Align {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<u8> {
        let started = Instant::now();
        let config = self.method.config(self.max_vocab)?;
        self.check_options()?;
        let seeds = match &self.dictionary {
            Some(path) => Seeds::Pairs(path.into()),
            None if self.rows.paired => Seeds::PairedRows,
            None => Seeds::None,
        };
        let (rows, backend) = (self.rows.options(config.max_vocab.get()), backend.clone());
        let aligner = Aligner { seeds, rows, backend, listener: console.listener(), ..Aligner::new(config) };
        aligner.check()?;
        let run = Run { options: self, aligner, console, started };
        match &self.target {
            _ if self.add => run.add(),
            Some(target) if self.more.is_empty() => run.pair(target),
            _ => run.several(),
        }
    }

    fn files(&self) -> Vec<&PathBuf> {
        [&self.source].into_iter().chain(&self.target).chain(&self.more).collect()
    }

    /// The files that describe one pair of spaces.
    fn lists(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.dictionary, &self.gold].into_iter().flatten().chain(self.rows.files())
    }

    fn inputs(&self) -> Vec<&Path> {
        self.files().into_iter().chain(self.lists()).map(PathBuf::as_path).collect()
    }

    fn check_options(&self) -> Result<()> {
        let (files, target) = (self.files().len(), self.rows.options(0).target);
        let is_one_pair = files + usize::from(self.add) == 2;
        let fault = if !is_one_pair && (self.lists().next().is_some() || self.rows.paired) {
            "--dictionary, --gold and the options for rows describe one pair of spaces; align two, then add each \
             other with --add"
        } else if self.add && (target.word_list.is_some() || target.frequencies.is_some()) {
            "with --add the target is the model's pivot, which is read as it was saved; drop the --target options"
        } else if !self.names.is_empty() && self.names.len() != files {
            "--names needs one name for each file, in their order"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault.into()))
    }

    fn labels(&self) -> Result<Vec<Label>> {
        let mut labels: Vec<Label> = self.files().into_iter().map(|file| Label::of(file)).collect();
        labels.iter_mut().zip(&self.names).for_each(|(label, name)| label.name = Some(name.clone()));
        if let ([source, target], false, true) = (&labels[..], self.add, self.names.is_empty()) {
            let Sides { source, target } = Label::of_pair(Sides::new(source.clone(), target.clone()));
            return Ok(vec![source, target]);
        }
        Label::check_names(labels.iter().map(name_of)).map(|()| labels)
    }

    /// Which of the files is the pivot.
    fn pivot_among(&self, labels: &[Label]) -> Result<usize> {
        let Some(pivot) = &self.pivot else { return Ok(labels.len() - 1) };
        let named = labels.iter().position(|label| name_of(label) == pivot);
        named.or(self.files().iter().position(|&file| file == Path::new(pivot))).ok_or_else(|| {
            let names = Vec::from_iter(labels.iter().map(name_of)).join(", ");
            Error::Invalid(format!("--pivot {pivot} is none of the spaces; they are {names}"))
        })
    }
}

/// An `align` whose options have been checked.
struct Run<'a> {
    options: &'a Align,
    aligner: Aligner,
    console: &'a Console,
    started: Instant,
}

impl Run<'_> {
    fn pair(&self, target: &Path) -> Result<u8> {
        let labels = self.options.labels()?;
        if self.options.pivot_among(&labels)? == 0 {
            return Err(Error::Invalid(
                "of two spaces the target is the pivot; swap the files, or give --pivot when you --add a third".into(),
            ));
        }
        let (place, rows) = (self.new_place()?, &self.aligner.rows);
        let source = self.read(&self.options.source, &labels[0], &rows.source)?;
        let target = self.read(target, &labels[1], &rows.target)?;
        self.job(source, &target, place, self.started)?.run(self.console)
    }

    fn several(&self) -> Result<u8> {
        let labels = self.options.labels()?;
        let (pivot, place) = (self.options.pivot_among(&labels)?, self.new_place()?);
        let mut inputs = self.read_all(&labels)?;
        let (pivot, first) = (inputs.remove(pivot), inputs.remove(0));
        let (mut several, name) = (Several::new(pivot.name()), first.name().to_owned());
        self.console.info(&format!("Aligning {name} with {}", pivot.name()));
        several.push(&name, self.job(first, &pivot, place, Instant::now())?.finish(self.console)?);
        drop(pivot);
        self.add_each(inputs, several)
    }

    fn add(&self) -> Result<u8> {
        let labels = self.options.labels()?;
        labels.iter().try_for_each(|label| self.vacancy(name_of(label)).map(drop))?;
        self.add_each(self.read_all(&labels)?, Several::new(self.folder()?.pivot()))
    }

    fn add_each(&self, inputs: Vec<Input>, mut several: Several) -> Result<u8> {
        for input in inputs {
            let name = input.name().to_owned();
            if interrupt_on_ctrl_c(self.console).is_raised() {
                self.console.warn(&format!("`{name}` is left out; add it later with --add"));
                continue;
            }
            let (started, vacancy) = (Instant::now(), self.vacancy(&name)?);
            self.console.info(&format!("Aligning {name} with {}", self.folder()?.pivot()));
            let pivot =
                Input { label: vacancy.pivot_label().clone(), space: vacancy.pivot().on(&self.aligner.backend) };
            several
                .push(&name, self.job(input, &pivot, Place::Added(Box::new(vacancy)), started)?.finish(self.console)?);
        }
        several.print(self.started, self.console)
    }

    fn new_place(&self) -> Result<Place> {
        Destination::new(&self.options.output, self.options.force, &self.options.inputs()).map(Place::New)
    }

    fn folder(&self) -> Result<Folder> {
        let folder = Folder::open(&self.options.output)?;
        self.options
            .pivot
            .iter()
            .filter(|_| self.options.add)
            .try_fold(folder, |folder, pivot| folder.with_pivot(pivot))
    }

    fn vacancy(&self, name: &str) -> Result<Vacancy> {
        self.folder()?.vacancy(name, self.options.force, &self.options.inputs())
    }

    fn read(&self, path: &Path, label: &Label, options: &LoadOptions) -> Result<Input> {
        Ok(Input { label: label.clone(), space: self.aligner.read(path.into(), name_of(label), options)? })
    }

    fn read_all(&self, labels: &[Label]) -> Result<Vec<Input>> {
        let files = self.options.files().into_iter().zip(labels);
        files.map(|(file, label)| self.read(file, label, &self.aligner.rows.source)).collect()
    }

    fn job(&self, source: Input, target: &Input, place: Place, started: Instant) -> Result<Job> {
        let (options, aligner) = (self.options, self.aligner.clone());
        let spaces = aligner.pair(source.space, target.space.clone())?;
        let vocabularies = Sides::new(spaces.source.vocabulary().as_ref(), spaces.target.vocabulary().as_ref());
        let read_gold = |path| Pairs::from(path).as_gold(vocabularies, spaces.seeds.as_ref(), &aligner.listener);
        let gold = options.gold.as_ref().map(read_gold).transpose()?;
        Ok(Job {
            spaces,
            labels: Sides::new(source.label, target.label.clone()),
            aligner,
            gold,
            place: Some(place),
            min_confidence: options.min_confidence,
            started,
        })
    }
}
