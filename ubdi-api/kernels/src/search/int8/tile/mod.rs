//! The innermost loops, one for each instruction set. All give the same integers.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;

/// Rows whose sums stay in registers together.
pub const STRIP: usize = 6;
/// Columns whose sums stay in registers together.
pub const PANEL: usize = 32;
/// Rows that one thread takes at a time. A multiple of `STRIP` and of `PANEL`, and below 256.
pub const BLOCK_ROWS: usize = 192;

pub type Scores = [[i16; PANEL]; BLOCK_ROWS];
type StripScores = [[i16; PANEL]; STRIP];

/// A strip of rows and a panel of columns, as `pack` lays them out.
pub struct Operands<'a> {
    pub x: &'a [[[u8; 4]; STRIP]],
    pub y: &'a [i8],
    pub x_offsets: &'a [i16; STRIP],
    pub y_offsets: &'a [i16; PANEL],
}

/// The instructions that the int8 search runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Avx512Vnni,
    Avx2,
    /// Arm's NEON with the dot-product extension.
    Neon,
    /// Plain Rust, vectorised by the compiler.
    Portable,
}

impl InstructionSet {
    /// Every set, the fastest first.
    pub const ALL: [Self; 4] = [Self::Avx512Vnni, Self::Avx2, Self::Neon, Self::Portable];

    /// The sets that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|set| set.is_available())
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512Vnni => "avx512-vnni",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni => is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("dotprod"),
            _ => self == Self::Portable,
        }
    }

    /// Coordinates that one lane multiplies and adds in one step.
    pub(super) fn group(self) -> usize {
        match self {
            Self::Avx2 | Self::Portable => 2,
            Self::Avx512Vnni | Self::Neon => 4,
        }
    }

    /// What is added to each coordinate of x, since x86 multiplies unsigned by signed bytes.
    pub(super) fn x_bias(self) -> u8 {
        match self {
            Self::Avx512Vnni | Self::Avx2 => 128,
            Self::Neon | Self::Portable => 0,
        }
    }

    /// Dot products plus offsets, modulo 2¹⁶.
    pub(super) fn score(self, operands: Operands, scores: &mut StripScores) {
        assert!(self.is_available());
        match self {
            // SAFETY: the processor has these instructions, as asserted above.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni => unsafe { x86::score_vnni(operands, scores) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => unsafe { x86::score_avx2(operands, scores) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Self::Neon => unsafe { neon::score(operands, scores) },
            _ => score_portable(operands, scores),
        }
    }

    /// For each row, one bit a column: whether the score exceeds the row's floor, and the column's.
    pub(super) fn compare(
        self,
        scores: &[[i16; PANEL]],
        row_floors: &[i16],
        column_floors: &[i16; PANEL],
        for_rows: &mut [u32],
        for_columns: &mut [u32],
    ) {
        assert!(self.is_available());
        let rows = scores.iter().zip(row_floors).zip(for_rows.iter_mut().zip(for_columns));
        match self {
            // SAFETY: the processor has one of these sets, and AVX-512 implies AVX2.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni | Self::Avx2 => unsafe { x86::compare(rows, column_floors) },
            // SAFETY: the processor has NEON, as asserted above.
            #[cfg(target_arch = "aarch64")]
            Self::Neon => unsafe { neon::compare(rows, column_floors) },
            _ => compare_portable(rows, column_floors),
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A row's scores and floor, and the two masks to fill.
type Comparison<'a> = ((&'a [i16; PANEL], &'a i16), (&'a mut u32, &'a mut u32));

fn score_portable(Operands { x, y, x_offsets, y_offsets }: Operands, scores: &mut StripScores) {
    *scores = x_offsets.map(|x_offset| y_offsets.map(|y_offset| x_offset.wrapping_add(y_offset)));
    for (x, y) in x.iter().zip(y.as_chunks::<2>().0.as_chunks::<PANEL>().0) {
        let (first, second) = (y.map(|pair| i16::from(pair[0])), y.map(|pair| i16::from(pair[1])));
        for (sums, x) in scores.iter_mut().zip(x) {
            let (a, b) = (i16::from(x[0] as i8), i16::from(x[1] as i8));
            for lane in 0..PANEL {
                sums[lane] = sums[lane].wrapping_add(a * first[lane]).wrapping_add(b * second[lane]);
            }
        }
    }
}

fn compare_portable<'a>(rows: impl Iterator<Item = Comparison<'a>>, column_floors: &[i16; PANEL]) {
    let above = |scores: &[i16; PANEL], floors: &[i16; PANEL]| {
        (0..PANEL).fold(0, |mask, lane| mask | u32::from(scores[lane] > floors[lane]) << lane)
    };
    for ((scores, &floor), (for_row, for_columns)) in rows {
        (*for_row, *for_columns) = (above(scores, &[floor; PANEL]), above(scores, column_floors));
    }
}
