//! Checkpoints and journal entries as rows.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use springroom_room::{Commit, Stored};

use super::{Row, Store, StoreError};
use crate::off_thread;

/// Rises with any change to the JSON that an older server would misread.
const FORMAT: i64 = 1;

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("it was saved in format {0} by a newer Springroom, and this one reads up to {FORMAT}")]
    Newer(i64),
    #[error("the data at position {0} is damaged: {1}")]
    Damaged(i64, serde_json::Error),
    #[error("journal entry {0} is missing")]
    Gap(i64),
}

pub fn encode(position: u64, value: &impl Serialize) -> Row {
    let data = serde_json::to_vec(value).expect("checkpoints and entries are plain JSON");
    Row { position: position.cast_signed(), format: FORMAT, data }
}

fn decode_row<T: DeserializeOwned>(row: &Row) -> Result<Arc<T>, DecodeError> {
    if row.format > FORMAT {
        return Err(DecodeError::Newer(row.format));
    }
    serde_json::from_slice(&row.data).map_err(|error| DecodeError::Damaged(row.position, error))
}

pub fn decode(checkpoint: &Row, journal: &[Row]) -> Result<Stored, DecodeError> {
    let entry = |(position, row): (i64, &Row)| {
        if row.position == position { decode_row(row) } else { Err(DecodeError::Gap(position)) }
    };
    Ok(Stored {
        position: checkpoint.position.cast_unsigned(),
        checkpoint: decode_row(checkpoint)?,
        entries: (checkpoint.position..).zip(journal).map(entry).collect::<Result<_, _>>()?,
    })
}

/// Encodes `commit`, off the I/O threads, and stores it.
pub async fn write(store: &dyn Store, room: &str, commit: Commit) -> Result<(), StoreError> {
    match commit {
        Commit::Append { position, entries } => {
            let rows = move || (position..).zip(&entries).map(|(position, entry)| encode(position, entry)).collect();
            store.append(room, off_thread(rows).await).await
        }
        Commit::Checkpoint { position, checkpoint } => {
            store.checkpoint(room, off_thread(move || encode(position, &checkpoint)).await).await
        }
    }
}
