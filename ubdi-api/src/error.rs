pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a stage could not run. A poor alignment is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The pipeline asks for something impossible.
    #[error("{0}")]
    Config(String),
    /// The method cannot work on these spaces.
    #[error("{0}")]
    Input(String),
    #[error("`{name}`: {cause}")]
    Stage { name: &'static str, cause: Box<Error> },
}

impl Error {
    /// The message should name the cause and the remedy.
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub fn config(message: impl Into<String>) -> Self {
        Self::Config(message.into())
    }
}

/// The name that is most like `unknown`.
pub fn nearest_name<'a>(unknown: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let unknown = &unknown.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(unknown, name) + strsim::jaro_winkler(unknown, name);
    names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
