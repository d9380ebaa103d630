#![no_main]

use ubdi_fuzz::{drain, input, parse::text::TextRows};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drain(TextRows::open(input(bytes)));
});
