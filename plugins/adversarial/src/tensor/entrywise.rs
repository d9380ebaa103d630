//! Formulas that act on each entry, written once for numbers and for whole tensors.

use rayon::prelude::*;
use ubdi_api::kernels::vector::{self, vectorized};

use super::{Host, Tensor, edit, host};

/// Entries in one parallel job: enough to outweigh handing it to a thread.
const JOB: usize = 1 << 15;

/// Applies a formula to each entry: `entrywise!(sum, term => sum + term * 2.0)`.
///
/// The first tensor is consumed and gives the result its shape. The others are borrowed, and may
/// be one row or one column. On flex the formula runs as a single loop over `f32`, and elsewhere
/// on the tensors, so clone a name that it uses twice.
#[macro_export]
macro_rules! entrywise {
    ($first:ident $(, $other:ident)* => $formula:expr) => {{
        #[allow(clippy::assign_op_pattern, clippy::clone_on_copy, clippy::needless_borrow, unused_variables)]
        let result = $crate::tensor::apply(
            $first,
            [$(&$other),*],
            #[inline(always)]
            move |$first, [$($other),*]| $formula,
            |$first, [$($other),*]| $formula,
        );
        result
    }};
}

/// What a formula may use besides arithmetic and the methods that `f32` and tensors both have.
pub trait Entry {
    /// 1 above zero, and 0 elsewhere.
    fn step(self) -> Self;
    fn at_least(self, floor: f32) -> Self;
    fn squared(self) -> Self;
    /// `exp`, held within the range of f32.
    fn exponential(self) -> Self;
    /// `1 / (1 + exp(−x))`
    fn sigmoid(self) -> Self;
}

const EXPONENTS: (f32, f32) = (-87.0, 87.0);

impl Entry for f32 {
    #[inline(always)]
    fn step(self) -> Self {
        if self > 0.0 { 1.0 } else { 0.0 }
    }

    #[inline(always)]
    fn at_least(self, floor: f32) -> Self {
        if self < floor { floor } else { self }
    }

    #[inline(always)]
    fn squared(self) -> Self {
        self * self
    }

    #[inline(always)]
    fn exponential(self) -> Self {
        vector::exp(self.clamp(EXPONENTS.0, EXPONENTS.1))
    }

    #[inline(always)]
    fn sigmoid(self) -> Self {
        ((-self).exponential() + 1.0).recip()
    }
}

impl Entry for Tensor {
    fn step(self) -> Self {
        self.sign().clamp_min(0.0)
    }

    fn at_least(self, floor: f32) -> Self {
        self.clamp_min(floor)
    }

    fn squared(self) -> Self {
        self.square()
    }

    fn exponential(self) -> Self {
        self.clamp(EXPONENTS.0, EXPONENTS.1).exp()
    }

    fn sigmoid(self) -> Self {
        ((-self).exponential() + 1.0).recip()
    }
}

/// What [`entrywise!`] expands to.
#[doc(hidden)]
pub fn apply<const N: usize>(
    first: Tensor,
    others: [&Tensor; N],
    on_numbers: impl Fn(f32, [f32; N]) -> f32 + Sync,
    on_tensors: impl FnOnce(Tensor, [Tensor; N]) -> Tensor,
) -> Tensor {
    if host(&first).is_none() {
        return on_tensors(first, others.map(Tensor::clone));
    }
    let shape = first.dims();
    let operands = others.map(|other| Operand::new(other, shape));
    let run = if operands.iter().all(|operand| operand.spread == Spread::Whole) { JOB } else { shape[1] };
    let job = JOB.next_multiple_of(run);
    let work = |(index, block): (usize, &mut [f32])| {
        let values = operands.each_ref().map(Operand::values);
        let mut repeated = [const { Vec::new() }; N];
        vectorized(
            #[inline(always)]
            || {
                for (offset, entries) in block.chunks_mut(run).enumerate() {
                    let start = index * job + offset * run;
                    let mut inputs = values;
                    for ((input, repeated), operand) in inputs.iter_mut().zip(&mut repeated).zip(&operands) {
                        match operand.spread {
                            Spread::Whole => *input = &input[start..],
                            Spread::Row => {}
                            Spread::Column => {
                                repeated.clear();
                                repeated.resize(run, input[start / run]);
                                *input = repeated;
                            }
                        }
                    }
                    apply_to_run(entries, inputs, &on_numbers);
                }
            },
        );
    };
    edit(first, |entries| match entries.len() <= job {
        true => work((0, entries)),
        false => entries.par_chunks_mut(job).enumerate().for_each(work),
    })
}

#[inline(always)]
fn apply_to_run<const N: usize>(entries: &mut [f32], inputs: [&[f32]; N], formula: &impl Fn(f32, [f32; N]) -> f32) {
    // Whole arrays, so that the compiler sees no bounds to check and no overlap.
    const LANES: usize = 16;
    let (groups, rest) = entries.as_chunks_mut::<LANES>();
    for (index, group) in groups.iter_mut().enumerate() {
        let mut lanes = [[0.0; LANES]; N];
        for operand in 0..N {
            lanes[operand].copy_from_slice(&inputs[operand][index * LANES..][..LANES]);
        }
        for lane in 0..LANES {
            group[lane] = formula(group[lane], std::array::from_fn(|operand| lanes[operand][lane]));
        }
    }
    for (index, entry) in (groups.len() * LANES..).zip(rest) {
        *entry = formula(*entry, std::array::from_fn(|operand| inputs[operand][index]));
    }
}

/// How much of the result's shape an operand has.
#[derive(Clone, Copy, PartialEq)]
enum Spread {
    Whole,
    Row,
    Column,
}

struct Operand {
    host: Host,
    spread: Spread,
}

impl Operand {
    fn new(tensor: &Tensor, [rows, columns]: [usize; 2]) -> Self {
        let spread = match tensor.dims() {
            shape if shape == [rows, columns] => Spread::Whole,
            shape if shape == [1, columns] => Spread::Row,
            shape if shape == [rows, 1] => Spread::Column,
            shape => panic!("{shape:?} does not spread over {rows} × {columns}"),
        };
        let host = host(tensor).expect("operands share a device and a precision");
        Self { host: if host.is_contiguous() { host } else { host.to_contiguous() }, spread }
    }

    fn values(&self) -> &[f32] {
        self.host.as_slice().expect("contiguous f32")
    }
}
