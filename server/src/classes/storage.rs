//! Reading a class from the store, and storing a change to its results alone.

use std::sync::Arc;

use springroom_protocol::{Code, Refusal};

use super::results::Results;
use super::{CachedClass, Class, Classes, Enrolment, no_such_class};
use crate::runtime::off_thread;
use crate::store::{Blob, ResultsWrite, StoredClass};

impl Class {
    /// What the store lacks of the results. The caller must write it or discard the class.
    pub(super) fn take_results_write(&mut self) -> ResultsWrite {
        let write = ResultsWrite { tables: Blob::encode(&self.table), rows: self.table.rows.unstored() };
        self.table.rows.mark_stored();
        write
    }
}

impl CachedClass {
    /// Publishes a version that differs only in its results. That wakes nobody but those who follow the table.
    fn publish_results(&self, class: Arc<Class>) {
        self.latest.send_if_modified(|latest| {
            *latest = Some(class);
            false
        });
        self.results_changed.send_replace(());
    }
}

impl Classes {
    /// Reads what has changed in a class. The caller must hold its `store_lock`.
    pub(super) async fn reload(&self, cached: &CachedClass) -> Result<Arc<Class>, Refusal> {
        let old = cached.class().ok();
        let stored = self.store.class(&cached.id, old.as_ref().map_or(0, |old| old.version)).await?;
        let Some(StoredClass { version, class, tables }) = stored else {
            cached.latest.send_replace(None);
            return cached.class();
        };
        let is_same_but_for_results = class.is_none();
        let mut class = match class {
            Some(blob) => off_thread(move || blob.decode()).await?,
            None => Class::clone(&*cached.class()?),
        };
        class.version = version;
        if class.course.is_some() {
            // An edition that is newer than the class has the same pages, and the class will soon be read again.
            let known = old.as_ref().filter(|old| old.lesson_edition() == class.lesson_edition());
            class.lesson = match known.and_then(|old| old.lesson.clone()) {
                Some(lesson) => Some(lesson),
                None => {
                    let lesson = self.store.class_lesson(&cached.id).await?.ok_or_else(no_such_class)?;
                    Some(off_thread(move || lesson.decode()).await?)
                }
            };
        }
        if let Some(legacy) = class.legacy_results.take() {
            class.table = Results::from_legacy(legacy, &class);
            class.legacy_tables = class.table.numbers_not_in_use();
        } else {
            let missing = || Code::Internal.because("the class's results are missing from the store");
            class.table = tables.ok_or_else(missing)?.decode()?;
            let ids = class.table.rows.inherit(old.as_ref().map(|old| &old.table.rows));
            let rows = self.store.result_rows(&cached.id, ids).await?;
            class = off_thread(move || class.table.rows.load(rows).map(|()| class)).await?;
        }
        let class = Arc::new(class);
        if is_same_but_for_results {
            cached.publish_results(class.clone());
        } else {
            cached.latest.send_replace(Some(class.clone()));
        }
        Ok(class)
    }

    /// Changes a class's results atomically, and writes only what changed. `change` must alter nothing but the results,
    /// and is called again if another node wrote first.
    pub(super) async fn change_results(
        &self,
        cached: &CachedClass,
        change: impl Fn(&mut Class) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let _guard = cached.store_lock.lock().await;
        let mut old = cached.class()?;
        loop {
            let mut class = Class::clone(&old);
            change(&mut class)?;
            if class.table.version() == old.table.version() {
                return Ok(());
            }
            let stored = if class.table.rows.is_stored() {
                class.version += 1;
                let write = class.take_results_write();
                self.store.put_results(&class.id, class.version, &write).await?.then_some(class)
            } else {
                // It is as the first release stored it. Writing all of it moves the results out of it.
                self.put(class, old.rooms.len(), None).await?
            };
            match stored.map(Arc::new) {
                Some(class) => {
                    cached.publish_results(class);
                    return Ok(());
                }
                None => old = self.reload(cached).await?,
            }
        }
    }

    /// Changes the results of the class of `enrolment`. `change` must alter nothing else.
    pub async fn update_results(
        &self,
        enrolment: &Enrolment,
        change: impl Fn(&mut Class) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.change_results(&enrolment.cached, change).await
    }
}
