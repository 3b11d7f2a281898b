//! A room's commits as the store's rows, and back.

use std::sync::Arc;

use springroom_protocol::{Code, Refusal};
use springroom_room::{Commit, Entry, RebuildError, StoredRoom, UndoEntry};

use crate::store::{Blob, DecodeError, Rows, Write};

/// Why a room, or a moment of its history, cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("its checkpoint is missing")]
    NoCheckpoint,
    #[error("journal entry {0} is missing")]
    Gap(u64),
    #[error(transparent)]
    Rebuild(#[from] RebuildError),
    #[error("rebuilding it met a fault")]
    Fault,
}

impl LoadError {
    pub fn refusal(self, room: &str) -> Refusal {
        tracing::error!(room, error = %self, "cannot load the room");
        Code::Internal.because(format!("this room cannot be loaded, and is left as it is stored: {self}"))
    }
}

pub fn encode(Commit { position, entries, undo_entries, versions, put_aside, bookmark, checkpoint }: &Commit) -> Write {
    let end = (position + entries.len() as u64).cast_signed();
    Write {
        position: position.cast_signed(),
        entries: (!entries.is_empty()).then(|| Blob::encode(entries)),
        undo_log: (!undo_entries.is_empty()).then(|| Blob::encode(undo_entries)),
        versions: versions.iter().map(|(name, moment)| (name.clone(), Blob::encode(moment))).collect(),
        put_aside: put_aside.as_ref().map(|(page, work)| (*page as i64, Blob::encode(work))),
        bookmark: bookmark.map(Into::into),
        checkpoint: checkpoint.as_ref().map(|it| ((end, Blob::encode(it)), it.at().cast_signed())),
    }
}

pub fn decode(Rows { checkpoint: (position, checkpoint), journal }: &Rows) -> Result<StoredRoom, LoadError> {
    let mut stored =
        StoredRoom { position: position.cast_unsigned(), checkpoint: checkpoint.decode()?, entries: Vec::new() };
    for (position, entries) in journal {
        if position.cast_unsigned() != stored.end_position() {
            return Err(LoadError::Gap(stored.end_position()));
        }
        stored.entries.extend(entries.decode::<Vec<Arc<Entry>>>()?);
    }
    Ok(stored)
}

/// Decodes the undo log. A row that cannot be read is dropped with all the rows before it, because losing undo is
/// better than not opening the room.
pub fn decode_undo_log(room: &str, blobs: &[Blob]) -> Vec<UndoEntry> {
    let mut undo_log = Vec::new();
    for blob in blobs {
        match blob.decode::<Vec<UndoEntry>>() {
            Ok(more) => undo_log.extend(more),
            Err(error) => {
                tracing::warn!(room, %error, "some edits can no longer be undone");
                undo_log.clear();
            }
        }
    }
    undo_log
}
