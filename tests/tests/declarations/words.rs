//! What a rule says when it has no `message`.
#![allow(dead_code)]

use contract_core::{Contract, Sensitive};

#[track_caller]
fn tells(schema: &serde_json::Value, rules: &[&str]) {
    let told: Vec<_> =
        schema["description"].as_str().unwrap().lines().skip(1).map(|line| &line[2..]).collect();
    assert_eq!(told, rules);
}

#[derive(Clone, Copy, PartialEq, Contract)]
#[contract(rename_all = "snake_case")]
enum Level {
    High,
    Low,
}

#[derive(PartialEq, Contract)]
#[contract(rename_all = "UPPERCASE")]
enum RiskLevel {
    High,
}

#[test]
fn a_variant_has_the_wire_name_that_its_own_enum_gives_it() {
    type Alias = Level;

    #[derive(PartialEq)]
    enum Mode {
        High,
    }

    #[derive(Contract)]
    #[contract(context = Mode)]
    #[contract(rule(a, require = self.risk == RiskLevel::High || Level::High == self.level))]
    #[contract(rule(b, when = *ctx == Mode::High, require = matches!(self.level, Alias::High | Alias::Low)))]
    struct Reply {
        risk: RiskLevel,
        level: Level,
    }

    let rules = [
        r#"must satisfy risk == "HIGH" || "high" == level"#,
        r#"if context == Mode::High, then matches!(level, "high" | "low")"#,
    ];
    tells(&Reply::schema(), &rules);
}

#[test]
fn fields_have_their_wire_names_through_bindings_and_closures() {
    #[derive(Contract)]
    #[contract(rename_all = "camelCase")]
    struct Line {
        unit_price: u32,
        parts: Vec<Part>,
    }

    #[derive(Contract)]
    #[contract(rename_all = "kebab-case")]
    struct Part {
        unit_price: u32,
    }

    #[derive(Contract)]
    #[contract(rename_all = "camelCase")]
    #[contract(rule(a, when = let Some(best) = self.best_line, require = best.unit_price > 0))]
    #[contract(rule(b, require = self.all_lines.iter().map(|line| line.unit_price).sum::<u32>() < 9))]
    #[contract(rule(c, require = self.all_lines.iter().all(|l| l.parts.iter().all(|p| p.unit_price <= l.unit_price))))]
    #[contract(rule(d, require = self.all_lines[0].unit_price > self.price_range.0))]
    struct Order {
        best_line: Option<Line>,
        all_lines: Vec<Line>,
        price_range: (u32, u32),
    }

    let rules = [
        "if bestLine is not null, then bestLine.unitPrice > 0",
        "must satisfy allLines.iter().map(|line| line.unitPrice).sum::<u32>() < 9",
        "must satisfy allLines.iter().all(|l| l.parts.iter().all(|p| p.unit-price <= l.unitPrice))",
        "must satisfy allLines[0].unitPrice > priceRange[0]",
    ];
    tells(&Order::schema(), &rules);
}

#[test]
fn a_tuple_has_items_and_a_newtype_is_its_value() {
    #[derive(Contract)]
    #[contract(rule(ordered, require = self.0 <= self.1))]
    struct Span(u8, u8);

    #[derive(Contract)]
    #[contract(rule(odd, require = self.0 % 2 == 1))]
    struct Odd(u8);

    tells(&Span::schema(), &["must satisfy the value[0] <= the value[1]"]);
    tells(&Odd::schema(), &["must satisfy the value % 2 == 1"]);
}

#[test]
fn only_a_number_is_told_in_place_of_its_constant() {
    const MOST: u32 = 500;
    const SMALL: std::ops::RangeInclusive<u32> = 1..=5;
    const CANARY: &str = "secret";
    const PIN: Sensitive<u32> = Sensitive(1234);

    #[derive(PartialEq)]
    enum Maybe<T> {
        NA,
        Just(T),
    }

    #[derive(Debug, Contract)]
    #[contract(rule(a, require = self.total <= MOST || SMALL.contains(&self.total) || self.total == u32::MAX))]
    #[contract(rule(b, require = self.note != CANARY && self.total != *PIN && Maybe::Just(1) != Maybe::NA))]
    #[contract(rule(c, require = self.total < MOST, on_fail = review))]
    struct Reply {
        total: u32,
        note: String,
    }

    let rules = [
        "must satisfy total <= 500 || (1..=5).contains(total) || total == 4294967295",
        "must satisfy note != CANARY && total != PIN && Maybe::Just(1) != Maybe::NA",
    ];
    tells(&Reply::schema(), &rules);
    let failure = Reply::from_json(r#"{"total":500,"note":""}"#).unwrap_err();
    assert_eq!(failure.violations()[0].to_string(), "$: must satisfy total < MOST [c]");
}

#[test]
fn a_type_parameter_is_not_taken_for_a_constant() {
    #[derive(Contract)]
    #[contract(rule(a, require = self.0.iter().all(|item: &T| size_of_val(item) < N)))]
    #[contract(rule(b, require = size_of::<T>() < N))]
    struct Reply<T, const N: usize>(Vec<T>);

    let rules = [
        "must satisfy the value.iter().all(|item: T| size_of_val(item) < N)",
        "must satisfy size_of::<T>() < 4",
    ];
    tells(&Reply::<u8, 4>::schema(), &rules);
}

#[test]
fn a_constant_is_told_beside_a_type_and_a_type_is_left_alone() {
    const MOST: u8 = 5;
    const LEAST: i8 = -5;

    #[derive(Contract)]
    #[contract(rule(a, require = { let all: Vec<&T> = self.items.iter().collect(); all.len() < MOST.into() }))]
    #[contract(rule(b, require = size_of::<(T, [T; 2])>() > 0 && self.n as Option<u8> <= Some(MOST)))]
    #[contract(rule(c, when = let Some(数) = self.n, require = if 数 > MOST { LEAST.abs() > 1 } else { -LEAST > 1 }))]
    struct Reply<T> {
        items: Vec<T>,
        n: Option<u8>,
    }

    let rules = [
        "must satisfy { let all: Vec<T> = items.iter().collect(); all.len() < 5.into() }",
        "must satisfy size_of::<(T, [T; 2])>() > 0 && n as Option<u8> <= Some(5)",
        "if n matches Some(数), then if 数 > 5 { (-5).abs() > 1 } else { -(-5) > 1 }",
    ];
    tells(&Reply::<u8>::schema(), &rules);
}

#[test]
fn a_pattern_s_fields_have_their_wire_names() {
    #[derive(Contract)]
    #[contract(rename_all_fields = "camelCase")]
    enum Payment {
        Card { last_four: String },
        Cash,
    }

    #[derive(Contract)]
    #[contract(rule(a, when = let Payment::Card { last_four } = self.by, require = last_four.len() == 4))]
    struct Reply {
        by: Payment,
    }

    tells(&Reply::schema(), &[r#"if by matches "Card" { lastFour }, then lastFour.len() == 4"#]);
}

#[test]
fn a_rule_s_source_is_spaced_as_a_person_would() {
    #[derive(Contract)]
    #[contract(rule(a, require = self.0.iter().map(|n|-n).collect::<Vec<_>>()!=[1,]&&!self.0.is_empty()))]
    struct Reply(Vec<i8>);

    let source = "self.0.iter().map(|n| -n).collect::<Vec<_>>() != [1] && !self.0.is_empty()";
    assert_eq!(Reply::identity().rules(), [format!("Reply: a({source}) on_fail = Repair")]);
}

#[test]
fn a_block_comment_loses_its_stars() {
    /**
     * One.
     *
     * Two.
     */
    #[derive(Contract)]
    struct Reply(u8);

    assert_eq!(Reply::schema()["description"], "One.\n\nTwo.");
}
