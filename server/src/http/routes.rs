//! Every route of the API. A handler's attribute gives its method and path, to the router and to OpenAPI alike.

use std::sync::Arc;

use tower_http::compression::CompressionLayer;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::downloads::{demo, room, shelved};
use super::{App, classes, demos, history, library, lines, openapi, results, rooms, run, scenes, sharing};

macro_rules! router {
    ($($module:ident: $($handler:ident),*;)*) => {
        OpenApiRouter::default()$($(.routes(routes!($module::$handler)))*)*
    };
}

pub fn api() -> OpenApiRouter<Arc<App>> {
    // Nothing here holds a key, which compression could give away, or has a strong ETag.
    let compressed = router! {
        classes: glances;
        demo: xsp, json, svg;
        demos: list, thumbnail;
        history: timeline;
        library: list, thumbnail;
        openapi: document;
        room: json, svg;
        run: upload, room;
    };
    let plain = router! {
        classes: create, join, place, details, set_rules, delete, hand_out, change_hidden, change_pupil, remove_pupil, work;
        demo: png;
        history: restore, fork, name_version, delete_version;
        library: open, save, delete, versions;
        lines: socket, events, messages;
        results: table, csv, add_row, remove_row, set_columns;
        room: xsp, png;
        rooms: create, details, delete, rotate, commands;
        scenes: replace, replace_json, insert;
        sharing: share;
        shelved: xsp, json, svg, png;
    };
    plain.merge(compressed.layer(CompressionLayer::new()))
}
