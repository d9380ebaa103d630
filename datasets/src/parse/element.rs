use half::{bf16, f16};

/// How a little-endian number is stored.
#[derive(Clone, Copy, Debug)]
pub enum Element {
    F16,
    Bf16,
    F32,
    F64,
}

impl Element {
    pub fn bytes(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// Appends the numbers in `bytes` to `values`.
    pub fn decode(self, bytes: &[u8], values: &mut Vec<f32>) {
        fn each<const N: usize>(bytes: &[u8], values: &mut Vec<f32>, number: impl Fn([u8; N]) -> f32) {
            values.extend(bytes.as_chunks().0.iter().copied().map(number));
        }
        match self {
            Self::F16 => each(bytes, values, |number| f16::from_le_bytes(number).to_f32_const()),
            Self::Bf16 => each(bytes, values, |number| bf16::from_le_bytes(number).to_f32()),
            Self::F32 => each(bytes, values, f32::from_le_bytes),
            Self::F64 => each(bytes, values, |number| f64::from_le_bytes(number) as f32),
        }
    }
}
