//! The body of a frame: the errors of the predictions, in blocks that each choose their predictor and Rice shift.

use super::Axis;
use super::bits::{Reader, Writer, rice_length, unzigzag, zigzag};

/// Coordinates in a block: sixteen masses.
const BLOCK: usize = 32;
/// In place of a predictor's order: a run of blocks in which nothing moved.
const STILL: u32 = 3;
const LARGEST_SHIFT: u32 = 15;

/// Writes what takes `axes` to `targets`, and moves them there.
pub fn write(out: &mut Writer, axes: &mut [Axis], targets: &[i32]) {
    let mut still = 0;
    for (axes, targets) in axes.chunks_mut(BLOCK).zip(targets.chunks(BLOCK)) {
        if axes.iter().zip(targets).all(|(axis, &target)| axis.position == target) {
            still += 1;
        } else {
            write_still(out, std::mem::take(&mut still));
            write_block(out, axes, targets);
        }
        axes.iter_mut().zip(targets).for_each(|(axis, &target)| axis.move_to(target));
    }
    write_still(out, still);
}

fn write_still(out: &mut Writer, blocks: u64) {
    if blocks > 0 {
        out.bits(STILL, 2);
        out.varint(blocks - 1);
    }
}

fn write_block(out: &mut Writer, axes: &[Axis], targets: &[i32]) {
    // Arrays of a fixed length are worked on with vector instructions. The zeros that fill a short block cost the same
    // at every order, and are taken off for each shift.
    let mut by_order = [[0; BLOCK]; STILL as usize];
    for (index, (axis, target)) in axes.iter().zip(targets).enumerate() {
        for (order, errors) in (0..).zip(&mut by_order) {
            errors[index] = zigzag(target.wrapping_sub(axis.predict(order)));
        }
    }
    let (count, filling) = (axes.len() as u32, (BLOCK - axes.len()) as u32);
    // The length of a number, not its size, is what it costs; one far-flung mass must not decide for the block.
    let length = |errors: &[u32; BLOCK]| errors.iter().map(|error| u32::BITS - error.leading_zeros()).sum::<u32>();
    let (bits, order) = by_order.iter().map(length).zip(0..).min().unwrap_or_default();
    let errors = &by_order[order as usize];
    let guess = (bits / count).min(LARGEST_SHIFT);
    let shifts = guess.saturating_sub(1)..=(guess + 2).min(LARGEST_SHIFT);
    let cost = |&shift: &u32| {
        errors.iter().map(|&error| rice_length(error, shift)).sum::<u32>() - filling * rice_length(0, shift)
    };
    let shift = shifts.min_by_key(cost).unwrap_or_default();
    out.bits(order, 2);
    out.bits(shift, 4);
    errors[..axes.len()].iter().for_each(|&error| out.rice(error, shift));
}

/// Reads what [`write`] wrote, and moves `axes` likewise.
pub fn read(input: &mut Reader, axes: &mut [Axis]) -> Option<()> {
    let mut still = 0;
    for axes in axes.chunks_mut(BLOCK) {
        if still > 0 {
            still -= 1;
        } else if let order @ 0..STILL = input.bits(2)? {
            let shift = input.bits(4)?;
            for axis in axes {
                axis.move_to(axis.predict(order).wrapping_add(unzigzag(input.rice(shift)?)));
            }
            continue;
        } else {
            still = input.varint()?;
        }
        axes.iter_mut().for_each(|axis| axis.move_to(axis.position));
    }
    (still == 0).then_some(())
}
