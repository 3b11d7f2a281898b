//! The scene's types in OpenAPI, drawn from the property tables.

use serde_json::{Map, Value, json};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Kind, Mass, MassPatch, Patch, Property, Settings, SettingsPatch, Spring, SpringPatch};

fn property(property: &Property) -> Value {
    let mut schema = match property.kind {
        Kind::Number(range) => {
            let mut schema = json!({"type": if range.optional { json!(["number", "null"]) } else { json!("number") }});
            let bounds =
                [(if range.above { "exclusiveMinimum" } else { "minimum" }, range.min), ("maximum", range.max)];
            bounds
                .into_iter()
                .filter(|(_, bound)| bound.is_some())
                .for_each(|(name, bound)| schema[name] = json!(bound));
            schema
        }
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Mass => json!({"type": ["integer", "null"], "minimum": 0}),
        Kind::Text { longest } => json!({"type": "string", "maxLength": longest}),
        Kind::Choice { options } => json!({"type": "string", "enum": options}),
        Kind::Colour => json!({"type": ["string", "null"], "pattern": "^#?[0-9a-fA-F]{6}$"}),
    };
    schema["description"] = property.help.into();
    schema
}

fn object<P: Patch>(identity: &[&str]) -> RefOr<Schema> {
    let ids = identity.iter().map(|&name| (name.to_owned(), json!({"type": "integer", "minimum": 0})));
    let properties: Map<_, _> =
        ids.chain(P::PROPERTIES.iter().map(|one| (one.name.to_owned(), property(one)))).collect();
    serde_json::from_value(json!({"type": "object", "required": identity, "properties": properties}))
        .expect("the tables make a valid schema")
}

macro_rules! schemas {
    ($($type:ty: $patch:ty, $identity:expr;)*) => {$(
        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                object::<$patch>(&$identity)
            }
        }

        impl ToSchema for $type {}
    )*};
}
schemas! {
    Mass: MassPatch, ["id"];
    MassPatch: MassPatch, [];
    Spring: SpringPatch, ["id", "a", "b"];
    SpringPatch: SpringPatch, [];
    Settings: SettingsPatch, [];
    SettingsPatch: SettingsPatch, [];
}
