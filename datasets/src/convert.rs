use std::path::Path;

use crate::{
    Converted, Error, LoadOptions, Notify, VectorReader, VectorWriter, load_space, save_space, write::format_of,
};

/// Copies a source to a file of another format, a block at a time unless the words are to be reordered.
pub fn convert(source: &Path, path: &Path, options: &LoadOptions, notify: Notify) -> Result<Converted, Error> {
    format_of(path)?;
    if options.frequencies.is_none() {
        return copy(VectorReader::open(source, options, notify)?, path, notify);
    }
    let space = load_space(source, options, notify)?;
    save_space(&space, path, notify)?;
    Ok(Converted { words: space.len(), width: space.width() })
}

pub fn copy(reader: VectorReader, path: &Path, notify: Notify) -> Result<Converted, Error> {
    let mut writer = VectorWriter::create(path, reader.width(), reader.expected_words(), notify)?;
    for block in reader {
        let block = block?;
        writer.write(&block.words, &block.vectors)?;
    }
    writer.finish()
}
