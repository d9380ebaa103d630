use std::{
    io::{BufWriter, Write},
    path::Path,
};

use ubdi_api::Space;

use crate::{Error, Notify, error::InFile};

/// Writes a space as text. The file appears whole or not at all.
pub fn save_space(space: &Space, path: &Path, _notify: Notify) -> Result<(), Error> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = BufWriter::new(tempfile::NamedTempFile::new_in(folder)?);
        writeln!(file, "{} {}", space.len(), space.width())?;
        for (word, row) in space.words().iter().zip(space.vectors().iter_rows()) {
            write!(file, "{word}")?;
            for (column, value) in row.iter().enumerate() {
                let tab = column == 0 && crate::parse::text::needs_tab(word.as_bytes());
                write!(file, "{}{value}", if tab { '\t' } else { ' ' })?;
            }
            writeln!(file)?;
        }
        file.into_inner()?.persist(path)?;
        Ok(())
    };
    write().in_file(path.display())
}
