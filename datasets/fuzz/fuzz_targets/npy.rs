#![no_main]

use ubdi_fuzz::{drain_matrix, input, parse::npy};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = input(bytes);
    drain_matrix(npy::layout(bytes, &mut input), input);
});
