//! PostgreSQL connections on which every wait has a time limit.
//!
//! A failover or a firewall can silence a connection without closing it. sqlx sets no limit on a statement, nor on the
//! ping with which it takes a connection back, so each such connection would keep its place in the pool for ever.

use std::io;
use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Any, Connection, Error, Execute, Executor, PgPool, Postgres, Result};
use sqlx_core::any::AnyConnectionBackend;
use tokio::time::timeout;

use super::pool::Answers;
use crate::runtime::detach;

/// How long the database may take to answer.
#[derive(Debug, Clone, Copy)]
pub struct Timeouts {
    /// For each row of a statement, and for its end.
    pub statement: Duration,
    /// For the check of a connection as it leaves the pool, and as it comes back.
    pub ping: Duration,
}

#[derive(Debug, Clone)]
pub struct TimedPool {
    pool: PgPool,
    timeouts: Timeouts,
}

#[derive(Debug)]
pub struct TimedConnection {
    /// `None` only while it is dropped.
    connection: Option<PoolConnection<Postgres>>,
    timeouts: Timeouts,
    in_transaction: bool,
    is_silent: bool,
}

/// Fails if `answer` takes longer than `limit`.
pub async fn within<T>(limit: Duration, answer: impl Future<Output = Result<T>>) -> Result<T> {
    let silence = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {limit:?}"));
    timeout(limit, answer).await.map_err(silence)?
}

impl TimedPool {
    pub fn new(pool: PgPoolOptions, options: PgConnectOptions, timeouts: Timeouts) -> Self {
        // sqlx's own test would spend all of the caller's time on a silent connection, and leave none for a new one.
        let pool = pool.test_before_acquire(false).before_acquire(move |connection, _| {
            Box::pin(async move { within(timeouts.ping, Connection::ping(connection)).await.map(|()| true) })
        });
        Self { pool: pool.connect_lazy_with(options), timeouts }
    }

    /// The same connections, with another limit on statements.
    pub fn with_statement_timeout(&self, statement: Duration) -> Self {
        Self { pool: self.pool.clone(), timeouts: Timeouts { statement, ..self.timeouts } }
    }

    pub async fn acquire(&self) -> Result<TimedConnection> {
        let connection = Some(self.pool.acquire().await?);
        Ok(TimedConnection { connection, timeouts: self.timeouts, in_transaction: false, is_silent: false })
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

impl TimedConnection {
    pub fn backend(&mut self) -> &mut dyn AnyConnectionBackend {
        &mut **self.connection.as_mut().expect("it has not been dropped")
    }

    pub fn fetch_many<'e, 'q: 'e>(&'e mut self, mut query: impl Execute<'q, Any> + 'q) -> Answers<'e> {
        Box::pin(sqlx_core::try_stream! {
            let (arguments, persistent) = (query.take_arguments().map_err(Error::Encode)?, query.persistent());
            let limit = self.timeouts.statement;
            let mut answers = self.backend().fetch_many(query.sql(), persistent, arguments);
            let error = loop {
                match within(limit, answers.try_next()).await {
                    Ok(Some(answer)) => r#yield!(answer),
                    Ok(None) => return Ok(()),
                    Err(error) => break error,
                }
            };
            drop(answers);
            self.is_silent |= matches!(error, Error::Io(_));
            Err(error)
        })
    }

    async fn execute(&mut self, statement: &'static str) -> Result<()> {
        self.fetch_many(statement).try_for_each(|_| std::future::ready(Ok(()))).await
    }

    pub async fn begin(mut self) -> Result<Self> {
        // First, since the statement may reach the database even if this future is dropped.
        self.in_transaction = true;
        self.execute("BEGIN").await.map(|()| self)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.execute("COMMIT").await?;
        self.in_transaction = false;
        Ok(())
    }
}

impl Drop for TimedConnection {
    fn drop(&mut self) {
        let Self { timeouts, in_transaction, is_silent, .. } = *self;
        let Some(mut connection) = self.connection.take() else { return };
        detach(async move {
            if is_silent || (in_transaction && within(timeouts.ping, connection.execute("ROLLBACK")).await.is_err()) {
                drop(connection.detach());
            } else {
                // If this is cut short, it closes the connection and frees its place.
                _ = timeout(timeouts.ping, connection.return_to_pool()).await;
            }
        });
    }
}
