//! The library's rules: names, searching, and what a save stores.

mod browse;
mod lessons;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, LibraryScene, Refusal, Scene, SceneList, excerpt, one_line};
use springroom_room::digest;

pub use self::browse::Order;
pub use self::lessons::{Credential, OwnedLesson, lesson_thumbnail, name_is_taken};
use crate::formats::picture;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::unix_millis;
use crate::runtime::workers::{LIGHT_SCENE, WorkerPools};
use crate::security::secret;
use crate::store::{Addition, Blob, LibraryContents, LibraryEntry, Payer, Quota, Store, receipts};

const LONGEST_NAME: usize = 80;
/// The most bytes, gzipped, in a scene that is decoded without queueing for a worker.
const LIGHT_BLOB: usize = 64 << 10;
const MOST_TERMS: usize = 16;
const LONGEST_SEARCH: usize = 400;

/// Checks the name of a `thing` in the library, which must work as one segment of a URL.
pub fn check_name_of(thing: &str, name: &str) -> Result<(), Refusal> {
    let fits = (1..=LONGEST_NAME).contains(&name.chars().count()) && one_line(name) == name;
    if fits && !name.contains(['/', '\\']) && name != "." && name != ".." {
        return Ok(());
    }
    Err(Code::BadValue.because(format!(
        "a {thing}'s name must be one line of 1 to {LONGEST_NAME} characters, with no slash, and spaces only singly \
         between words"
    )))
}

pub fn no_such_scene(name: &str) -> Refusal {
    Code::NotFound.because(format!("the library has no scene `{}`; GET /api/v1/scenes lists them", excerpt(name)))
}

/// Returns `name` if it is worth looking up. An invalid one is simply not found, because PostgreSQL rejects some text.
pub fn lookup_name(name: &str) -> Result<&str, Refusal> {
    check_name_of("scene", name).map(|()| name).map_err(|_| no_such_scene(name))
}

/// Case-folds `text` for searching. The round trip through upper case also makes ß match SS, and σ match ς.
fn fold_case(text: &str) -> String {
    one_line(text)
        .chars()
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

fn terms_of(search: &str) -> Result<Vec<String>, Refusal> {
    let terms: Vec<_> = fold_case(search).split_whitespace().map(String::from).collect();
    if terms.len() > MOST_TERMS || search.len() > LONGEST_SEARCH {
        let message = format!("a search may have at most {MOST_TERMS} words and {LONGEST_SEARCH} bytes");
        return Err(Code::BadValue.because(message));
    }
    Ok(terms)
}

fn etag_of(scene: &Blob) -> String {
    format!("\"{}\"", digest(&scene.data))
}

pub struct Library {
    store: Arc<Store>,
    quota: Arc<Quota>,
    workers: Arc<WorkerPools>,
    /// How many versions of each scene are kept.
    versions_kept: u32,
}

impl Library {
    pub fn new(store: Arc<Store>, quota: Arc<Quota>, workers: Arc<WorkerPools>, versions_kept: u32) -> Self {
        Self { store, quota, workers, versions_kept }
    }

    /// A page of the scenes whose name, title, description or group holds each word of `search`.
    pub async fn list(&self, search: &str, after: &str, count: usize) -> Result<SceneList, Refusal> {
        let terms = terms_of(search)?;
        let mut scenes = self.store.search_library(&terms, &one_line(after), count as i64 + 1).await?;
        let more = scenes.len() > count;
        scenes.truncate(count);
        Ok(SceneList { next: scenes.last().filter(|_| more).map(|last| last.name.clone()), scenes })
    }

    /// The ETag and the scene of one version, or of the latest. Keep the turn for as long as the scene.
    pub async fn open(&self, name: &str, version: Option<i64>) -> Result<(String, Arc<Scene>, ReadTurn), Refusal> {
        let stored_bytes = self.store.longest_of_library_scene(lookup_name(name)?).await?;
        let turn = self.workers.reads.turn(format!("scenes/{name}"), stored_bytes).await;
        let (etag, scene) = self.read(name, version, &turn).await?;
        Ok((etag, scene, turn))
    }

    async fn read(&self, name: &str, version: Option<i64>, turn: &ReadTurn) -> Result<(String, Arc<Scene>), Refusal> {
        let store = &self.store;
        let Some((etag, blob)) = store.library_scene(name, version).await? else {
            return Err(match version.zip(store.library_entry(name).await?) {
                Some((version, _)) => {
                    Code::NotFound.because(format!("`{name}` has no version {version}, or no longer"))
                }
                None => no_such_scene(name),
            });
        };
        Ok((etag, self.workers.parsing.run_in(turn, blob.data.len() > LIGHT_BLOB, move || blob.decode()).await??))
    }

    /// Encodes `scene` and draws its thumbnail, off the I/O threads.
    pub async fn draft(&self, name: String, scene: Scene) -> Result<Draft, Refusal> {
        self.workers.parsing.run_if(scene.size() > LIGHT_SCENE, move || Draft::new(name, &scene)).await
    }

    pub async fn latest(&self, name: &str) -> Result<Option<LibraryEntry>, Refusal> {
        Ok(self.store.library_entry(name).await?)
    }

    /// Whether two versions hold the same scene. An ETag hashes the stored JSON, which gains fields with each new
    /// property, so a version that an earlier release saved must be encoded again to be compared.
    async fn is_unchanged(&self, stored: &LibraryScene, new: &LibraryScene) -> bool {
        if stored.etag == new.etag {
            return true;
        }
        if (stored.masses, stored.springs) != (new.masses, new.springs) {
            return false;
        }
        // A version that cannot be read must not stop a new one from being saved.
        let Ok((_, scene)) = self.read(&stored.name, Some(stored.version), &ReadTurn::default()).await else {
            return false;
        };
        let encoded = self.workers.parsing.run_if(scene.size() > LIGHT_SCENE, move || etag_of(&Blob::encode(&scene)));
        encoded.await.is_ok_and(|etag| etag == new.etag)
    }

    /// Stores `draft` as the version after `latest`, unless the two are the same. If another save comes first, `check`
    /// decides whether to follow that one instead.
    pub async fn save(
        &self,
        draft: &Draft,
        payer: Payer,
        mut latest: Option<LibraryEntry>,
        check: impl Fn(Option<&LibraryEntry>) -> Result<(), Refusal>,
    ) -> Result<Saved, Refusal> {
        let name = &draft.first.name;
        let may_create = latest.is_none();
        loop {
            let next = draft.next_version(latest.as_ref());
            if let Some(latest) = &latest
                && self.is_unchanged(&latest.scene, &draft.first).await
            {
                return Ok(Saved { scene: latest.scene.clone(), key: None });
            }
            let bytes = draft.contents.scene.data.len() + draft.contents.thumbnail.len();
            let _grant = self.quota.grant(payer, Addition::LibraryScene, bytes).await?;
            let saved = Saved { scene: next.scene.clone(), key: latest.is_none().then(|| next.key.clone()) };
            receipts::note_outcome(&saved);
            receipts::note_only_key(saved.key.is_some());
            if self.store.put_library_version(&next, &draft.contents, self.versions_kept.into()).await? {
                return Ok(saved);
            }
            latest = self.latest(name).await?;
            check(latest.as_ref())?;
            if latest.is_none() && !may_create {
                return Err(no_such_scene(name));
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub scene: LibraryScene,
    /// Given only if the name was free.
    pub key: Option<String>,
}

/// A scene that is ready to be saved.
pub struct Draft {
    first: LibraryScene,
    contents: LibraryContents,
}

impl Draft {
    fn new(name: String, scene: &Scene) -> Self {
        let settings = scene.settings();
        let blob = Blob::encode(scene);
        let now = unix_millis();
        let words =
            fold_case(&[&name, &settings.title, &settings.description, &settings.group].map(String::as_str).join(" "));
        let first = LibraryScene {
            name,
            title: one_line(&settings.title),
            description: one_line(&settings.description),
            version: 1,
            etag: etag_of(&blob),
            masses: scene.masses().len() as i64,
            springs: scene.springs().len() as i64,
            created: now,
            updated: now,
        };
        Self { first, contents: LibraryContents { words, thumbnail: picture::thumbnail(scene), scene: blob } }
    }

    /// This draft as the version after `latest`, or as a first version with a new key.
    fn next_version(&self, latest: Option<&LibraryEntry>) -> LibraryEntry {
        let first = self.first.clone();
        match latest {
            None => LibraryEntry { scene: first, key: secret::key() },
            Some(LibraryEntry { scene, key }) => LibraryEntry {
                scene: LibraryScene { version: scene.version + 1, created: scene.created, ..first },
                key: key.clone(),
            },
        }
    }
}
