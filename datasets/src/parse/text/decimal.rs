//! The short decimals that nearly all vector files hold, read eight digits at a time and with no branch on their length.

const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The number that `text` starts with, correctly rounded, and its length.
#[inline]
pub fn leading_number(text: &[u8]) -> Option<(f32, usize)> {
    text.first_chunk().and_then(short_decimal).or_else(|| fast_float2::parse_partial(text).ok())
}

/// A minus or none, one digit, a point, up to 14 digits, and a blank.
#[inline]
fn short_decimal(text: &[u8; 20]) -> Option<(f32, usize)> {
    let sign = usize::from(text[0] == b'-');
    let units = u64::from(text[sign].wrapping_sub(b'0'));
    if units > 9 || text[sign + 1] != b'.' {
        return None;
    }
    let (fraction, mut places) = digits(&text[sign + 2..]);
    let mut scale = POWERS_OF_TEN[places];
    let mut whole = units * scale + fraction;
    if places == 8 {
        let (more, further) = digits(&text[sign + 10..]);
        whole = whole * POWERS_OF_TEN[further] + more;
        scale *= POWERS_OF_TEN[further];
        places += further;
    }
    let length = sign + 2 + places;
    if places > 14 || !matches!(text[length], b' ' | b'\t') {
        return None;
    }
    // Both are exact in an f64, so the quotient is correctly rounded. Rounding it again can go wrong only if it lies
    // halfway between two f32.
    let quotient = whole as i64 as f64 / scale as i64 as f64;
    let is_halfway = quotient.to_bits() & ((1 << 29) - 1) == 1 << 28;
    (!is_halfway).then(|| (f32::from_bits((quotient as f32).to_bits() | (sign as u32) << 31), length))
}

/// The value of the digits, at most eight, that `text` starts with, and how many they are.
#[inline]
fn digits(text: &[u8]) -> (u64, usize) {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let bytes = u64::from_le_bytes(*text.first_chunk().expect("eight bytes are left")) ^ (EACH_BYTE * 0x30);
    let above_nine = (bytes.wrapping_add(EACH_BYTE * 0x76) | bytes) & (EACH_BYTE * 0x80);
    let count = above_nine.trailing_zeros() / 8;
    let ones = bytes.unbounded_shl(64 - 8 * count);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}
