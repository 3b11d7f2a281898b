//! The shared store: a PostgreSQL database, used by any number of nodes at once.

use std::sync::Arc;
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::{AnyConnection, AnyPool, ConnectOptions, Connection, query, query_scalar};

use super::{Leases, OpenError, Store, migrations};
use crate::security::secret;

/// Connections for rooms and requests. One more renews the lease, so that a renewal never waits behind them.
const CONNECTIONS: u32 = 8;

/// Settings for each connection. Without the timeout, a node that is paused in a transaction would keep its locks, and
/// so its rooms, beyond its lease. Commits are made synchronous because an acknowledged edit must be on disk.
const SESSION: &str = "SELECT set_config('application_name', $1, false),
                              set_config('idle_in_transaction_session_timeout', $2, false),
                              set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)";

impl Store {
    /// Connects to the database at `url` as a new node whose leases last for `lease`, and brings its tables up to date.
    pub async fn connect(url: &str, lease: Duration) -> Result<Self, OpenError> {
        sqlx::any::install_default_drivers();
        let options =
            url.parse().ok().filter(|it: &AnyConnectOptions| it.database_url.scheme().starts_with("postgres"));
        let options = options.ok_or(OpenError::NotPostgres)?.disable_statement_logging();
        // The database's name for error messages, without the password.
        let name = format!("{}{}", options.database_url.host_str().unwrap_or_default(), options.database_url.path());
        let failed = |error: sqlx::Error| OpenError::Database(name.clone(), error.into());

        // Connect once without a pool, which would retry and then report only a timeout instead of the cause.
        let mut first = AnyConnection::connect_with(&options).await.map_err(failed)?;
        migrations::postgres().run(&mut first).await.map_err(|error| OpenError::migrating(&name, error))?;
        let found = query("INSERT INTO cluster (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING");
        found.bind(secret::key() + &secret::key()).execute(&mut first).await.map_err(failed)?;
        let secret = query_scalar("SELECT secret FROM cluster").fetch_one(&mut first).await.map_err(failed)?;
        first.close().await.map_err(failed)?;

        let node = secret::id();
        let [all, renewals] = [CONNECTIONS, 1].map(|size| pool(options.clone(), size, &node, lease));
        let leases = Leases { node, secret, length: lease, pool: all.clone(), renewals };
        Ok(Self { writers: all.clone(), readers: all, lock: None, leases: Some(Arc::new(leases)) })
    }
}

fn pool(options: AnyConnectOptions, connections: u32, node: &str, lease: Duration) -> AnyPool {
    let settings = [format!("springroom {node}"), lease.as_millis().to_string()];
    // Each connection is tried before it is used, so this also limits the wait for a database that has gone silent.
    AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(lease)
        .after_connect(move |connection, _| {
            let [name, timeout] = settings.clone();
            Box::pin(async move { query(SESSION).bind(name).bind(timeout).execute(connection).await.map(drop) })
        })
        .connect_lazy_with(options)
}
