use ubdi_api::{
    Matrix,
    kernels::{CSLS_NEIGHBOURS, Csls, Retriever},
    measure::{Criterion, Evaluation, Gold},
};

/// How good a map is, with gold pairs and without.
pub(crate) struct Standing {
    pub evaluation: Option<Evaluation>,
    /// There is none if no frequent word has a frequent match.
    pub criterion: Option<f64>,
}

impl Standing {
    /// Of unit rows in one space. One pass over all pairs of them serves both measures.
    pub fn of(x: &Matrix, y: &Matrix, gold: Option<&Gold>) -> Self {
        let csls = Csls::new(x, y, CSLS_NEIGHBOURS);
        let retriever = || Retriever::csls(x, y, CSLS_NEIGHBOURS, csls.y_penalties().to_vec());
        Self {
            evaluation: gold.map(|gold| gold.evaluate(&retriever())),
            criterion: Some(Criterion::from_csls(&csls, x, y).value).filter(|value| value.is_finite()),
        }
    }
}
