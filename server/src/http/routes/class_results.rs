//! A class's table of results.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::IntoResponse;
use serde::Deserialize;
use springroom_protocol::{Code, ColumnsUpdate, NewRow, Refusal, ResultsTable};
use utoipa::IntoParams;

use super::downloads::attachment;
use crate::classes::{self, Class, Classes, Columns, Enrolment, Person, Selection};
use crate::formats::csv::Dialect;
use crate::http::extract::{InClass, Once, Path, Query, SmallJson, Teacher};
use crate::http::problem::Problem;

type TableResponse = Result<Json<ResultsTable>, Problem>;

/// Which rows the answer is to have.
#[derive(Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableQuery {
    /// The number of one of the class's tables. Without it, the table in use.
    table: Option<u32>,
    /// A `version` that the caller has. If it can, the answer holds only what has changed since.
    since: Option<u64>,
    /// Leaves out all rows but those of the caller's own room.
    #[serde(default)]
    own: bool,
}

impl TableQuery {
    fn selection(self, reader: Person, page: Option<usize>) -> Selection {
        let Self { table, since, own } = self;
        Selection { table, since, own: own.then_some(reader), page, is_teacher: reader == Person::Teacher }
    }

    fn answer(self, enrolment: &Enrolment, page: Option<usize>) -> TableResponse {
        Ok(Json(enrolment.class()?.results(self.selection(enrolment.person, page))?))
    }

    /// The page whose table a write is for. The teacher may name the table of any page.
    fn page_to_write(self, class: &Class, person: Person, own_page: Option<usize>) -> Option<usize> {
        class.table.page_of(self.table).filter(|_| person == Person::Teacher && own_page.is_some()).or(own_page)
    }
}

/// In a lesson, the page whose table is in use for the caller.
async fn page_of(classes: &Classes, enrolment: &Enrolment) -> Result<Option<usize>, Refusal> {
    let class = enrolment.class()?;
    classes.page_for_results(&class, class.home(enrolment.person)?).await
}

/// Gives a table of results.
#[utoipa::path(get, path = "/classes/{id}/table", params(TableQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ResultsTable)))]
pub async fn table(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Query(query): Query<TableQuery>,
) -> TableResponse {
    query.answer(&enrolment, page_of(&classes, &enrolment).await?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CsvQuery {
    #[serde(default)]
    #[param(inline)]
    dialect: Dialect,
    /// The number of one of the class's tables. Without it, the table in use.
    table: Option<u32>,
}

/// Downloads the table for a spreadsheet.
#[utoipa::path(get, path = "/classes/{id}/table.csv", params(CsvQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, content(("text/csv")))))]
pub async fn csv(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Query(CsvQuery { dialect, table }): Query<CsvQuery>,
) -> Result<impl IntoResponse, Problem> {
    let page = page_of(&classes, &enrolment).await?;
    let Json(table) = TableQuery { table, since: None, own: false }.answer(&enrolment, page)?;
    Ok((attachment("text/csv; charset=utf-8", "results", "csv"), classes::csv(&table, dialect)))
}

/// The room of someone who may write in the table, or `None` for the teacher.
fn writers_room(class: &Class, person: Person) -> Result<Option<String>, Refusal> {
    if class.rules.frozen && person != Person::Teacher {
        return Err(Code::Forbidden.because("the teacher has frozen the class"));
    }
    Ok(class.home(person)?.cloned())
}

/// Adds a row to the table in use.
#[utoipa::path(post, path = "/classes/{id}/table", params(TableQuery), request_body = NewRow,
    security(("teacher" = []), ("pupil" = [])), responses((status = 200, body = ResultsTable)))]
pub async fn add_row(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Query(query): Query<TableQuery>,
    once: Once,
    SmallJson(NewRow { values }): SmallJson<NewRow>,
) -> TableResponse {
    let page = page_of(&classes, &enrolment).await?;
    let add = |class: &mut Class| {
        let page = query.page_to_write(class, enrolment.person, page);
        class.table.check_in_use(page, query.table)?;
        class.add_row(page, writers_room(class, enrolment.person)?, values.clone(), false)
    };
    once.run(async { Ok(classes.update_results(&enrolment, add).await?) }).await?;
    query.answer(&enrolment, page)
}

/// Removes a row. Pupils can remove only those of their own room, from the table in use.
#[utoipa::path(delete, path = "/classes/{id}/table/{row}", params(TableQuery), security(("teacher" = []), ("pupil" = [])),
    responses((status = 200, body = ResultsTable)))]
pub async fn remove_row(
    State(classes): State<Arc<Classes>>,
    InClass(enrolment): InClass,
    Path((_class, row)): Path<(String, u64)>,
    Query(query): Query<TableQuery>,
    once: Once,
) -> TableResponse {
    let page = page_of(&classes, &enrolment).await?;
    let remove = |class: &mut Class| {
        class.check_table_exists(query.selection(enrolment.person, page))?;
        class.table.remove(page, row, writers_room(class, enrolment.person)?.as_ref())
    };
    once.run(async { Ok(classes.update_results(&enrolment, remove).await?) }).await?;
    query.answer(&enrolment, page)
}

/// Sets the columns of the table in use.
#[utoipa::path(put, path = "/classes/{id}/table", params(TableQuery), request_body = ColumnsUpdate,
    security(("teacher" = [])), responses((status = 200, body = ResultsTable)))]
pub async fn set_columns(
    State(classes): State<Arc<Classes>>,
    Teacher(teacher): Teacher,
    Query(query): Query<TableQuery>,
    once: Once,
    SmallJson(update): SmallJson<ColumnsUpdate>,
) -> TableResponse {
    let columns = Columns::of_request(&update)?;
    let page = page_of(&classes, &teacher).await?;
    let set = |class: &mut Class| {
        let page = query.page_to_write(class, teacher.person, page);
        class.table.check_in_use(page, query.table).map(|()| class.table.set_columns(page, columns.clone()))
    };
    once.run(async { Ok(classes.update_results(&teacher, set).await?) }).await?;
    query.answer(&teacher, page)
}
