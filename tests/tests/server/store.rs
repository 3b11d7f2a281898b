//! What any store must do.

use springroom::store::{OpenError, RoomKeys, Row, Sqlite, Store};
use springroom_protocol::http::Keys;

fn row(position: i64) -> Row {
    Row { position, format: 1, data: vec![0, 255, position as u8] }
}

fn room(id: &str) -> RoomKeys {
    RoomKeys { id: id.into(), keys: Keys { host: format!("{id}'h"), edit: format!("{id}e"), view: format!("{id}v") } }
}

async fn behaves(store: &dyn Store) {
    assert_eq!((store.keys("a").await.unwrap(), store.load("a").await.unwrap()), (None, None));
    for (id, request, expected) in [("a", None, "a"), ("b", None, "b"), ("c", Some("r"), "c"), ("d", Some("r"), "c")] {
        assert_eq!(store.create(room(id), request, row(0)).await.unwrap(), room(expected));
    }
    assert!(store.create(room("a"), None, row(9)).await.is_err(), "a room is never made over another");
    assert_eq!((store.keys("a").await.unwrap(), store.keys("d").await.unwrap()), (Some(room("a").keys), None));

    store.append("a", vec![row(0), row(1)]).await.unwrap();
    store.append("b", vec![row(0)]).await.unwrap();
    assert!(store.append("a", vec![row(2), row(1)]).await.is_err(), "a position is written once");
    assert_eq!(store.load("a").await.unwrap(), Some((row(0), vec![row(0), row(1)])), "and a write is all or nothing");

    store.checkpoint("a", row(5)).await.unwrap();
    store.append("a", vec![row(5)]).await.unwrap();
    assert_eq!(store.load("a").await.unwrap(), Some((row(5), vec![row(5)])));
    assert_eq!(store.load("b").await.unwrap(), Some((row(0), vec![row(0)])));
}

#[tokio::test]
async fn sqlite_behaves_as_a_store_and_has_one_user_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let store = Sqlite::open(folder.path()).await.unwrap();
    behaves(&store).await;
    assert!(matches!(Sqlite::open(folder.path()).await, Err(OpenError::InUse(_))));
    store.close().await;
    assert_eq!(Sqlite::open(folder.path()).await.unwrap().load("a").await.unwrap(), Some((row(5), vec![row(5)])));
}
