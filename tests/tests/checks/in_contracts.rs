use contract_core::testing::assert_fails_with;
use contract_core::{Contract, FailureKind, checks};

struct Source {
    text: String,
    ids: Vec<&'static str>,
}

#[derive(Debug, Contract)]
struct Row {
    id: String,
    rank: u8,
    amount: f64,
}

#[derive(Debug, Contract)]
#[contract(context = Source)]
struct Report {
    #[contract(check = |rows| checks::covers(rows.iter().map(|row| &row.id), &ctx.ids))]
    #[contract(check = |rows| checks::unique_by(rows, |row| row.rank))]
    #[contract(check = |rows| checks::sorted_by(rows, |row| row.rank))]
    rows: Vec<Row>,
    #[contract(check = |total| checks::sums_to(self.rows.iter().map(|row| row.amount), total, 0.005))]
    #[contract(check = |total| checks::number_in(total, &ctx.text))]
    total: rust_decimal::Decimal,
    #[contract(check = |day| checks::date_in(day, &ctx.text))]
    day: chrono::NaiveDate,
    #[contract(check = |link| checks::url_within(link, ["example.com"]))]
    link: url::Url,
    #[contract(check = |file| checks::path_within(file, "/srv/data"), on_fail = review)]
    file: String,
}

const GOOD: &str = r#"{"rows":[{"id":"kept-a","rank":1,"amount":0.1},{"id":"kept-b","rank":2,"amount":0.2}],
    "total":0.30,"day":"2024-01-05","link":"https://example.com/a","file":"a.csv"}"#;

#[test]
fn each_check_fails_at_its_field_with_its_kind_and_tells_nothing_of_the_context() {
    let source = Source { text: "kept: $0.30 on 5 Jan 2024".into(), ids: vec!["kept-a", "kept-b"] };
    assert_eq!(Report::from_json_with(GOOD, &source).unwrap().rows.len(), 2);
    let slips = [
        ("kept-b", "other", FailureKind::Semantic, "$.rows"),
        (r#""rank":2"#, r#""rank":1"#, FailureKind::Semantic, "$.rows"),
        (r#""rank":2"#, r#""rank":0"#, FailureKind::Semantic, "$.rows"),
        ("0.2", "0.21", FailureKind::Semantic, "$.total"),
        ("0.30", "0.301", FailureKind::Semantic, "$.total"),
        ("01-05", "05-01", FailureKind::Semantic, "$.day"),
        ("example.com", "other.test", FailureKind::Policy, "$.link"),
        ("a.csv", "../a.csv", FailureKind::Review, "$.file"),
    ];
    for (good, bad, kind, path) in slips {
        let failure = assert_fails_with::<Report>(&GOOD.replace(good, bad), &source, kind, path);
        let [violation] = failure.violations() else { panic!("{failure}") };
        let words = violation.detail().unwrap();
        assert!(["kept", "example", "srv", "0.3"].iter().all(|secret| !words.contains(secret)), "{words}");
    }
}
