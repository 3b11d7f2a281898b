//! The library's rules: names, searching, and what a save stores.

use std::sync::Arc;

use springroom_protocol::{Code, LibraryScene, Refusal, Scene, SceneList, excerpt, one_line};
use springroom_room::digest;

use crate::app::App;
use crate::store::{Blob, Contents, Shelved, Store};
use crate::{date, picture, secret};

const LONGEST_NAME: usize = 80;
/// Bytes, gzipped, of a scene that is read without waiting for a turn.
const LIGHT_BLOB: usize = 64 << 10;
const MOST_TERMS: usize = 16;
const LONGEST_SEARCH: usize = 400;

/// Whether a scene may be called `name`. It has to survive being a piece of a URL.
pub fn check_name(name: &str) -> Result<(), Refusal> {
    let fits = (1..=LONGEST_NAME).contains(&name.chars().count()) && one_line(name) == name;
    if fits && !name.contains(['/', '\\']) && name != "." && name != ".." {
        return Ok(());
    }
    Err(Code::BadValue.because(format!(
        "a scene's name must be one line of 1 to {LONGEST_NAME} characters, with no slash, and spaces only singly \
         between words"
    )))
}

pub fn no_such_scene(name: &str) -> Refusal {
    Code::NotFound.because(format!("the library has no scene `{}`; GET /api/v1/scenes lists them", excerpt(name)))
}

/// A name that no scene can have is not looked up, since PostgreSQL refuses some text.
pub fn possible(name: &str) -> Result<&str, Refusal> {
    check_name(name).map(|()| name).map_err(|_| no_such_scene(name))
}

/// `text` with no difference of case left, even that of ß from SS or of σ from ς.
fn fold(text: &str) -> String {
    one_line(text)
        .chars()
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

/// A page of the scenes whose name, title, description or group holds each word of `search`.
pub async fn list(store: &Store, search: &str, after: &str, count: usize) -> Result<SceneList, Refusal> {
    let terms: Vec<_> = fold(search).split_whitespace().map(String::from).collect();
    if terms.len() > MOST_TERMS || search.len() > LONGEST_SEARCH {
        let message = format!("a search may have at most {MOST_TERMS} words and {LONGEST_SEARCH} bytes");
        return Err(Code::BadValue.because(message));
    }
    let mut scenes = store.shelf(&terms, &one_line(after), count as i64 + 1).await?;
    let more = scenes.len() > count;
    scenes.truncate(count);
    Ok(SceneList { next: scenes.last().filter(|_| more).map(|last| last.name.clone()), scenes })
}

/// The tag and the scene of one version, or of the latest.
pub async fn open(app: &App, name: &str, version: Option<i64>) -> Result<(String, Arc<Scene>), Refusal> {
    let store = &app.store;
    let Some((etag, blob)) = store.library_scene(possible(name)?, version).await? else {
        return Err(match version.zip(store.shelved(name).await?) {
            Some((version, _)) => Code::NotFound.because(format!("`{name}` has no version {version}, or no longer")),
            None => no_such_scene(name),
        });
    };
    Ok((etag, app.readers.run_if(blob.data.len() > LIGHT_BLOB, move || blob.decode()).await??))
}

/// A scene that is ready to be saved.
pub struct Draft {
    first: LibraryScene,
    pub contents: Contents,
}

impl Draft {
    pub fn new(name: String, scene: &Scene) -> Self {
        let (settings, blob, now) = (scene.settings(), Blob::encode(scene), date());
        let words =
            fold(&[&name, &settings.title, &settings.description, &settings.group].map(String::as_str).join(" "));
        let first = LibraryScene {
            name,
            title: one_line(&settings.title),
            description: one_line(&settings.description),
            version: 1,
            etag: format!("\"{}\"", digest(&blob.data)),
            masses: scene.masses().len() as i64,
            springs: scene.springs().len() as i64,
            created: now,
            updated: now,
        };
        Self { first, contents: Contents { words, thumbnail: picture::thumbnail(scene), scene: blob } }
    }

    /// It as the version after `latest`, or as the first, with a new key.
    pub fn following(&self, latest: Option<&Shelved>) -> Shelved {
        let first = self.first.clone();
        match latest {
            None => Shelved { scene: first, key: secret::key() },
            Some(Shelved { scene, key }) => Shelved {
                scene: LibraryScene { version: scene.version + 1, created: scene.created, ..first },
                key: key.clone(),
            },
        }
    }
}
