use std::{
    io,
    path::{Path, PathBuf},
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Method(#[from] ubdi_api::Error),
    #[error(transparent)]
    Data(#[from] ubdi_datasets::Error),
    #[error(transparent)]
    Backend(#[from] ubdi_api::kernels::BackendError),
    /// A pipeline or a request that cannot be carried out as it stands.
    #[error("{0}")]
    Invalid(String),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} already exists; name another folder, or pass --force to replace it", .0.display())]
    Exists(PathBuf),
    #[error("cannot open the model {}: {cause}", path.display())]
    Model { path: PathBuf, cause: String },
    /// A file whose vectors are not of the space that a model was trained on.
    #[error("{}: {cause}", path.display())]
    Foreign { path: PathBuf, cause: String },
    #[error("the run was interrupted")]
    Interrupted,
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

impl Error {
    /// Names the file whose vectors a model has refused.
    pub(crate) fn foreign(path: &Path) -> impl Fn(Self) -> Self {
        move |error| match error {
            Self::Invalid(cause) => Self::Foreign { path: path.to_owned(), cause },
            error => error,
        }
    }

    pub(crate) fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}
