use approx::assert_abs_diff_eq;
use ubdi_api::{
    Vocabulary,
    kernels::{
        random::{SeedableRng, Stream},
        vector,
    },
    prelude::*,
};
use ubdi_datasets::synthetic::{Synthetic, with_dominant_direction};
use ubdi_spectral::{Dropmax, Pca, Postproc, Whiten};

/// Off the origin, and along no axis.
fn vectors(words: usize) -> Matrix {
    let pair = Synthetic { words, width: 12, ..Synthetic::default() }.generate();
    pair.spaces.target.vectors().map(|value| value + 0.3)
}

fn fit(method: &impl Preprocessor, x: &Matrix) -> Result<Transform> {
    method.fit(&Space::new(Vocabulary::numbered(x.rows()), x.clone()), &mut Context::seeded(0))
}

fn apply(method: &impl Preprocessor, x: &Matrix) -> Matrix {
    fit(method, x).unwrap().apply(x)
}

fn centred(x: &Matrix) -> Matrix {
    x.subtract_from_rows(&x.column_means())
}

fn second_moment(x: &Matrix) -> Matrix {
    x.transposed_matmul(x).map(|sum| sum / x.rows() as f32)
}

fn gram(x: &Matrix) -> Matrix {
    x.matmul_transposed(x)
}

/// By the SVD, which the plugins do not use.
fn variances(x: &Matrix) -> Vec<f32> {
    centred(x).svd().values.iter().map(|value| value * value / x.rows() as f32).collect()
}

fn diagonal(values: &[f32]) -> Matrix {
    Matrix::identity(values.len()).scale_columns(values)
}

#[track_caller]
fn assert_close(a: &Matrix, b: &Matrix) {
    assert_abs_diff_eq!(a.max_difference(b), 0.0, epsilon = 2e-4);
}

#[test]
fn pca_gives_the_largest_variances_in_order() {
    let x = vectors(300);
    let reduced = apply(&Pca { width: Some(5), ..Pca::default() }, &x);
    assert_close(&second_moment(&reduced), &diagonal(&variances(&x)[..5]));
}

#[test]
fn pca_at_full_width_keeps_distances() {
    let x = vectors(300);
    assert_close(&gram(&apply(&Pca::default(), &x)), &gram(&centred(&x)));
    assert_close(&gram(&apply(&Pca { center: false, ..Pca::default() }, &x)), &gram(&x));
}

#[test]
fn pca_whitens_by_degrees() {
    let x = vectors(300);
    let deviations: Vec<f32> = variances(&x).iter().map(|variance| variance.sqrt()).collect();
    assert_close(&second_moment(&apply(&Pca { whitening: 0.5, ..Pca::default() }, &x)), &diagonal(&deviations));
    assert_close(&second_moment(&apply(&Pca { whitening: 1.0, ..Pca::default() }, &x)), &Matrix::identity(12));
}

#[test]
fn only_the_leading_rows_are_fitted() {
    let x = vectors(300);
    assert_eq!(fit(&Pca { rows: 50, ..Pca::default() }, &x).unwrap(), fit(&Pca::default(), &x.head(50)).unwrap());
    let dropmax = Dropmax { rows: 50, ..Dropmax::default() };
    assert_eq!(fit(&dropmax, &x).unwrap(), fit(&Dropmax::default(), &x.head(50)).unwrap());
}

#[test]
fn widths_stop_at_the_rank() {
    let pca = Pca { width: Some(50), whitening: 1.0, ..Pca::default() };
    let dropmax = Dropmax { width: Some(50), ..Dropmax::default() };
    let widths = |x: &Matrix| [apply(&pca, x).columns(), apply(&dropmax, x).columns()];
    assert_eq!(widths(&vectors(300)), [12, 11]);
    assert_eq!(widths(&vectors(6)), [5, 4]);
}

#[test]
fn vectors_with_too_few_axes_are_refused() {
    let error = fit(&Dropmax::default(), &vectors(2)).unwrap_err();
    assert!(error.to_string().contains("dropping 1 of 1 axes"), "{error}");
    let error = fit(&Pca::default(), &Matrix::from_fn(9, 3, |_, _| 2.0)).unwrap_err();
    assert!(error.to_string().contains("do not vary"), "{error}");
}

#[test]
fn whitening_makes_the_columns_orthonormal() {
    let x = vectors(300);
    assert_close(&apply(&Whiten::default(), &x), &x.polar());
    assert_close(&second_moment(&apply(&Whiten { unit_variance: true }, &x)), &Matrix::identity(12));
}

#[test]
fn whitening_fewer_words_than_dimensions_makes_the_rows_orthonormal() {
    assert_close(&gram(&apply(&Whiten::default(), &vectors(6))), &Matrix::identity(6));
}

#[test]
fn dropmax_keeps_the_variances_after_the_first() {
    let x = vectors(300);
    let reduced = apply(&Dropmax { width: Some(5), ..Dropmax::default() }, &x);
    assert_close(&second_moment(&centred(&reduced)), &diagonal(&variances(&x)[1..6]));
    assert_close(&gram(&apply(&Dropmax { drop: 0, ..Dropmax::default() }, &x)), &gram(&x));
}

#[test]
fn dropmax_removes_a_planted_direction() {
    let stream = &mut Stream::seed_from_u64(0);
    let plain = random::gaussian(500, 40, stream).unit_rows();
    let planted = with_dominant_direction(&plain, 1.0, stream);
    let mean_cosine = |x: &Matrix| vector::mean(gram(&x.unit_rows()).values().iter().copied());
    let transform = fit(&Dropmax::default(), &planted).unwrap();
    assert!(mean_cosine(&planted) > 0.5);
    assert_abs_diff_eq!(mean_cosine(&transform.apply(&planted)), 0.0, epsilon = 0.02);
    let direction = planted.add_scaled(-1.0, &plain).head(1).unit_rows();
    assert_abs_diff_eq!(vector::norm(transform.apply(&direction).values()), 0.0, epsilon = 0.03);
}

#[test]
fn postproc_raises_the_similarities_to_a_power() {
    let x = vectors(100).unit_rows();
    let (first, largest) = (gram(&x), x.svd().values[0].powi(2));
    let similarities = |alpha| gram(&apply(&Postproc { alpha }, &x));
    assert_close(&similarities(0.0), &first);
    assert_close(&similarities(0.5), &first.matmul(&first).map(|value| value / largest));
    assert_close(&similarities(-0.5).map(|value| value / largest), &gram(&x.polar()));
}
