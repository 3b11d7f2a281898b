//! Classes: loading them, applying changes one at a time, and notifying the sessions that follow them.

mod all_rooms;
mod answers;
mod class;
mod columns;
mod course;
mod directives;
mod export;
mod headings;
mod hidden_values;
mod lessons;
mod machines;
mod pages;
mod results;
mod scoring;
mod stays;
mod storage;
mod stored_rows;
mod trials;
mod units;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use answers::AnswerCache;
pub use answers::{AnswerFeed, Spreadsheet, answer_too_long};
pub use class::{Class, alias};
pub use columns::Columns;
pub use course::no_lesson;
pub use export::{ZipOptions, csv};
use futures_util::FutureExt;
use lessons::as_handout;
use parking_lot::Mutex;
pub use results::Selection;
pub use scoring::observe_load_tests;
use springroom_protocol::{Code, Joining, Lesson, Refusal, Scene};
pub use springroom_room::Person;
use springroom_room::{Membership, StoredRoom};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::cluster::RoomLocator;
use crate::config::Config;
use crate::rooms::{Rooms, new_room};
use crate::runtime::{detach, off_thread, unix_millis};
use crate::security::rate_limit::{AddressRate, AnswerRate};
use crate::security::secret;
use crate::store::{Addition, Blob, ClassWrite, PagesWrite, Payer, Store, receipts};

/// How soon a change to a class reaches its pupils on other nodes.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// How long a class stays in memory after it is read, so that a burst of requests reads it once.
const LINGER: Duration = Duration::from_secs(10);

pub struct Classes {
    store: Arc<Store>,
    rooms: Arc<Rooms>,
    locator: Arc<RoomLocator>,
    config: Arc<Config>,
    in_use: Mutex<HashMap<String, Weak<CachedClass>>>,
    wrong_codes: AddressRate,
    answer_rate: AnswerRate,
}

/// The in-memory copy of a class. It lives for as long as a request or a session holds it.
struct CachedClass {
    id: String,
    /// Held during each read from the store and write to it, so that `latest` never goes back to an older version.
    store_lock: tokio::sync::Mutex<()>,
    /// `None` if there is no such class.
    latest: watch::Sender<Option<Arc<Class>>>,
    /// A change to the results alone is signalled here rather than by `latest`.
    results_changed: watch::Sender<()>,
    answers: AnswerCache,
}

/// A teacher or pupil whose key has been checked, with a subscription to changes of their class.
pub struct Enrolment {
    pub person: Person,
    cached: Arc<CachedClass>,
    changes: watch::Receiver<Option<Arc<Class>>>,
    results_changes: watch::Receiver<()>,
}

/// What a class starts with.
pub enum Material {
    Scene(Box<Scene>),
    Lesson {
        lesson: Lesson,
        /// Whether its `rights` and `draw` apply. They do not for `?demo=`, which has always given a class the default
        /// rules and the scene's own hidden values.
        applies_set_up: bool,
    },
}

fn no_such_class() -> Refusal {
    Code::NotFound.because("there is no such class on this server; it may have been deleted")
}

impl CachedClass {
    fn version(&self) -> Option<i64> {
        self.latest.borrow().as_ref().map(|class| class.version)
    }

    fn class(&self) -> Result<Arc<Class>, Refusal> {
        self.latest.borrow().clone().ok_or_else(no_such_class)
    }
}

impl Enrolment {
    /// The class as it is now.
    pub fn class(&self) -> Result<Arc<Class>, Refusal> {
        self.cached.class()
    }

    pub fn membership(&self, room: &str) -> Result<Membership, Refusal> {
        self.class()?.membership(self.person, room)
    }

    /// Waits for a change to the class. One to its results alone counts only `with_results`.
    pub async fn changed(&mut self, with_results: bool) -> Option<()> {
        tokio::select! {
            changed = self.changes.changed() => changed.ok(),
            changed = self.results_changes.changed(), if with_results => changed.ok(),
        }
    }
}

impl Classes {
    pub fn new(store: Arc<Store>, rooms: Arc<Rooms>, locator: Arc<RoomLocator>, config: Arc<Config>) -> Self {
        let wrong_codes = AddressRate::new(config.wrong_codes, "wrong codes", "--max-wrong-codes");
        let answer_rate = AnswerRate::new(config.answer_rate);
        Self { store, rooms, locator, config, in_use: Mutex::default(), wrong_codes, answer_rate }
    }

    fn cached(&self, id: &str) -> Arc<CachedClass> {
        let mut in_use = self.in_use.lock();
        in_use.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let cached = Arc::new(CachedClass {
                id: id.into(),
                store_lock: Default::default(),
                latest: watch::Sender::new(None),
                results_changed: watch::Sender::new(()),
                answers: AnswerCache::default(),
            });
            in_use.retain(|_, cached| cached.strong_count() > 0);
            in_use.insert(id.into(), Arc::downgrade(&cached));
            cached
        })
    }

    /// Finds a class and brings it up to date. If the store cannot be read, a cached class is returned as it is.
    async fn find(&self, id: &str) -> Result<Arc<CachedClass>, Refusal> {
        let cached = secret::is_id(id).then(|| self.cached(id)).ok_or_else(no_such_class)?;
        let stored = self.store.class_version(id).await.or_else(|error| cached.version().map(Some).ok_or(error))?;
        let is_new = cached.version().is_none();
        self.refresh(&cached, stored).await?;
        if is_new {
            let held = cached.clone();
            detach(sleep(LINGER).map(|()| drop(held)));
        }
        Ok(cached)
    }

    /// Reloads a class if the `stored` version is a later one.
    async fn refresh(&self, cached: &CachedClass, stored: Option<i64>) -> Result<(), Refusal> {
        let is_behind = || stored.is_none() || cached.version() < stored;
        if is_behind() {
            let _guard = cached.store_lock.lock().await;
            if is_behind() {
                self.reload(cached).await?;
            }
        }
        Ok(())
    }

    /// Reloads the cached classes that other nodes have changed. Errors are ignored, because it is called again soon.
    pub async fn refresh_all(&self) -> Option<()> {
        let in_use: Vec<_> = self.in_use.lock().values().filter_map(Weak::upgrade).collect();
        let ids: Vec<_> = in_use.iter().map(|cached| cached.id.as_str()).collect();
        let versions = self.store.leases().filter(|_| !ids.is_empty())?.class_versions(&ids).await.ok()?;
        for cached in &in_use {
            _ = self.refresh(cached, versions.get(&cached.id).copied()).await;
        }
        Some(())
    }

    /// Polls for changes that other nodes have made, and never returns.
    pub async fn keep_refreshing(self: Arc<Self>) {
        loop {
            _ = timeout(Duration::from_secs(10), self.refresh_all()).await;
            _ = timeout(Duration::from_secs(10), self.tell_all_pupils()).await;
            sleep(POLL_INTERVAL).await;
        }
    }

    /// A class as it is now. The caller must have checked a key.
    pub async fn latest(&self, id: &str) -> Result<Arc<Class>, Refusal> {
        self.find(id).await?.class()
    }

    pub async fn authenticate(&self, id: &str, key: &str) -> Result<Enrolment, Refusal> {
        let cached = self.find(id).await?;
        let changes = cached.latest.subscribe();
        let results_changes = cached.results_changed.subscribe();
        Ok(Enrolment { person: cached.class()?.identify(key)?, cached, changes, results_changes })
    }

    /// Starts a class, for a teacher at `address`. A trial is deleted after some hours.
    pub async fn create(
        &self,
        material: Material,
        name: &str,
        is_trial: bool,
        address: IpAddr,
        payer: Payer,
    ) -> Result<Class, Refusal> {
        let (scene, lesson) = match material {
            Material::Scene(scene) => (Some(self.prepare_handout(*scene, 0, payer).await?), None),
            Material::Lesson { lesson, applies_set_up } => {
                (None, Some((self.prepare_lesson(lesson, 0, payer).await?, applies_set_up)))
            }
        };
        loop {
            let mut class = Class::new();
            class.set_name(name)?;
            class.expires = is_trial.then(|| unix_millis() + trials::TRIAL_LENGTH);
            class.remember_network(address);
            if let Some((lesson, applies_set_up)) = &lesson {
                class.begin_lesson(lesson, *applies_set_up)?;
            }
            receipts::note_outcome(&(&class.id, &class.code, &class.key));
            // It fails only if the code is taken.
            if let Some(class) = self.put(class, 0, scene.clone()).await? {
                return Ok(class);
            }
        }
    }

    /// Makes `scene` ready for a class of so many `rooms`. The payer's rate counts a copy for the class and one for each
    /// room, as if the pupils had joined afterwards.
    async fn prepare_handout(&self, scene: Scene, rooms: usize, payer: Payer) -> Result<Arc<Scene>, Refusal> {
        let prepare = move || as_handout(scene).map(|scene| (Blob::encode(&scene).data.len(), Arc::new(scene)));
        let (bytes, scene) = off_thread(prepare).await?;
        self.rooms.quota().count_bytes(payer, bytes as u64 * (1 + rooms as u64))?;
        Ok(scene)
    }

    /// Stores the next version of `class`, and creates its rooms from the index `first_new` on. Returns `None` if
    /// another change came first.
    async fn put(
        &self,
        mut class: Class,
        first_new: usize,
        handout: Option<Arc<Scene>>,
    ) -> Result<Option<Class>, Refusal> {
        let bookmark = class.first_bookmark();
        let template = match bookmark.and_then(|bookmark| bookmark.scene) {
            _ if class.rooms.len() == first_new => None,
            Some(page) => Some(self.stored_scene(&class, page).await?),
            None => self.store.handout(&class.id).await?,
        };
        let encode = move || {
            if let Some(scene) = &handout {
                class.hand_out(scene);
            }
            class.version += 1;
            let room = |id: &String| {
                let mut scene: Scene = template.as_ref().ok_or_else(no_such_class)?.decode()?;
                let directives = match bookmark.and_then(|bookmark| bookmark.scene) {
                    Some(page) => class.scene_directives(id, page),
                    None => class.hidden_directives(id),
                };
                for (_, directive) in directives {
                    for change in directive.changes_to_secrets(&scene) {
                        scene.apply_delta(&change)?;
                    }
                }
                let room = match bookmark {
                    Some(bookmark) => StoredRoom::on_page(scene, bookmark, class.directives.latest),
                    None => StoredRoom::new(scene.into()),
                };
                Ok(new_room(id.clone(), Some(class.id.clone()), room))
            };
            let new_rooms = class.rooms[first_new..].iter().map(room).collect::<Result<_, Refusal>>()?;
            let id = class.id.clone();
            let code = class.code.clone();
            let handout = handout.map(|scene| Blob::encode(&scene));
            let results = class.take_results_write();
            let lesson = class.unstored_lesson.take();
            let write = ClassWrite {
                id,
                code,
                version: class.version,
                class: Blob::encode(&class),
                results,
                handout,
                new_rooms,
                pages: PagesWrite { lesson, bookmark: bookmark.map(Into::into), expires: class.expires },
            };
            Ok::<_, Refusal>((class, write))
        };
        let (class, write) = off_thread(encode).await?;
        // A room stores the new scene in its journal and a checkpoint, and the old one in its undo log and a version.
        let handed_out = match &write.handout {
            Some(scene) => {
                let replaced = self.store.class_scene_bytes(&class.id).await? as usize;
                scene.data.len() + 2 * (scene.data.len() * class.rooms.len() + replaced)
            }
            None => 0,
        };
        let lesson = write.pages.lesson.as_ref().map_or(0, |lesson| lesson.bytes());
        let new_rooms: usize = write.new_rooms.iter().map(|(_, start)| start.data.len()).sum();
        let _grant = match handed_out + lesson + new_rooms {
            0 => None,
            bytes => Some(self.rooms.quota().grant(Payer(None), Addition::Rooms, bytes).await?),
        };
        Ok(self.store.put_class(&write).await?.then_some(class))
    }

    /// Changes a class atomically. `change` is called again if another node wrote first. A room that it adds counts
    /// against the rates of `payer`, once.
    async fn change<T>(
        &self,
        cached: &CachedClass,
        handout: Option<Arc<Scene>>,
        mut payer: Payer,
        change: impl Fn(&mut Class) -> Result<T, Refusal>,
    ) -> Result<(Arc<Class>, T), Refusal> {
        let _guard = cached.store_lock.lock().await;
        let mut old = cached.class()?;
        loop {
            let mut class = Class::clone(&old);
            let result = change(&mut class)?;
            if let Some(address) = payer.0.take_if(|_| class.rooms.len() > old.rooms.len()) {
                let bytes = match class.first_bookmark().and_then(|bookmark| bookmark.scene) {
                    Some(page) => self.store.lesson_scene_bytes(&class.id, page).await?,
                    None => self.store.handout_bytes(&class.id).await?,
                };
                self.rooms.quota().count_creation(address)?;
                self.rooms.quota().count_bytes(Payer(Some(address)), bytes)?;
            }
            match self.put(class, old.rooms.len(), handout.clone()).await?.map(Arc::new) {
                Some(class) => {
                    cached.latest.send_replace(Some(class.clone()));
                    return Ok((class, result));
                }
                None => old = self.reload(cached).await?,
            }
        }
    }

    pub async fn update(
        &self,
        enrolment: &Enrolment,
        change: impl Fn(&mut Class) -> Result<(), Refusal>,
    ) -> Result<Arc<Class>, Refusal> {
        self.update_for(Payer(None), enrolment, change).await
    }

    /// As [`Self::update`], for a change that may add a room.
    pub async fn update_for(
        &self,
        payer: Payer,
        enrolment: &Enrolment,
        change: impl Fn(&mut Class) -> Result<(), Refusal>,
    ) -> Result<Arc<Class>, Refusal> {
        Ok(self.change(&enrolment.cached, None, payer, change).await?.0)
    }

    /// It must be run to completion, or the class's sessions may not be told.
    pub async fn delete(&self, teacher: &Enrolment) -> Result<(), Refusal> {
        self.delete_cached(&teacher.cached).await
    }

    async fn delete_cached(&self, cached: &CachedClass) -> Result<(), Refusal> {
        let guard = cached.store_lock.lock().await;
        let deleted = self.store.delete_class_untidily(&cached.id).await?;
        let class = cached.latest.send_replace(None);
        for room in class.iter().flat_map(|class| &class.rooms) {
            self.rooms.publish_record(room, None);
        }
        drop(guard);
        deleted.tidy().await;
        Ok(())
    }

    /// Returns the class and the pupil's id.
    ///
    /// A try counts against its address unless the code is right and the class has been used from there. So guessing
    /// is slow, and yet a pupil who uses up the school's tries keeps nobody out of a class that the teacher has open.
    pub async fn join(
        &self,
        Joining { code, name, key }: &Joining,
        address: IpAddr,
    ) -> Result<(Arc<Class>, u32), Refusal> {
        let code: String = code.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect();
        let cached = match self.store.class_with_code(&code).await? {
            Some(id) => Some(self.find(&id).await?),
            None => None,
        };
        if !cached.as_ref().is_some_and(|cached| cached.class().is_ok_and(|class| class.is_known_network(address))) {
            self.wrong_codes.check(address)?;
        }
        let cached = cached.ok_or_else(|| Code::NotFound.because("no class has that code; check it and try again"))?;
        let class = cached.class()?;
        if let Some(Ok(Person::Pupil(id))) = key.as_ref().map(|key| class.identify(key)) {
            return Ok((class, id));
        }
        let add = |class: &mut Class| {
            class.remember_network(address);
            let pupil = class.add_pupil(name, &self.config.limits, self.config.most_pupils)?;
            receipts::note_outcome(&(&class.id, pupil));
            Ok(pupil)
        };
        self.change(&cached, None, Payer(Some(address)), add).await
    }
}
