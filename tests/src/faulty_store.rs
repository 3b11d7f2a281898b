//! The real SQLite store, behind switches that make its writes fail or wait.

use std::sync::Arc;

use async_trait::async_trait;
use springroom::store::{RoomKeys, Row, Sqlite, Store, StoreError};
use springroom_protocol::http::Keys;
use tokio::sync::watch;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Faults {
    #[default]
    None,
    WritesWait,
    WritesFail,
    /// As when a connection breaks while the database commits.
    WritesLandButReportFailure,
}

pub struct FaultyStore {
    pub inner: Arc<Sqlite>,
    pub faults: watch::Receiver<Faults>,
    /// How often a room has been loaded.
    pub loads: watch::Sender<usize>,
}

impl FaultyStore {
    async fn write<T>(&self, write: impl Future<Output = Result<T, StoreError>>) -> Result<T, StoreError> {
        let faults = self.faults.clone().wait_for(|&faults| faults != Faults::WritesWait).await.map(|faults| *faults);
        match faults.unwrap_or_default() {
            Faults::WritesFail => {}
            Faults::WritesLandButReportFailure => drop(write.await?),
            _ => return write.await,
        }
        Err(StoreError("the disk is full".into()))
    }
}

#[async_trait]
impl Store for FaultyStore {
    async fn create(&self, room: RoomKeys, request: Option<&str>, checkpoint: Row) -> Result<RoomKeys, StoreError> {
        self.write(self.inner.create(room, request, checkpoint)).await
    }

    async fn keys(&self, room: &str) -> Result<Option<Keys>, StoreError> {
        self.inner.keys(room).await
    }

    async fn load(&self, room: &str) -> Result<Option<(Row, Vec<Row>)>, StoreError> {
        self.loads.send_modify(|loads| *loads += 1);
        self.inner.load(room).await
    }

    async fn append(&self, room: &str, entries: Vec<Row>) -> Result<(), StoreError> {
        self.write(self.inner.append(room, entries)).await
    }

    async fn checkpoint(&self, room: &str, checkpoint: Row) -> Result<(), StoreError> {
        self.write(self.inner.checkpoint(room, checkpoint)).await
    }

    async fn close(&self) {
        self.inner.close().await;
    }
}
