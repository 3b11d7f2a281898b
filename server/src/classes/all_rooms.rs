//! What a teacher does to all of a class's rooms at once. A change is recorded in the class first, and then carried out.
//! Any node that has the class in use finishes what a crash or a failure has left undone.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};
use springroom_protocol::{Code, Glance, GlanceReport, HiddenChange, Refusal, Role, RulesPatch, Scene};
use springroom_room::{Operation, Request};
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep, timeout_at};

use super::directives::Answer;
use super::pages::MOST_TRIES;
use super::{CachedClass, Class, Classes, Enrolment, Person, alias, no_such_class};
use crate::runtime::{off_thread, unix_millis};
use crate::store::Payer;

/// How many rooms are worked on concurrently.
pub(super) const CONCURRENT_ROOMS: usize = 8;
/// How often progress is stored, and how often classes are checked for work that is left.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
/// After this long without progress, whoever was carrying a directive out is taken to have stopped. If they have not,
/// rooms are only told twice.
const STALL: Duration = Duration::from_millis(1500);

/// What to do about a room that is overloaded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overloaded {
    /// Leave the directives in its queue, and count it as behind for now.
    Leave,
    WaitFor,
}

fn run_some_at_a_time(work: Vec<BoxFuture<'_, ()>>) -> BoxFuture<'_, ()> {
    stream::iter(work).buffer_unordered(CONCURRENT_ROOMS).collect().boxed()
}

impl Classes {
    pub async fn set_rules(&self, teacher: &Enrolment, patch: &RulesPatch) -> Result<(), Refusal> {
        let freezes = patch.frozen == Some(true);
        let set = |class: &mut Class| {
            if freezes {
                class.directives.freeze = class.next_directive();
            }
            class.set_rules(patch)
        };
        self.update(teacher, set).await?;
        if freezes { self.direct_rooms(&teacher.cached, Overloaded::Leave).await } else { Ok(()) }
    }

    /// Gives every room `scene`, after keeping what it has as a named version.
    pub async fn hand_out(&self, teacher: &Enrolment, scene: Scene, payer: Payer) -> Result<(), Refusal> {
        let rooms = teacher.class()?.rooms.len();
        let scene = self.prepare_handout(scene, rooms, payer).await?;
        self.change(&teacher.cached, Some(scene), payer, |_| Ok(())).await?;
        self.direct_rooms(&teacher.cached, Overloaded::Leave).await
    }

    /// With `new_table`, the results for a new value go in a table of their own.
    pub async fn change_hidden(
        &self,
        teacher: &Enrolment,
        change: &HiddenChange,
        new_table: bool,
    ) -> Result<(), Refusal> {
        self.update(teacher, |class| class.change_hidden(change, new_table)).await?;
        self.direct_rooms(&teacher.cached, Overloaded::Leave).await
    }

    /// Finishes the directives that have stalled in the classes in use on this node, and never returns.
    pub async fn keep_directing(self: Arc<Self>) {
        let (mut tasks, mut busy) = (JoinSet::new(), HashMap::<String, AbortHandle>::new());
        let has_stalled = |class: Arc<Class>| {
            let still_for = Duration::from_millis(unix_millis().abs_diff(class.directives.progressed_at));
            !class.directives.are_carried_out() && still_for >= STALL
        };
        loop {
            sleep(PROGRESS_INTERVAL).await;
            while tasks.try_join_next().is_some() {}
            busy.retain(|_, task| !task.is_finished());
            let in_use: Vec<_> = self.in_use.lock().values().filter_map(Weak::upgrade).collect();
            for cached in in_use.into_iter().filter(|cached| cached.class().is_ok_and(has_stalled)) {
                let classes = self.clone();
                busy.entry(cached.id.clone()).or_insert_with(|| tasks.spawn(classes.resume(cached)));
            }
        }
    }

    async fn resume(self: Arc<Self>, cached: Arc<CachedClass>) {
        if let Err(error) = self.direct_rooms(&cached, Overloaded::WaitFor).await {
            tracing::debug!(class = cached.id, %error, "some rooms are still behind their class");
            // A class that nobody uses can wait until somebody does.
            drop(cached);
            sleep(STALL).await;
        }
    }

    /// The class, and its handout if a room lacks that.
    async fn with_handout(&self, cached: &CachedClass) -> Result<(Arc<Class>, Option<Arc<Scene>>), Refusal> {
        let mut class = cached.class()?;
        while class.directives.lack_hand_out() && !class.is_lesson_running() {
            let handout = self.store.handout(&class.id).await?.ok_or_else(no_such_class)?;
            // The two are read apart, and another hand-out may have come between.
            let before = std::mem::replace(&mut class, self.find(&cached.id).await?.class()?);
            if before.directives.hand_out == class.directives.hand_out {
                return Ok((class, Some(off_thread(move || handout.decode()).await?)));
            }
        }
        Ok((class, None))
    }

    /// Tells each room that is behind what it lacks. A failure in one does not stop the others, and the refusal names the
    /// first that failed.
    pub(super) async fn direct_rooms(&self, cached: &CachedClass, overloaded: Overloaded) -> Result<(), Refusal> {
        let (class, handout) = self.with_handout(cached).await?;
        let (sender, answers) = mpsc::unbounded_channel();
        let mut telling = Vec::new();
        for room in class.rooms.iter().filter(|room| class.directives.is_behind(room)) {
            telling.push(
                self.direct_and_report(sender.clone(), &class, room.clone(), handout.as_ref(), overloaded).boxed(),
            );
        }
        drop(sender);
        let telling = run_some_at_a_time(telling);
        let ((), failed) = tokio::join!(telling, self.store_progress(cached, class.directives.latest, answers));
        let Some((room, Refusal { code, message })) = failed.first() else { return Ok(()) };
        let (count, total, label) = (failed.len(), class.rooms.len(), class.label(room));
        Err(code.because(format!(
            "{count} of {total} rooms are as they were, and will be tried again; the first, {label}: {message}"
        )))
    }

    async fn direct_and_report(
        &self,
        answers: mpsc::UnboundedSender<Answer>,
        class: &Class,
        room: String,
        handout: Option<&Arc<Scene>>,
        overloaded: Overloaded,
    ) {
        if let Some(answer) = self.direct_room(class, &room, handout, overloaded).await.transpose() {
            _ = answers.send((room, answer));
        }
    }

    /// Returns `None` if the room was left to it.
    pub(super) async fn direct_room(
        &self,
        class: &Class,
        room: &str,
        handout: Option<&Arc<Scene>>,
        overloaded: Overloaded,
    ) -> Result<Option<()>, Refusal> {
        for _ in 1..MOST_TRIES {
            match self.try_to_direct(class, room, handout, overloaded).await {
                Err(refusal) if refusal.code == Code::Stale => {}
                answer => return answer,
            }
        }
        self.try_to_direct(class, room, handout, overloaded).await
    }

    async fn try_to_direct(
        &self,
        class: &Class,
        room: &str,
        handout: Option<&Arc<Scene>>,
        overloaded: Overloaded,
    ) -> Result<Option<()>, Refusal> {
        let mut directives = class.directives_for(room, handout);
        if let Some(number) = class.pace_lacked_by(room) {
            directives.push((number, self.pace_directive(class, room).await?));
        }
        if directives.is_empty() {
            return Ok(Some(()));
        }
        let request = Request {
            role: Role::Host,
            token: class.key.clone(),
            name: alias(Person::Teacher),
            person: Some(Person::Teacher),
            idempotency_key: None,
            operation: Operation::Direct(directives),
        };
        let room = self.locator.locate(room).await?;
        Ok(match overloaded {
            Overloaded::Leave => room.request_or_queue(request).await?.map(drop),
            Overloaded::WaitFor => room.request(request).await.map(|_| Some(()))?,
        })
    }

    /// Notes the rooms' `answers` to the directives up to `number` in the class, some at a time. Returns the failures.
    async fn store_progress(
        &self,
        cached: &CachedClass,
        number: u64,
        mut answers: mpsc::UnboundedReceiver<Answer>,
    ) -> Vec<(String, Refusal)> {
        let mut failed = Vec::new();
        while let Some(first) = answers.recv().await {
            let (mut batch, deadline) = (vec![first], Instant::now() + PROGRESS_INTERVAL);
            while let Ok(Some(answer)) = timeout_at(deadline, answers.recv()).await {
                batch.push(answer);
            }
            // If this fails, the rooms count as behind and are told again.
            _ = self.store_answers(cached, number, &batch).await;
            let failures = batch.into_iter().filter_map(|(room, answer)| Some((room, answer.err()?)));
            failed.extend(failures.filter(|(_, refusal)| refusal.code != Code::NotFound));
        }
        failed
    }

    async fn store_answers(&self, cached: &CachedClass, number: u64, answers: &[Answer]) -> Result<(), Refusal> {
        let known = cached.class()?;
        let mut noted = known.directives.clone();
        noted.note_all(number, answers);
        if noted != known.directives {
            let note = |class: &mut Class| {
                class.directives.note_all(number, answers);
                Ok(())
            };
            self.change(cached, None, Payer(None), note).await?;
        }
        Ok(())
    }

    /// In the order of the rooms.
    pub async fn glances(&self, class: &Class) -> Vec<GlanceReport> {
        let rooms = stream::iter(class.rooms.clone()).enumerate();
        let numbered = rooms.map(|(number, room)| self.glance(room).map(move |glance| (number, glance)));
        let mut glances: Vec<_> = numbered.buffer_unordered(CONCURRENT_ROOMS).collect().await;
        glances.sort_by_key(|&(number, _)| number);
        // The cards are worth showing even if the store cannot be read.
        let pages = self.pages_of_rooms(class).await.unwrap_or_default();
        for (_, report) in &mut glances {
            report.page = pages.get(&report.glance.id).map(|at| at.page);
        }
        glances.into_iter().map(|(_, glance)| glance).collect()
    }

    pub(super) async fn glance(&self, id: String) -> GlanceReport {
        let glance = async { self.locator.locate(&id).await?.glance().await }.await;
        let unloadable = Glance { id, members: Vec::new(), running: false, thumbnail: None };
        glance.unwrap_or(GlanceReport::new(unloadable, false))
    }
}
