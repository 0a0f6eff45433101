//! The expansion must mean the same wherever it stands, and raise no lint.

#![forbid(
    unsafe_code,
    non_snake_case,
    non_upper_case_globals,
    unused_imports,
    unused_variables,
    unused_parens
)]
#![deny(warnings, rust_2018_idioms, future_incompatible, missing_docs, missing_debug_implementations)]
#![deny(single_use_lifetimes, trivial_casts, trivial_numeric_casts, unused_lifetimes, unused_qualifications)]
#![deny(unused_results, variant_size_differences)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]
#![deny(clippy::as_conversions, clippy::indexing_slicing, clippy::panic, clippy::shadow_unrelated)]
#![deny(clippy::unreachable, clippy::unwrap_used, clippy::wildcard_enum_match_arm)]

/// Declares a type for each path through the derive, and tests them. Being a macro, it also gives the
/// attributes' tokens, `self` and `ctx` among them, a hygiene of their own.
macro_rules! declarations {
    () => {
        const MOST: ::std::primitive::u16 = 300;

        #[derive(::std::fmt::Debug, ::renamed::Contract)]
        #[contract(crate = ::renamed, context = ::std::primitive::str, version = "1")]
        #[contract(rule(r#loop, when = let ::std::option::Option::Some(note) = self.note && self.r#type > 1,
            require = note.len() > 1, at = r#type))]
        struct Record<T> {
            #[contract(range = 1..=MOST, multiple_of = 1, one_of = [1, 2], reveal)]
            r#type: ::std::primitive::u16,
            #[contract(optional, len = 1..MOST, pattern = "^a", not_blank, quote_of = ctx)]
            note: ::std::option::Option<::std::string::String>,
            #[contract(default, unique, each(check = |_| ::std::result::Result::<(), &::std::primitive::str>::Ok(())))]
            items: ::std::vec::Vec<T>,
            #[contract(skip)]
            _hidden: (),
            #[contract(context = &ctx[1..])]
            choice: Choice,
        }

        #[derive(::std::fmt::Debug, ::renamed::Contract)]
        #[contract(crate = ::renamed, tag = "kind", context = ::std::primitive::str)]
        enum Choice {
            #[contract(success, rule(differs, require = self.r#ref.0 != ctx))]
            Some {
                #[contract(equals = "x")]
                r#ref: Word,
            },
            #[contract(abstention)]
            None,
            #[contract(error)]
            Error(Flat),
        }

        #[derive(::std::fmt::Debug, ::renamed::Contract)]
        #[contract(crate = ::renamed, example = Self(::std::convert::From::from("x")))]
        struct Word(#[contract(len = 1)] ::std::string::String);

        #[derive(::std::fmt::Debug, ::renamed::Contract)]
        #[contract(crate = ::renamed)]
        struct Flat {
            #[contract(default = Level::r#Self_)]
            level: Level,
        }

        #[derive(::std::fmt::Debug, ::renamed::Contract)]
        #[contract(crate = ::renamed)]
        enum Level {
            r#Self_,
            Result,
        }

        #[::core::prelude::v1::test]
        fn reads_checks_and_writes() -> ::std::result::Result<(), ::renamed::Failure> {
            let read = <Record<Word> as ::renamed::Contract>::from_json_with;
            let text = r#"{"type":2,"note":"ab","items":["y"],"choice":{"kind":"Some","ref":"x"}}"#;
            ::std::assert_eq!(read(text, "abc")?.to_json(), text);
            ::std::assert!(read(text, "ax").is_err());
            ::std::result::Result::Ok(())
        }
    };
}

mod plain {
    declarations!();
}

#[no_implicit_prelude]
mod no_prelude {
    declarations!();
}

#[allow(dead_code, non_camel_case_types, unused_macros)]
mod decoys {
    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Ok;
    struct Err;
    struct String;
    struct Vec;
    struct Box;
    struct bool;
    struct str;
    struct u16;
    struct usize;
    struct i128;
    struct f64;
    trait Default {}
    trait Into {}
    trait Sized {}
    trait FnMut {}
    trait Iterator {}
    mod core {}
    mod std {}
    mod serde {}
    mod schemars {}
    mod renamed {}

    macro_rules! concat {
        () => {};
    }

    declarations!();
}

/// Fragments of every kind reach the derive inside invisible groups.
mod fragments {
    use renamed::Contract;

    macro_rules! declare {
        ($name:ident, $runtime:path, $context:ty, $field:ident: $ty:ty, $range:expr, $least:literal, $key:literal,
            $rule:ident, $entry:meta, $(#[$attribute:meta])*) => {
            $(#[$attribute])*
            #[derive(Debug, Contract)]
            #[contract(crate = $runtime, context = $context, rule($rule, require = self.$field != Some(*ctx), at = $field))]
            struct $name {
                #[contract(optional, range = $range, rename = $key)]
                $field: $ty,
                #[contract(default = "ab", len = $least..)]
                #[contract($entry)]
                text: String,
            }
        };
    }

    declare!(Count, ::renamed, u8, count: Option<u8>, 1..=5, 2, "n", differs, pattern = "^a", #[doc = " Counted."]);

    /// Here `self` and `ctx` are written outside the macro that holds the derive.
    macro_rules! with_rule {
        ($require:expr) => {
            #[derive(Debug, Contract)]
            #[contract(crate = renamed, context = u8)]
            enum Limited {
                #[contract(rule(limit, require = $require))]
                Count(u8),
            }
        };
    }

    with_rule!(self.0 <= *ctx);

    fn code<T>(result: Result<T, renamed::Failure>) -> Option<String> {
        Some(result.err()?.violations().first()?.code().to_owned())
    }

    #[test]
    fn keep_their_meaning() {
        assert_eq!(code(Count::from_json_with(r#"{"n":2}"#, &3)), None);
        assert_eq!(code(Count::from_json_with(r#"{"n":6}"#, &3)).as_deref(), Some("maximum"));
        assert_eq!(code(Count::from_json_with(r#"{"text":"bb"}"#, &3)).as_deref(), Some("pattern"));
        assert_eq!(code(Count::from_json_with(r#"{"n":3}"#, &3)).as_deref(), Some("differs"));
        assert_eq!(code(Limited::from_json_with(r#"{"Count":4}"#, &3)).as_deref(), Some("limit"));
        assert!(Count::schema().to_string().contains("Counted."));
    }
}

/// The derive's own uses of a deprecated item are not the user's.
mod deprecated {
    #[derive(Debug, renamed::Contract)]
    #[contract(crate = renamed)]
    enum Old {
        #[deprecated]
        Gone {
            #[deprecated]
            field: u8,
        },
    }

    #[test]
    fn is_still_read() {
        assert!(<Old as renamed::Contract>::from_json(r#"{"Gone":{"field":1}}"#).is_ok());
    }
}
