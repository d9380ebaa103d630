//! One side of a model as a safetensors file: its vectors as loaded, its penalties and its steps.

use std::io;

use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use ubdi_api::{Matrix, RowOrder, Space, Step, Transform, Vocabulary};

use super::Side;

const _: () = assert!(cfg!(target_endian = "little"), "safetensors are little-endian");

/// What the manifest says of a side.
#[derive(Serialize, Deserialize)]
pub(super) struct Layout {
    /// Step `i` takes its numbers, if it has any, from the tensor `step.i`.
    steps: Vec<StepKind>,
    most_frequent_first: bool,
    spelled: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StepKind {
    Subtract,
    Multiply,
    Normalize,
}

impl Layout {
    pub fn of(side: &Side) -> Self {
        let kind = |step: &Step| match step {
            Step::Subtract(_) => StepKind::Subtract,
            Step::Multiply(_) => StepKind::Multiply,
            Step::Normalize => StepKind::Normalize,
        };
        let vocabulary = side.space.vocabulary();
        Self {
            steps: side.space.transform().steps().iter().map(kind).collect(),
            most_frequent_first: vocabulary.order() == RowOrder::Frequency,
            spelled: vocabulary.is_spelled(),
        }
    }
}

pub(super) fn encode(side: &Side) -> io::Result<Vec<u8>> {
    let raw = side.space.raw_vectors();
    let mut tensors = vec![
        ("vectors".to_owned(), raw.shape().to_vec(), raw.values()),
        ("penalties".to_owned(), vec![side.penalties.len()], &side.penalties),
    ];
    for (position, step) in side.space.transform().steps().iter().enumerate() {
        let name = format!("step.{position}");
        match step {
            Step::Subtract(offset) => tensors.push((name, vec![offset.len()], offset)),
            Step::Multiply(matrix) => tensors.push((name, matrix.shape().to_vec(), matrix.values())),
            Step::Normalize => {}
        }
    }
    let views = tensors
        .into_iter()
        .map(|(name, shape, values)| Ok((name, TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(values))?)));
    views.collect::<Result<Vec<_>, _>>().and_then(|views| safetensors::serialize(views, None)).map_err(io::Error::other)
}

pub(super) fn decode(bytes: &[u8], layout: &Layout, words: Vec<String>) -> Result<Side, String> {
    let file = SafeTensors::deserialize(bytes).map_err(|error| error.to_string())?;
    let tensor = |name: &str, rank: usize| {
        let view = file.tensor(name).ok().filter(|view| view.dtype() == Dtype::F32 && view.shape().len() == rank);
        let view = view.ok_or_else(|| format!("there is no tensor `{name}` of rank {rank}"))?;
        Ok::<_, String>((
            view.shape().to_vec(),
            view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        ))
    };
    let matrix = |name: &str| tensor(name, 2).map(|(shape, values)| Matrix::new(shape[0], shape[1], values));
    let step = |(position, kind): (usize, &StepKind)| match kind {
        StepKind::Subtract => tensor(&format!("step.{position}"), 1).map(|(_, offset)| Step::Subtract(offset)),
        StepKind::Multiply => matrix(&format!("step.{position}")).map(Step::Multiply),
        StepKind::Normalize => Ok(Step::Normalize),
    };
    let transform: Transform = layout.steps.iter().enumerate().map(step).collect::<Result<_, _>>()?;
    let (vectors, (_, penalties)) = (matrix("vectors")?, tensor("penalties", 1)?);
    if [vectors.rows(), penalties.len()] != [words.len(); 2] || transform.output_width(vectors.columns()).is_none() {
        return Err("its words, vectors and steps do not fit together".into());
    }
    let vocabulary = if layout.spelled { Vocabulary::new(words) } else { Vocabulary::numbered(words.len()) };
    let order = if layout.most_frequent_first { RowOrder::Frequency } else { RowOrder::Arbitrary };
    Ok(Side { space: Space::new(vocabulary.with_order(order), vectors).under(transform), penalties })
}
