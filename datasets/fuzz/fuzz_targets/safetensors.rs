#![no_main]

use ubdi_fuzz::{drain_matrix, input, parse::tensors};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = input(bytes);
    drain_matrix(tensors::layout(&mut input), input);
});
