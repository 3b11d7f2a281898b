//! What the store must do, whichever database it is on.

use std::time::Duration;

use springroom::store::receipts::{Attempted, Receipt, attempt};
use springroom::store::{
    Blob, ClassWrite, LessonContents, LibraryContents, LibraryEntry, OpenError, Owner, ResultsWrite, Retention,
    RoomRecord, RowChanges, Rows, Store, StoredClass, Write, Written,
};
use springroom_protocol::http::Keys;
use springroom_protocol::{Lesson, LessonSummary, LibraryScene};

const ALL: Retention = Retention { span: Duration::MAX, bytes: u64::MAX };

fn blob(mark: i64) -> Blob {
    Blob { format: 1, data: vec![0, 255, mark as u8, 39] }
}

fn rows(checkpoint: i64, journal: &[i64]) -> Option<Rows> {
    Some(Rows { checkpoint: (checkpoint, blob(checkpoint)), journal: journal.iter().map(|&n| (n, blob(n))).collect() })
}

fn room(id: &str) -> RoomRecord {
    let keys = Keys { host: format!("{id}'h"), edit: format!("{id}e"), view: format!("{id}v") };
    RoomRecord { id: id.into(), keys, class: None, created: i64::MAX / 2 }
}

/// One journal entry and its undo row at `position`, and optionally a checkpoint. Each entry is a second further along
/// the timeline.
fn write(position: i64, with_checkpoint: bool) -> Write {
    let checkpoint = with_checkpoint.then(|| ((position + 1, blob(position + 1)), (position + 1) * 1_000_000));
    Write { position, entries: Some(blob(position)), undo_log: Some(blob(position)), checkpoint, ..Write::default() }
}

async fn keeps_rooms(store: &Store) {
    assert_eq!((store.room("a").await.unwrap(), store.rows("a", 0).await.unwrap()), (None, None));
    for id in ["a", "b", "c"] {
        assert_eq!(store.create_room(room(id), &blob(0)).await.unwrap(), room(id));
    }
    assert!(store.create_room(room("a"), &blob(9)).await.is_err(), "a room is never made over another");
    assert_eq!((store.room("a").await.unwrap(), store.room("d").await.unwrap()), (Some(room("a")), None));
    let changed = store.set_keys("c", [None, Some("new"), None]).await.unwrap();
    assert_eq!(changed, store.room("c").await.unwrap());
    assert_eq!(store.room("c").await.unwrap().unwrap().keys, Keys { edit: "new".into(), ..room("c").keys });

    for name in ["one", "two"] {
        store.add_version("c", name, &blob(7)).await.unwrap();
    }
    assert!(store.delete_version("c", 2).await.unwrap() && !store.delete_version("c", 2).await.unwrap());
    store.add_version("c", "three", &blob(8)).await.unwrap();
    let versions = store.versions("c").await.unwrap();
    assert!(versions.iter().map(|it| (it.number, it.name.as_str())).eq([(1, "one"), (3, "three")]));
    assert_eq!(store.version("c", 3).await.unwrap(), Some(blob(8)));

    store.delete_room("c").await.unwrap();
    assert_eq!(store.commit("c", 0, &write(0, false), ALL).await.unwrap(), Written::Disowned);
    assert_eq!((store.version("c", 1).await.unwrap(), store.rows("c", 0).await.unwrap()), (None, None));
    assert_eq!(store.add_version("c", "late", &blob(1)).await.unwrap(), None);
}

async fn keeps_journals(store: &Store) {
    let commit = async |write, keep| store.commit("a", 0, &write, keep).await;
    for position in 0..7 {
        assert_eq!(commit(write(position, position % 2 == 1), ALL).await.unwrap(), Written::Stored);
    }
    assert_eq!(store.commit("a", 1, &write(7, true), ALL).await.unwrap(), Written::Disowned, "another epoch");
    assert!(
        commit(Write { undo_log: Some(blob(9)), ..write(6, false) }, ALL).await.is_err(),
        "a position is written once"
    );
    for (at, expected) in [(0, rows(0, &[0, 1])), (3_999_999, rows(2, &[2, 3])), (i64::MAX, rows(6, &[6]))] {
        assert_eq!(store.rows("a", at).await.unwrap(), expected);
    }
    assert_eq!(store.rows("b", i64::MAX).await.unwrap(), rows(0, &[]));

    // The commits at 5 and 6 landed, but were reported as failures.
    commit(Write { position: 5, checkpoint: Some(((5, blob(5)), 5_000_000)), ..Write::default() }, ALL).await.unwrap();
    assert_eq!(store.rows("a", i64::MAX).await.unwrap(), rows(5, &[]));
    assert_eq!(store.undo_log("a").await.unwrap(), (0..5).map(blob).collect::<Vec<_>>());

    commit(write(5, true), Retention { span: Duration::from_secs(3), ..ALL }).await.unwrap();
    assert_eq!((store.earliest("a").await.unwrap(), store.rows("a", 1_999_999).await.unwrap()), (2_000_000, None));
    commit(write(6, true), Retention { bytes: 16, ..ALL }).await.unwrap();
    assert_eq!(store.rows("a", 6_000_000).await.unwrap(), rows(6, &[6]));
    assert_eq!(store.earliest("a").await.unwrap(), 6_000_000);
    commit(write(7, true), Retention { bytes: 0, span: Duration::ZERO }).await.unwrap();
    assert_eq!((store.earliest("a").await.unwrap(), store.undo_log("a").await.unwrap().len()), (8_000_000, 8));

    let huge = Some(Blob { format: 1, data: vec![0; 9 << 20] });
    commit(Write { undo_log: huge, ..write(8, true) }, ALL).await.unwrap();
    assert_eq!(store.undo_log("a").await.unwrap().len(), 1, "the newest undo row stays, however large");
    commit(write(9, true), ALL).await.unwrap();
    assert_eq!(store.undo_log("a").await.unwrap(), [blob(9)]);
}

/// SQLite writes these in groups, in which one room's failure must not become another's.
async fn keeps_simultaneous_commits_apart(store: &Store) {
    let ids: Vec<_> = (0..40).map(|n| format!("running {n}")).collect();
    for id in &ids {
        store.create_room(room(id), &blob(0)).await.unwrap();
    }
    let progress = |position| Write { undo_log: None, ..write(position, false) };
    for position in 0..2 {
        // Room 5 has another owner, and room 9 writes its first position again.
        let commits = ids.iter().enumerate().map(|(n, id)| async move {
            store.commit(id, i64::from(n == 5), &progress(if n == 9 { 0 } else { position }), ALL).await.ok()
        });
        for (n, written) in futures_util::future::join_all(commits).await.into_iter().enumerate() {
            let (expected, journal) = match (n, position) {
                (5, _) => (Some(Written::Disowned), vec![]),
                (9, 1) => (None, vec![0]),
                _ => (Some(Written::Stored), Vec::from_iter(0..=position)),
            };
            assert_eq!((written, store.rows(&ids[n], i64::MAX).await.unwrap()), (expected, rows(0, &journal)), "{n}");
        }
    }
    for id in &ids {
        store.delete_room(id).await.unwrap();
    }
}

/// Results whose tables are marked `version`.
fn results(version: i64, added: &[i64], removed: &[i64]) -> ResultsWrite {
    let rows = RowChanges { added: added.iter().map(|&id| (id, blob(id))).collect(), removed: removed.into() };
    ResultsWrite { tables: blob(-version), rows }
}

async fn keeps_classes(store: &Store) {
    let put = async |id: &str, version, handout: Option<i64>, rooms: &[&str]| {
        let new_rooms = rooms.iter().map(|it| (RoomRecord { class: Some(id.into()), ..room(it) }, blob(0))).collect();
        let (id, code, class) = (id.into(), "CODE".into(), blob(version));
        let results = results(version, &[version], &[]);
        store
            .put_class(&ClassWrite {
                id,
                code,
                version,
                class,
                results,
                handout: handout.map(blob),
                new_rooms,
                pages: Default::default(),
            })
            .await
    };
    assert!(put("k", 1, Some(1), &[]).await.unwrap() && put("k", 2, None, &["x"]).await.unwrap());
    assert!(!put("other", 1, None, &[]).await.unwrap(), "the code is taken");
    assert!(!put("k", 2, Some(9), &["y"]).await.unwrap(), "another change came first");
    assert!(put("k", 3, Some(9), &["y", "x"]).await.is_err());
    assert_eq!(store.room("y").await.unwrap(), None, "a write is all or nothing");
    assert_eq!(store.handout("k").await.unwrap(), Some(blob(1)));

    assert!(store.put_results("k", 3, &results(3, &[3, 4], &[1])).await.unwrap());
    assert!(!store.put_results("k", 3, &results(9, &[9], &[2])).await.unwrap(), "another change came first");
    assert!(!put("k", 3, None, &[]).await.unwrap(), "a change to the results came first");
    assert!(store.put_results("k", 4, &results(4, &[5, 2], &[])).await.is_err(), "a row is written once");
    for (known, class) in [(0, Some(blob(2))), (1, Some(blob(2))), (2, None)] {
        let expected = StoredClass { version: 3, class, tables: Some(blob(-3)) };
        assert_eq!(store.class("k", known).await.unwrap(), Some(expected));
    }
    assert_eq!(store.result_rows("k", 0..9).await.unwrap(), [2, 3, 4].map(|id| (id, blob(id))));
    assert_eq!(store.result_rows("k", 3..4).await.unwrap(), [(3, blob(3))]);
    assert_eq!(store.class_with_code("CODE").await.unwrap().as_deref(), Some("k"));

    store.delete_class("k").await.unwrap();
    assert_eq!((store.class_version("k").await.unwrap(), store.room("x").await.unwrap()), (None, None));
    assert_eq!(store.result_rows("k", 0..9).await.unwrap(), []);
}

async fn lets_the_old_expire(store: &Store) {
    let old = |id, class: Option<&str>| RoomRecord { created: 5, class: class.map(Into::into), ..room(id) };
    for id in ["old", "old, in use"] {
        store.create_room(old(id, None), &blob(0)).await.unwrap();
    }
    let young = RoomRecord { class: Some("busy".into()), ..room("young") };
    for (id, rooms) in [("idle", vec![old("idle's", Some("idle"))]), ("busy", vec![old("busy's", Some("busy")), young])]
    {
        let new_rooms = rooms.into_iter().map(|room| (room, blob(0))).collect();
        let results = results(1, &[1], &[]);
        let class = ClassWrite {
            id: id.into(),
            code: id.into(),
            version: 1,
            class: blob(1),
            results,
            handout: None,
            new_rooms,
            pages: Default::default(),
        };
        assert!(store.put_class(&class).await.unwrap());
    }
    let in_use: Vec<_> = (0..600).map(|number| number.to_string()).chain(["old, in use".into()]).collect();
    assert_eq!(store.expire(&in_use, 6).await.unwrap(), [1, 0], "the classes themselves are new");
    assert!(store.room("old").await.unwrap().is_none() && store.room("old, in use").await.unwrap().is_some());

    // By then only the young room is not old.
    while store.expire(&[], room("young").created).await.unwrap() != [0, 0] {}
    assert!(store.room("idle's").await.unwrap().is_none() && store.room("busy's").await.unwrap().is_some());
    assert_eq!(store.result_rows("idle", 0..9).await.unwrap(), []);
}

async fn keeps_the_library(store: &Store) {
    let entry = |name: &str, version| {
        let (title, description, etag) = Default::default();
        let scene = LibraryScene {
            name: name.into(),
            title,
            description,
            version,
            etag,
            masses: 1,
            springs: 2,
            created: 3,
            updated: 4,
        };
        LibraryEntry { scene, key: "key".into() }
    };
    let put_library_version = async |name, version, words: &str| {
        let contents = LibraryContents { words: words.into(), thumbnail: "<svg/>".into(), scene: blob(version) };
        store.put_library_version(&entry(name, version), &contents, 2).await.unwrap()
    };
    assert!(
        put_library_version("a-b", 1, "100% wool").await
            && put_library_version("aa", 1, "1000 wool").await
            && !put_library_version("aa", 1, "").await
    );
    assert!(
        put_library_version("B", 1, "").await
            && put_library_version("B", 2, "").await
            && put_library_version("B", 3, "").await
            && !put_library_version("B", 3, "").await
    );
    let names = async |terms: &[String], after| {
        let mut scanned = Vec::new();
        store.scan_library(|scene, _| scanned.push(scene.name)).await.unwrap();
        let listed = store.search_library(&[], "", 100).await.unwrap();
        scanned.sort();
        assert!(listed.iter().map(|scene| &scene.name).eq(&scanned));
        store.search_library(terms, after, 2).await.unwrap().into_iter().map(|scene| scene.name).collect::<Vec<_>>()
    };
    assert_eq!([names(&[], "").await, names(&[], "B").await], [["B", "a-b"], ["a-b", "aa"]]);
    assert_eq!(names(&["wool".into(), "0%".into()], "").await, ["a-b"]);
    assert!(store.library_versions("B").await.unwrap().iter().map(|it| it.version).eq([3, 2]));
    assert_eq!(store.library_scene("B", Some(2)).await.unwrap(), Some((String::new(), blob(2))));
    assert!(
        !store.delete_library_entry(&entry("B", 2)).await.unwrap()
            && store.delete_library_entry(&entry("B", 3)).await.unwrap()
    );
    assert_eq!(store.library_scene("B", None).await.unwrap(), None);
}

async fn keeps_lessons(store: &Store) {
    let put = async |name: &str, key, is_new, version| {
        let summary = LessonSummary::new(name.into(), &Lesson::default(), Some(version));
        let (words, thumbnail) = (name.to_lowercase(), "<svg/>".into());
        let lesson = LessonContents { summary, words, thumbnail, outline: blob(-version), whole: blob(version) };
        store.put_library_lesson(&lesson, key, is_new).await.unwrap()
    };
    assert!(put("aa", "key", true, 1).await && put("B", "key", true, 1).await && put("B", "key", false, 2).await);
    assert!(!put("B", "key", true, 3).await && !put("B", "other", false, 3).await && !put("c", "key", false, 3).await);
    assert_eq!(store.library_lesson("B", "key").await.unwrap(), Some(blob(2)));
    assert_eq!(store.library_lesson("B", "other").await.unwrap(), None);
    assert_eq!(store.library_lesson_outline("B").await.unwrap(), Some(blob(-2)));
    assert_eq!(store.library_lesson_key("B").await.unwrap(), Some(("key".into(), blob(2).data.len() as u64)));
    let listed = store.search_library_lessons(&[], "", 9).await.unwrap();
    assert!(listed.iter().map(|it| (it.name.as_str(), it.updated)).eq([("B", Some(2)), ("aa", Some(1))]));
    assert_eq!(store.search_library_lessons(&["b".into()], "", 9).await.unwrap(), listed[..1]);
    assert!(!store.delete_library_lesson("B", "other").await.unwrap());
    assert!(store.delete_library_lesson("B", "key").await.unwrap());
    assert_eq!(store.library_lesson_thumbnail("B").await.unwrap(), None);
}

async fn keeps_receipts(store: &Store) {
    let late = i64::MAX / 2;
    let receipt = |id: &str, expires| Receipt { id: id.into(), request: String::new(), expires, outcome: blob(0) };
    let kept = async |id| store.receipt(id).await.unwrap().is_some();
    let create = async |receipt, id| attempt(receipt, store.create_room(room(id), &blob(0))).await;

    assert!(matches!(create(receipt("failed", late), "a").await, Attempted::Unrecorded(Err(_))));
    assert!(!kept("failed").await, "a write that fails has no receipt");
    let raced = tokio::join!(create(receipt("race", late), "p"), create(receipt("race", late), "q"));
    let (winner, loser) = match raced {
        (Attempted::Recorded(Ok(_)), Attempted::Overtaken) => ("p", "q"),
        (Attempted::Overtaken, Attempted::Recorded(Ok(_))) => ("q", "p"),
        _ => panic!("one of two attempts takes effect"),
    };
    assert_eq!(store.room(loser).await.unwrap(), None);
    let outcome = store.receipt("race").await.unwrap().unwrap().outcome;
    assert_eq!(outcome.decode::<(String, Keys)>().unwrap(), (winner.into(), room(winner).keys));
    store.delete_room(winner).await.unwrap();
    assert!(!kept("race").await, "it goes with its room");

    store.add_receipt(&receipt("expired", 5)).await.unwrap();
    assert!(!kept("expired").await);
    assert!(matches!(create(receipt("expired", late), "r").await, Attempted::Recorded(Ok(_))));
    for (id, expires) in [("last", late + 2), ("second", late + 1)] {
        store.add_receipt(&receipt(id, expires)).await.unwrap();
    }
    store.trim_receipts(3).await.unwrap();
    assert!(kept("expired").await);
    store.trim_receipts(2).await.unwrap();
    assert_eq!([kept("last").await, kept("second").await, kept("expired").await], [true, true, false]);
}

async fn behaves(store: &Store) {
    lets_the_old_expire(store).await;
    keeps_rooms(store).await;
    keeps_journals(store).await;
    keeps_classes(store).await;
    keeps_the_library(store).await;
    keeps_lessons(store).await;
    keeps_receipts(store).await;
    keeps_simultaneous_commits_apart(store).await;
}

#[tokio::test]
async fn sqlite_behaves_as_a_store_and_has_one_user_at_a_time() {
    let folder = tempfile::Builder::new().prefix("a b?c#d%20é").tempdir().unwrap();
    let store = Store::open(folder.path()).await.unwrap();
    behaves(&store).await;
    assert!(folder.path().join(Store::FILE).exists());
    assert!(matches!(Store::open(folder.path()).await, Err(OpenError::InUse(_))));
    store.close().await;
    assert_eq!(Store::open(folder.path()).await.unwrap().rows("a", i64::MAX).await.unwrap(), rows(10, &[]));
}

#[cfg(unix)]
#[tokio::test]
async fn postgres_behaves_as_a_store_and_fences_off_a_node_that_was_replaced() {
    let postgres = springroom_tests::Postgres::new().await;
    let connect = async || Store::connect(&postgres.url(), Duration::from_secs(600)).await.unwrap();
    let (one, two) = tokio::join!(connect(), connect());
    behaves(&one).await;

    let [first, second] = [&one, &two].map(|store| store.leases().unwrap());
    assert_eq!(first.secret, second.secret);
    first.renew("http://one", Some(0)).await.unwrap();
    second.renew("http://two", Some(5)).await.unwrap();
    assert!(second.assign("b").await.unwrap() && !second.assign("b").await.unwrap());
    assert!(matches!(second.owner("b").await.unwrap(), Owner::Node(node) if node.url == "http://one"), "the lighter");
    let old = first.claim("b").await.unwrap().unwrap();
    assert_eq!(second.claim("b").await.unwrap(), None);
    assert_eq!(one.commit("b", old, &write(0, false), ALL).await.unwrap(), Written::Stored);

    let lapse = sqlx::query("UPDATE nodes SET lease = '0' WHERE url = 'http://one'");
    lapse.execute(&mut postgres.connect().await).await.unwrap();
    let new = second.claim("b").await.unwrap().unwrap();
    first.release("b", old).await.unwrap();
    assert_eq!(first.claim("b").await.unwrap(), None);
    assert_eq!(one.commit("b", old, &write(1, true), ALL).await.unwrap(), Written::Disowned);
    assert_eq!(two.rows("b", i64::MAX).await.unwrap(), rows(0, &[0]));
    assert_eq!(two.commit("b", new, &write(1, false), ALL).await.unwrap(), Written::Stored);
}

#[tokio::test]
async fn a_data_folder_of_a_build_with_crlf_line_ends_opens_but_no_other_checksum_does() {
    use sqlx::migrate::{Migration, MigrationType, Migrator};
    use sqlx::sqlite::SqliteConnectOptions;
    use sqlx::{AssertSqlSafe, ConnectOptions, Connection, SqlSafeStr};

    let released = [
        include_str!("../../migrations/sqlite/0001_rooms.sql"),
        include_str!("../../migrations/sqlite/0002_library.sql"),
    ];
    for (line_end, opens) in [("\r\n", true), (" \n", false)] {
        let migration = |(version, sql): (i64, &str)| {
            let sql = AssertSqlSafe(sql.replace('\n', line_end)).into_sql_str();
            Migration::new(version, "old".into(), MigrationType::Simple, sql, false)
        };
        let folder = tempfile::tempdir().unwrap();
        let options = SqliteConnectOptions::new().filename(folder.path().join(Store::FILE)).create_if_missing(true);
        let mut database = options.connect().await.unwrap();
        Migrator::with_migrations((1..).zip(released).map(migration).collect()).run(&mut database).await.unwrap();
        database.close().await.unwrap();
        for _ in 0..2 {
            match Store::open(folder.path()).await {
                Ok(store) if opens => store.close().await,
                Err(error) if !opens => assert!(error.to_string().contains("has been modified"), "{error}"),
                other => panic!("{line_end:?}: {:?}", other.err()),
            }
        }
    }
}
