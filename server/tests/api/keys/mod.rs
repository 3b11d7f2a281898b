//! Every route and every command, tried with every kind of key. The tables are checked against the OpenAPI document,
//! so nothing can be added to the API without a row here.

mod commands;
mod repeats;
mod routes;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom::Config;
use springroom_protocol::http::{Keys, RoomDetails};
use springroom_protocol::{ClassTable, NewClass, Place, Role, SavedLesson, SavedScene};
use springroom_tests::{PENDULUM, TestRoom, TestServer, answer};

const ADMIN_KEY: &str = "the-operators-own-key";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Who {
    Nobody,
    Guesser,
    HostElsewhere,
    TeacherElsewhere,
    /// A pupil of the same class, in another room.
    Classmate,
    Room(Role),
    Pupil(Role),
    Teacher,
    Admin,
    Author,
    /// The first to save the library's lesson.
    LessonAuthor,
}

const LESSON: &str = r#"{"pages": [{}]}"#;

/// The one that the class runs.
const CLASS_LESSON: &str = r#"{"pages": [
    {"scene": "frce 0 1 10 0\nstep 0.025\nmass 1 300 500 0 0 -1 1\nmass 2 400 500 0 0 1 1\nspng 1 1 2 20 0.5 100\n+format 1\n+scene wave_speed 2\n+spng 1 muscle 0.1\n",
     "questions": [{"id": "q", "type": "number", "prompt": "How many?", "answer": 1}]}, {}]}"#;

const EVERYONE: [Who; 15] = [
    Who::Nobody,
    Who::Guesser,
    Who::HostElsewhere,
    Who::TeacherElsewhere,
    Who::Classmate,
    Who::Room(Role::View),
    Who::Room(Role::Edit),
    Who::Room(Role::Host),
    Who::Pupil(Role::View),
    Who::Pupil(Role::Play),
    Who::Pupil(Role::Edit),
    Who::Teacher,
    Who::Admin,
    Who::Author,
    Who::LessonAuthor,
];

impl Who {
    /// Their role in the room.
    fn role(self) -> Option<Role> {
        match self {
            Self::Room(role) | Self::Pupil(role) => Some(role),
            Self::Teacher => Some(Role::Host),
            _ => None,
        }
    }
}

async fn server() -> TestServer {
    TestServer::with(Config { admin_key: ADMIN_KEY.parse().ok(), ..Config::default() }).await
}

async fn document(server: &TestServer) -> Value {
    answer(server.request(Method::GET, "/api/v1/openapi.json")).await
}

/// A class with two pupils, a room of no class, and a scene and a lesson in the library.
struct World<'a> {
    server: &'a TestServer,
    class: NewClass,
    pupil: Place,
    classmate: Place,
    /// Those of the pupil's room itself.
    keys: Keys,
    lone: TestRoom,
    other_class: NewClass,
    saved: SavedScene,
    saved_lesson: SavedLesson,
    /// The pupil's, in the class's table.
    row: u64,
}

impl<'a> World<'a> {
    async fn new(server: &'a TestServer) -> Self {
        let (class, other_class, lone) =
            tokio::join!(server.class(CLASS_LESSON), server.class(""), server.room(PENDULUM));
        let (pupil, classmate) = (server.enrol(&class, "Ada").await, server.enrol(&class, "Ben").await);
        let ask =
            |method, route: String, key: &str| server.request(method, &format!("/api/v1{route}")).bearer_auth(key);
        let room = format!("/rooms/{}", pupil.room);
        let details: RoomDetails = answer(ask(Method::GET, room.clone(), &class.key)).await;
        answer::<Value>(ask(Method::POST, room + "/versions", &class.key).json(&json!({"name": "One"}))).await;
        answer::<Value>(server.to_class(&class, Method::PUT, "/table").json(&json!({"columns": ["a"]}))).await;
        let table: ClassTable =
            answer(ask(Method::POST, format!("/classes/{}/table", class.id), &pupil.key).body(r#"{"values": [1]}"#))
                .await;
        let saved = answer(ask(Method::PUT, format!("/scenes/{}", class.id), "").body(PENDULUM)).await;
        let saved_lesson = answer(ask(Method::PUT, format!("/lessons/{}", class.id), "").body(LESSON)).await;
        Self {
            server,
            class,
            pupil,
            classmate,
            keys: details.keys.unwrap(),
            lone,
            other_class,
            saved,
            saved_lesson,
            row: table.rows[0].id,
        }
    }

    /// For a pupil this also sets the class's rights.
    async fn key(&self, who: Who) -> Option<&str> {
        Some(match who {
            Who::Nobody => return None,
            Who::Guesser => "0123456789abcdefghjkmnpqrs",
            Who::HostElsewhere => &self.lone.keys.host,
            Who::TeacherElsewhere => &self.other_class.key,
            Who::Classmate => &self.classmate.key,
            Who::Room(role) => self.keys.by_role().into_iter().find(|(its, _)| *its == role).unwrap().1,
            Who::Pupil(rights) => {
                self.server.set_rules(&self.class, json!({"rights": rights})).await;
                &self.pupil.key
            }
            Who::Teacher => &self.class.key,
            Who::Admin => ADMIN_KEY,
            Who::Author => self.saved.key.as_ref().unwrap(),
            Who::LessonAuthor => self.saved_lesson.key.as_ref().unwrap(),
        })
    }

    fn request(&self, method: Method, route: &str, key: Option<&str>) -> RequestBuilder {
        let request = self.server.request(method, &format!("/api/v1{route}"));
        key.into_iter().fold(request, RequestBuilder::bearer_auth)
    }

    /// All that a request could change, apart from the pupils' rights and who is connected.
    async fn state(&self) -> Vec<Value> {
        let (room, class) = (format!("/rooms/{}", self.pupil.room), format!("/classes/{}", self.class.id));
        let routes = [room.clone() + "/scene.json", room.clone() + "/history", room, class.clone() + "/table", class];
        let mut state = Vec::new();
        for route in routes
            .into_iter()
            .chain(["answers", "progress"].map(|route| format!("/classes/{}/{route}", self.class.id)))
            .chain([format!("/scenes/{}/versions", self.class.id), format!("/lessons/{}", self.class.id)])
        {
            let mut value: Value = answer(self.request(Method::GET, &route, Some(&self.class.key))).await;
            ["/rules/rights", "/members", "/end"]
                .into_iter()
                .for_each(|part| _ = value.pointer_mut(part).map(Value::take));
            state.push(value);
        }
        state
    }
}
