//! What the fuzz targets do with an input. Each panics if it finds a fault.

mod commands;
mod dice;
mod reader;

pub use commands::commands;
pub use reader::reader;
