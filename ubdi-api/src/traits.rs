use crate::{Alignment, Context, Result, Space, Spaces, Transform};

/// Reshapes one space, knowing nothing of the other.
pub trait Preprocessor: Send + Sync {
    /// The steps to apply to the vectors of `space`, which holds every loaded word.
    fn fit(&self, space: &Space, cx: &mut Context) -> Result<Transform>;
}

/// Finds a first alignment.
pub trait Initializer: Send + Sync {
    /// `spaces` are preprocessed, of one width, and cut to the stage's `words`.
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment>;
}

/// Improves an alignment.
pub trait Refiner: Send + Sync {
    /// Read `start` as [`Alignment::dictionary`] or [`Alignment::rotation`], whichever suits the
    /// method: both work whatever made it.
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment>;
}
