//! Creatures' gaits: keeping one in another world, and finding a better one.

mod course;
mod dimensions;
mod fit;
mod search;
mod trainer;
mod trial;

pub use course::heading;
pub use fit::fit;
pub use trainer::{DEFAULT_TRIALS, Trainer};
