//! The transport cost between two batches after a fixed number of Sinkhorn rounds.
//!
//! The rounds stop short of convergence, so the gradient runs back through each of them.

use ubdi_adversarial::{
    cosine::Directions,
    entrywise,
    tensor::{Entry, Tensor, filled, mean, product, row_dots, rows, stack, transposed},
};

/// The least squared distance, where the root still has a slope.
const LEAST_SQUARE: f32 = 1e-8;

#[derive(Clone, Copy, Debug)]
pub struct Distance {
    pub epsilon: f32,
    pub rounds: usize,
}

/// The plan `diag(u) · kernel · diag(v)`, with the scalings of every round, as rows.
struct Plan {
    cost: Tensor,
    kernel: Tensor,
    /// It begins with the uniform start, so it is one longer than `v`.
    u: Vec<Tensor>,
    v: Vec<Tensor>,
}

impl Distance {
    /// `⟨T, C⟩`, where `C` holds the distances between the directions of equally many rows.
    pub fn between(self, mapped: Tensor, real: Tensor) -> f64 {
        let Plan { cost, kernel, u, v } = self.plan(&Directions::of(mapped).unit, &Directions::of(real).unit);
        let weighted = entrywise!(cost, kernel => cost * kernel);
        mean(row_dots(&product(&u[self.rounds], &weighted), &v[self.rounds - 1]))
    }

    /// The gradient of [`Self::between`] with respect to `mapped`.
    pub fn gradient(self, mapped: Tensor, real: Tensor) -> Tensor {
        let (mapped, real) = (Directions::of(mapped), Directions::of(real).unit);
        let Plan { cost, kernel, u, v } = self.plan(&mapped.unit, &real);
        let (last_u, last_v, size) = (&u[self.rounds], &v[self.rounds - 1], rows(&real) as f32);
        let weighted = cost.clone();
        let weighted = entrywise!(weighted, kernel => weighted * kernel);
        let mut of_u = product(last_v, &transposed(&weighted));
        let mut direct = Some(product(last_u, &weighted));
        drop(weighted);

        // Each half round adds one outer product to the kernel's gradient.
        let (mut lefts, mut rights) = (Vec::new(), Vec::new());
        let of_sums = |gradient: Tensor, scaling: &Tensor| entrywise!(gradient, scaling => gradient * scaling.clone() * scaling * -size);
        for round in (0..self.rounds).rev() {
            let of_row_sums = of_sums(of_u, &u[round + 1]);
            let of_v = direct.take().into_iter().fold(product(&of_row_sums, &kernel), |sum, direct| sum + direct);
            let of_column_sums = of_sums(of_v, &v[round]);
            of_u = product(&of_column_sums, &transposed(&kernel));
            lefts.extend([of_row_sums, u[round].clone()]);
            rights.extend([v[round].clone(), of_column_sums]);
        }
        let [lefts, rights] = [lefts, rights].map(|parts| stack(&Vec::from_iter(&parts)));
        let of_kernel = product(&transposed(&lefts), &rights);

        let (u, v, sharpness) = (transposed(last_u), last_v, self.epsilon.recip());
        let of_cosines = entrywise!(of_kernel, kernel, cost, u, v => {
            let (scalings, unclamped) = (u * v, (cost.clone() - 2.0 * LEAST_SQUARE.sqrt()).step());
            kernel * ((of_kernel + scalings.clone() * cost.clone()) * sharpness - scalings) * unclamped / cost
        });
        mapped.backward(product(&of_cosines, &real))
    }

    fn plan(self, a: &Tensor, b: &Tensor) -> Plan {
        let (cosines, share, sharpness) = (product(a, &transposed(b)), (rows(a) as f32).recip(), self.epsilon.recip());
        let cost = entrywise!(cosines => (cosines * -2.0 + 2.0).at_least(LEAST_SQUARE).sqrt());
        // Costs lie in [0, 2]. Centring them keeps f32 in range, and the scalings absorb it.
        let kernel = cost.clone();
        let kernel = entrywise!(kernel => ((kernel - 1.0) * -sharpness).exponential());
        let scaling = |sums: Tensor| entrywise!(sums => sums.recip() * share);
        let (mut u, mut v) = (vec![filled(share, [1, rows(a)], a)], Vec::new());
        for round in 0..self.rounds {
            v.push(scaling(product(&u[round], &kernel)));
            u.push(scaling(product(&v[round], &transposed(&kernel))));
        }
        Plan { cost, kernel, u, v }
    }
}
