//! Which page each pupil is on, and who is stuck.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use springroom_protocol::{ClassProgress, Lesson, PupilProgress, Refusal, Role, Stuck};

use super::entry::Entry;
use crate::classes::all_rooms::CONCURRENT_ROOMS;
use crate::classes::course::no_lesson;
use crate::classes::pages::RoomPage;
use crate::classes::{Class, Classes, Enrolment};
use crate::runtime::{off_thread, unix_millis};
use crate::store::{AnswerRow, DecodeError, PupilState};

/// With this many tries at a question that is still wrong, a pupil is stuck.
const SEVERAL_TRIES: u32 = 3;

/// A pupil's entries, by their questions' ids.
type Entries = HashMap<String, Entry>;

/// A class's answers without their words. The dashboard asks every second, and only the changes are read each time.
#[derive(Default)]
pub struct Summary {
    version: i64,
    by_pupil: HashMap<u32, Entries>,
}

/// Why one pupil is stuck.
struct Cause<'a> {
    stuck: Stuck,
    why: String,
    question: Option<&'a String>,
}

fn minutes(milliseconds: i64) -> String {
    match milliseconds / 60_000 {
        ..=0 => "under a minute".into(),
        1 => "1 minute".into(),
        count => format!("{count} minutes"),
    }
}

fn asked(state: PupilState, now: i64) -> Option<Cause<'static>> {
    let why = format!("asked for help {} ago", minutes(now - state.asked_at?));
    Some(Cause { stuck: Stuck::Asked, why, question: None })
}

/// The question that they tried last, of those that they keep getting wrong.
fn wrong<'a>(lesson: &'a Lesson, entries: &Entries) -> Option<Cause<'a>> {
    let tried = lesson.questions().zip(1..).filter_map(|((_, it), number)| Some((number, it, entries.get(&it.id)?)));
    let (number, question, entry) = tried
        .filter(|(_, question, entry)| entry.tries >= SEVERAL_TRIES && entry.right(question) == Some(false))
        .max_by_key(|(.., entry)| entry.revision)?;
    let why = format!("question {number} is still wrong after {} tries", entry.tries);
    Some(Cause { stuck: Stuck::Wrong, why, question: Some(&question.id) })
}

/// `since` is when they could last start work on the page. The caller must check that they are online.
fn idle<'a>(
    lesson: &'a Lesson,
    entries: &Entries,
    RoomPage { page, since }: RoomPage,
    now: i64,
    patience: Duration,
) -> Option<Cause<'a>> {
    let questions = &lesson.pages.get(page)?.questions;
    let unanswered = questions.iter().find(|it| entries.get(&it.id).is_none_or(|entry| entry.given(it).is_none()))?;
    let last_active = entries.values().map(|entry| entry.date).fold(since, i64::max);
    let quiet_for = (now - last_active).max(0);
    (Duration::from_millis(quiet_for.cast_unsigned()) >= patience).then(|| Cause {
        stuck: Stuck::Idle,
        why: format!("no answer on page {} for {}", page + 1, minutes(quiet_for)),
        question: Some(&unanswered.id),
    })
}

fn summarise(rows: Vec<AnswerRow>) -> Result<Vec<(u32, String, Entry)>, DecodeError> {
    rows.into_iter().map(|row| Ok((row.pupil, row.question, row.answer.decode::<Entry>()?.without_words()))).collect()
}

impl Classes {
    /// A pupil is idle once they have given no answer for as long as `patience`.
    pub async fn progress(&self, teacher: &Enrolment, patience: Duration) -> Result<ClassProgress, Refusal> {
        let class = teacher.class()?;
        let lesson = class.lesson().ok_or_else(no_lesson)?;
        let pages = self.pages_of_rooms(&class).await?;
        let states = self.store.pupil_states(&class.id, None).await?;
        let mut summary = teacher.cached.answers.summary.lock().await;
        let versions = self.store.answer_versions(&class.id).await?;
        if summary.version < versions.version {
            let rows = self.store.answers(&class.id, None, summary.version).await?;
            for (pupil, question, entry) in off_thread(move || summarise(rows)).await? {
                summary.by_pupil.entry(pupil).or_default().insert(question, entry);
            }
            summary.version = versions.version;
        }

        let now = unix_millis();
        let nothing = Entries::new();
        let mut progress = ClassProgress::default();
        progress.shown = versions.shown;
        for pupil in class.pupil_list() {
            let entries = summary.by_pupil.get(&pupil.id).unwrap_or(&nothing);
            let state = states.get(&pupil.id).copied().unwrap_or_default();
            let page = pages.get(&pupil.room).copied();
            let idle = || {
                let RoomPage { page, since } = page.filter(|_| !class.is_interrupted())?;
                let since = since.max(state.connected_at).max(class.resumed_at);
                idle(lesson, entries, RoomPage { page, since }, now, patience)
            };
            let mut own = PupilProgress::default();
            own.id = pupil.id;
            own.name = pupil.name;
            own.page = page.map(|it| it.page);
            if let Some(Cause { stuck, why, question }) =
                asked(state, now).or_else(|| wrong(lesson, entries)).or_else(idle)
            {
                own.stuck = Some(stuck);
                own.why = Some(why);
                own.question = question.cloned();
            }
            progress.pupils.push(own);
        }
        drop(summary);
        self.excuse_the_absent(&class, &mut progress.pupils).await;
        Ok(progress)
    }

    /// Someone who is not connected is not idle. Only the rooms of those who seem to be are asked.
    async fn excuse_the_absent(&self, class: &Class, pupils: &mut [PupilProgress]) {
        let mut by_room = HashMap::<_, Vec<_>>::new();
        for pupil in pupils.iter_mut().filter(|pupil| pupil.stuck == Some(Stuck::Idle)) {
            by_room.entry(&class.pupils[&pupil.id].room).or_default().push(pupil);
        }
        let rooms: Vec<_> = by_room.keys().map(|&room| self.glance(room.clone())).collect();
        let glances: Vec<_> = stream::iter(rooms).buffer_unordered(CONCURRENT_ROOMS).collect().await;
        for glance in glances.into_iter().map(|report| report.glance) {
            for pupil in by_room.get_mut(&glance.id).into_iter().flatten() {
                // No two pupils have the same name.
                if !glance.members.iter().any(|member| member.name == pupil.name && member.role != Role::Host) {
                    pupil.stuck = None;
                    pupil.why = None;
                    pupil.question = None;
                }
            }
        }
    }
}
