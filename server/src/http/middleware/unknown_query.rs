//! Refuses query parameters that the route does not take. A misspelt one would otherwise be ignored, and give a wrong
//! result without warning.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::extract::{MatchedPath, Request};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use springroom_protocol::{Code, excerpt};

use crate::http::extract::Query;
use crate::http::openapi::DOCUMENT;
use crate::http::problem::Problem;

/// The query parameters of each method and route, from the OpenAPI document.
static PARAMETERS: LazyLock<HashMap<String, Vec<&str>>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    for (path, operations) in DOCUMENT["paths"].as_object().into_iter().flatten() {
        for (method, operation) in operations.as_object().into_iter().flatten() {
            let in_query = operation["parameters"].as_array().into_iter().flatten().filter(|one| one["in"] == "query");
            let names = in_query.filter_map(|one| one["name"].as_str()).collect();
            all.insert(format!("{} /api/v1{path}", method.to_uppercase()), names);
        }
    }
    all
});

/// Names that start with `_` are allowed anywhere, for cache busting.
pub async fn check(
    route: MatchedPath,
    Query(given): Query<Vec<(String, String)>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    for (name, _) in given.iter().filter(|(name, _)| !name.starts_with('_')) {
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        // There is no entry if the method is wrong, and the router then answers 405.
        let known = PARAMETERS.get(&format!("{method} {}", route.as_str()));
        if let Some(known) = known.filter(|known| !known.contains(&name.as_str())) {
            let takes = if known.is_empty() { "none".into() } else { known.join(", ") };
            let message = format!("there is no query parameter `{}`; this route takes {takes}", excerpt(name));
            return Err(Code::BadRequest.because(message).into());
        }
    }
    Ok(next.run(request).await)
}
