#![no_main]

use ubdi_fuzz::{
    input,
    parse::{self, delimited::Table, lists},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = parse::read_text(input(bytes), 1 << 20) else { return };
    Table::parse(&text).ok();
    lists::frequency_ranks(&text).ok();
    lists::word_list(&text, Some(3)).map(lists::without_counts).ok();
});
