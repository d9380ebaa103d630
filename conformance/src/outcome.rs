//! What a run gave, and the measures that checks take of it. All are computed on flex, so that
//! no backend judges itself.

use ubdi_api::{
    Alignment, Backend, Dictionary, Kind, Matrix, Spaces,
    kernels::{Search, vector},
};

use crate::failure::{Verdict, require};

/// The root mean square difference in cosines that rounding may grow to over a run. Unrelated
/// alignments of the standard fixture differ by about 0.4.
const CLOSE: f64 = 0.02;

pub(crate) struct Outcome {
    /// For a preprocessor, its transform of each side.
    pub alignment: Alignment,
    /// The spaces as given, under the alignment's transforms.
    pub mapped: Spaces,
    pub rounds: usize,
    pub refused_rounds: usize,
}

impl Outcome {
    /// Accepts an alignment only if later stages and retrieval could use it.
    pub fn new(spaces: &Spaces, alignment: Alignment) -> Verdict<Self> {
        let raw = spaces.raw().map(|space| space.on(&Backend::cpu().exact()));
        let pairs = alignment.given_dictionary().map_or(&[][..], Dictionary::pairs);
        let stray = pairs.iter().find(|pair| {
            pair.source >= raw.source.len() || pair.target >= raw.target.len() || !pair.weight.is_finite()
        });
        require(stray.is_none(), || format!("its dictionary holds {stray:?}"))?;
        let mapped = raw.under(alignment.transforms(&raw));
        let (x, y) = mapped.vectors();
        require(x.columns() == y.columns(), || format!("it maps to widths {} and {}", x.columns(), y.columns()))?;
        require(x.is_finite() && y.is_finite(), || "the mapped vectors are not finite".into())?;
        Ok(Self { alignment, mapped, rounds: 0, refused_rounds: 0 })
    }

    /// The share of true pairs in which the target is the source's nearest neighbour.
    pub fn accuracy(&self, truth: &Dictionary) -> f64 {
        let unit = self.mapped.unit();
        let nearest = Search::new(unit.source.vectors(), unit.target.vectors()).forward(1).best();
        vector::mean(truth.pairs().iter().map(|pair| f32::from(nearest[pair.source] == pair.target)))
    }

    /// One less the mean cosine of the true pairs.
    pub fn error(&self, truth: &Dictionary) -> f64 {
        let (x, y) = truth.rows(&self.mapped.unit());
        1.0 - vector::mean(x.row_dots(&y))
    }

    pub fn same_as(&self, other: &Self, kind: Kind) -> Verdict {
        require(self.alignment == other.alignment, || {
            format!("the result changes, by {:.1e} in its cosines", self.distance(other, kind))
        })
    }

    pub fn close_to(&self, other: &Self, kind: Kind) -> Verdict {
        let distance = self.distance(other, kind);
        require(distance <= CLOSE, || format!("its cosines change by {distance:.3}, more than {CLOSE}"))
    }

    /// Compares cosines, since the axes of the shared space are arbitrary.
    fn distance(&self, other: &Self, kind: Kind) -> f64 {
        let difference = self.cosines(kind).add_scaled(-1.0, &other.cosines(kind));
        (difference.inner(&difference) / difference.values().len() as f64).sqrt()
    }

    /// A preprocessor does not relate the sides, so its cosines are those within the source.
    fn cosines(&self, kind: Kind) -> Matrix {
        let unit = self.mapped.unit();
        let (x, y) = unit.vectors();
        x.matmul_transposed(if kind == Kind::Preprocessor { x } else { y })
    }
}
