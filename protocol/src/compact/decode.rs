//! Reading a compact event, for the tests and benchmarks that check what the server sends.

use serde_json::{Value as Json, json};

use super::sequence::{self, add_difference, read_varint};
use super::table::{ABSENT, FIRST_REPEAT, NEW_NUMBER, NEW_VALUE};

/// The JSON of the event in `message`, which has no kind in front. It trusts the counts of rows, however high.
pub fn decode(mut message: &[u8]) -> Option<Json> {
    let input = &mut message;
    let length = read_varint(input)? as usize;
    let mut heading: Json = serde_json::from_slice(input.split_off(..length)?).ok()?;
    let mut event = heading.get_mut("event")?.take();
    for table in heading["tables"].as_array()? {
        let mut list = &mut event;
        for step in table["path"].as_array()? {
            list = match step.as_str() {
                Some(name) => list.get_mut(name)?,
                None => list.get_mut(step.as_u64()? as usize)?,
            };
        }
        *list = read_table(input, table)?.into();
    }
    input.is_empty().then_some(event)
}

fn read_table(input: &mut &[u8], table: &Json) -> Option<Vec<Json>> {
    let ids = read_ids(input, table["rows"].as_u64()? as usize, None)?;
    let Some(columns) = table["columns"].as_array() else { return Some(ids.into_iter().map(Json::from).collect()) };
    let mut rows: Vec<_> = ids.into_iter().map(|id| json!({"id": id})).collect();
    let mut last_ids = None;
    for name in table["references"].as_array()? {
        let (name, ids) = (name.as_str()?, read_ids(input, rows.len(), last_ids.as_deref())?);
        rows.iter_mut().zip(&ids).for_each(|(row, &id)| row[name] = id.into());
        last_ids = Some(ids);
    }
    columns.iter().try_for_each(|column| read_column(input, column, &mut rows))?;
    Some(rows)
}

fn read_ids(input: &mut &[u8], count: usize, bases: Option<&[u64]>) -> Option<Vec<u64>> {
    let (mut ids, mut last) = (sequence::read(input, count)?, 0);
    for (row, id) in ids.iter_mut().enumerate() {
        last = add_difference(bases.map_or(last, |bases| bases[row]), *id);
        *id = last;
    }
    Some(ids)
}

fn read_column(input: &mut &[u8], column: &Json, rows: &mut [Json]) -> Option<()> {
    let (name, values) = (column["name"].as_str()?, column["values"].as_array()?);
    let codes = sequence::read(input, rows.len())?;
    let mut values = values.iter().zip(sequence::read(input, values.len())?);
    let (mut seen, mut last_text) = (Vec::<Json>::new(), String::new());
    for (row, code) in rows.iter_mut().zip(codes).filter(|&(_, code)| code != ABSENT) {
        let value = match code {
            NEW_NUMBER => f64::from_le_bytes(input.split_off(..size_of::<f64>())?.try_into().ok()?).into(),
            NEW_VALUE => match values.next()? {
                (Json::String(end), shared) => {
                    last_text = last_text.get(..shared as usize)?.to_owned() + end;
                    last_text.as_str().into()
                }
                (other, _) => other.clone(),
            },
            repeat => seen.get((repeat - FIRST_REPEAT) as usize)?.clone(),
        };
        if code < FIRST_REPEAT {
            seen.push(value.clone());
        }
        row[name] = value;
    }
    Some(())
}
