//! XSpringies' `.xsp` files. `docs/file-format.md` describes the format and what the reader forgives.
//!
//! ```
//! use springroom_protocol::{Limits, xsp};
//!
//! let file = xsp::read(b"mass 7 100 200 0 0 2,5 1", &Limits::DEFAULT)?;
//! assert!(xsp::write(&file.scene).contains("mass 1 100 200 0 0 2.5 1"));
//! # Ok::<(), xsp::Error>(())
//! ```

mod decode;
mod id_index;
mod json;
#[doc(hidden)]
pub mod length;
mod number;
mod own_objects;
mod read;
mod records;
mod scan;
mod soda;
mod values;
mod warnings;
mod words;
mod write;

use std::fmt;

pub use decode::decode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
pub use write::write;

use crate::{Code, Id, Limits, Refusal, Scene};

/// The first line of a file.
pub const HEADER: &str = "#1.0 *** XSpringies data file";
/// The newest version of Springroom's own lines. Version 2 has solid contacts, hinges and skins. Version 3 has names,
/// notes, controls, readouts, races, the speed limit and the looks of lab kit.
pub const FORMAT: u32 = 3;

/// Reads a file as it is on disk: gzipped or not, in any usual encoding.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<File, Error> {
    parse(&decode(bytes, limits)?, limits)
}

/// Reads the text of an `.xsp` file, of a scene in JSON, or of a Soda Constructor model or race.
pub fn parse(text: &str, limits: &Limits) -> Result<File, Error> {
    let file = match json::object_in(text) {
        Some(object) => json::parse(object, limits),
        None if soda::is_xml(text, limits) => soda::parse(text, limits),
        None => read::parse(text, limits),
    }?;
    limits.check_scene(&file.scene).map_err(Error::Limit)?;
    Ok(file)
}

/// A file that was read. The masses of an `.xsp` file have the ids 1, 2, 3... in its order, and its other objects
/// the ids after those.
#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub scene: Scene,
    pub warnings: Vec<Warning>,
    /// By id.
    lines: Vec<(Id, usize)>,
}

impl File {
    /// The line that an object came from.
    pub fn line_of(&self, id: Id) -> Option<usize> {
        self.lines.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| self.lines[index].1)
    }
}

/// Something that the reader passed over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Warning {
    pub line: usize,
    /// Starts with "line N: ".
    pub message: String,
}

impl Warning {
    fn new(line: usize, what: impl fmt::Display) -> Self {
        Self { line, message: format!("line {line}: {what}") }
    }
}

/// Why a file was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with the file as a whole.
    #[error("{0}")]
    File(String),
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error(transparent)]
    Limit(Refusal),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Limit(refusal) => refusal,
            other => Code::BadFile.because(other.to_string()),
        }
    }
}
