//! A class's table of results.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::IntoResponse;
use serde::Deserialize;
use springroom_protocol::{Code, ColumnsUpdate, NewRow, Refusal, ResultsTable};
use utoipa::IntoParams;

use super::downloads::attachment;
use crate::classes::{self, Class, Classes, Columns, Person};
use crate::formats::csv::Dialect;
use crate::http::extract::{InClass, Once, Path, Query, SmallJson, Teacher};
use crate::http::problem::Problem;

type TableResponse = Result<Json<ResultsTable>, Problem>;

/// Gives the class's table of results.
#[utoipa::path(get, path = "/classes/{id}/table", security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ResultsTable)))]
pub async fn table(InClass(enrolment): InClass) -> TableResponse {
    Ok(Json(enrolment.class()?.results()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CsvQuery {
    #[serde(default)]
    #[param(inline)]
    dialect: Dialect,
}

/// Downloads the table for a spreadsheet.
#[utoipa::path(get, path = "/classes/{id}/table.csv", params(CsvQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, content(("text/csv")))))]
pub async fn csv(
    InClass(enrolment): InClass,
    Query(CsvQuery { dialect }): Query<CsvQuery>,
) -> Result<impl IntoResponse, Problem> {
    Ok((attachment("text/csv; charset=utf-8", "results", "csv"), classes::csv(&enrolment.class()?.results(), dialect)))
}

/// The room of someone who may write in the table, or `None` for the teacher.
fn writers_room(class: &Class, person: Person) -> Result<Option<String>, Refusal> {
    if class.rules.frozen && person != Person::Teacher {
        return Err(Code::Forbidden.because("the teacher has frozen the class"));
    }
    Ok(class.home(person)?.cloned())
}

/// Adds a row.
#[utoipa::path(post, path = "/classes/{id}/table", request_body = NewRow, security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ResultsTable)))]
pub async fn add_row(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    once: Once,
    SmallJson(NewRow { values }): SmallJson<NewRow>,
) -> TableResponse {
    let add = |class: &mut Class| class.table.add(writers_room(class, enrolment.person)?, values.clone(), false);
    once.run(async { Ok(classes.update(&enrolment, add).await.map(drop)?) }).await?;
    Ok(Json(enrolment.class()?.results()))
}

/// Removes a row. Pupils can remove only those of their own room.
#[utoipa::path(delete, path = "/classes/{id}/table/{row}", security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ResultsTable)))]
pub async fn remove_row(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Path((_class, row)): Path<(String, u64)>,
    once: Once,
) -> TableResponse {
    let remove = |class: &mut Class| class.table.remove(row, writers_room(class, enrolment.person)?.as_ref());
    once.run(async { Ok(classes.update(&enrolment, remove).await.map(drop)?) }).await?;
    Ok(Json(enrolment.class()?.results()))
}

/// Sets the table's columns.
#[utoipa::path(put, path = "/classes/{id}/table", request_body = ColumnsUpdate, security(("teacher" = [])),
    responses((status = 200, body = ResultsTable)))]
pub async fn set_columns(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    once: Once,
    SmallJson(update): SmallJson<ColumnsUpdate>,
) -> TableResponse {
    let columns = Columns::of_request(&update)?;
    let set = |class: &mut Class| {
        class.table.set_columns(columns.clone());
        Ok(())
    };
    once.run(async { Ok(classes.update(&teacher, set).await.map(drop)?) }).await?;
    Ok(Json(teacher.class()?.results()))
}
