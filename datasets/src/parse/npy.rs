//! The header of NumPy's `.npy`.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::{Element, Result, excerpt, matrix::Layout};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const HEADER_BYTES: usize = 10_000;
const FLOATS_ONLY: &str = "save a matrix of float16, float32 or float64";

/// Reads the header of a file that starts with `head`.
pub fn layout(head: &[u8], input: &mut impl Read) -> Result<Layout> {
    check_header(head)?;
    let header = NpyHeader::from_reader(input)
        .map_err(|error| format!("the header is damaged: {}", excerpt(error.to_string())))?;
    let dtype = header.dtype();
    let unreadable = || format!("the array holds {}; {FLOATS_ONLY}", excerpt(dtype.descr()));
    let DType::Plain(number) = &dtype else { return Err(unreadable().into()) };
    let element = match (number.type_char(), number.size_field()) {
        (TypeChar::Float, 2) => Element::F16,
        (TypeChar::Float, 4) => Element::F32,
        (TypeChar::Float, 8) => Element::F64,
        _ => return Err(unreadable().into()),
    };
    let (big_endian, by_column) = (number.endianness() == Endianness::Big, header.order() == Order::Fortran);
    Ok(Layout { big_endian, by_column, ..Layout::new(header.shape(), element)? })
}

/// npyz allocates the length that a header claims, and its time doubles with each nested bracket.
fn check_header(head: &[u8]) -> Result<()> {
    let (length, rest) = match head.get(MAGIC.len()..) {
        Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]) as usize, rest),
        Some([_, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        _ => (usize::MAX, head),
    };
    let text = rest.get(..length).filter(|_| length <= HEADER_BYTES).ok_or("the header is damaged or cut short")?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err(format!("the array holds records; {FLOATS_ONLY}").into());
    }
    Ok(())
}
