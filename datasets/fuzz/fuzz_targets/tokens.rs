#![no_main]

use ubdi_fuzz::parse::tokens;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = str::from_utf8(bytes) else { return };
    tokens::from_json(text).ok();
    tokens::from_lines(text).ok();
});
