//! The shared store: a PostgreSQL database, used by any number of nodes at once.

use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection, query, query_scalar};

use super::pool::Pool;
use super::timed::{TimedPool, Timeouts, within};
use super::{Leases, OpenError, Store, migrations};
use crate::security::secret;

/// Connections for rooms and requests. One more renews the lease, so that a renewal never waits behind them.
const CONNECTIONS: u32 = 8;
/// How many leases long a statement may be. It leaves time to store the largest scene, or to delete the largest class.
const LEASES_FOR_A_STATEMENT: u32 = 6;

/// Settings for each connection. Without the timeout, a node that is paused in a transaction would keep its locks, and
/// so its rooms, beyond its lease. Commits are made synchronous because an acknowledged edit must be on disk. Writes
/// wait for a row's lock and then go on with its new values, where a stricter isolation would make them fail.
const SESSION: &str = "SELECT set_config('application_name', $1, false),
                              set_config('idle_in_transaction_session_timeout', $2, false),
                              set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false),
                              set_config('default_transaction_isolation', 'read committed', false)";

impl Store {
    /// Connects to the database at `url` as a new node whose leases last for `lease`, and brings its tables up to date.
    pub async fn connect(url: &str, lease: Duration) -> Result<Self, OpenError> {
        let url = url.parse().ok().filter(|it: &AnyConnectOptions| it.database_url.scheme().starts_with("postgres"));
        let url = url.ok_or(OpenError::NotPostgres)?;
        // The database's name for error messages, without the password.
        let name = format!("{}{}", url.database_url.host_str().unwrap_or_default(), url.database_url.path());
        let failed = |error: sqlx::Error| OpenError::Database(name.clone(), error.into());
        let options = options(url).map_err(failed)?;
        let timeouts = Timeouts { statement: lease.saturating_mul(LEASES_FOR_A_STATEMENT), ping: lease / 4 };
        let node = secret::id();

        // Connect once without a pool, which would retry and then report only a timeout instead of the cause.
        let mut first = within(timeouts.statement, options.connect()).await.map_err(failed)?;
        set_up(&mut first, &node, timeouts.statement).await.map_err(failed)?;
        migrations::run(migrations::postgres(), &mut first)
            .await
            .map_err(|error| OpenError::migrating(&name, error))?;
        let found = query("INSERT INTO cluster (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING");
        found.bind(secret::key() + &secret::key()).execute(&mut first).await.map_err(failed)?;
        let secret = query_scalar("SELECT secret FROM cluster").fetch_one(&mut first).await.map_err(failed)?;
        first.close().await.map_err(failed)?;

        let [all, renewals] =
            [CONNECTIONS, 1].map(|size| TimedPool::new(pool_options(size, &node, lease), options.clone(), timeouts));
        let leases = Leases {
            node,
            secret,
            length: lease,
            pool: Pool::Postgres(all.with_statement_timeout(lease)),
            // This leaves time to renew the lease on a new connection.
            renewals: Pool::Postgres(renewals.with_statement_timeout(lease / 2)),
            renewed: None.into(),
        };
        let all = Pool::Postgres(all);
        Ok(Self {
            writers: all.clone(),
            readers: all,
            lock: None,
            leases: Some(Arc::new(leases)),
            upkeep: None,
            commit_found_disk_full: false.into(),
            group_commit: Default::default(),
        })
    }
}

/// Reads the URL's TLS settings as libpq does: with a root certificate, `require` checks the server's. sqlx would not.
fn options(url: AnyConnectOptions) -> Result<PgConnectOptions, sqlx::Error> {
    let in_url = url.database_url.query_pairs();
    let in_url = in_url.filter(|(name, _)| matches!(&**name, "sslrootcert" | "ssl-root-cert" | "ssl-ca")).last();
    let root = in_url.map(|(_, root)| root.into_owned()).or_else(|| std::env::var("PGSSLROOTCERT").ok());
    // The store has no floating-point column, and PgBouncer refuses the parameter.
    let options = PgConnectOptions::from_url(&url.database_url)?.extra_float_digits(None).disable_statement_logging();
    let Some(root) = root.filter(|root| !root.is_empty()) else { return Ok(options) };
    let mode = match options.get_ssl_mode() {
        PgSslMode::Disable => return Ok(options),
        // sqlx always trusts the system's roots, but would also look for a file of this name.
        _ if root == "system" => return Ok(options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(Vec::new())),
        PgSslMode::Allow | PgSslMode::Prefer => {
            tracing::warn!("sslrootcert is not used, and the database is not verified; add sslmode=verify-full");
            return Ok(options);
        }
        PgSslMode::Require => PgSslMode::VerifyCa,
        verifying => verifying,
    };
    // A variable may hold the certificate itself.
    if let (false, Err(error)) = (root.contains("-----BEGIN"), std::fs::File::open(&root)) {
        return Err(sqlx::Error::Configuration(format!("cannot read sslrootcert {root}: {error}").into()));
    }
    Ok(options.ssl_mode(mode))
}

async fn set_up(connection: &mut PgConnection, node: &str, idle: Duration) -> Result<(), sqlx::Error> {
    let settings = query(SESSION).bind(format!("springroom {node}")).bind(idle.as_millis().to_string());
    settings.execute(connection).await.map(drop)
}

fn pool_options(connections: u32, node: &str, lease: Duration) -> PgPoolOptions {
    let node = node.to_owned();
    PgPoolOptions::new().max_connections(connections).acquire_timeout(lease).after_connect(move |connection, _| {
        let node = node.clone();
        Box::pin(async move { set_up(connection, &node, lease).await })
    })
}
