use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::tensor::{Tensor, upload};

/// Random factors on the input of each layer of a network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    Off,
    /// The shares of the network's input and of its hidden units that are dropped.
    Dropout {
        input: f32,
        hidden: f32,
    },
    /// Normal factors with mean 1 and this deviation.
    Gaussian(f32),
}

impl Noise {
    /// A factor for each entry of `input`, unless all would be 1.
    pub(crate) fn factors(self, layer: usize, input: &Tensor, stream: &mut Stream) -> Option<Tensor> {
        let [rows, columns] = input.dims();
        let factors = match self {
            Self::Dropout { input, .. } if layer == 0 && input > 0.0 => dropout(input, rows * columns, stream),
            Self::Dropout { hidden, .. } if layer > 0 && hidden > 0.0 => dropout(hidden, rows * columns, stream),
            Self::Gaussian(deviation) if deviation > 0.0 => {
                (0..rows * columns).map(|_| 1.0 + deviation * random::normal(stream)).collect()
            }
            _ => return None,
        };
        Some(upload(factors, [rows, columns], input))
    }
}

/// Each entry takes 16 random bits, since drawing them is most of the cost.
fn dropout(rate: f32, count: usize, stream: &mut Stream) -> Vec<f32> {
    let (threshold, kept) = ((rate * 65536.0) as u16, (1.0 - rate).recip());
    let mut bits = vec![0u8; 2 * count];
    stream.fill(&mut bits[..]);
    bits.as_chunks().0.iter().map(|&draw| if u16::from_le_bytes(draw) < threshold { 0.0 } else { kept }).collect()
}
