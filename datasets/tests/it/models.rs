use half::{bf16, f16};
use safetensors::Dtype;
use serde_json::{Value, json};

use crate::support::{Folder, assert_refused, load, safetensors};

/// Weights whose token table has the number of each row in that row.
fn weights(table: &str, dtype: Dtype) -> Vec<u8> {
    let encode = |value: f32| match dtype {
        Dtype::F16 => f16::from_f32(value).to_le_bytes().to_vec(),
        Dtype::BF16 => bf16::from_f32(value).to_le_bytes().to_vec(),
        _ => value.to_le_bytes().to_vec(),
    };
    let rows = (0..8).flat_map(|row| [row as f32, -0.5]).flat_map(encode).collect();
    safetensors(&[("a.position_embedding.weight", Dtype::F32, [9, 2], vec![0; 72]), (table, dtype, [8, 2], rows)])
}

fn by_row(tokens: &[&str]) -> Value {
    tokens.iter().enumerate().rev().map(|(row, token)| (token.to_string(), json!(row))).collect()
}

#[test]
fn each_kind_of_vocabulary_gives_its_whole_words_in_token_order() {
    let word_piece = ["[CLS]", "the", "##ing", "a", "été", "b2", "हिन्दी"];
    let byte_level = ["<|end|>", "Ġthe", "ing", "Ġa", "ĠÃ©tÃ©", "ĠabÃ", "Ġà¤¹à¤¿à¤¨à¥įà¤¦à¥Ģ"];
    let metaspace = ["<unk>", "▁the", "ing", "▁a", "▁été", "▁▁", "▁हिन्दी"];
    let model = |model: Value| ("tokenizer.json", json!({ "model": model }).to_string());
    let vocabularies = [
        model(json!({ "type": "WordPiece", "continuing_subword_prefix": "##", "vocab": by_row(&word_piece) })),
        model(json!({ "type": "BPE", "continuing_subword_prefix": "", "vocab": by_row(&byte_level) })),
        model(json!({ "type": "BPE", "vocab": by_row(&metaspace) })),
        model(json!({ "type": "Unigram", "vocab": metaspace.map(|token| json!([token, -1.5])) })),
        ("vocab.txt", word_piece.join("\n")),
        ("vocab.json", by_row(&byte_level).to_string()),
    ];
    let tables = [
        ("bert.embeddings.word_embeddings.weight", Dtype::F32),
        ("wte.weight", Dtype::F16),
        ("shared.weight", Dtype::BF16),
    ];
    for ((name, vocabulary), (table, dtype)) in vocabularies.iter().zip(tables.iter().cycle()) {
        let folder = Folder::new();
        folder.write(name, vocabulary);
        folder.write("model.safetensors", weights(table, *dtype));
        let space = load(folder.path("")).unwrap();
        assert_eq!(space.words(), ["the", "été", "हिन्दी"], "{vocabulary}");
        assert_eq!(space.vectors().values(), [1.0, -0.5, 4.0, -0.5, 6.0, -0.5]);
    }
}

#[test]
fn only_the_shard_with_the_token_table_is_needed() {
    let folder = Folder::new();
    assert_refused(load(folder.path("")), "tokenizer.json");
    folder.write("vocab.txt", "[PAD]\nthe\n");
    assert_refused(load(folder.path("")), "model.safetensors");
    folder.write("two.safetensors", weights("model.embed_tokens.weight", Dtype::BF16));
    let with_table_in = |shard: &str| {
        let index =
            json!({ "weight_map": { "lm_head.weight": "one.safetensors", "model.embed_tokens.weight": shard } });
        folder.write("model.safetensors.index.json", index.to_string());
        load(folder.path(""))
    };
    assert_eq!(with_table_in("two.safetensors").unwrap().vectors().values(), [1.0, -0.5]);
    assert_refused(with_table_in("../two.safetensors"), "not the name of a file");
    folder.write("vocab.txt", "word\n".repeat(9));
    assert_refused(with_table_in("two.safetensors"), "more tokens than");
}
