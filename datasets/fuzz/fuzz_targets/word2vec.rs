#![no_main]

use ubdi_fuzz::{drain, input, parse::word2vec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    word2vec::is_word2vec(bytes, false);
    drain(word2vec::Word2vecRows::open(input(bytes)));
});
