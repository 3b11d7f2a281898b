//! The binary under test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// Those of the recorder. With these no answer depends on the port, or on how long a step takes.
const FLAGS: &str = "--listen 127.0.0.1:0 --public-url http://springs.example --ping-every 3600 --unload-after 3600";

pub fn springroom() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_springroom"));
    command.env_clear();
    command
}

pub struct Server {
    process: Child,
    /// The host and port, and the prefix of the API's routes.
    pub api: String,
    _data: TempDir,
}

impl Server {
    pub fn empty() -> Self {
        Self::start(TempDir::new().unwrap(), &[])
    }

    pub fn start(data: TempDir, flags: &[&str]) -> Self {
        let mut command = springroom();
        command.args(FLAGS.split(' ')).arg("--data").arg(data.path()).args(flags);
        // In this format the greeting is a log line too, so only trouble reaches the test's output.
        command.args(["--log", "warn", "--log-format", "json"]);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let origin = BufReader::new(process.stdout.take().unwrap()).lines().next().expect("the server did not start");
        Self { process, api: origin.unwrap().replace("http://", "") + "/api/v1", _data: data }
    }

    pub fn request(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        client.request(method.parse().unwrap(), format!("http://{}{path}", self.api))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
