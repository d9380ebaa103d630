#![no_main]

use ubdi_fuzz::{drain, parse::fasttext::FastTextRows};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for asked in [None, Some(vec!["zebras".into(), "猫".into()])] {
        drain(FastTextRows::open(std::io::Cursor::new(bytes), asked));
    }
});
