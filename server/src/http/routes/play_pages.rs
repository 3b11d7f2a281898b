//! The pages on which a visitor plays with a copy. Each is the room's page with another script, and a public one also
//! has the Open Graph tags from which chat apps and forums make a link's preview.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Html;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use springroom_protocol::{Code, Refusal, one_line};

use crate::config::Origin;
use crate::formats::html::escape;
use crate::gallery::Gallery;
use crate::http::extract::{CallerOrigin, Path, Query};
use crate::http::problem::Problem;
use crate::library::{Library, lookup_name, no_such_scene};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const TITLE: &str = "<title>Springroom</title>";
/// The size of picture that sites ask for.
const PICTURE_SIZE: [&str; 2] = ["1200", "630"];
const INVITATION: &str = "A live scene of masses and springs. Drag it about, and remix it.";

/// What a link to a play page shows before it is opened. Its addresses start with a slash.
pub struct Preview {
    title: String,
    description: String,
    pub page: String,
    picture: String,
}

impl Preview {
    pub async fn of_library(library: &Library, name: &str) -> Result<Self, Refusal> {
        let scene = library.latest(lookup_name(name)?).await?.ok_or_else(|| no_such_scene(name))?.scene;
        let encoded = utf8_percent_encode(name, RESERVED);
        Ok(Self {
            title: if scene.title.is_empty() { scene.name } else { scene.title },
            description: scene.description,
            page: format!("/play/{encoded}"),
            // Sites keep a picture by its address, so a new version needs a new one.
            picture: format!("/api/v1/scenes/{encoded}/scene.png?{}&version={}", picture_query(), scene.version),
        })
    }

    pub async fn of_demo(gallery: &Gallery, name: &str) -> Result<Self, Refusal> {
        let scene = gallery.scene(name).await?;
        let settings = scene.settings();
        let encoded = utf8_percent_encode(name, RESERVED);
        Ok(Self {
            title: one_line(if settings.title.is_empty() { name } else { &settings.title }),
            description: one_line(&settings.description),
            page: format!("/play?demo={encoded}"),
            picture: format!("/api/v1/demos/{encoded}/scene.png?{}", picture_query()),
        })
    }

    fn head(&self, origin: &Origin) -> String {
        let description = if self.description.is_empty() { INVITATION } else { &self.description };
        let tags = [
            ("property", "og:type", "website"),
            ("property", "og:site_name", "Springroom"),
            ("property", "og:title", &self.title),
            ("property", "og:description", description),
            ("property", "og:url", &format!("{origin}{}", self.page)),
            ("property", "og:image", &format!("{origin}{}", self.picture)),
            ("property", "og:image:width", PICTURE_SIZE[0]),
            ("property", "og:image:height", PICTURE_SIZE[1]),
            ("property", "og:image:alt", &self.title),
            ("name", "twitter:card", "summary_large_image"),
            ("name", "description", description),
        ];
        let tags =
            tags.map(|(kind, name, content)| format!("\n    <meta {kind}=\"{name}\" content=\"{}\">", escape(content)));
        format!("<title>{} · Springroom</title>{}", escape(&self.title), tags.concat())
    }
}

fn picture_query() -> String {
    let [width, height] = PICTURE_SIZE;
    format!("width={width}&height={height}&crop=subject")
}

fn page(head: &str) -> Html<String> {
    // Only the bundle has `play.html`, in which the script has been replaced already.
    let file = ["play.html", "room.html"].into_iter().find_map(springroom_client_web::get);
    let file = file.expect("the client has a room's page");
    Html(String::from_utf8_lossy(&file.data).replacen("/assets/room.js", "/assets/play.js", 1).replacen(TITLE, head, 1))
}

pub async fn of_library(
    State(library): State<Arc<Library>>,
    CallerOrigin(origin): CallerOrigin,
    Path(name): Path<String>,
) -> Result<Html<String>, Problem> {
    Ok(page(&Preview::of_library(&library, &name).await?.head(&origin)))
}

#[derive(Deserialize)]
pub struct DemoQuery {
    demo: Option<String>,
}

pub async fn of_demo(
    State(gallery): State<Arc<Gallery>>,
    CallerOrigin(origin): CallerOrigin,
    Query(DemoQuery { demo }): Query<DemoQuery>,
) -> Result<Html<String>, Problem> {
    let name = demo.ok_or_else(|| {
        Code::NotFound.because("say what to play; use ?demo=NAME, or /play/NAME for a scene in the library")
    })?;
    Ok(page(&Preview::of_demo(&gallery, &name).await?.head(&origin)))
}

/// The key is in the URL's fragment, so this page says nothing of the room, and no other site may frame it.
pub async fn of_room() -> Html<String> {
    page(TITLE)
}
