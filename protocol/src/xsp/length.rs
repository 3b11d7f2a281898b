//! How long a file may be.
//!
//! A room's objects are limited by their number, and the largest room is written as more bytes than
//! [`Limits::scene_bytes`] allows by default. So that it can be opened again, a file that starts as such a download does
//! may be longer.

use std::io::{self, Read};

use super::HEADER;
use crate::Limits;

/// So many bytes at the start of a file decide its limit.
pub const START: usize = 64 << 10;
/// The start of a large download holds at least this many objects, however many properties each has.
const FEWEST_OBJECTS: usize = 32;
/// Over three times what a mass or a spring without parts takes in JSON.
const BYTES_FOR_AN_OBJECT: usize = 512;

/// The most bytes in a file that begins with `start`. Until that has [`START`] bytes, it is the most in any file. A
/// limit that was set below the default holds for every file.
pub fn limit(start: &[u8], limits: &Limits) -> usize {
    if limits.scene_bytes < Limits::DEFAULT.scene_bytes || start.get(..START).is_some_and(|it| !is_full_of_objects(it))
    {
        return limits.scene_bytes;
    }
    limits.masses.saturating_add(limits.links).saturating_mul(BYTES_FOR_AN_OBJECT).max(limits.scene_bytes)
}

fn is_full_of_objects(start: &[u8]) -> bool {
    let objects = if start.starts_with(HEADER.as_bytes()) {
        start
            .split(|&byte| byte == b'\n')
            .filter(|line| line.starts_with(b"mass ") || line.starts_with(b"spng "))
            .count()
    } else if start.starts_with(b"{") {
        start.iter().filter(|&&byte| byte == b'{').count()
    } else {
        0
    };
    objects >= FEWEST_OBJECTS
}

/// Reads a file, but stops one byte past its limit.
pub fn read_limited(mut source: impl Read, limits: &Limits) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.by_ref().take(START.min(limits.scene_bytes) as u64).read_to_end(&mut bytes)?;
    let rest = limit(&bytes, limits) - bytes.len();
    source.take((rest as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
