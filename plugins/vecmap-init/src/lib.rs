//! VecMap's initializer. A word's sorted similarities to its own vocabulary form a signature that
//! no rotation and no reordering changes, so signatures can be matched across languages.

use ubdi_api::{
    SIGNATURES_PROBE,
    kernels::{CSLS_NEIGHBOURS, Csls, vector},
    prelude::*,
};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct VecMapInit {
    /// Which matches of signatures make the dictionary.
    direction: Direction,
    /// The neighbourhood size of CSLS; 0 matches by plain cosine.
    csls: usize,
}

impl Default for VecMapInit {
    fn default() -> Self {
        Self { direction: Direction::Union, csls: CSLS_NEIGHBOURS }
    }
}

register!(
    Plugin::initializer::<VecMapInit>("vecmap", "Match words by their sorted similarities to their own vocabulary")
        .paper("Artetxe, Labaka and Agirre 2018, A robust self-learning method for fully unsupervised cross-lingual mappings of word embeddings")
        .preprocess(ubdi_normalize::unit_center_unit)
        .words(4000)
);

impl Initializer for VecMapInit {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let spaces = spaces.head(spaces.source.len().min(spaces.target.len()));
        let (x, y) = spaces.vectors();
        let signatures = Sides::new(x, y).map(signatures);
        cx.probe(SIGNATURES_PROBE, &signatures);
        // Signatures differ from one another by less than int8 resolves.
        let exact = x.backend().exact();
        let csls = Csls::new(&signatures.source.on(&exact), &signatures.target.on(&exact), self.csls);
        Ok(Alignment::from_dictionary(Dictionary::from_csls(&csls, self.direction, usize::MAX)))
    }
}

/// The sorted rows of the matrix square root of `XXᵀ`, after unit, center, unit.
pub fn signatures(x: &Matrix) -> Matrix {
    let inverse_root = x.transposed_matmul(x).symmetric_eigen().power(-0.5);
    let sorted = x.matmul(&inverse_root).matmul_transposed(x).map_rows(|_, row| {
        row.sort_unstable_by(f32::total_cmp);
        vector::normalize(row);
    });
    Transform::from(Step::Subtract(sorted.column_means())).then(Step::Normalize).apply(&sorted)
}
