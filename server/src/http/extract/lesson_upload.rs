//! The lesson that a request gives: in its body, or by name in its query.

use std::sync::Arc;

use axum::extract::{FromRef, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::Deserialize;
use springroom_protocol::xsp::{self, Warning};
use springroom_protocol::{Code, LessonFile, Limits, Refusal, is_lesson};
use utoipa::IntoParams;

use super::upload::Received;
use super::{Body, BodyReader, DeferredUpload, Query, bearer, is_admin};
use crate::access::Authorizer;
use crate::classes::Material;
use crate::gallery::{Gallery, bundled_lesson};
use crate::http::problem::Problem;
use crate::library::{Credential, Library};
use crate::runtime::off_thread;
use crate::runtime::read_queue::ReadTurn;
use crate::runtime::upload_memory::Reservation;

impl<S: Send + Sync> FromRequestParts<S> for Credential
where
    Arc<Authorizer>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let is_admin = is_admin(&Arc::<Authorizer>::from_ref(state), &parts.headers);
        Ok(if is_admin { Self::Admin } else { bearer(&parts.headers).map_or(Self::None, Self::Key) })
    }
}

/// A lesson that was sent as a body.
pub struct LessonUpload {
    pub file: LessonFile,
    _reservation: Reservation,
}

impl DeferredUpload {
    pub fn no_lesson() -> Problem {
        Code::BadRequest.because("give a lesson in the body").into()
    }

    /// Reads a body that must be a lesson.
    pub async fn read_lesson(self) -> Result<LessonUpload, Problem> {
        self.read_lesson_if_any().await?.ok_or_else(Self::no_lesson)
    }

    /// Reads a body that must be a lesson, or empty.
    pub async fn read_lesson_if_any(self) -> Result<Option<LessonUpload>, Problem> {
        let reader = self.reader.clone();
        let limits = reader.limits;
        let parse = move |Body { bytes, mut reservation }| {
            let text = xsp::decode(&bytes, &limits)?;
            reservation.cover(text.len())?;
            Ok(LessonUpload { file: LessonFile::parse(&text, &limits)?, _reservation: reservation })
        };
        let body = self.receive().await?.body;
        Ok(if body.bytes.is_empty() { None } else { Some(reader.parse(body, parse).await?) })
    }
}

#[derive(Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LessonSource {
    /// A lesson to take in place of a body. One of the library's needs its key.
    lesson: Option<String>,
}

/// A scene or a lesson, in any of the ways that either can be given. With neither, it is an empty scene.
pub struct ClassUpload {
    pub material: Material,
    pub warnings: Vec<Warning>,
    _held: (Reservation, ReadTurn),
}

impl<S: Send + Sync> FromRequest<S> for ClassUpload
where
    Arc<Authorizer>: FromRef<S>,
    Arc<BodyReader>: FromRef<S>,
    Arc<Gallery>: FromRef<S>,
    Arc<Library>: FromRef<S>,
{
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let Query(source) = Query::<LessonSource>::from_request_parts(&mut parts, state).await?;
        let credential = Credential::from_request_parts(&mut parts, state).await?;
        let upload = DeferredUpload::from_request(Request::from_parts(parts, body), state).await?;
        let Received { named, mut turn, body } = upload.receive().await?;
        let reader = Arc::<BodyReader>::from_ref(state);
        let limits = reader.limits;

        let material = match (source.lesson, named) {
            (None, None) if !body.bytes.is_empty() => {
                return Ok(reader.parse(body, move |it| parse(it, &limits)).await?);
            }
            (None, None) => Material::Scene(Box::default()),
            (None, Some(scene)) => match Arc::<Gallery>::from_ref(state).lesson_of(&scene) {
                Some(lesson) => Material::Lesson { lesson: lesson.clone(), applies_set_up: false },
                None => Material::Scene(off_thread(move || Arc::unwrap_or_clone(scene).into()).await),
            },
            (Some(name), None) if body.bytes.is_empty() => {
                let lesson = match bundled_lesson(&name) {
                    Some(lesson) => lesson.clone(),
                    None => {
                        let library = Arc::<Library>::from_ref(state);
                        let lesson;
                        (lesson, turn) = library.open_lesson(&library.own_lesson(&name, &credential).await?).await?;
                        Arc::unwrap_or_clone(lesson)
                    }
                };
                Material::Lesson { lesson, applies_set_up: true }
            }
            (Some(_), _) => {
                return Err(Code::BadRequest
                    .because("name a lesson or give a scene or a file, but only one of them")
                    .into());
            }
        };
        if let Material::Lesson { lesson, .. } = &material {
            lesson.scenes().try_for_each(|(_, scene)| limits.check_scene(scene))?;
        }
        Ok(Self { material, warnings: Vec::new(), _held: (body.reservation, turn) })
    }
}

fn parse(Body { bytes, mut reservation }: Body, limits: &Limits) -> Result<ClassUpload, Refusal> {
    let text = xsp::decode(&bytes, limits)?;
    reservation.cover(text.len())?;
    let (material, warnings) = if is_lesson(&text) {
        let LessonFile { lesson, warnings, .. } = LessonFile::parse(&text, limits)?;
        (Material::Lesson { lesson, applies_set_up: true }, warnings)
    } else {
        let file = xsp::parse(&text, limits)?;
        (Material::Scene(file.scene.into()), file.warnings)
    };
    Ok(ClassUpload { material, warnings, _held: (reservation, ReadTurn::default()) })
}
