//! A class's table of results.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::IntoResponse;
use serde::Deserialize;
use springroom_protocol::{ClassTable, Code, Columns, NewRow, Refusal};
use utoipa::IntoParams;

use super::App;
use super::access::{InClass, Teacher};
use super::body::Form;
use super::downloads::attachment;
use super::problem::{Path, Problem, Query};
use crate::classes::{self, Class, Person};
use crate::spreadsheet::Dialect;

type Table = Result<Json<ClassTable>, Problem>;

/// Gives the class's table of results.
#[utoipa::path(get, path = "/classes/{id}/table", security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ClassTable)))]
pub async fn table(InClass(enrolment): InClass) -> Table {
    Ok(Json(enrolment.class()?.results()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Spreadsheet {
    #[serde(default)]
    #[param(inline)]
    dialect: Dialect,
}

/// Downloads the table for a spreadsheet.
#[utoipa::path(get, path = "/classes/{id}/table.csv", params(Spreadsheet), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, content(("text/csv")))))]
pub async fn csv(
    InClass(enrolment): InClass,
    Query(Spreadsheet { dialect }): Query<Spreadsheet>,
) -> Result<impl IntoResponse, Problem> {
    Ok((attachment("text/csv; charset=utf-8", "results", "csv"), classes::csv(&enrolment.class()?.results(), dialect)))
}

/// The room of someone who may write in the table, or `None` for the teacher.
fn writer(class: &Class, person: Person) -> Result<Option<String>, Refusal> {
    if class.rules.frozen && person != Person::Teacher {
        return Err(Code::Forbidden.because("the teacher has frozen the class"));
    }
    Ok(class.home(person)?.cloned())
}

/// Adds a row.
#[utoipa::path(post, path = "/classes/{id}/table", request_body = NewRow, security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ClassTable)))]
pub async fn add_row(
    State(app): State<Arc<App>>,
    InClass(enrolment): InClass,
    Form(NewRow { values }): Form<NewRow>,
) -> Table {
    let add = |class: &mut Class| class.table.add(writer(class, enrolment.person)?, values.clone(), false);
    Ok(Json(app.classes.update(&enrolment, add).await?.results()))
}

/// Removes a row. Pupils can remove only those of their own room.
#[utoipa::path(delete, path = "/classes/{id}/table/{row}", security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ClassTable)))]
pub async fn remove_row(
    State(app): State<Arc<App>>,
    InClass(enrolment): InClass,
    Path((_class, row)): Path<(String, u64)>,
) -> Table {
    let remove = |class: &mut Class| class.table.remove(row, writer(class, enrolment.person)?.as_ref());
    Ok(Json(app.classes.update(&enrolment, remove).await?.results()))
}

/// Sets the table's headings.
#[utoipa::path(put, path = "/classes/{id}/table", request_body = Columns, security(("teacher" = [])),
    responses((status = 200, body = ClassTable)))]
pub async fn set_columns(
    State(app): State<Arc<App>>,
    Teacher(teacher): Teacher,
    Form(Columns { columns }): Form<Columns>,
) -> Table {
    Ok(Json(app.classes.update(&teacher, |class| class.table.set_columns(&columns)).await?.results()))
}
