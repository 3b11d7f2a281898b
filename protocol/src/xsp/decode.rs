//! From the bytes of a file to its text.

use std::borrow::Cow;

use flate2::bufread::MultiGzDecoder;

use super::{Error, length};
use crate::Limits;

const GZIP: &[u8] = &[0x1f, 0x8b];
/// An `.xsp.gz` that was gzipped once more for the upload is common; more layers than this are not.
const MOST_LAYERS: usize = 3;
/// Files that people mistake for a scene, by how they start.
const OTHER_FILES: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a zip archive or an office document; take the .xsp file out of it, or save it as plain text"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
];

/// Unzips `bytes` if they are gzipped, and decodes them as UTF-8, UTF-16, UTF-32 or, failing those, Latin-1.
pub fn decode(bytes: &[u8], limits: &Limits) -> Result<String, Error> {
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..MOST_LAYERS {
        if bytes.starts_with(GZIP) && bytes.len() <= limits.scene_bytes {
            bytes = Cow::Owned(gunzip(&bytes, limits)?);
        }
    }
    if bytes.len() > length::limit(&bytes, limits) {
        return Err(Error::Limit(limits.scene_too_long()));
    }
    if let Some((_, what)) = OTHER_FILES.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::File(format!("this is not an XSpringies file but {what}")));
    }
    // Without a byte-order mark, the zero bytes around the first character give a wide encoding away.
    Ok(match *bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => utf32(&bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.into_owned())
            .unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect()),
    })
}

/// Stops one byte past the limit, so that a small file cannot unzip to fill the memory.
fn gunzip(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
    length::read_limited(MultiGzDecoder::new(bytes), limits).map_err(|error| {
        Error::File(format!(
            "the gzip data is damaged or cut short ({error}); get the file again, or if curl sent it, use --data-binary"
        ))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    bytes.as_chunks().0.iter().map(|&four| char::from_u32(unit(four)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
