/// Keeps the logs of the very first ranks, which vary most between corpora, from standing apart.
const RANK_OFFSET: f32 = 30.0;

/// How rare a row's word is, where [rows are in frequency order](crate::RowOrder::Frequency).
pub fn log_rank(row: usize) -> f32 {
    (row as f32 + RANK_OFFSET).ln()
}
