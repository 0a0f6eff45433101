//! Type and const parameters, and recursion.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use contract_core::{Contract, MapKey, Outcome};

use crate::{found, refuses, round_trips};

#[derive(Contract)]
#[contract(context = str)]
struct Quote(#[contract(quote_of = ctx)] String);

#[test]
fn parameters_may_have_bounds_and_defaults() {
    #[derive(Contract)]
    struct Table<K: MapKey + Ord, V = u8, const MOST: usize = 2>
    where
        V: Clone,
    {
        #[contract(len = 1..=MOST)]
        rows: BTreeMap<K, [V; MOST]>,
    }

    round_trips::<Table<String>>(r#"{"rows":{"a":[1,2]}}"#);
    refuses::<Table<u8, bool, 1>>(r#"{"rows":{"1":[true],"2":[false]}}"#, &["$.rows maxProperties"]);
}

#[test]
fn a_const_parameter_is_a_bound() {
    #[derive(Contract)]
    struct Within<const LOW: i32, const HIGH: i32>(#[contract(range = LOW..=HIGH)] i32);

    refuses::<(Within<-1, 1>, Within<0, 9>)>("[2,2]", &["$[0] maximum"]);
}

#[test]
fn a_parameter_that_is_not_on_the_wire_need_be_no_contract() {
    struct Customer;

    #[derive(Contract)]
    struct Id<T> {
        number: u32,
        #[contract(skip)]
        _of: PhantomData<T>,
    }

    round_trips::<Id<Customer>>(r#"{"number":1}"#);
}

#[test]
fn an_associated_type_may_stand_on_the_wire() {
    trait Task {
        type Answer;
    }

    struct Cite;

    impl Task for Cite {
        type Answer = Quote;
    }

    #[derive(Contract)]
    struct Answers<T: Task> {
        all: Vec<T::Answer>,
    }

    assert_eq!(found(Answers::<Cite>::from_json_with(r#"{"all":["a","x"]}"#, "abc")), ["$.all[1] quote_of"]);
}

#[test]
fn defaults_of_parameters_need_no_written_bound() {
    #[derive(Contract)]
    struct Field<T, Extra> {
        #[contract(default)]
        value: T,
        #[contract(skip)]
        _extra: Extra,
    }

    #[derive(Default, Contract)]
    #[contract(default)]
    struct Whole<T> {
        value: T,
    }

    assert_eq!(Field::<u8, ()>::from_json("{}").unwrap().value, 0);
    assert_eq!(Whole::<u8>::from_json("{}").unwrap().value, 0);
}

#[test]
fn recursion_hands_the_context_on() {
    #[derive(Contract)]
    struct Tree<T> {
        value: T,
        #[contract(default, len = ..=2)]
        children: Vec<Self>,
        #[contract(optional)]
        next: Option<Box<Tree<T>>>,
    }

    let text = r#"{"value":"a","children":[{"value":"x"}],"next":{"value":"y"}}"#;
    assert_eq!(
        found(Tree::<Quote>::from_json_with(text, "abc")),
        ["$.children[0].value quote_of", "$.next.value quote_of"]
    );
    refuses::<Outcome<Tree<u8>>>(r#"{"status":"success","value":{"value":256}}"#, &["$.value.value maximum"]);
}

#[test]
fn types_may_hold_each_other() {
    #[derive(Contract)]
    #[contract(tag = "op")]
    enum Expression {
        Sum(Sum),
        Not { of: Box<Self> },
        Leaf { value: Nested },
    }

    #[derive(Contract)]
    struct Sum {
        terms: Terms,
    }

    #[derive(Contract)]
    struct Terms(#[contract(len = 1..)] Vec<Expression>);

    #[derive(Contract)]
    #[contract(untagged)]
    enum Nested {
        One(#[contract(range = 0..=1000)] u16),
        Many(Vec<Self>),
    }

    round_trips::<Expression>(r#"{"op":"Sum","terms":[{"op":"Not","of":{"op":"Leaf","value":[1,[2]]}}]}"#);
    refuses::<Expression>(r#"{"op":"Not","of":{"op":"Sum","terms":[]}}"#, &["$.of.terms minItems"]);
}

#[test]
fn a_parameter_may_be_flattened_or_untagged() {
    #[derive(Contract)]
    struct Count {
        count: u8,
    }

    #[derive(Contract)]
    struct Stamped<T> {
        id: u8,
        #[contract(flatten)]
        rest: T,
    }

    #[derive(Contract)]
    #[contract(untagged)]
    enum OneOrMany<T> {
        One(T),
        Many(Vec<T>),
    }

    round_trips::<[OneOrMany<Stamped<Count>>; 2]>(r#"[{"id":1,"count":2},[{"id":3,"count":4}]]"#);
}

#[test]
fn via_may_be_generic() {
    #[derive(Clone, Contract)]
    #[contract(via = Vec<T>, len = 1..)]
    struct NonEmpty<T>(T, Vec<T>);

    impl<T> TryFrom<Vec<T>> for NonEmpty<T> {
        type Error = &'static str;

        fn try_from(items: Vec<T>) -> Result<Self, Self::Error> {
            let mut items = items.into_iter();
            Ok(Self(items.next().ok_or("it is empty")?, items.collect()))
        }
    }

    impl<T> From<NonEmpty<T>> for Vec<T> {
        fn from(NonEmpty(first, rest): NonEmpty<T>) -> Self {
            [first].into_iter().chain(rest).collect()
        }
    }

    round_trips::<NonEmpty<u8>>("[1,2]");
    refuses::<NonEmpty<u8>>("[]", &["$ minItems"]);
}
