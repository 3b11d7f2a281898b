//! Telling pupils' sessions of marks, of the answers on show and of requests for help. Each pupil has a channel of
//! their own, so a mark wakes nobody else. A node learns what to tell from the store, whichever node wrote it.

use std::collections::{HashMap, HashSet};
use std::sync::Weak;

use parking_lot::Mutex;
use springroom_protocol::AnswerNews;
use tokio::sync::watch;

use crate::classes::{CachedClass, Classes, Enrolment, Person};
use crate::runtime::detach;
use crate::store::{AnswerVersions, PupilState, StoreError};

#[derive(Default)]
pub struct News {
    /// Held while the store is read, so that `known` never goes back to an older version.
    reading: tokio::sync::Mutex<()>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// `None` until the store has been read.
    version: Option<i64>,
    shown: Option<String>,
    asking: HashSet<u32>,
    /// For each pupil who has connected to this node. Each holds `None` until the store has been read.
    channels: HashMap<u32, watch::Sender<Option<AnswerNews>>>,
}

/// What one session is to tell its pupil.
pub struct AnswerFeed(watch::Receiver<Option<AnswerNews>>);

impl AnswerFeed {
    /// Waits for the next news. It is safe to cancel.
    pub async fn next(&mut self) -> Option<AnswerNews> {
        loop {
            self.0.changed().await.ok()?;
            if let Some(news) = self.0.borrow_and_update().clone() {
                return Some(news);
            }
        }
    }
}

impl Known {
    fn news_for(&self, pupil: u32) -> Option<AnswerNews> {
        self.version?;
        let mut news = AnswerNews::default();
        news.shown = self.shown.clone();
        news.help = self.asking.contains(&pupil);
        Some(news)
    }

    /// Takes in the states of the pupils who have news, and tells them. If what is shown has changed, it tells all.
    fn catch_up(&mut self, versions: AnswerVersions, states: &HashMap<u32, PupilState>) {
        let is_for_all = self.version < Some(versions.shown_version);
        self.version = Some(versions.news);
        self.shown = versions.shown;
        for (&pupil, state) in states {
            if state.asked_at.is_some() {
                self.asking.insert(pupil);
            } else {
                self.asking.remove(&pupil);
            }
        }
        let tell = |&pupil: &u32| {
            if let Some(channel) = self.channels.get(&pupil) {
                channel.send_replace(self.news_for(pupil));
            }
        };
        if is_for_all { self.channels.keys().for_each(tell) } else { states.keys().for_each(tell) }
    }
}

impl CachedClass {
    fn has_pupils_to_tell(&self) -> bool {
        self.class().is_ok_and(|class| class.lesson().is_some()) && !self.answers.news.known.lock().channels.is_empty()
    }
}

impl Classes {
    /// For a session that has just connected. The teacher gets no news, and nor does a class without a lesson.
    pub async fn follow_answers(&self, Enrolment { person, cached, .. }: &Enrolment) -> Option<AnswerFeed> {
        let Person::Pupil(pupil) = *person else { return None };
        let mut receiver = {
            let mut known = cached.answers.news.known.lock();
            let news = known.news_for(pupil);
            known.channels.entry(pupil).or_insert_with(|| watch::Sender::new(news)).subscribe()
        };
        receiver.mark_changed();
        if cached.has_pupils_to_tell() {
            self.tell_pupils(cached).await;
            // It only decides when the pupil counts as idle, which is not worth their wait.
            let (store, class) = (self.store.clone(), cached.id.clone());
            detach(async move { store.note_connection(&class, pupil).await });
        }
        Some(AnswerFeed(receiver))
    }

    /// Tells the pupils on this node what is new in the store. After a failure, the next call tells them.
    pub(super) async fn tell_pupils(&self, cached: &CachedClass) {
        if cached.has_pupils_to_tell()
            && let Err(error) = self.read_news(cached).await
        {
            tracing::warn!(%error, class = cached.id, "cannot tell pupils of their marks yet");
        }
    }

    async fn read_news(&self, cached: &CachedClass) -> Result<(), StoreError> {
        let News { reading, known } = &cached.answers.news;
        let _guard = reading.lock().await;
        let since = known.lock().version;
        let versions = self.store.answer_versions(&cached.id).await?;
        if since < Some(versions.news) {
            let states = self.store.pupil_states(&cached.id, since).await?;
            known.lock().catch_up(versions, &states);
        }
        Ok(())
    }

    /// Passes on the news that other nodes have stored. Errors are ignored, because it is called again soon.
    pub(in crate::classes) async fn tell_all_pupils(&self) -> Option<()> {
        let mut in_use: Vec<_> = self.in_use.lock().values().filter_map(Weak::upgrade).collect();
        in_use.retain(|cached| cached.has_pupils_to_tell());
        self.store.leases().filter(|_| !in_use.is_empty())?;
        let ids: Vec<_> = in_use.iter().map(|cached| cached.id.as_str()).collect();
        let versions = self.store.news_versions(&ids).await.ok()?;
        for cached in &in_use {
            let known = cached.answers.news.known.lock().version;
            if known < Some(versions.get(&cached.id).copied().unwrap_or(0)) {
                _ = self.read_news(cached).await;
            }
        }
        Some(())
    }
}
