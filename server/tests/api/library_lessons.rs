use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use springroom_protocol::{CheckedLesson, Code, Lesson, LessonList, NewClass, SavedLesson};
use springroom_tests::{PENDULUM, TestServer, answer, refusal};

fn at(server: &TestServer, method: Method, route: &str) -> RequestBuilder {
    server.request(method, &format!("/api/v1{route}"))
}

fn lesson(title: &str, mass: f64) -> Value {
    let scene = json!({"masses": [{"x": 90, "y": 90, "mass": mass, "hide_mass": true}]});
    let question = json!({"id": "t", "type": "number", "prompt": "How long?", "answer": 1.7345});
    json!({"title": title, "guide": "Between us", "pages": [{"scene": scene, "questions": [question]}]})
}

#[tokio::test]
async fn a_lesson_in_the_library_gives_nothing_away_without_its_key() {
    let server = TestServer::start().await;
    let save = |name: &str, mass| at(&server, Method::PUT, &format!("/lessons/{name}")).json(&lesson("Swings", mass));
    let SavedLesson { key: Some(key), .. } = answer(save("Zoë's", 4321.0)).await else { panic!("no key") };
    let SavedLesson { key: Some(other_key), .. } = answer(save("light", 0.01)).await else { panic!("no key") };

    let server = server.restart().await;
    let read = async |route: &str| at(&server, Method::GET, route).send().await.unwrap().text().await.unwrap();
    let public = read("/lessons").await + &read("/lessons/Zoë's").await;
    assert!(public.contains("How long?") && !["4321.", "1.7345", "Between"].iter().any(|it| public.contains(it)));
    let picture = read("/lessons/Zoë's/thumbnail.svg").await;
    assert!(picture.contains("<circle") && picture == read("/lessons/light/thumbnail.svg").await);
    for (method, route) in [(Method::GET, "/lessons/Zoë's/lesson.json"), (Method::POST, "/classes?lesson=Zoë's")] {
        assert_eq!(refusal(at(&server, method.clone(), route)).await, Code::BadKey);
        assert_eq!(refusal(at(&server, method, route).bearer_auth(&other_key)).await, Code::BadKey);
    }
    assert_eq!(refusal(at(&server, Method::POST, "/rooms?scene=Zoë's")).await, Code::NotFound);

    let own = |method, route| at(&server, method, route).bearer_auth(&key);
    let whole: Lesson = answer(own(Method::GET, "/lessons/Zoë's/lesson.json")).await;
    let checked: CheckedLesson = answer(own(Method::POST, "/lesson/check").json(&lesson("Swings", 4321.0))).await;
    assert_eq!((&whole, checked.hidden[0][0].value), (&checked.lesson, 4321.0));
    assert_eq!(refusal(own(Method::PUT, "/scenes/Swings").json(&whole)).await, Code::BadFile);
    answer::<NewClass>(own(Method::POST, "/classes?lesson=Zoë's")).await;
    assert_eq!(refusal(own(Method::POST, "/classes?lesson=Zoë's&demo=jelly")).await, Code::BadRequest);

    let replace = || own(Method::PUT, "/lessons/Zoë's");
    assert_eq!(refusal(replace().body(PENDULUM)).await, Code::BadFile);
    assert_eq!(refusal(replace()).await, Code::BadRequest);
    assert_eq!(refusal(replace().header("if-none-match", "*").json(&whole)).await, Code::Outdated);
    assert_eq!(answer::<SavedLesson>(replace().json(&lesson("STRASSE", 2.0))).await.key, None);
    let found: LessonList = answer(own(Method::GET, "/lessons?search=straße")).await;
    assert!(found.lessons.iter().map(|it| (it.name.as_str(), it.pages, it.questions)).eq([("Zoë's", 1, 1)]));
    let first: LessonList = answer(own(Method::GET, "/lessons?limit=1")).await;
    let rest: LessonList = answer(own(Method::GET, "/lessons?limit=1&after=Zoë's")).await;
    assert_eq!((first.next.as_deref(), rest.lessons.len(), rest.next), (Some("Zoë's"), 1, None));

    assert_eq!(own(Method::DELETE, "/lessons/Zoë's").send().await.unwrap().status(), 204);
    assert_eq!(refusal(own(Method::GET, "/lessons/Zoë's")).await, Code::NotFound);
}
