//! A class on a test server.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom_protocol::{ClassDetails, NewClass, Place};

use crate::{Client, TestServer, answer};

impl TestServer {
    pub async fn class(&self, text: &str) -> NewClass {
        answer(self.request(Method::POST, "/api/v1/classes").body(text.to_owned())).await
    }

    /// A request to one of a class's routes, with the teacher's key.
    pub fn to_class(&self, class: &NewClass, method: Method, route: &str) -> RequestBuilder {
        self.request(method, &format!("/api/v1/classes/{}{route}", class.id)).bearer_auth(&class.key)
    }

    pub async fn set_rules(&self, class: &NewClass, rules: Value) -> ClassDetails {
        answer(self.to_class(class, Method::PATCH, "").json(&rules)).await
    }

    pub fn joining(&self, code: &str, name: &str) -> RequestBuilder {
        self.request(Method::POST, "/api/v1/classes/join").json(&json!({"code": code, "name": name}))
    }

    pub async fn enrol(&self, class: &NewClass, name: &str) -> Place {
        answer(self.joining(&class.code, name)).await
    }

    /// Enrols a pupil, and connects them to their room.
    pub async fn seat(&self, class: &NewClass, name: &str) -> (Place, Client) {
        let place = self.enrol(class, name).await;
        let client = self.attend(&place.room, &place.key).await;
        (place, client)
    }

    /// A request to the class's table, with a pupil's key.
    pub fn to_table(&self, place: &Place, method: Method, rest: &str) -> RequestBuilder {
        self.request(method, &format!("/api/v1/classes/{}/table{rest}", place.class)).bearer_auth(&place.key)
    }

    /// A request to one of the routes of a pupil's room, with their key.
    pub fn as_pupil(&self, place: &Place, method: Method, route: &str) -> RequestBuilder {
        self.request(method, &format!("/api/v1/rooms/{}{route}", place.room)).bearer_auth(&place.key)
    }

    /// Connects with a key of the room's class, and waits for the class's news.
    pub async fn attend(&self, room: &str, key: &str) -> Client {
        let mut client = self.greet(room, key).await;
        client.until(|mirror| mirror.class.is_some()).await;
        client
    }
}
