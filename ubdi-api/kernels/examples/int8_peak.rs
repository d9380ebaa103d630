//! Prints, as JSON, how many int8 products a second this processor can do on all its threads, in
//! loops that touch no memory. `benchmarks/speed.py` holds the search against them.
//!
//! `loops` has an entry for each x86-64 vector instruction at hand; other processors get none.

#![allow(unsafe_code)]

use std::time::Instant;

use ubdi_kernels::InstructionSet;

const TURNS: u64 = 50_000_000;
const TRIALS: usize = 5;
/// Multiplications in a turn. None waits for another, so latency does not count.
const UNROLLED: u64 = 12;

struct Loop {
    instructions: &'static str,
    /// The search kernel whose inner loop consists of these instructions.
    kernel: Option<InstructionSet>,
    /// The bytes in a register, each of which gives one product.
    bytes: u64,
    run: fn(),
}

#[cfg(target_arch = "x86_64")]
fn loops() -> Vec<Loop> {
    /// Repeats the lines for registers `\r` = 0 to 11, if the processor has the feature.
    macro_rules! repeated {
        ($feature:tt, $instructions:literal, $kernel:expr, $bytes:literal, $($line:literal),+) => {
            is_x86_feature_detected!($feature).then_some(Loop {
                instructions: $instructions,
                kernel: $kernel,
                bytes: $bytes,
                // SAFETY: the feature was detected, and the loop changes only registers that it declares.
                run: || unsafe {
                    std::arch::asm!(
                        "vpcmpeqb ymm14, ymm14, ymm14",
                        "vpcmpeqb ymm15, ymm15, ymm15",
                        "2:",
                        ".irp r,0,1,2,3,4,5,6,7,8,9,10,11",
                        $($line,)+
                        ".endr",
                        "dec rcx",
                        "jnz 2b",
                        "vzeroupper",
                        inout("rcx") TURNS => _,
                        clobber_abi("sysv64"),
                        options(nomem, nostack),
                    );
                },
            })
        };
    }
    let (avx2, vnni) = (Some(InstructionSet::Avx2), Some(InstructionSet::Avx512Vnni));
    let loops = [
        repeated!("avx2", "vpmaddubsw", None, 32, r"vpmaddubsw ymm\r, ymm14, ymm15"),
        repeated!(
            "avx2",
            "vpmaddubsw + vpaddw",
            avx2,
            32,
            "vpmaddubsw ymm13, ymm14, ymm15",
            r"vpaddw ymm\r, ymm\r, ymm13"
        ),
        repeated!("avxvnni", "vpdpbusd on 256 bits", None, 32, r"{{vex}} vpdpbusd ymm\r, ymm14, ymm15"),
        repeated!("avx512vnni", "vpdpbusd on 512 bits", vnni, 64, r"vpdpbusd zmm\r, zmm14, zmm15"),
    ];
    loops.into_iter().flatten().collect()
}

#[cfg(not(target_arch = "x86_64"))]
fn loops() -> Vec<Loop> {
    Vec::new()
}

impl Loop {
    fn products_a_second(&self) -> f64 {
        let products = (TURNS * UNROLLED * self.bytes) as f64 * rayon::current_num_threads() as f64;
        let trial = |_| {
            let start = Instant::now();
            rayon::broadcast(|_| (self.run)());
            products / start.elapsed().as_secs_f64()
        };
        (0..TRIALS).map(trial).fold(0.0, f64::max)
    }
}

fn main() {
    let best = InstructionSet::best();
    let entry = |one: &Loop| {
        let (name, used, rate) = (one.instructions, one.kernel == Some(best), one.products_a_second());
        format!(r#"{{"instructions": "{name}", "used": {used}, "products_a_second": {rate}}}"#)
    };
    println!(r#"{{"kernel": "{best}", "loops": [{}]}}"#, loops().iter().map(entry).collect::<Vec<_>>().join(", "));
}
