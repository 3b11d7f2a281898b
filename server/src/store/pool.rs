//! A pool of connections to either database, on which sqlx's queries run.
//!
//! sqlx's `AnyPool` serves for SQLite. For PostgreSQL it would take no options but those of a URL, and would wait for
//! ever on a connection that has gone silent.

use std::ops::{Deref, DerefMut};

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use sqlx::any::{AnyQueryResult, AnyRow, AnyStatement, AnyTypeInfo};
use sqlx::{Any, AnyPool, Describe, Either, Execute, Executor, Result, SqlStr};

use super::timed::{TimedConnection, TimedPool};

/// What a statement gives: each of its rows, and then its result.
pub type Answers<'e> = BoxStream<'e, Result<Either<AnyQueryResult, AnyRow>>>;

#[derive(Debug, Clone)]
pub enum Pool {
    Sqlite(AnyPool),
    Postgres(TimedPool),
}

/// It is rolled back unless it is committed. As with sqlx's own, queries run on `&mut *transaction`.
pub struct Transaction(Connection);

/// The connection of a [`Transaction`]. It stands where sqlx's `AnyConnection` would.
#[derive(Debug)]
pub enum Connection {
    Sqlite(sqlx::Transaction<'static, Any>),
    Postgres(TimedConnection),
}

impl Pool {
    pub async fn begin(&self) -> Result<Transaction> {
        Ok(Transaction(match self {
            Self::Sqlite(pool) => Connection::Sqlite(pool.begin().await?),
            Self::Postgres(pool) => Connection::Postgres(pool.acquire().await?.begin().await?),
        }))
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Transaction {
    pub async fn commit(self) -> Result<()> {
        match self.0 {
            Connection::Sqlite(transaction) => transaction.commit().await,
            Connection::Postgres(connection) => connection.commit().await,
        }
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.0
    }
}

/// Reads to the end, since a write can still fail after its first row.
async fn first_row(answers: Answers<'_>) -> Result<Option<AnyRow>> {
    answers.try_fold(None, |first, answer| std::future::ready(Ok(first.or(answer.right())))).await
}

impl<'c> Executor<'c> for &'c Pool {
    type Database = Any;

    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> Answers<'e>
    where
        'c: 'e,
    {
        match self {
            Pool::Sqlite(pool) => pool.fetch_many(query),
            Pool::Postgres(pool) => Box::pin(sqlx_core::try_stream! {
                let mut connection = pool.acquire().await?;
                let mut answers = connection.fetch_many(query);
                while let Some(answer) = answers.try_next().await? {
                    r#yield!(answer);
                }
                Ok(())
            }),
        }
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> BoxFuture<'e, Result<Option<AnyRow>>>
    where
        'c: 'e,
    {
        match self {
            Pool::Sqlite(pool) => pool.fetch_optional(query),
            Pool::Postgres(_) => Box::pin(first_row(self.fetch_many(query))),
        }
    }

    fn prepare_with<'e>(self, sql: SqlStr, types: &'e [AnyTypeInfo]) -> BoxFuture<'e, Result<AnyStatement>>
    where
        'c: 'e,
    {
        Box::pin(async move { self.begin().await?.prepare_with(sql, types).await })
    }

    fn describe<'e>(self, sql: SqlStr) -> BoxFuture<'e, Result<Describe<Any>>>
    where
        'c: 'e,
    {
        Box::pin(async move { self.begin().await?.describe(sql).await })
    }
}

impl<'c> Executor<'c> for &'c mut Connection {
    type Database = Any;

    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> Answers<'e>
    where
        'c: 'e,
    {
        match self {
            Connection::Sqlite(transaction) => transaction.fetch_many(query),
            Connection::Postgres(connection) => connection.fetch_many(query),
        }
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> BoxFuture<'e, Result<Option<AnyRow>>>
    where
        'c: 'e,
    {
        match self {
            Connection::Sqlite(transaction) => transaction.fetch_optional(query),
            Connection::Postgres(connection) => Box::pin(first_row(connection.fetch_many(query))),
        }
    }

    fn prepare_with<'e>(self, sql: SqlStr, types: &'e [AnyTypeInfo]) -> BoxFuture<'e, Result<AnyStatement>>
    where
        'c: 'e,
    {
        match self {
            Connection::Sqlite(transaction) => transaction.prepare_with(sql, types),
            Connection::Postgres(connection) => connection.backend().prepare_with(sql, types),
        }
    }

    fn describe<'e>(self, sql: SqlStr) -> BoxFuture<'e, Result<Describe<Any>>>
    where
        'c: 'e,
    {
        match self {
            Connection::Sqlite(transaction) => transaction.describe(sql),
            Connection::Postgres(connection) => connection.backend().describe(sql),
        }
    }
}
