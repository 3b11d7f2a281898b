//! Reading JSON that may be far too long, without first building all of it in memory.

use std::fmt;

use serde::Deserializer;
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::{Code, Refusal};

/// The items of the array in `json`, still as text, and no more than one past `most` of them.
pub fn items(json: &[u8], most: usize) -> serde_json::Result<Vec<&RawValue>> {
    struct First(usize);

    impl<'de> Visitor<'de> for First {
        type Value = Vec<&'de RawValue>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
            let mut items = Vec::new();
            while items.len() <= self.0 {
                let Some(item) = array.next_element()? else { return Ok(items) };
                items.push(item);
            }
            while array.next_element::<IgnoredAny>()?.is_some() {}
            Ok(items)
        }
    }

    let mut deserializer = serde_json::Deserializer::from_slice(json);
    let items = deserializer.deserialize_seq(First(most))?;
    deserializer.end().map(|()| items)
}

/// About how many values `json` holds, and never fewer. Once read, each takes 32 bytes or more.
pub fn count_values(json: &[u8]) -> usize {
    let (mut count, mut quoted, mut bytes) = (1, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => quoted = !quoted,
            b',' | b'[' | b'{' if !quoted => count += 1,
            _ => {}
        }
    }
    count
}

/// What went wrong, without serde's line and column. serde quotes whatever it found, however long.
pub fn cause(error: &serde_json::Error) -> String {
    const LONGEST: usize = 1000;
    let (text, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    text.strip_suffix(&place).unwrap_or(&text).chars().take(LONGEST).collect()
}

/// The refusal of JSON that is not what `place` should be.
pub fn unreadable(place: &str, error: &serde_json::Error) -> Refusal {
    // An error about a value that was already read has no line.
    let at = (error.line() > 0).then(|| format!(" at line {} column {}", error.line(), error.column()));
    Code::BadRequest.because(format!("{place}: {}{}", cause(error), at.unwrap_or_default()))
}
