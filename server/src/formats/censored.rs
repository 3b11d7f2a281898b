//! Writing JSON without its hidden values.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use springroom_protocol::censor;

/// The most bytes of JSON that are censored in one piece.
const PIECE: usize = 16 << 10;

/// Writes what [`censor`] gives. That builds a tree, which for a whole scene takes several times the memory of the
/// room, so it is given a piece at a time.
pub fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    write_piece(out, &to_raw_value(value)?)
}

fn write_piece(out: &mut impl Write, json: &RawValue) -> io::Result<()> {
    let is_long = |json: &RawValue| json.get().len() > PIECE;
    let comma = |index: usize| if index == 0 { "" } else { "," };
    match json.get().as_bytes()[0] {
        b'[' if is_long(json) => {
            out.write_all(b"[")?;
            for (index, item) in serde_json::from_str::<Vec<&RawValue>>(json.get())?.into_iter().enumerate() {
                out.write_all(comma(index).as_bytes())?;
                write_piece(out, item)?;
            }
            out.write_all(b"]")
        }
        b'{' if is_long(json) => {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json.get())?;
            let short = fields.iter().map(|(name, &field)| (name, Some(field).filter(|field| !is_long(field))));
            let kept = censor(&short.collect::<BTreeMap<_, _>>());
            out.write_all(b"{")?;
            for (index, (name, field)) in fields.iter().filter(|(name, _)| kept.get(name).is_some()).enumerate() {
                write!(out, "{}{}:", comma(index), serde_json::json!(name))?;
                write_piece(out, field)?;
            }
            out.write_all(b"}")
        }
        _ => Ok(serde_json::to_writer(out, &censor(&json))?),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use springroom_protocol::Property;

    use super::*;

    #[test]
    fn a_long_value_is_censored_as_a_short_one_is() {
        let (name, flag) = Property::all().find_map(|it| Some((it.name, it.hidden_by?))).unwrap();
        let objects: Vec<_> = (0..2000).map(|n| json!({name: f64::from(n) / 7.0, flag: n % 2 == 0})).collect();
        let value =
            json!({"scene": {"list": objects, "none": [], "text\"": "x".repeat(2 * PIECE), name: 37, flag: true}});
        let mut text = Vec::new();
        write(&mut text, &value).unwrap();
        let written: Value = serde_json::from_slice(&text).unwrap();
        assert!(written == censor(&value) && written != value);
    }
}
