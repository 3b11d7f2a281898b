//! Detects runaway growth, names its cause, and takes the motion back to before it began.

mod detector;
mod diagnosis;
mod snapshots;

pub use detector::BlowUpDetector;

/// Steps between two checks of the energy.
pub const CHECK_EVERY: u64 = 16;
