//! Each format gives the verdict of the `jsonschema` crate, on strings a few edits away from awkward ones.

use contract_core::{Accepts, Contract, NoContext};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;

/// Where, how many characters go, and which one comes.
type Edit = (Index, usize, Option<char>);

fn agrees<T: Accepts<NoContext>>(seeds: &[&str]) {
    let judge = jsonschema::options().should_validate_formats(true).build(&T::schema()).unwrap();
    let letters: Vec<char> = seeds.concat().chars().chain("09azAZ-_.:/%@ \"\\\n\té".chars()).collect();
    let edits = prop::collection::vec((any::<Index>(), 0..2usize, prop::option::of(select(letters))), 0..3);
    let seeds: Vec<Vec<char>> = seeds.iter().map(|seed| seed.chars().collect()).collect();
    let mut runner =
        TestRunner::new_with_rng(Config::with_cases(5000), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let same_verdict = |(mut text, edits): (Vec<char>, Vec<Edit>)| {
        for (at, removed, added) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + removed), added);
        }
        let text = Value::String(text.into_iter().collect());
        prop_assert_eq!(T::from_json(text.to_string()).is_ok(), judge.is_valid(&text), "{}", text);
        Ok(())
    };
    runner.run(&(select(seeds), edits), same_verdict).unwrap();
}

macro_rules! formats {
    ($($format:ident: $seeds:expr;)*) => {$(
        #[test]
        fn $format() {
            #[derive(Contract)]
            struct Formatted(#[contract(format = $format)] String);
            agrees::<Formatted>(&$seeds);
        }
    )*};
}

formats! {
    date: ["2024-02-29", "1900-02-28", "2000-12-31", "0000-04-30"];
    time: ["23:59:60Z", "00:29:60.5-23:30", "19:09:59.000+00:59"];
    date_time: ["2016-12-31T23:59:60z", "2024-02-29t08:30:06.25+01:00"];
    duration: ["P1Y2M3DT4H5M6S", "P12W", "PT1M", "P1DT1H", "P1M"];
    email: ["a.b+c@d.ef", r#""a\"@ b"@c"#, r#"""@a"#, "a@[10.0.0.1]", "a@[IPv6:::1]", &format!("{}@b", "a".repeat(64))];
    hostname: [
        "a-b.c0", "xn--bcher-kva.de", "xn--ll-0ea", "xn--vek778f", "xn--4dbc5h", "xn--wva3je", "xn--ngba1o", "xn--11b2ezcw70k",
        "xn--r8jz45g", &"a".repeat(63), &format!("{}a", "abc.".repeat(63)),
    ];
    ipv4: ["192.0.2.255", "0.0.0.0"];
    ipv6: ["::", "2001:db8::ffff:192.0.2.1", "1:2:3:4:5:6:7:abcd"];
    uri: ["https://u:p@a.b:80/c%20d?e=f#g", "urn:a:b", "a://[::1]/", "a://[v1.x]", "a+b:/!$&'()*,;=~"];
    uuid: ["67e55044-10b1-426f-9247-BB680E5FE0C8"];
}

#[test]
fn an_address_with_a_display_name_is_no_email() {
    #[derive(Contract)]
    struct Email(#[contract(format = email)] String);

    assert!(Email::from_json(r#""joe@example.com""#).is_ok());
    assert!(Email::from_json(r#""Joe <joe@example.com>""#).is_err());
    assert!(Email::from_json(r#"" <joe@example.com>""#).is_err());
    assert!(Email::from_json(r#""x\r\nBcc: <joe@example.com>""#).is_err());
}
