//! Loops over slices, written so that the compiler vectorises them.

/// Runs `work` compiled for the widest vectors of this processor.
///
/// Only code that is inlined gains, so pass an `#[inline(always)]` closure that holds a whole
/// loop. Results are the same on every processor, since Rust never reorders float arithmetic.
#[inline]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    debug_assert_eq!(a.len(), b.len());
    let (wide, a, b) = lane_sums::<32>(a, b);
    let (narrow, a, b) = lane_sums::<4>(a, b);
    let eight: [f32; 8] = std::array::from_fn(|i| (wide[i] + wide[i + 8]) + (wide[i + 16] + wide[i + 24]));
    let four: [f32; 4] = std::array::from_fn(|i| eight[i] + eight[i + 4] + narrow[i]);
    let rest: f32 = a.iter().zip(b).map(|(a, b)| a * b).sum();
    (four[0] + four[2]) + (four[1] + four[3]) + rest
}

/// Sums of products in `N` independent lanes, and the entries left over.
#[inline(always)]
fn lane_sums<'a, const N: usize>(a: &'a [f32], b: &'a [f32]) -> ([f32; N], &'a [f32], &'a [f32]) {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<N>(), b.as_chunks::<N>());
    let mut sums = [0.0; N];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..N {
            sums[lane] += a[lane] * b[lane];
        }
    }
    (sums, a_rest, b_rest)
}

#[inline(always)]
pub fn norm(a: &[f32]) -> f32 {
    dot(a, a).sqrt()
}

/// `sum += weight * values`
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], weight: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += weight * value;
    }
}

/// Scales to unit length. A zero vector stays zero.
#[inline(always)]
pub fn normalize(values: &mut [f32]) {
    let length = norm(values);
    if length.is_normal() && length > 1e-15 {
        let inverse = 1.0 / length;
        values.iter_mut().for_each(|value| *value *= inverse);
    } else if values.iter().any(|&value| value != 0.0) {
        // The squares left the range of f32.
        let length = values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
        values.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
    }
}

/// The mean, summed in f64; zero if there are no values.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0usize), |(sum, count), value| (sum + f64::from(value), count + 1));
    sum / count.max(1) as f64
}

/// `e^x` for `x` in [−87, 87]. The standard library's does not vectorise.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2²³ leaves the nearest integer in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let rounded = x * std::f32::consts::LOG2_E + ROUND;
    let r = x - (rounded - ROUND) * std::f32::consts::LN_2;
    let series =
        (1.0 + r) + r * r * ((0.5 + r * (1.0 / 6.0)) + r * r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// An integer that orders as `value` does.
#[inline(always)]
pub(crate) const fn key(value: f32) -> i32 {
    flip_negative(value.to_bits() as i32)
}

#[inline(always)]
pub(crate) const fn from_key(key: i32) -> f32 {
    f32::from_bits(flip_negative(key) as u32)
}

#[inline(always)]
const fn flip_negative(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}
