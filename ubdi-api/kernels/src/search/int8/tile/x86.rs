use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Comparison, Operands, PANEL, STRIP, StripScores};

#[target_feature(enable = "avx2")]
pub fn score_avx2(Operands { x, y, x_offsets, y_offsets }: Operands, scores: &mut StripScores) {
    let mut sums = [cast::<_, [__m256i; 2]>(*y_offsets); STRIP];
    for (x, y) in x.iter().zip(y.as_chunks::<{ 2 * PANEL }>().0) {
        let y: [__m256i; 2] = cast(*y);
        for row in 0..STRIP {
            let x = _mm256_set1_epi32(i32::from_ne_bytes(x[row]));
            for half in 0..2 {
                sums[row][half] = _mm256_add_epi16(sums[row][half], _mm256_maddubs_epi16(x, y[half]));
            }
        }
    }
    for row in 0..STRIP {
        let offset = _mm256_set1_epi16(x_offsets[row]);
        scores[row] = cast([_mm256_add_epi16(sums[row][0], offset), _mm256_add_epi16(sums[row][1], offset)]);
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub fn score_vnni(Operands { x, y, x_offsets, y_offsets }: Operands, scores: &mut StripScores) {
    let mut sums = [[_mm512_setzero_si512(); 2]; STRIP];
    for (x, y) in x.iter().zip(y.as_chunks::<{ 4 * PANEL }>().0) {
        let y = load_pair(y);
        for row in 0..STRIP {
            let x = _mm512_set1_epi32(i32::from_ne_bytes(x[row]));
            for half in 0..2 {
                sums[row][half] = _mm512_dpbusd_epi32(sums[row][half], x, y[half]);
            }
        }
    }
    let y_offsets: [__m256i; 2] = cast(*y_offsets);
    for row in 0..STRIP {
        let x_offset = _mm256_set1_epi16(x_offsets[row]);
        let finish = |half: usize| {
            _mm256_add_epi16(_mm512_cvtepi32_epi16(sums[row][half]), _mm256_add_epi16(x_offset, y_offsets[half]))
        };
        scores[row] = cast([finish(0), finish(1)]);
    }
}

#[inline(always)]
fn load_pair(bytes: &[i8; 4 * PANEL]) -> [__m512i; 2] {
    // SAFETY: both types are 128 bytes, and every pattern of bits is a valid vector.
    unsafe { std::mem::transmute(*bytes) }
}

#[target_feature(enable = "avx2")]
pub fn compare<'a>(rows: impl Iterator<Item = Comparison<'a>>, column_floors: &[i16; PANEL]) {
    let above = |scores: [__m256i; 2], floors: [__m256i; 2]| {
        let bytes =
            _mm256_packs_epi16(_mm256_cmpgt_epi16(scores[0], floors[0]), _mm256_cmpgt_epi16(scores[1], floors[1]));
        // Packing works within each half of a register, so the middle quarters come out swapped.
        _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes)) as u32
    };
    let column_floors = cast(*column_floors);
    for ((scores, &floor), (for_row, for_columns)) in rows {
        let scores = cast(*scores);
        (*for_row, *for_columns) = (above(scores, [_mm256_set1_epi16(floor); 2]), above(scores, column_floors));
    }
}
