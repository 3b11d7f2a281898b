//! Reads a lesson file. A refusal names the page, the question and the field, as in "page 2: question 1: `answer`...".

mod fields;
mod question;

use std::collections::BTreeMap;
use std::sync::Arc;

use fields::{Fields, within};
use serde_json::value::RawValue;

use super::{Draw, Lesson, LessonLimits, LessonPage};
use crate::xsp::{self, Warning};
use crate::{Code, Limits, Refusal, Role, Scene, excerpt};

const MOST: LessonLimits = LessonLimits::FIXED;
const LESSON_FIELDS: &[&str] = &["title", "description", "guide", "rights", "pages"];
const PAGE_FIELDS: &[&str] = &["title", "text", "scene", "has_scene", "draw", "questions"];

/// A lesson that was read and checked.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LessonFile {
    pub lesson: Lesson,
    /// What was passed over in its scenes. Each message starts with its page.
    pub warnings: Vec<Warning>,
}

/// Whether `text` is meant as a lesson rather than as a scene, however broken it is. No field is in both.
pub fn is_lesson(text: &str) -> bool {
    let fields = text.trim_start_matches('\u{feff}').trim_ascii_start().strip_prefix('{');
    let Some(first) = fields.and_then(|fields| fields.trim_ascii_start().split('"').nth(1)) else { return false };
    let is_of_scene = first == "settings" || crate::ObjectKind::ALL.iter().any(|kind| kind.list() == first);
    LESSON_FIELDS.contains(&first) || (!is_of_scene && text.contains("\"pages\""))
}

impl LessonFile {
    /// Reads a file as it is on disk: gzipped or not, in any encoding that a scene may have.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self, Refusal> {
        Self::parse(&xsp::decode(bytes, limits)?, limits)
    }

    pub fn parse(text: &str, limits: &Limits) -> Result<Self, Refusal> {
        if !is_lesson(text) {
            return Err(Code::BadFile.because("this is not a lesson, which is a JSON object with a list of `pages`"));
        }
        let text = text.trim_start_matches('\u{feff}');
        let fields = Fields::of_lesson(text, LESSON_FIELDS)?;
        let rights = match fields.get("rights", "`view`, `play` or `edit`")? {
            Some(Role::Host) => return Err(Code::BadFile.because("`rights` must be `view`, `play` or `edit`")),
            rights => rights,
        };
        let mut lesson = Lesson {
            title: fields.line("title", MOST.title)?,
            description: fields.line("description", MOST.description)?,
            guide: fields.text("guide", MOST.guide)?,
            rights,
            pages: Vec::new(),
        };
        let mut reader = Reader::new(text, limits);
        for page in fields.list("pages", MOST.pages)? {
            lesson.pages.push(reader.page(page).map_err(within(format!("page {}", reader.page)))?);
            reader.page += 1;
        }
        if lesson.pages.is_empty() {
            return Err(Code::BadFile.because("a lesson needs at least one page in `pages`"));
        }
        Ok(Self { lesson, warnings: reader.warnings })
    }
}

struct Reader<'a> {
    text: &'a str,
    limits: &'a Limits,
    /// The one being read, from 1.
    page: usize,
    /// How many the scene in force has.
    hidden_values: usize,
    /// The masses and the other objects in all the scenes so far.
    size: (usize, usize),
    /// The page of each question so far, by its id.
    questions: BTreeMap<String, usize>,
    warnings: Vec<Warning>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, limits: &'a Limits) -> Self {
        Self { text, limits, page: 1, hidden_values: 0, size: (0, 0), questions: BTreeMap::new(), warnings: Vec::new() }
    }

    fn page(&mut self, raw: &RawValue) -> Result<LessonPage, Refusal> {
        let fields = Fields::of(raw, PAGE_FIELDS)?;
        let mut page = LessonPage {
            title: fields.line("title", MOST.title)?,
            text: fields.text("text", MOST.text)?,
            scene: fields.raw("scene").map(|scene| self.scene(scene)).transpose()?,
            has_scene: false,
            draw: fields.get::<Draw>("draw", "`class` or `room`")?,
            questions: Vec::new(),
        };
        if page.scene.is_none() && fields.get("has_scene", "true or false")? == Some(true) {
            return Err(Code::BadFile.because("its scene was left out of this copy; download the whole lesson"));
        }
        if page.draw.is_some() && (page.scene.is_none() || self.hidden_values == 0) {
            return Err(Code::BadFile.because("`draw` needs a scene on the same page that hides a value"));
        }
        for (index, question) in fields.list("questions", MOST.questions)?.into_iter().enumerate() {
            page.questions.push(self.question(question).map_err(within(format!("question {}", index + 1)))?);
        }
        Ok(page)
    }

    fn question(&mut self, raw: &RawValue) -> Result<super::Question, Refusal> {
        let question = question::read(raw, self.hidden_values)?;
        if let Some(page) = self.questions.insert(question.id.clone(), self.page) {
            let id = excerpt(&question.id);
            return Err(Code::BadFile.because(format!("a question on page {page} already has the id `{id}`")));
        }
        if self.questions.len() > MOST.questions {
            return Err(Code::Limit.because(format!("a lesson may have at most {} questions", MOST.questions)));
        }
        Ok(question)
    }

    /// A scene is a JSON object, or the text of a file as a string.
    fn scene(&mut self, raw: &RawValue) -> Result<Arc<Scene>, Refusal> {
        let file = match serde_json::from_str::<String>(raw.get()) {
            Ok(text) => xsp::parse(&text, self.limits),
            Err(_) if raw.get().starts_with('{') => {
                xsp::parse(raw.get(), self.limits).map_err(|it| self.shift(it, raw))
            }
            Err(_) => return Err(Code::BadFile.because("`scene` must be a scene in JSON, or the text of an .xsp file")),
        };
        let xsp::File { scene, warnings, .. } = file.map_err(Refusal::from).map_err(within("scene".into()))?;

        let masses = scene.masses().len();
        self.size = (self.size.0 + masses, self.size.1 + scene.size() - masses);
        let too_large = within("a lesson's scenes count as one".into());
        self.limits.check_size(self.size.0, self.size.1).map_err(too_large)?;

        self.hidden_values = scene.secrets().len().min(MOST.hidden_values);
        let on_page = |Warning { line, message }| Warning { line, message: format!("page {}: {message}", self.page) };
        self.warnings.extend(warnings.into_iter().map(on_page));
        Ok(Arc::new(scene))
    }

    /// Makes an error in `scene` count its line from the start of the lesson.
    fn shift(&self, error: xsp::Error, scene: &RawValue) -> xsp::Error {
        let xsp::Error::Line { line, cause } = error else { return error };
        let before = &self.text[..scene.get().as_ptr().addr() - self.text.as_ptr().addr()];
        xsp::Error::Line { line: line + before.matches('\n').count(), cause }
    }
}
