//! Turning a lesson's pages.

use springroom_protocol::{Code, OpenPages, Outcome, Refusal, Role};

use super::Room;
use super::dispatch::Author;
use crate::commands::Transaction;
use crate::lesson::LessonChange;
use crate::pages::{Bookmark, PageWork, Turn};
use crate::record::Record;
use crate::stored::Moment;
use crate::undo::{Action, UndoEntryKind};

/// The answer waits until what the room has done is stored, so whoever gets it can read the store and try again.
fn stale() -> Refusal {
    Code::Stale.because("the room's page was being turned by someone else; try again")
}

impl Room {
    /// The page of its class's lesson that the room is on.
    pub fn page(&self) -> Option<usize> {
        self.state.lesson().bookmark?.open_page()
    }

    /// The room's work, if its scene is that of the page `scene`.
    pub fn work_on(&self, scene: usize) -> Option<PageWork> {
        (self.state.lesson().scene() == Some(scene)).then(|| self.state.work())
    }

    /// A member's turn, which their class allowed when its latest directive was `as_of`.
    pub(super) fn turn_page(&mut self, author: &Author, turn: &Turn, as_of: u64) -> Result<Outcome, Refusal> {
        if as_of < self.state.lesson().directed || self.page().is_none() {
            return Err(stale());
        }
        self.turn_to(author, turn).map(|()| Outcome::default())
    }

    /// Brings the room to the nearest open page. A scene that is not the lesson's is kept as a named version.
    pub(super) fn keep_pace(
        &mut self,
        teacher: &Author,
        open: OpenPages,
        turn: &Turn,
        version_name: &str,
    ) -> Result<(), Refusal> {
        if self.page().is_some_and(|page| open.contains(page)) {
            return Ok(());
        }
        if turn.page != open.nearest(self.state.lesson().bookmark.map_or(0, |bookmark| bookmark.page)) {
            return Err(stale());
        }
        let version = self.page().is_none().then(|| self.moment());
        self.turn_to(teacher, turn)?;
        if let Some(moment) = version {
            self.journal.add_version(version_name.into(), moment);
        }
        Ok(())
    }

    /// Keeps the work on the lesson's scene, so that a hand-out can replace it.
    pub(super) fn set_lesson_aside(&mut self, teacher: &Author) -> Result<(), Refusal> {
        let Some(bookmark) = self.state.lesson().bookmark.filter(|it| it.scene.is_some()) else { return Ok(()) };
        self.change_scene(teacher, Bookmark { scene: None, ..bookmark }, None)
    }

    fn turn_to(&mut self, author: &Author, Turn { page, scene, work }: &Turn) -> Result<(), Refusal> {
        let lesson = self.state.lesson();
        let bookmark = Bookmark { page: *page, scene: Some(*scene), since: self.date };
        if lesson.scene() == bookmark.scene {
            if self.page() != Some(*page) {
                self.record_internal(Record::Lesson(LessonChange::Bookmark(Some(bookmark))));
            }
            return Ok(());
        }
        let stamp = lesson.put_aside.get(scene).map(|put_aside| put_aside.stamp);
        let work = work.as_deref().filter(|work| work.stamp == stamp).ok_or_else(stale)?;
        self.change_scene(author, bookmark, Some((*scene, work)))
    }

    fn change_scene(
        &mut self,
        author: &Author,
        bookmark: Bookmark,
        next: Option<(usize, &PageWork)>,
    ) -> Result<(), Refusal> {
        if !self.journal.may_change_scene() {
            return Err(stale());
        }
        let (from, stamp) = (self.state.lesson().scene(), self.journal.moment());
        let as_host = Author { id: author.id.clone(), name: String::new(), role: Role::Host, person: None };
        let (left, effects) = Transaction::run(self.context(Some(&as_host)).0, |transaction| {
            let left = transaction.put_work_aside(stamp)?;
            if let Some((scene, work)) = next {
                transaction.take_up_work(scene, work)?;
            }
            transaction.record(Record::Lesson(LessonChange::Bookmark(Some(bookmark))))?;
            Ok(left)
        })?;
        self.finish_edit(author, Action::TurnPage, UndoEntryKind::Turn { from, to: bookmark.scene }, effects);
        self.journal.change_scene(left);
        Ok(())
    }

    /// Only a host may bring a moment of one page into another, where its questions would be about something else.
    pub(super) fn check_same_page(&self, role: Role, moment: &Moment) -> Result<(), Refusal> {
        if role >= Role::Host || moment.scene_page == self.state.lesson().scene() {
            return Ok(());
        }
        Err(Code::Locked.because(match moment.scene_page {
            Some(page) => format!("that moment is from the scene on page {}, and can be restored only there", page + 1),
            None => "that moment is from outside the lesson, so only a host can restore it here".into(),
        }))
    }

    /// Tells the members if the page has changed.
    pub(super) fn tell_page(&mut self) {
        let page = self.page();
        if std::mem::replace(&mut self.told_page, page) != page {
            self.connections.tell_page(page);
        }
    }
}
