//! The scene's types in OpenAPI, drawn from the property tables.

use serde_json::{Map, Value, json};
use utoipa::openapi::{ArrayBuilder, ObjectBuilder, Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Kind, ObjectKind, Patch, Property, Reference, Scene, Settings, SettingsPatch};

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

/// The schema of an object's properties, with these `fields` before them, which are required.
pub(super) fn object(fields: Vec<(&str, Value)>, table: &[Property]) -> RefOr<Schema> {
    let required: Vec<_> = fields.iter().map(|&(name, _)| name).collect();
    let all = fields.into_iter().chain(table.iter().map(|row| (row.name, property(row))));
    let properties: Map<_, _> = all.map(|(name, schema)| (name.to_owned(), schema)).collect();
    serde_json::from_value(json!({"type": "object", "required": required, "properties": properties}))
        .expect("the tables make a valid schema")
}

pub(super) fn of_kind(kind: ObjectKind) -> RefOr<Schema> {
    let id = || json!({"type": "integer", "minimum": 0});
    let reference =
        |field: &Reference| (field.name, if field.is_list { json!({"type": "array", "items": id()}) } else { id() });
    let fields = [("id", id())].into_iter().chain(kind.reference_fields().iter().map(reference));
    let mut schema = object(fields.collect(), kind.properties());
    if let RefOr::T(Schema::Object(schema)) = &mut schema {
        schema.required.retain(|name| !kind.reference_fields().iter().any(|it| it.is_optional && it.name == name));
    }
    schema
}

/// Implements OpenAPI's traits for a kind of object and its patch.
macro_rules! schemas {
    ($kind:ident, $patch:ident) => {
        $crate::scene::schema::schemas! { $kind => $crate::scene::schema::of_kind(ObjectKind::$kind) }
        $crate::scene::schema::schemas! { $patch => $crate::scene::schema::object(Vec::new(), $patch::PROPERTIES) }
    };
    ($type:ident => $schema:expr) => {
        impl utoipa::PartialSchema for $type {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                $schema
            }
        }

        impl utoipa::ToSchema for $type {}
    };
}
pub(super) use schemas;

schemas! { Settings => object(Vec::new(), SettingsPatch::PROPERTIES) }
schemas! { SettingsPatch => object(Vec::new(), SettingsPatch::PROPERTIES) }

impl PartialSchema for Scene {
    fn schema() -> RefOr<Schema> {
        let mut scene = ObjectBuilder::new()
            .description(Some("The settings, and a list of the objects of each kind in the order of their ids."))
            .property("settings", Ref::from_schema_name(Settings::name()))
            .required("settings");
        for kind in ObjectKind::ALL {
            scene = scene.property(kind.list(), ArrayBuilder::new().items(Ref::from_schema_name(kind.type_name())));
            if kind.is_in_xspringies() {
                scene = scene.required(kind.list());
            }
        }
        scene.into()
    }
}

impl ToSchema for Scene {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        schemas.push((Settings::name().into(), Settings::schema()));
        schemas.extend(ObjectKind::ALL.iter().map(|&kind| (kind.type_name().to_owned(), of_kind(kind))));
    }
}
