use crate::{Dictionary, Direction, Matrix, Provenance, Sides, Spaces, Step, Transform, kernels::Svd};

/// The most frequent words on which a dictionary is induced for a stage that asks for one.
const INDUCED_WORDS: usize = 20_000;

/// How two spaces correspond: a dictionary, a transform for each side, or both.
///
/// Transforms always start from the vectors as loaded. Either half is derived from the other
/// here and nowhere else, which is why any initializer composes with any refiner.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    dictionary: Option<Dictionary>,
    transforms: Option<Sides<Transform>>,
    provenance: Provenance,
}

impl Alignment {
    pub fn from_dictionary(dictionary: Dictionary) -> Self {
        Self { dictionary: Some(dictionary), transforms: None, provenance: Provenance::default() }
    }

    /// Compares `X · map` with `Y`, where those are the vectors of `spaces`.
    pub fn from_map(spaces: &Spaces, map: Matrix) -> Self {
        Self::from_maps(spaces, map, Transform::identity())
    }

    /// Compares the vectors of `spaces` after one more matrix or transform on each side.
    pub fn from_maps(spaces: &Spaces, source: impl Into<Transform>, target: impl Into<Transform>) -> Self {
        Self::from_transforms(Sides::new(
            spaces.source.transform().then(source),
            spaces.target.transform().then(target),
        ))
    }

    /// From a sum of noisy maps or of outer products, whose weak directions are mostly noise: each
    /// side goes to the singular vectors, scaled by the roots of the singular values.
    pub fn from_rough_map(spaces: &Spaces, map: &Matrix) -> Self {
        let Svd { u, values, v } = map.svd();
        let roots: Vec<f32> = values.iter().map(|value| value.sqrt()).collect();
        Self::from_maps(spaces, u.scale_columns(&roots), v.scale_columns(&roots))
    }

    /// Takes transforms that start from the vectors as loaded.
    pub fn from_transforms(transforms: Sides<Transform>) -> Self {
        Self { dictionary: None, transforms: Some(transforms), provenance: Provenance::default() }
    }

    pub fn with_dictionary(self, dictionary: Dictionary) -> Self {
        Self { dictionary: Some(dictionary), ..self }
    }

    /// Only a plugin that runs nested stages has anything to add to what its tags say.
    pub fn with_provenance(self, provenance: Provenance) -> Self {
        Self { provenance, ..self }
    }

    pub fn provenance(&self) -> Provenance {
        self.provenance
    }

    /// The dictionary that the alignment holds, without inducing one.
    pub fn given_dictionary(&self) -> Option<&Dictionary> {
        self.dictionary.as_ref()
    }

    /// The transforms that the alignment holds. The result of a stage always has them.
    pub fn given_transforms(&self) -> Option<&Sides<Transform>> {
        self.transforms.as_ref()
    }

    /// The pairs that stay in every round.
    pub fn pinned(&self) -> Dictionary {
        self.dictionary.as_ref().map(Dictionary::pinned).unwrap_or_default()
    }

    /// The dictionary, or else the best CSLS matches, both ways, of the frequent words of `spaces`.
    pub fn dictionary(&self, spaces: &Spaces) -> Dictionary {
        self.dictionary.clone().unwrap_or_else(|| self.induce(&spaces.head(INDUCED_WORDS), Direction::Union))
    }

    /// A new dictionary of the words in view, from the transforms.
    pub fn induce(&self, spaces: &Spaces, direction: Direction) -> Dictionary {
        let shared = self.shared(spaces);
        let (x, y) = shared.vectors();
        Dictionary::induce(x, y, direction)
    }

    /// The transforms, or else Procrustes on the dictionary after those of `spaces`.
    pub fn transforms(&self, spaces: &Spaces) -> Sides<Transform> {
        self.transforms.clone().unwrap_or_else(|| {
            Sides::new(spaces.source.transform().then(self.rotation(spaces)), spaces.target.transform().clone())
        })
    }

    /// The words of `spaces` in the shared space, at unit length, ready for retrieval.
    pub fn shared(&self, spaces: &Spaces) -> Spaces {
        spaces.under(self.transforms(spaces)).unit()
    }

    /// One map from the source vectors of `spaces` to its target vectors.
    ///
    /// It is the alignment's own if that was made in these same spaces with [`Self::from_map`],
    /// orthogonal or not. Otherwise it is Procrustes on the dictionary.
    pub fn rotation(&self, spaces: &Spaces) -> Matrix {
        self.own_map(spaces).unwrap_or_else(|| self.dictionary(spaces).procrustes(spaces))
    }

    fn own_map(&self, spaces: &Spaces) -> Option<Matrix> {
        let transforms =
            self.transforms.as_ref().filter(|transforms| transforms.target == *spaces.target.transform())?;
        match transforms.source.steps().strip_prefix(spaces.source.transform().steps())? {
            [Step::Multiply(map)] => Some(map.on(spaces.source.backend())),
            _ => None,
        }
    }

    /// The alignment with transforms, derived in `spaces` if it has none.
    pub(crate) fn completed(self, spaces: &Spaces) -> Self {
        Self { transforms: Some(self.transforms(spaces)), ..self }
    }
}
