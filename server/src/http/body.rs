//! A request's body, whatever its content type says.

use std::sync::Arc;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use springroom_protocol::Code;

use super::App;
use super::problem::Problem;

pub struct Body(pub Bytes);

impl FromRequest<Arc<App>> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let (body, limits) = (request.into_body(), &app.config.limits);
        // A stated length is refused before any of the body is read.
        if body.size_hint().lower() > limits.scene_bytes as u64 {
            return Err(limits.scene_too_long().into());
        }
        match Limited::new(body, limits.scene_bytes).collect().await {
            Ok(collected) => Ok(Self(collected.to_bytes())),
            Err(error) if error.is::<LengthLimitError>() => Err(limits.scene_too_long().into()),
            Err(error) => Err(Code::BadRequest.because(format!("the request's body broke off: {error}")).into()),
        }
    }
}
