use std::arch::{aarch64::*, asm};

use super::{Comparison, Operands, PANEL, STRIP, StripScores};

/// Adds four products of bytes to each lane. The intrinsic for this is not stable yet.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_dots(mut sums: int32x4_t, x: int32x4_t, y: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches these three registers alone.
    unsafe {
        asm!("sdot {0:v}.4s, {1:v}.16b, {2:v}.16b", inout(vreg) sums, in(vreg) x, in(vreg) y, options(pure, nomem, nostack));
    }
    sums
}

#[target_feature(enable = "neon,dotprod")]
pub fn score(Operands { x, y, x_offsets, y_offsets }: Operands, scores: &mut StripScores) {
    // Half a panel at a time fills 24 of the 32 registers.
    for half in 0..2 {
        let mut sums = [[vdupq_n_s32(0); 4]; STRIP];
        for (x, y) in x.iter().zip(y.as_chunks::<{ 4 * PANEL }>().0) {
            // SAFETY: a step holds 128 bytes, and this reads one half of them.
            let y = unsafe { vld1q_s8_x4(y[64 * half..].as_ptr()) };
            for row in 0..STRIP {
                let x = vdupq_n_s32(i32::from_ne_bytes(x[row]));
                let [a, b, c, d] = sums[row];
                sums[row] = [add_dots(a, x, y.0), add_dots(b, x, y.1), add_dots(c, x, y.2), add_dots(d, x, y.3)];
            }
        }
        for row in 0..STRIP {
            let sums: [i32; 16] = bytemuck::cast(sums[row]);
            for (lane, sum) in (16 * half..).zip(sums) {
                scores[row][lane] = (sum as i16).wrapping_add(x_offsets[row]).wrapping_add(y_offsets[lane]);
            }
        }
    }
}

#[target_feature(enable = "neon")]
pub fn compare<'a>(rows: impl Iterator<Item = Comparison<'a>>, column_floors: &[i16; PANEL]) {
    let bits: uint16x8_t = bytemuck::cast([1u16, 2, 4, 8, 16, 32, 64, 128]);
    let above = |scores: [int16x8_t; 4], floors: [int16x8_t; 4]| {
        let byte = |part: usize| u32::from(vaddvq_u16(vandq_u16(vcgtq_s16(scores[part], floors[part]), bits)));
        byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24
    };
    let column_floors = bytemuck::cast(*column_floors);
    for ((scores, &floor), (for_row, for_columns)) in rows {
        let scores = bytemuck::cast(*scores);
        (*for_row, *for_columns) = (above(scores, [vdupq_n_s16(floor); 4]), above(scores, column_floors));
    }
}
