//! Comparing a field whose type has several spellings for one value.

use chrono::{DateTime, FixedOffset, Utc};
use contract_core::{Contract, Parsed, Provider};
use serde_json::json;
use url::Url;
use uuid::Uuid;

use crate::{found, refuses};

const ID: &str = "67E55044-10B1-426F-9247-BB680E5FE0C8";

#[test]
fn what_a_field_is_compared_with_is_read_as_its_type() {
    #[derive(Contract)]
    struct Id(Uuid);

    #[derive(Contract)]
    struct Reply(
        #[contract(one_of = ["no url", "https://Example.com"])]
        Option<Url>,
        #[contract(equals = ID)] Id,
        #[contract(equals = "2024-01-05T10:00:00+01:00")] DateTime<Utc>,
        #[contract(one_of = ["2024-01-05T10:00:00+01:00"])] DateTime<FixedOffset>,
        #[contract(equals = "+5")] Parsed<u8>,
        #[contract(equals = "https://example.com".parse::<Url>().unwrap())]
        String,
    );

    let at = "2024-01-05T07:00:00-02:00";
    refuses::<Reply>(
        &json!(["https://example.com", ID, at, at, "05", "https://example.com/"]).to_string(),
        &[],
    );
    let at = "2024-01-05T10:00:00Z";
    let others =
        json!(["https://example.com/a", Uuid::nil().to_string(), at, at, "6", "https://example.com"]);
    assert_eq!(found(Reply::from_json(others.to_string())).len(), 6);
}

#[test]
fn a_type_with_via_reads_what_it_is_compared_with() {
    #[derive(Clone, Contract)]
    #[contract(via = String)]
    struct Lower(String);

    impl From<String> for Lower {
        fn from(text: String) -> Self {
            Self(text.to_lowercase())
        }
    }

    impl From<Lower> for String {
        fn from(lower: Lower) -> Self {
            lower.0
        }
    }

    #[derive(Contract)]
    struct Reply(#[contract(each(one_of = ["Red"]))] Vec<Lower>);

    refuses::<Reply>(r#"["Red","tan"]"#, &["$[1] one_of"]);
}

#[test]
fn remembered_and_revealed_choices_are_in_normal_form() {
    #[derive(Contract)]
    #[contract(context = [String])]
    struct Links {
        #[contract(each(one_of = ctx, reveal))]
        links: Vec<Url>,
        #[contract(one_of = [ID], reveal)]
        id: Option<Uuid>,
    }

    let hosts: Vec<_> = (0..200).map(|index| format!("https://h{index}.test")).collect();
    let mut links = vec!["https://h199.test"; 30];
    links.push("https://h200.test");
    let read = Links::from_json_with(json!({"links": links, "id": ID}).to_string(), &hosts[..]);
    assert_eq!(found(read), ["$.links[30] one_of"]);

    let wire = Links::wire_with(Provider::OpenAi, &hosts[..1]).unwrap();
    assert_eq!(wire.schema()["properties"]["links"]["items"]["enum"], json!(["https://h0.test/"]));
    assert!(wire.schema().to_string().contains(&format!(r#""enum":["{}""#, ID.to_lowercase())));
}

#[test]
fn a_quote_may_stand_in_the_source_in_another_spelling() {
    #[derive(Contract)]
    #[contract(context = str)]
    struct Reply(#[contract(quote_of = ctx)] Url, #[contract(quote_of = ctx.to_owned())] Uuid);

    let source = format!("See [the site](https://Example.com), id={ID}.");
    let read =
        |url: &str, id: &str| found(Reply::from_json_with(json!([url, id]).to_string(), source.as_str()));
    assert_eq!(read("https://Example.com", ID), [""; 0]);
    assert_eq!(read("https://example.org", &ID.replace('6', "7")), ["$[0] quote_of", "$[1] quote_of"]);
}
