//! VecMap's final step: whiten, map, re-weight, de-whiten. It stresses the directions on which
//! the two languages agree. Both spaces move, and neither map is orthogonal.

mod polish;

use ubdi_api::{kernels::Svd, prelude::*};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Reweight {
    /// The power of the correlations by which the source's axes are scaled.
    #[schemars(range(min = 0))]
    pub source_exponent: f32,
    /// The same for the target.
    #[schemars(range(min = 0))]
    pub target_exponent: f32,
    /// Whose variances the source gets back after whitening.
    pub source_dewhiten: Dewhiten,
    /// The same for the target.
    pub target_dewhiten: Dewhiten,
    /// Keep only this many of the most correlated axes.
    #[schemars(range(min = 1))]
    pub width: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Dewhiten {
    Source,
    Target,
    None,
}

impl Default for Reweight {
    fn default() -> Self {
        Self {
            source_exponent: 0.5,
            target_exponent: 0.5,
            source_dewhiten: Dewhiten::Source,
            target_dewhiten: Dewhiten::Target,
            width: None,
        }
    }
}

register!(
    Plugin::refiner::<Reweight>("reweight", "Map both spaces so as to stress the directions on which the dictionary's pairs agree")
        .paper("Artetxe, Labaka and Agirre 2018, Generalizing and improving bilingual word embedding mappings with a multi-step framework of linear transformations")
        .preprocess(ubdi_normalize::unit_center_unit)
);

impl Refiner for Reweight {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let dictionary = start.dictionary(spaces);
        let (pairs, width) = (dictionary.len(), spaces.source.width());
        if pairs <= width {
            cx.warn(&format!(
                "`reweight` has {pairs} pairs for {width} dimensions and will fit them too closely; put `sdi` before it"
            ));
        }
        let (a, b) = self.maps(spaces, &dictionary);
        Ok(Alignment::from_maps(spaces, a, b).with_dictionary(dictionary))
    }
}

impl Reweight {
    /// The source's map and the target's.
    pub fn maps(&self, spaces: &Spaces, dictionary: &Dictionary) -> (Matrix, Matrix) {
        let (xx, yy) = dictionary.covariances(spaces);
        let (xx, yy) = (xx.symmetric_eigen(), yy.symmetric_eigen());
        let (whiten_x, whiten_y) = (xx.power(-0.5), yy.power(-0.5));
        let Svd { u, values: correlations, v } =
            whiten_x.matmul(&dictionary.cross_covariance(spaces)).matmul(&whiten_y).svd();
        let map = |whiten: &Matrix, axes: &Matrix, exponent: f32, dewhiten: Dewhiten| {
            let weights: Vec<f32> = correlations.iter().map(|correlation| correlation.powf(exponent)).collect();
            let weighted = whiten.matmul(axes).scale_columns(&weights);
            let map = match dewhiten {
                Dewhiten::Source => weighted.matmul(&u.transposed_matmul(&xx.power(0.5)).matmul(&u)),
                Dewhiten::Target => weighted.matmul(&v.transposed_matmul(&yy.power(0.5)).matmul(&v)),
                Dewhiten::None => weighted,
            };
            map.slice_columns(0..map.columns().min(self.width.unwrap_or(usize::MAX)))
        };
        (
            map(&whiten_x, &u, self.source_exponent, self.source_dewhiten),
            map(&whiten_y, &v, self.target_exponent, self.target_dewhiten),
        )
    }
}
