//! A PostgreSQL server of the test's own, on a Unix socket in a temporary folder.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    folder: TempDir,
    server: Option<Child>,
    port: u16,
    /// Whether it also listens on loopback, with TLS.
    has_tls: bool,
}

pub fn signal(process: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {}", process.id())]).status().unwrap().success());
}

/// On the `PATH`, or where Debian keeps it.
fn program(name: &str) -> PathBuf {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().map(|it| it.unwrap().path().join("bin"));
    let mut folders =
        std::env::split_paths(&std::env::var_os("PATH").unwrap()).chain(debian).collect::<Vec<_>>().into_iter();
    folders
        .find(|folder| folder.join("initdb").is_file())
        .expect("PostgreSQL is not installed; see tests/run")
        .join(name)
}

impl Postgres {
    pub async fn new() -> Self {
        let mut postgres = Self::initialised();
        postgres.start().await;
        postgres
    }

    /// One that has the `server.crt` and `server.key` in the folder `certificates`, at [`Self::tcp_url`].
    pub async fn with_tls(certificates: &Path) -> Self {
        let mut postgres = Self::initialised();
        for name in ["server.crt", "server.key"] {
            let copy = postgres.folder.path().join("data").join(name);
            fs::copy(certificates.join(name), &copy).unwrap();
            fs::set_permissions(&copy, fs::Permissions::from_mode(0o600)).unwrap();
            chown(&copy, Some(postgres.folder.path().metadata().unwrap().uid()), None).unwrap();
        }
        postgres.has_tls = true;
        postgres.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        postgres.start().await;
        postgres
    }

    fn initialised() -> Self {
        let postgres = Self { folder: TempDir::new().unwrap(), server: None, port: 5432, has_tls: false };
        if postgres.folder.path().metadata().unwrap().uid() == 0 {
            chown(&postgres.folder, Some(NOBODY), None).unwrap();
        }
        let made =
            postgres.command("initdb").args(["-U", "test", "-E", "UTF8", "--no-locale", "--no-sync"]).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        postgres
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(program(name));
        command.args(["-D", "data"]).current_dir(&self.folder).uid(self.folder.path().metadata().unwrap().uid());
        command
    }

    pub fn url(&self) -> String {
        format!("postgres://test@localhost/postgres?port={}&host={}", self.port, self.folder.path().display())
    }

    pub fn tcp_url(&self) -> String {
        format!("postgres://test@127.0.0.1:{}/postgres", self.port)
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join(format!(".s.PGSQL.{}", self.port))
    }

    /// Returns once it takes connections.
    pub async fn start(&mut self) {
        let mut command = self.command("postgres");
        // No test cuts the power, so nothing needs to reach the disk.
        command.args(["-p", &self.port.to_string(), "-F", "-c", "shared_buffers=16MB", "-k"]).arg(self.folder.path());
        command.args(if self.has_tls { &["-h", "127.0.0.1", "-l"][..] } else { &["-h", ""] });
        let log = fs::File::create(self.folder.path().join("log")).unwrap();
        let url = self.url();
        let server = self.server.insert(command.stderr(log).spawn().unwrap());
        let mut tries = tokio::time::interval(Duration::from_millis(50));
        while PgConnection::connect(&url).await.is_err() {
            assert!(server.try_wait().unwrap().is_none(), "PostgreSQL did not start");
            tries.tick().await;
        }
    }

    /// Stops it at once, as a crash would.
    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            signal(&server, "QUIT");
            server.wait().unwrap();
        }
    }

    /// What it has logged since it last started.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub async fn connect(&self) -> PgConnection {
        PgConnection::connect(&self.url()).await.unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}
