use serde_json::{Value, json};
use springroom_protocol::{CheckedLesson, Code, Lesson, LessonFile, LessonLimits, Limits, Refusal, is_lesson};

const HIDING: &str =
    "+format 1\n+scene scale 100\n+scene hide_gravity 1\n+scene gravity_strength 162\nmass 1 9 9 0 0 1 1\n";

fn sample() -> Value {
    json!({"title": "Swings", "guide": "Mind the gap", "pages": [
        {"title": "One", "text": "Pull it.", "scene": HIDING, "questions": [
            {"id": "period", "type": "number", "prompt": "T?", "answer": 1.73, "tolerance": 0.03, "unit": "s"},
            {"id": "heavier", "type": "choice", "prompt": "Which?", "options": ["a", "b"], "answer": 1}]},
        {"questions": [
            {"id": "g", "type": "number", "prompt": "g?", "hidden": 0},
            {"id": "why", "type": "text", "prompt": "Why?", "points": 3}]},
        {"scene": {"masses": [{"x": 5, "y": 5}]}}]})
}

fn read(text: &str) -> Result<Lesson, Refusal> {
    LessonFile::parse(text, &Limits::DEFAULT).map(|file| file.lesson)
}

/// The sample with one field set.
fn with(pointer: &str, value: Value) -> String {
    let (mut lesson, (object, field)) = (sample(), pointer.rsplit_once('/').unwrap());
    lesson.pointer_mut(object).unwrap()[field] = value;
    serde_json::to_string_pretty(&lesson).unwrap()
}

#[test]
fn a_lesson_is_read_and_comes_back_from_its_own_json() {
    let file = LessonFile::parse(&sample().to_string(), &Limits::DEFAULT).unwrap();
    let lesson = file.lesson.clone();
    assert_eq!([0, 1, 2, 3].map(|page| lesson.scene_page(page)), [Some(0), Some(0), Some(2), None]);
    assert_eq!(
        json!(lesson.question("g").unwrap()),
        json!([1, {"id": "g", "type": "number", "prompt": "g?", "hidden": 0, "tolerance": 0.02, "unit": "", "points": 1}])
    );
    let written = serde_json::to_string(&lesson).unwrap();
    assert_eq!(read(&written).unwrap(), lesson);
    assert_eq!(serde_json::from_str::<Lesson>(&written).unwrap(), lesson);

    let gravity = json!([{"label": "Gravity strength", "value": 1.62, "unit": "m/s²"}]);
    assert_eq!(json!(CheckedLesson::from(file).hidden), json!([gravity, gravity, []]));
    let without_scenes = serde_json::to_string(&lesson.without_scenes()).unwrap();
    assert!(read(&without_scenes).unwrap_err().message.starts_with("page 1: its scene was left out"));
}

#[test]
fn an_outline_has_no_answer_scene_or_guide() {
    let outline = json!(read(&sample().to_string()).unwrap().outline());
    let first = json!({"title": "One", "text": "Pull it.", "has_scene": true, "questions": [
        {"id": "period", "type": "number", "prompt": "T?", "unit": "s", "points": 1},
        {"id": "heavier", "type": "choice", "prompt": "Which?", "options": ["a", "b"], "points": 1}]});
    assert_eq!(outline["pages"][0], first);
    for secret in ["answer", "hidden", "162", "gap", "masses"] {
        assert!(!outline.to_string().contains(secret), "{secret}");
    }
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() {
    let clean = read(&with("/pages/0/text", json!("a\nb"))).unwrap();
    let windows =
        with("/pages/0/text", json!("a\r\nb")).replace('\n', "\r\n").replace("\"answer\": 1,", "\"answer\": 1.0,");
    let utf16: Vec<_> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(LessonFile::read(&utf16, &Limits::DEFAULT).unwrap().lesson, clean);
    assert_eq!(read(&with("/pages/1/scene", Value::Null)), read(&sample().to_string()));
    assert!(is_lesson(r#"{"titel": "x", "pages": ["#) && is_lesson(r#" {"title""#));
    assert!(!is_lesson(r#"{"settings": {"title": "pages"}}"#) && !is_lesson("{}") && !is_lesson(HIDING));
}

#[test]
fn a_broken_lesson_names_the_page_and_the_cause() {
    let cases = [
        ("/pages", json!([]), "a lesson needs at least one page"),
        ("/pages", json!({}), "`pages` must be a list"),
        ("/rights", json!("host"), "`rights` must be `view`, `play` or `edit`"),
        ("/pages/1/title", json!(7), "page 2: `title` must be text in quotes, not 7"),
        ("/pages/1/txet", json!(""), "page 2: unknown field `txet`"),
        ("/pages/1/text", json!("$\u{c}rac{1}{2}$"), "page 2: `text` has `\\b` or `\\f`"),
        ("/pages/1/draw", json!("room"), "page 2: `draw` needs a scene"),
        ("/pages/2/scene", json!(3), "page 3: `scene` must be a scene in JSON"),
        ("/pages/2/scene", json!("mass 1 0 0 0 0 1 1\nmass 2 x 0 0 0 1 1"), "page 3: scene: line 2: "),
        ("/pages/0/scene", json!({}), "page 2: question 1: it asks for a hidden value"),
        ("/pages/0/questions/0/answer", json!("1,73"), "page 1: question 1: `answer` must be a number"),
        ("/pages/0/questions/0/tolerance", json!(2), "page 1: question 1: `tolerance` must be a share"),
        ("/pages/0/questions/0/hidden", json!(0), "page 1: question 1: give `answer` or `hidden`"),
        ("/pages/0/questions/1/answer", json!(2), "page 1: question 2: `answer` must be a whole number from 0 to 1"),
        ("/pages/0/questions/1/options", json!(["a"]), "page 1: question 2: a choice needs at least two"),
        ("/pages/0/questions/1/options", json!(["a", " "]), "page 1: question 2: option 2: it is empty"),
        ("/pages/1/questions/0/hidden", json!(1), "page 2: question 1: `hidden` must be a whole number from 0 to 0"),
        ("/pages/1/questions/1/id", json!("period"), "page 2: question 2: a question on page 1 already has the id"),
        ("/pages/1/questions/1/id", json!(".."), "page 2: question 2: it needs an `id`"),
        ("/pages/1/questions/1/id", json!("a/b"), "page 2: question 2: it needs an `id`"),
        (
            "/pages/1/questions/1/type",
            json!("essay"),
            "page 2: question 2: `type` must be `number`, `choice` or `text`",
        ),
        ("/pages/1/questions/1/prompt", json!(" "), "page 2: question 2: it needs a `prompt`"),
        ("/pages/1/questions/1/answer", json!("x"), "page 2: question 2: a text question takes no `answer`"),
    ];
    for (pointer, value, expected) in cases {
        let Refusal { code, message } = read(&with(pointer, value)).unwrap_err();
        assert!(code == Code::BadFile && message.starts_with(expected), "{pointer}: {message}");
    }

    let text = with("/pages/2/scene", json!({"masses": [{"mass": -7}]}));
    let line_of = |words: &str| text.lines().position(|line| line.contains(words)).unwrap() + 1;
    let in_scene = format!("page 3: scene: line {}: masses[0]: mass must be", line_of("-7") - 1);
    assert!(read(&text).unwrap_err().message.starts_with(&in_scene), "{:?}", read(&text));
    let unquoted = format!("page 2: line {}: this is not valid JSON", line_of("Why?"));
    assert!(read(&text.replace("\"Why?\"", "Why?")).unwrap_err().message.starts_with(&unquoted));
    assert!(read(&text.replace("\"Swings\"", "Swings")).unwrap_err().message.starts_with("line "));
}

#[test]
fn each_limit_is_reached_and_not_passed() {
    let most = LessonLimits::FIXED;
    let words = |count: usize| json!("é".repeat(count));
    let pages = |count: usize| json!(vec![json!({}); count]);
    let options = |count: usize| json!(vec!["a"; count]);
    let questions =
        |count: usize| (4..count).map(|id| json!({"id": id.to_string(), "type": "text", "prompt": "?"})).collect();
    type Filler<'a> = &'a dyn Fn(usize) -> Value;
    let limits: [(&str, usize, Filler); 8] = [
        ("/pages", most.pages, &pages),
        ("/pages/2/questions", most.questions, &questions),
        ("/pages/0/questions/1/options", most.options, &options),
        ("/title", most.title, &words),
        ("/guide", most.guide, &words),
        ("/pages/1/text", most.text, &words),
        ("/pages/1/questions/0/prompt", most.prompt, &words),
        ("/pages/1/questions/0/id", most.id, &words),
    ];
    for (pointer, limit, value) in limits {
        read(&with(pointer, value(limit))).unwrap();
        let Refusal { code, message } = read(&with(pointer, value(limit + 1))).unwrap_err();
        assert!(code == Code::Limit && message.contains(&format!("at most {limit} ")), "{pointer}: {message}");
    }
    let refusal = LessonFile::parse(&sample().to_string(), &Limits { masses: 1, ..Limits::DEFAULT }).unwrap_err();
    assert!(refusal.message.starts_with("page 3: ") && refusal.message.ends_with("(--max-masses)"), "{refusal}");
}
