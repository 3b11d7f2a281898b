//! The sine of eight numbers at once, with the bits of `libm::sin`.
//!
//! It takes the same steps in the same order: subtract the nearest multiple of π/2, and evaluate a polynomial for the
//! sine or the cosine of what is left. The method and its coefficients are those of Sun's fdlibm, which `libm` follows.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u64x8};

/// Adding this rounds to a whole number, which is then in the lowest bits.
const ROUNDER: f64 = 1.5 / f64::EPSILON;
/// The first 33 bits of π/2, and the rest.
const HALF_PI: [f64; 2] = coefficients([0x3ff9_21fb_5440_0000, 0x3dd0_b461_1a62_6331]);
const SINE: [f64; 6] = coefficients([
    0xbfc5_5555_5555_5549,
    0x3f81_1111_1110_f8a6,
    0xbf2a_01a0_19c1_61d5,
    0x3ec7_1de3_57b1_fe7d,
    0xbe5a_e5e6_8a2b_9ceb,
    0x3de5_d93a_5acf_d57c,
]);
const COSINE: [f64; 6] = coefficients([
    0x3fa5_5555_5555_554c,
    0xbf56_c16c_16c1_5177,
    0x3efa_01a0_19cb_1590,
    0xbe92_7e4f_809c_52ad,
    0x3e21_ee9e_bdb4_b1c4,
    0xbda8_fae9_be88_38d4,
]);
/// This near a multiple of π/2, `libm` subtracts more bits of it. This near an odd multiple of π/4, it may choose the
/// other neighbour.
const NEAR: f64 = 1.0 / 65_536.0;

const fn coefficients<const N: usize>(bits: [u64; N]) -> [f64; N] {
    let (mut numbers, mut n) = ([0.0; N], 0);
    while n < N {
        numbers[n] = f64::from_bits(bits[n]);
        n += 1;
    }
    numbers
}

/// An angle, as a whole number of quarter turns and what is left. Reducing some angles and then taking their sines lets
/// the processor work on more of them at once than doing both in one loop.
#[derive(Clone, Copy)]
pub struct Reduced<S: Simd> {
    angle: f64x8<S>,
    /// The quarter turns, plus [`ROUNDER`].
    rounded: f64x8<S>,
    /// What is left is `x + y`, where `y` is the rounding error of `x`.
    x: f64x8<S>,
    y: f64x8<S>,
}

#[inline(always)]
pub fn reduce<S: Simd>(angle: f64x8<S>) -> Reduced<S> {
    let rounded = angle * FRAC_2_PI + ROUNDER;
    let quarters = rounded - ROUNDER;
    let (head, tail) = (angle - quarters * HALF_PI[0], quarters * HALF_PI[1]);
    let x = head - tail;
    Reduced { angle, rounded, x, y: (head - x) - tail }
}

#[inline(always)]
pub fn sin<S: Simd>(&Reduced { angle, rounded, x, y }: &Reduced<S>) -> f64x8<S> {
    let simd = angle.simd;
    if !(x.abs().simd_gt(angle.abs() * NEAR) & x.abs().simd_lt(FRAC_PI_4 - NEAR)).all_true() {
        return f64x8::load_array(simd, one_by_one(angle.to_array()));
    }

    let z = x * x;
    let (v, w) = (z * x, z * z);
    let r = z * (z * SINE[3] + SINE[2]) + SINE[1] + z * w * (z * SINE[5] + SINE[4]);
    let unreduced = x + v * (z * r + SINE[0]);
    let sine = rounded.simd_eq(ROUNDER).select(unreduced, x - ((z * (y * 0.5 - v * r) - y) - v * SINE[0]));

    let r = z * (z * (z * COSINE[2] + COSINE[1]) + COSINE[0]) + w * w * (z * (z * COSINE[5] + COSINE[4]) + COSINE[3]);
    let (one, half) = (f64x8::splat(simd, 1.0), z * 0.5);
    let cosine = (one - half) + (((one - (one - half)) - half) + (z * r - x * y));

    let quadrant: u64x8<S> = rounded.bitcast();
    let magnitude: u64x8<S> = (quadrant & 1).simd_eq(0).select(sine, cosine).bitcast();
    (magnitude ^ ((quadrant & 2) << 62)).bitcast()
}

#[cold]
#[inline(never)]
fn one_by_one(angles: [f64; 8]) -> [f64; 8] {
    angles.map(libm::sin)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::{Instructions, vectorised};

    #[test]
    fn it_has_the_bits_of_libm() {
        let spread = (0..40_000).map(|n| (f64::from(n) * 0.618_033_988_749_895).fract() * 2.0 - 1.0);
        let spread = spread.zip([1.0, 7.0, 14.0, 1e3, 1e-7, 1e7].into_iter().cycle()).map(|(share, most)| share * most);
        let gaps = (0..1100).map(|n| libm::exp2(f64::from(n) / -20.0)).flat_map(|gap| [gap, -gap]);
        let edges = gaps.flat_map(|gap| (-11..12).map(move |eighths| f64::from(eighths) * FRAC_PI_4 + gap));
        for angle in spread.chain(edges).chain([0.0, -0.0, 5e-324, 1e-200, 1e18, -1e300]) {
            for instructions in Instructions::available() {
                let found = vectorised!(instructions, simd => sin(&reduce(f64x8::splat(simd, angle))).to_array());
                assert_eq!(found.map(f64::to_bits), [libm::sin(angle).to_bits(); 8], "{angle:e} with {instructions}");
            }
        }
    }
}
