//! The `ubdi` command with one more method: self-learning with a map that need not be orthogonal.

use ubdi::api::prelude::*;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(crate = "ubdi::api::serde", default, rename_all = "kebab-case")]
struct LeastSquares {
    /// How often to match the words and solve for the map.
    #[schemars(range(min = 1))]
    rounds: usize,
}

impl Default for LeastSquares {
    fn default() -> Self {
        Self { rounds: 3 }
    }
}

register!(
    Plugin::refiner::<LeastSquares>("least-squares", "Fit an unconstrained map to the mutual neighbours")
        .preprocess(|| json!(["unit", "center", "unit"]))
        .words(20_000)
);

impl Refiner for LeastSquares {
    fn refine(&self, spaces: &Spaces, mut alignment: Alignment, cx: &mut Context) -> Result<Alignment> {
        for _ in 0..self.rounds {
            if !cx.next_round() {
                break;
            }
            let pairs = alignment.induce(spaces, Direction::Intersection).with(&alignment.pinned());
            let (xx, _) = pairs.covariances(spaces);
            let map = xx.symmetric_eigen().power(-1.0).matmul(&pairs.cross_covariance(spaces));
            alignment = Alignment::from_map(spaces, map).with_dictionary(pairs);
        }
        Ok(alignment)
    }
}

ubdi::main!();

#[test]
fn conforms() {
    ubdi_conformance::assert_conforms("least-squares");
}
