//! One side of a model as a safetensors file.

use std::{
    io,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use safetensors::Dtype;
use serde::{Deserialize, Serialize};
use ubdi_api::{
    Backend, Matrix, RowOrder, Step, Transform, Vocabulary,
    kernels::{Neighbour, Neighbours},
};

use super::{
    Label, Landing, Side, scan,
    side::Stored,
    tensors::{self, Entry, StoredMatrix, Tensors},
};

/// What the manifest says of a side.
#[derive(Serialize, Deserialize)]
pub(super) struct Layout {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Step `i` takes its numbers, if it has any, from the tensor `step.i`.
    steps: Vec<StepKind>,
    most_frequent_first: bool,
    spelled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    subwords: Option<PathBuf>,
    /// The files of another pair that hold the words and `vectors`, without their endings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored_in: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StepKind {
    Subtract,
    Multiply,
    Normalize,
}

impl Layout {
    pub fn of(side: &Side, stored_in: Option<String>) -> Self {
        let kind = |step: &Step| match step {
            Step::Subtract(_) => StepKind::Subtract,
            Step::Multiply(_) => StepKind::Multiply,
            Step::Normalize => StepKind::Normalize,
        };
        Self {
            name: side.label.name.clone(),
            steps: side.transform.steps().iter().map(kind).collect(),
            most_frequent_first: side.vocabulary.order() == RowOrder::Frequency,
            spelled: side.vocabulary.is_spelled(),
            subwords: side.label.subwords.clone(),
            stored_in,
        }
    }
}

/// Gives `write` the pieces of the file, which borrow the vectors.
pub(super) fn encode<R>(
    side: &Side,
    matches: &Neighbours,
    landing: &Landing,
    with_vectors: bool,
    write: impl FnOnce(&[&[u8]]) -> io::Result<R>,
) -> io::Result<R> {
    fn vector<'a>(name: &str, values: &'a [f32]) -> Entry<'a> {
        (name.to_owned(), Dtype::F32, vec![values.len()], bytemuck::cast_slice(values))
    }
    fn matrix<'a>(name: &str, matrix: &'a Matrix) -> Entry<'a> {
        (name.to_owned(), Dtype::F32, matrix.shape().to_vec(), bytemuck::cast_slice(matrix.values()))
    }
    let (rows, scores): (Vec<u32>, _) = matches.iter().flatten().map(|best| (best.index() as u32, best.score)).unzip();
    let scores = Matrix::new(matches.len(), matches[0].len(), scores);
    let lengths = scan::lengths(side.space());
    let mut tensors = vec![
        vector("penalties", &side.penalties),
        matrix("lengths", &lengths),
        ("matches".to_owned(), Dtype::U32, scores.shape().to_vec(), bytemuck::cast_slice(&rows)),
        matrix("scores", &scores),
        vector("landing.centre", &landing.centre),
        matrix("landing.matrix", &landing.matrix),
        vector("landing.scale", std::slice::from_ref(&landing.scale)),
        vector("landing.offset", &landing.offset),
    ];
    tensors.extend(with_vectors.then(|| matrix("vectors", side.space().raw_vectors())));
    for (position, step) in side.transform.steps().iter().enumerate() {
        let name = &format!("step.{position}");
        match step {
            Step::Subtract(offset) => tensors.push(vector(name, offset)),
            Step::Multiply(map) => tensors.push(matrix(name, map)),
            Step::Normalize => {}
        }
    }
    let header = tensors::header(&tensors)?;
    write(&Vec::from_iter([header.as_slice()].into_iter().chain(tensors.iter().map(|&(.., bytes)| bytes))))
}

/// Leaves the vectors in their file. Format 1 has no lengths, matches or landing.
pub(super) fn decode(
    file: &Tensors,
    layout: &Layout,
    (words, vectors): (Vec<String>, StoredMatrix),
    format_version: u64,
) -> io::Result<(Side, Option<Landing>)> {
    let step = |(position, kind): (usize, &StepKind)| match kind {
        StepKind::Subtract => file.vector(&format!("step.{position}")).map(Step::Subtract),
        StepKind::Multiply => file.matrix(&format!("step.{position}")).map(Step::Multiply),
        StepKind::Normalize => Ok(Step::Normalize),
    };
    let transform: Transform = layout.steps.iter().enumerate().map(step).collect::<Result<_, _>>()?;
    let ([rows, width], penalties) = (vectors.shape, file.vector("penalties")?);
    fit([rows, penalties.len()] == [words.len(); 2] && rows * width > 0 && transform.output_width(width).is_some())?;

    let (mut lengths, mut matches, mut landing) = (None, OnceLock::new(), None);
    if format_version > 1 {
        let normalising = transform.steps().iter().filter(|&step| *step == Step::Normalize).count();
        fit(lengths.insert(file.matrix("lengths")?).shape() == [rows, normalising] && normalising > 0)?;
        matches = decode_matches(file, rows)?.into();
        landing = Some(decode_landing(file, width)?);
    }
    let vocabulary = if layout.spelled { Vocabulary::new(words) } else { Vocabulary::numbered(rows) };
    let order = if layout.most_frequent_first { RowOrder::Frequency } else { RowOrder::Arbitrary };
    let side = Side {
        label: Label { name: layout.name.clone(), subwords: layout.subwords.clone() },
        vocabulary: Arc::new(vocabulary.with_order(order)),
        width,
        transform,
        penalties,
        matches,
        held: Arc::default(),
        stored: Some(Stored { vectors, lengths }),
        backend: Backend::cpu(),
    };
    Ok((side, landing))
}

fn decode_matches(file: &Tensors, words: usize) -> io::Result<Neighbours> {
    let ((shape, rows), scores) = (file.read::<u32, 2>("matches", Dtype::U32)?, file.matrix("scores")?);
    fit(shape == scores.shape() && shape[0] == words && shape[1] > 0)?;
    let found = rows.iter().zip(scores.values()).map(|(&row, &score)| Neighbour::new(row as usize, score));
    Ok(Vec::from_iter(found).chunks(shape[1]).collect())
}

fn decode_landing(file: &Tensors, width: usize) -> io::Result<Landing> {
    let (centre, matrix) = (file.vector("landing.centre")?, file.matrix("landing.matrix")?);
    let (scale, offset) = (file.vector("landing.scale")?, file.vector("landing.offset")?);
    fit(centre.len() == width && matrix.shape() == [width, offset.len()] && scale.len() == 1)?;
    Ok(Landing { centre, matrix, scale: scale[0], offset })
}

fn fit(shapes_agree: bool) -> io::Result<()> {
    if shapes_agree { Ok(()) } else { Err(io::Error::other("its words, vectors and steps do not fit together")) }
}
