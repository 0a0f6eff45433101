//! Names, descriptions, examples, roles and the traits that are derived.

use contract_core::{Contract, Role};
use serde_json::json;

#[test]
fn the_schema_has_the_name_the_description_and_the_examples() {
    /// First line.
    ///
    ///   Indented.
    #[derive(Contract)]
    #[contract(name = "Other", version = "2", example = Self { r#type: 1 }, example = Reply { r#type: 2 })]
    struct Reply {
        /// For people.
        #[contract(description = "For the model.")]
        r#type: u8,
    }

    let schema = Reply::schema();
    assert_eq!(schema["title"], "Other");
    assert_eq!(schema["description"], "First line.\n\n  Indented.");
    assert_eq!(schema["properties"]["type"]["description"], "For the model.");
    assert_eq!(schema["examples"], json!([{"type": 1}, {"type": 2}]));
    assert_eq!((Reply::identity().name(), Reply::identity().version()), ("Other", Some("2")));
}

#[test]
fn a_variant_has_its_role() {
    #[derive(Contract)]
    enum Reply {
        #[contract(success)]
        Done,
        #[contract(abstention)]
        Unsure,
        #[contract(refusal)]
        No,
        #[contract(error)]
        Error,
    }

    let roles = [Reply::Done, Reply::Unsure, Reply::No, Reply::Error].map(|reply| reply.role());
    assert_eq!(roles, [Role::Success, Role::Abstention, Role::Refusal, Role::Error]);
}

#[test]
fn an_omitted_trait_is_the_users_to_write() {
    #[derive(Contract)]
    #[contract(omit(Serialize))]
    struct Secret(String);

    impl serde::Serialize for Secret {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_str("***")
        }
    }

    let secret = Secret::from_json(r#""a""#).unwrap();
    assert_eq!(serde_json::to_string(&*secret).unwrap(), r#""***""#);
    assert_eq!(secret.to_json(), r#""a""#);
}

#[test]
fn discriminants_and_other_derives_attributes_are_left_alone() {
    #[derive(Debug, Default, PartialEq, Contract)]
    #[repr(u8)]
    #[non_exhaustive]
    enum Level {
        #[default]
        Low = 10,
        High = 20,
    }

    assert_eq!(*Level::from_json(r#""High""#).unwrap(), Level::High);
}
