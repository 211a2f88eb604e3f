//! Times the CPU kernels on a batch of 8, alone and with their backward pass.
//!
//! `cargo bench --bench operations -- [--json] [PART OF A NAME]`. `FONTGEN_SIMD=avx2` times that path.

#![allow(clippy::print_stdout)]

use fearless_simd::{dispatch, prelude::*};
use fontgen_eval::median_seconds;
use fontgen_models::burn::tensor::{Device, Distribution, Tensor};
use fontgen_ops as ops;
use std::convert::Infallible;
use std::hint::black_box;

const BATCH: usize = 8;
const ROUNDS: usize = 15;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Run = dyn Fn(&[Tensor<4>]) -> Tensor<4>;

struct Case {
    name: String,
    inputs: Vec<[usize; 4]>,
    run: Box<Run>,
    /// Those of the plain definition, so a method that needs fewer can pass the peak.
    flops: usize,
}

fn conv(kernel: usize, stride: usize, [inputs, outputs]: [usize; 2], side: usize) -> Case {
    Case {
        name: format!("conv {inputs}→{outputs}, {kernel}×{kernel}/{stride}, {side} px"),
        inputs: vec![[BATCH, side, side, inputs], [kernel, kernel, inputs, outputs], [1, 1, 1, outputs]],
        run: Box::new(move |x| {
            ops::conv2d(x[0].clone(), x[1].clone(), x[2].clone().flatten(0, 3), stride, (kernel - 1) / 2)
        }),
        flops: 2 * BATCH * (side / stride * kernel).pow(2) * inputs * outputs,
    }
}

fn deformable(channels: usize, side: usize) -> Case {
    let Case { mut inputs, flops, .. } = conv(3, 1, [channels; 2], side);
    inputs.push([BATCH, side, side, 27]);
    let run = |x: &[Tensor<4>]| {
        ops::deformable_conv2d(x[0].clone(), x[3].clone(), x[1].clone(), x[2].clone().flatten(0, 3), 1, 1)
    };
    Case {
        name: format!("deformable {channels}→{channels}, 3×3, {side} px"),
        inputs,
        run: Box::new(run),
        flops,
    }
}

/// An operation on a map of 64 channels at 80 px, with `flops` for each value.
fn streaming(name: &str, flops: usize, run: fn(Tensor<4>, Tensor<3>) -> Tensor<4>) -> Case {
    Case {
        name: format!("{name}, 64 × 80 px"),
        inputs: vec![[BATCH, 80, 80, 64], [1, 1, 3, 64]],
        run: Box::new(move |x| run(x[0].clone(), x[1].clone().squeeze_dim(0))),
        flops: flops * BATCH * 80 * 80 * 64,
    }
}

fn cases() -> Vec<Case> {
    vec![
        conv(3, 1, [32, 32], 128),
        conv(3, 1, [64, 64], 80),
        conv(3, 1, [256, 256], 20),
        conv(3, 1, [512, 512], 8),
        conv(4, 2, [64, 48], 80),
        conv(5, 1, [128, 64], 80),
        conv(7, 1, [128, 3], 80),
        deformable(64, 80),
        deformable(128, 40),
        streaming("instance norm and ReLU", 8, ops::instance_norm),
        streaming("SiLU", 4, |x, _| ops::silu(x)),
        streaming("average pool", 1, |x, _| ops::average_pool(x)),
    ]
}

fn seconds(mut work: impl FnMut()) -> f64 {
    let Ok(seconds) = median_seconds::<Infallible>(ROUNDS, || {
        work();
        Ok(())
    });
    seconds
}

/// Independent multiply-adds on registers. Returns their FLOPs.
#[inline(always)]
fn burn_registers<S: Simd>(simd: S) -> usize {
    const CHAINS: usize = 12;
    const LENGTH: usize = 2_000_000;
    let (factor, mut sums) =
        (S::f32s::splat(simd, black_box(0.5)), black_box([S::f32s::splat(simd, 1.0); CHAINS]));
    for _ in 0..LENGTH {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, factor);
        }
    }
    black_box(sums);
    2 * CHAINS * LENGTH * S::f32s::LEN
}

fn peak_gflops() -> f64 {
    let mut flops = 0;
    let time = seconds(|| {
        flops = rayon::broadcast(|_| dispatch!(ops::simd_level(), simd => burn_registers(simd))).iter().sum()
    });
    flops as f64 / time / 1e9
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (as_json, filter) =
        (arguments.contains(&"--json".into()), arguments.iter().find(|text| !text.starts_with('-')));
    // As the trainer and the pipeline do.
    rayon::scope(|_| {
        if !as_json {
            println!(
                "{} threads, with a peak of {:.0} GFLOP/s\n",
                rayon::current_num_threads(),
                peak_gflops()
            );
            println!("| Operation | Forward | GFLOP/s | With backward | GFLOP/s |\n|---|---|---|---|---|");
        }
        for Case { name, inputs, run, flops } in
            cases().into_iter().filter(|case| filter.is_none_or(|part| case.name.contains(part)))
        {
            let inputs = Vec::from_iter(
                inputs
                    .into_iter()
                    .map(|dims| Tensor::random(dims, Distribution::Uniform(-2.0, 2.0), &Device::flex())),
            );
            let forward = seconds(|| drop(run(&inputs)));
            let backward = seconds(|| {
                let tracked =
                    Vec::from_iter(inputs.iter().map(|input| input.clone().autodiff().require_grad()));
                drop(run(&tracked).backward());
            });
            let [alone, both] =
                [flops as f64 / forward, 3.0 * flops as f64 / backward].map(|rate| rate / 1e9);
            match as_json {
                true => println!(
                    "{}",
                    serde_json::json!({ "name": name, "forward": forward, "backward": backward })
                ),
                false => println!(
                    "| {name} | {:.2} ms | {alone:.0} | {:.2} ms | {both:.0} |",
                    1e3 * forward,
                    1e3 * backward
                ),
            }
        }
    });
}
