//! The header of a safetensors file.

use std::io::Read;

use safetensors::{Dtype, tensor::Metadata};

use super::{Element, Result, excerpt, matrix::Layout};

/// The format's own limit.
const HEADER_BYTES: u64 = 100_000_000;

/// How the names of token tables end, the surest first.
const TABLE_NAMES: [&str; 13] = [
    "word_embeddings.weight",
    "wte.weight",
    "shared.weight",
    "embed_tokens.weight",
    "tok_embeddings.weight",
    "embed_in.weight",
    "token_embedding.weight",
    "word_embedding.weight",
    "tokens_embed.weight",
    "embedding.weight",
    "embeddings.weight",
    "embeddings",
    "vectors",
];

pub fn is_safetensors(head: &[u8]) -> bool {
    matches!(head, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

/// The tensor that holds a vector for each token, judged by its name.
pub fn token_table<'a>(names: &[&'a str]) -> Option<&'a str> {
    let ends_in =
        |name: &str, end| name.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('.'));
    TABLE_NAMES
        .iter()
        .find_map(|&end| names.iter().copied().filter(|name| ends_in(name, end)).min_by_key(|name| (name.len(), *name)))
}

/// Reads the header, and finds the only matrix or else the token table.
pub fn layout(input: &mut impl Read) -> Result<Layout> {
    let (mut length, mut json) = ([0; 8], Vec::new());
    input.read_exact(&mut length).map_err(|_| "the header is cut short")?;
    let length = u64::from_le_bytes(length);
    if length > HEADER_BYTES {
        return Err(format!("the header claims {length} bytes, and the limit is {HEADER_BYTES}").into());
    }
    input.take(length).read_to_end(&mut json)?;
    let metadata: Metadata =
        serde_json::from_slice(&json).map_err(|error| format!("the header is damaged: {error}"))?;
    let tensors = metadata.tensors();
    let mut matrices: Vec<&str> =
        tensors.iter().filter(|(_, info)| info.shape.len() == 2).map(|(name, _)| &**name).collect();
    matrices.sort_unstable();
    let name = match matrices[..] {
        [] => return Err("the file holds no matrix".into()),
        [only] => only,
        [first, second, ..] => token_table(&matrices).ok_or_else(|| {
            let (count, first, second) = (matrices.len(), excerpt(first), excerpt(second));
            format!("the file holds {count} matrices, such as {first} and {second}; name the one to read `vectors`")
        })?,
    };
    let info = tensors[name];
    let element = match info.dtype {
        Dtype::F16 => Element::F16,
        Dtype::BF16 => Element::Bf16,
        Dtype::F32 => Element::F32,
        Dtype::F64 => Element::F64,
        other => return Err(format!("{} holds {other}; save it as F16, BF16, F32 or F64", excerpt(name)).into()),
    };
    let shape: Vec<u64> = info.shape.iter().map(|&size| size as u64).collect();
    Ok(Layout { offset: info.data_offsets.0 as u64, ..Layout::new(&shape, element)? })
}
