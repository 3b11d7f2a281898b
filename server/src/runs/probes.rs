//! Probes as people write them: `x:2,force:Left spring,kinetic`. A name that has a comma, or only digits, goes in double
//! quotes, as in JSON.

use std::str::FromStr;

use springroom_protocol::{Code, NamedProbe, Names, Probe, Refusal, Scene, Target, excerpt};

#[derive(Debug, Clone)]
pub struct Probes(Vec<NamedProbe>);

impl FromStr for Probes {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (mut is_quoted, mut is_escaped, mut last) = (false, false, ' ');
        let is_separator = |character: char| {
            // A quote anywhere but after the colon is part of a name, as in `x:12" rod`.
            is_quoted ^= character == '"' && if is_quoted { !is_escaped } else { last == ':' };
            is_escaped = character == '\\' && !is_escaped;
            last = if character.is_whitespace() { last } else { character };
            character == ',' && !is_quoted
        };
        text.split(is_separator).map(probe).collect::<Result<_, _>>().map(Self)
    }
}

fn probe(text: &str) -> Result<NamedProbe, Refusal> {
    let invalid = |why: String| Code::BadRequest.because(format!("the probe `{}`: {why}", excerpt(text)));
    let (name, object) = text.split_once(':').map_or((text, None), |(name, object)| (name, Some(object)));
    let quantity =
        serde_json::from_value(excerpt(name.trim()).to_string().into()).map_err(|error| invalid(error.to_string()))?;
    let probe =
        NamedProbe::new(quantity, object.map(|it| target(it.trim()).map_err(|why| invalid(why.into()))).transpose()?);
    probe.check().map(|()| probe).map_err(|refusal| invalid(format!("{refusal}; write it as in `x:2` or `kinetic`")))
}

fn target(text: &str) -> Result<Target, &'static str> {
    match text.parse() {
        Ok(id) => Ok(Target::Number(id)),
        Err(_) if text.is_empty() => Err("an id or a name must follow the colon"),
        Err(_) if text.starts_with('"') => {
            serde_json::from_str(text).map(Target::Name).map_err(|_| "a name in quotes must be written as in JSON")
        }
        Err(_) => Ok(Target::Name(text.into())),
    }
}

/// A column is headed by the id or the name that was asked for.
fn heading(probe: &NamedProbe) -> String {
    let quantity = serde_json::json!(probe.quantity).as_str().unwrap_or_default().to_owned();
    match &probe.id {
        None => quantity,
        Some(Target::Number(id)) => format!("{quantity}:{id}"),
        Some(Target::Name(name)) => format!("{quantity}:{name}"),
    }
}

/// Checks that the scene has the object of `probe`.
fn require(scene: &Scene, probe: Probe) -> Result<Probe, Refusal> {
    let Some((id, kind)) = probe.id.zip(probe.quantity.object_kind()) else { return Ok(probe) };
    if scene.object(id).is_some_and(|object| object.kind() == kind) {
        return Ok(probe);
    }
    let hint =
        "in an .xsp file, masses are numbered from 1 in their order, and springs, hinges and skins go on from there";
    Err(Code::NoSuchObject.because(format!("the scene has no {} {id}; {hint}", kind.name())))
}

impl Probes {
    /// The position of each free mass.
    pub fn of_free_masses(scene: &Scene) -> Self {
        use springroom_protocol::Quantity::{X, Y};
        let free = scene.masses().filter(|mass| !mass.fixed);
        Self(free.flat_map(|mass| [X, Y].map(|axis| NamedProbe::new(axis, Some(mass.id.into())))).collect())
    }

    pub fn headings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(heading)
    }

    /// Finds each probe's object in `scene`.
    pub fn resolve(&self, scene: &Scene) -> Result<Vec<Probe>, Refusal> {
        let names = Names::of(scene);
        let resolve = |named: &NamedProbe| {
            let placed = |it: Refusal| it.code.because(format!("the probe `{}`: {it}", excerpt(&heading(named))));
            named.resolve(&names).and_then(|probe| require(scene, probe)).map_err(placed)
        };
        self.0.iter().map(resolve).collect()
    }
}
