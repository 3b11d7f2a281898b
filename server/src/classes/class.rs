//! A class as it is stored: its rules, pupils and rooms.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use springroom_protocol::{
    ClassNews, ClassRoom, Code, Lesson, Limits, PastEdit, PupilDetails, Refusal, Role, Rules, RulesPatch, excerpt,
    one_line,
};
use springroom_room::{Membership, Person, digest};

use super::course::Course;
use super::directives::Directives;
use super::hidden_values::HiddenValues;
use super::results::{LegacyResults, Results};
use super::stays::Stay;
use crate::runtime::unix_millis;
use crate::security::{rate_limit, secret};
use crate::store::LessonWrite;

/// How many networks a class remembers having been used from.
const MOST_NETWORKS: usize = 32;
const LONGEST_NAME: usize = 60;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Class {
    pub id: String,
    pub code: String,
    pub key: String,
    /// Rises with each change, including those to its results.
    #[serde(skip)]
    pub version: i64,
    /// What the teacher calls it.
    #[serde(default)]
    pub name: String,
    /// That of the scene last handed out, or of the lesson that is running.
    pub title: String,
    /// When a trial class is to be deleted, in milliseconds since 1970.
    #[serde(default)]
    pub expires: Option<i64>,
    #[serde(default)]
    pub(super) course: Option<Course>,
    /// Without its scenes. It is there if `course` is, and stored apart so that a join does not rewrite it.
    #[serde(skip)]
    pub(super) lesson: Option<Arc<Lesson>>,
    /// What the store lacks of the lesson.
    #[serde(skip)]
    pub(super) unstored_lesson: Option<Arc<LessonWrite>>,
    pub rules: Rules,
    pub pupils: BTreeMap<u32, Pupil>,
    pub(super) last_pupil: u32,
    #[serde(skip)]
    pupils_by_key: KeyIndex,
    /// Rises when pupils' names are shown differently.
    #[serde(default)]
    pub(super) names_version: u64,
    /// When pupils were last let back to their own work, in milliseconds since 1970.
    #[serde(default)]
    pub(super) resumed_at: i64,
    /// In the order in which they were made. None is ever taken out, so that no work is lost.
    pub rooms: Vec<String>,
    pub hidden: HiddenValues,
    /// The hidden values of earlier scenes, each with the number of the table that it was used with. Oldest first.
    #[serde(default)]
    pub(super) earlier_hidden: Vec<(u32, HiddenValues)>,
    /// The numbers of the tables that the first release put aside, and that have not been in use since. It did not keep
    /// their hidden values, and promised that they come back with their scenes.
    #[serde(default)]
    pub(super) legacy_tables: Vec<u32>,
    #[serde(default)]
    pub(super) directives: Directives,
    /// Stored apart from the rest, so that a new row does not rewrite the class.
    #[serde(skip)]
    pub table: Results,
    /// Only while a class that the first release stored is being read.
    #[serde(rename = "table", skip_serializing)]
    pub(super) legacy_results: Option<LegacyResults>,
    /// The latest moves and removals, oldest first.
    #[serde(default)]
    pub(super) stays: VecDeque<Stay>,
    /// Hashes of the networks from which the teacher or a pupil has connected, oldest first.
    #[serde(rename = "sites")]
    networks: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pupil {
    pub name: String,
    pub key: String,
    pub room: String,
    /// When they came to that room, in milliseconds since 1970, or 0 if that is not known.
    #[serde(default)]
    pub arrived: i64,
}

/// Pupils' ids by their keys, built when it is first needed. The map's hash is keyed at random, so the time that a
/// look-up takes tells nothing of any key.
#[derive(Debug, Default)]
struct KeyIndex(OnceLock<HashMap<String, u32>>);

impl Clone for KeyIndex {
    /// A class is cloned to be changed, so the copy starts afresh.
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What someone is called where a name of their own is not shown.
pub fn alias(person: Person) -> String {
    match person {
        Person::Teacher => "Teacher".into(),
        Person::Pupil(id) => format!("Pupil {id}"),
    }
}

fn removed() -> Refusal {
    Code::BadKey.because("you are not in this class, or no longer; join it with the code")
}

impl Class {
    pub fn new() -> Self {
        Self {
            id: secret::id(),
            code: secret::code(),
            key: secret::key(),
            version: 0,
            name: String::new(),
            title: String::new(),
            expires: None,
            course: None,
            lesson: None,
            unstored_lesson: None,
            rules: Rules::default(),
            pupils: BTreeMap::new(),
            last_pupil: 0,
            pupils_by_key: KeyIndex::default(),
            names_version: 0,
            resumed_at: 0,
            rooms: Vec::new(),
            hidden: HiddenValues::default(),
            earlier_hidden: Vec::new(),
            legacy_tables: Vec::new(),
            directives: Directives::default(),
            table: Results::default(),
            legacy_results: None,
            stays: VecDeque::new(),
            networks: Vec::new(),
        }
    }

    pub fn identify(&self, key: &str) -> Result<Person, Refusal> {
        if secret::is_same(&self.key, key) {
            return Ok(Person::Teacher);
        }
        let index = || self.pupils.iter().map(|(&id, pupil)| (pupil.key.clone(), id)).collect();
        self.pupils_by_key.0.get_or_init(index).get(key).map(|&id| Person::Pupil(id)).ok_or_else(removed)
    }

    pub fn pupil(&self, id: u32) -> Result<&Pupil, Refusal> {
        self.pupils.get(&id).ok_or_else(removed)
    }

    /// A pupil's own room, or `None` for the teacher.
    pub fn home(&self, person: Person) -> Result<Option<&String>, Refusal> {
        if let Person::Pupil(id) = person { Ok(Some(&self.pupil(id)?.room)) } else { Ok(None) }
    }

    /// The role, the name and the class details that `person` has in one of the class's rooms.
    pub fn membership(&self, person: Person, room: &str) -> Result<Membership, Refusal> {
        let home = self.home(person)?;
        let rules = self.rules.clone();
        let role = match home {
            None => Role::Host,
            Some(home) if home == room && !rules.frozen => rules.rights,
            Some(home) if home == room || rules.showing.as_deref() == Some(room) => Role::View,
            Some(_) => return Err(Code::Moved.because("your place in the class is in another room")),
        };
        let name = if let Person::Pupil(id) = person { Some(self.shown_name(id, self.pupil(id)?)) } else { None };
        let id = self.id.clone();
        let label = self.label(room);
        let table_version = self.table.version();
        let news = ClassNews { id, rules, home: home.cloned(), label, table_version };
        Ok(Membership { person, role, name, news, lesson: self.lesson_news(None) })
    }

    fn shown_name(&self, id: u32, pupil: &Pupil) -> String {
        if self.rules.hide_names { alias(Person::Pupil(id)) } else { pupil.name.clone() }
    }

    /// While names are hidden, replaces the name on each of a room's `edits` with its author's alias.
    pub fn hide_authors(&self, edits: &mut [PastEdit], authors: &[Option<Person>]) {
        if !self.rules.hide_names {
            return;
        }
        let by_name = self.people_by_name();
        for (edit, author) in edits.iter_mut().zip(authors) {
            edit.name = author.or_else(|| by_name.get(&edit.name).copied()).map_or_else(|| "Someone".into(), alias);
        }
    }

    /// Who goes by each name that the class gives out: the alias of everyone who has ever been in it, and the names of
    /// its present pupils. Edits that the first release stored have only a name to go by.
    fn people_by_name(&self) -> HashMap<String, Person> {
        let everyone = (1..=self.last_pupil).map(Person::Pupil).chain([Person::Teacher]);
        let names = self.pupils.iter().map(|(&id, pupil)| (pupil.name.clone(), Person::Pupil(id)));
        everyone.map(|person| (alias(person), person)).chain(names).collect()
    }

    pub(super) fn occupants(&self, room: &str) -> impl Iterator<Item = (u32, &Pupil)> {
        self.pupils.iter().filter(move |(_, pupil)| pupil.room == room).map(|(&id, pupil)| (id, pupil))
    }

    /// A room's pupils' names, or its number if it has none or many.
    pub fn label(&self, room: &str) -> String {
        self.group_label(room, &self.group_in(room), self.rules.hide_names)
    }

    pub fn room_list(&self) -> Vec<ClassRoom> {
        self.rooms.iter().map(|id| ClassRoom { id: id.clone(), label: self.label(id) }).collect()
    }

    pub fn pupil_list(&self) -> Vec<PupilDetails> {
        let details = |(&id, pupil): (&u32, &Pupil)| PupilDetails {
            id,
            name: self.shown_name(id, pupil),
            room: pupil.room.clone(),
        };
        self.pupils.iter().map(details).collect()
    }

    fn network_digest(&self, address: IpAddr) -> String {
        digest(format!("{} {}", self.key, rate_limit::network_of(address)))
    }

    pub fn is_known_network(&self, address: IpAddr) -> bool {
        self.networks.contains(&self.network_digest(address))
    }

    pub fn remember_network(&mut self, address: IpAddr) {
        if !self.is_known_network(address) {
            self.networks.push(self.network_digest(address));
            // The first is the teacher's, and stays.
            if self.networks.len() > MOST_NETWORKS {
                self.networks.remove(1);
            }
        }
    }

    /// Adds a pupil to the last room if that has space, and otherwise to a new one.
    pub fn add_pupil(&mut self, name: &str, limits: &Limits, most: usize) -> Result<u32, Refusal> {
        if !self.rules.open {
            return Err(Code::Forbidden.because("the teacher has closed this class to new pupils"));
        }
        if self.pupils.len() >= most {
            return Err(Code::Limit.because(format!("the class is full, with {most} pupils (--max-pupils)")));
        }
        let name = self.free_name(name, None, limits)?;
        let has_space = |room: &&String| match (self.rules.group_size, self.occupants(room).count()) {
            (0, _) => true,
            // An empty room may hold the work of someone who was moved or removed.
            (size, count) => (1..size).contains(&count),
        };
        let room = self.rooms.last().filter(has_space).cloned().map_or_else(|| self.add_room(most), Ok)?;
        self.last_pupil += 1;
        self.pupils.insert(self.last_pupil, Pupil { name, key: secret::key(), room, arrived: unix_millis() });
        Ok(self.last_pupil)
    }

    /// Adds a room's id. Rooms are kept when their pupils leave, so the limit is above that on pupils.
    pub fn add_room(&mut self, most_pupils: usize) -> Result<String, Refusal> {
        let id = secret::id();
        let most = most_pupils.saturating_mul(2);
        if self.rooms.len() >= most {
            return Err(Code::Limit.because(format!("a class may have at most {most} rooms (twice --max-pupils)")));
        }
        self.rooms.push(id.clone());
        Ok(id)
    }

    pub fn check_room(&self, room: &str) -> Result<(), Refusal> {
        let unknown = || Code::NotFound.because(format!("this class has no room {}", excerpt(room)));
        self.rooms.iter().any(|known| known == room).then_some(()).ok_or_else(unknown)
    }

    /// `name`, tidied, with a number added if a pupil other than `owner` already has it.
    pub fn free_name(&self, name: &str, owner: Option<u32>, limits: &Limits) -> Result<String, Refusal> {
        let name = limits.tidy_name(name)?;
        if name.is_empty() {
            return Err(Code::BadValue.because("give a name, so that the teacher knows who you are"));
        }
        let others = self.pupils.iter().filter(|&(&id, _)| Some(id) != owner);
        let taken: HashSet<_> = others.map(|(_, pupil)| pupil.name.to_lowercase()).collect();
        let numbered = (2..).map(|number: usize| {
            let ending = format!(" {number}");
            name.chars().take(limits.name_length.saturating_sub(ending.len())).collect::<String>() + &ending
        });
        let mut names = std::iter::once(name.clone()).chain(numbered);
        Ok(names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default())
    }

    pub fn set_name(&mut self, name: &str) -> Result<(), Refusal> {
        let name = one_line(name);
        if name.chars().count() > LONGEST_NAME {
            return Err(Code::BadValue.because(format!("a class's name may have at most {LONGEST_NAME} characters")));
        }
        self.name = name;
        Ok(())
    }

    pub fn set_rules(&mut self, patch: &RulesPatch) -> Result<(), Refusal> {
        if patch.rights == Some(Role::Host) {
            return Err(Code::BadValue.because("pupils' rights must be `view`, `play` or `edit`"));
        }
        patch.showing.iter().flatten().try_for_each(|room| self.check_room(room))?;
        if patch.hide_names == Some(!self.rules.hide_names) {
            self.relabel_rows();
        }
        let was_interrupted = self.is_interrupted();
        let old = &self.rules;
        self.rules = Rules {
            rights: patch.rights.unwrap_or(old.rights),
            group_size: patch.group_size.unwrap_or(old.group_size),
            open: patch.open.unwrap_or(old.open),
            frozen: patch.frozen.unwrap_or(old.frozen),
            hide_names: patch.hide_names.unwrap_or(old.hide_names),
            showing: patch.showing.clone().unwrap_or_else(|| old.showing.clone()),
        };
        if was_interrupted && !self.is_interrupted() {
            self.resumed_at = unix_millis();
        }
        Ok(())
    }

    /// Whether pupils can only watch just now.
    pub(super) fn is_interrupted(&self) -> bool {
        self.rules.frozen || self.rules.showing.is_some()
    }
}
