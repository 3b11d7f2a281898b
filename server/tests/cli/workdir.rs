//! A folder in which to run the real binary, and a server started there.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use reqwest::RequestBuilder;
use springroom_protocol::http::NewRoom;
use springroom_tests::{Client, TestRoom, answer};
use tempfile::TempDir;

pub const FALLING: &str = "frce 0 1 10 0\nmass 9 300 500 0 0 1 1\nmass 4 100 400 0 0 1 1\n";

/// A folder to run in, holding `falling.xsp`.
pub struct WorkDir(pub TempDir);

pub struct Finished {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl WorkDir {
    pub fn new() -> Self {
        let workdir = Self(TempDir::new().unwrap());
        workdir.write("falling.xsp", FALLING);
        workdir
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_springroom"));
        command.args(words.split_whitespace()).current_dir(&self.0).env_clear().env("SPRINGROOM_DATA", "data");
        command
    }

    pub fn run(&self, words: &str) -> Finished {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

pub struct ServerProcess {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    address: String,
    http: reqwest::Client,
}

impl ServerProcess {
    pub fn start(mut command: Command) -> Self {
        let mut child =
            command.args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap().strip_prefix("http://").unwrap().to_owned();
        Self { child, lines, address, http: reqwest::Client::builder().no_proxy().build().unwrap() }
    }

    /// The id and key in the second line that the server prints.
    pub fn opened_room(&mut self) -> (String, String) {
        let link = self.lines.next().unwrap().unwrap();
        let link = link.strip_prefix(&format!("http://{}/r/", self.address)).unwrap();
        let (id, key) = link.split_once("?file=falling.xsp#").unwrap();
        (id.into(), key.into())
    }

    pub fn request(&self, line: &str, key: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let mut response = String::new();
        write!(
            stream,
            "{line} HTTP/1.0\r\nAuthorization: Bearer {key}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.0 200"), "{response}");
        response.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.child.id())]).status().unwrap().success()
        );
    }

    /// A request to a route of the API.
    pub fn ask(&self, method: &str, route: &str) -> RequestBuilder {
        self.http.request(method.parse().unwrap(), format!("http://{}/api/v1{route}", self.address))
    }

    pub fn to_room(&self, room: &TestRoom, method: &str, route: &str) -> RequestBuilder {
        self.ask(method, &format!("/rooms/{}{route}", room.id)).bearer_auth(&room.keys.edit)
    }

    pub async fn room(&self, text: &str) -> TestRoom {
        let NewRoom { id, keys, .. } = answer(self.ask("POST", "/rooms").body(text.to_owned())).await;
        TestRoom { id, keys }
    }

    pub async fn connect(&self, room: &TestRoom) -> Client {
        Client::connect(&format!("ws://{}/api/v1/rooms/{}/ws", self.address, room.id)).await
    }

    pub async fn join(&self, room: &TestRoom) -> Client {
        let mut client = self.connect(room).await;
        client.say(serde_json::json!({"type": "hello", "protocol": 1, "key": room.keys.edit})).await;
        client.until(|mirror| mirror.frames > 0).await;
        client
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
