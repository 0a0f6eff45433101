use contract_core::checks::{date_in, number_in};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

#[track_caller]
fn finds(number: &str, found_in: &[&str], not_in: &[&str]) {
    let wrong: Vec<_> = found_in
        .iter()
        .filter(|source| number_in(number, source).is_err())
        .chain(not_in.iter().filter(|source| number_in(number, source).is_ok()))
        .collect();
    assert!(wrong.is_empty(), "{number}: {wrong:?}");
}

#[test]
fn a_number_is_found_in_its_usual_spellings() {
    let spellings = [
        "1234.5",
        "1234.500.",
        "$1,234.50,",
        "1.234,50 €",
        "1 234,5",
        "1\u{202F}234,50",
        "CHF1'234.50",
        "1234.50EUR",
        "(1234.5)",
        "合計1,234.5円",
        "Total:1234.5",
        "Total.....1234.50",
        "a,1234.50,7",
        "1000-1234.5",
        "- 1234.5",
        "Total-----1234.5",
        "Rs.1234.50",
    ];
    finds("1234.5", &spellings, &["1234.55", "11234.5", "1234", "12345", "1,234.5.6", "12,34.5", ""]);
    finds("1234567", &["1,234,567", "12,34,567", "1.234.567", "1 234 567"], &["1,234.567", "123,4567"]);
    finds("0.5", &["0.50", "$.50", " .5 ", "0,5"], &["No.5", "10.5", "5"]);
    finds(
        "3",
        &["3x", "x3", "3kg", "1,2,3", "1, 2, 3.", "3.00", "3%", "1-3", "3rd"],
        &["A3", "3D", "3k", "3万", "3e5", "1.3", "3_0"],
    );
}

#[test]
fn a_part_of_a_token_is_not_found() {
    finds(
        "234",
        &["234"],
        &[
            "1,234",
            "1234",
            "234.5",
            "0.234",
            "234,000",
            "INV-234",
            "1 234,50",
            "1'234",
            "1.2.234",
            "555-234-1000",
        ],
    );
    finds("5", &["on 5 January"], &["2024-01-05", "5/1/2024", "5.1.2024", "5:30", "10:05", ".5"]);
    finds("0", &["0", "0.00", "-0"], &["1 000", "10", "0.1"]);
}

#[test]
fn a_typeset_mark_or_a_power_joins_a_token_too() {
    finds("5", &["1–5", "total–5", "size+5"], &["2024–01–05", "INV\u{2011}5", "5：30", "1.2E+5", "10^5"]);
}

#[test]
fn the_end_of_a_range_of_days_is_no_year() {
    for source in ["January 5-10, 2024", "Jan 5/10", "5 Jan-10 Feb 2024", "Jan. 5-10:30"] {
        assert!(date_in("2010-01-05", source).is_err(), "{source}");
    }
    for source in ["Jan-05-10", "5/Jan/10", "5 Jan-2010"] {
        assert!(date_in("2010-01-05", source).is_ok(), "{source}");
    }
}

#[test]
fn the_sign_counts() {
    finds(
        "-12",
        &["-12", "−12.00", "-$12", "$-12", "-€ 12", "(12.00)", "($12)", "12.00-", "USD-12"],
        &["12", "10-12", "- 12", "12-14"],
    );
    finds("12", &["+12", "(12)", "10–12", "$10-$12"], &["-12", "Discount: -$12.00"]);
}

#[test]
fn a_currency_does_not_part_an_amount_from_its_sign() {
    let negative = [
        "-CHF 100.00",
        "Fee: −EUR 100.00",
        "-CHF\u{a0}100.00",
        "-€\u{a0}100,00",
        "-US$100.00",
        "-CA$100.00",
        "-A$100",
        "-R$ 100,00",
        "R$ -100,00",
        "-USD $100",
        "-AED\u{202f}100",
        "-Rs. 100",
        "-₫100",
        "\u{2011}€100",
        "－￥100",
        "-$   100.00",
    ];
    let positive = [
        "- CHF 100",
        "Fee - EUR 100",
        "EUR 10-EUR 100",
        "US$10-US$100",
        "USD-JPY 100",
        "-Fee 100",
        "-EUR\n100",
    ];
    let either = ["(USD 100.00)", "(100,00 €)", "(100.00 USD)", "(US$100)", "(100 kr.)"];
    finds("-100", &[&negative[..], &either].concat(), &[&positive[..], &["(100 items)"]].concat());
    finds("100", &[&positive[..], &either].concat(), &negative);
}

#[test]
fn an_ambiguous_mark_has_the_meaning_that_the_source_shows() {
    finds("1250", &["1,250", "1.250 € und 19,99 €"], &["1.250", "1,250 kg für 19,99 €"]);
    finds("1.25", &["1.250", "1,250 kg für 19,99 €"], &["1,250", "1.250 € und 19,99 €"]);
    finds("100", &["Widget 2 100.00 200.00"], &["2 100,00"]);
}

#[test]
fn every_kind_of_number_is_read_exactly() {
    assert!(number_in(0.1f32, "0.1").is_ok());
    assert!(number_in(u128::MAX, u128::MAX.to_string()).is_ok());
    assert!(number_in(9007199254740993u64, "9007199254740992").is_err());
    assert!(number_in(rust_decimal::Decimal::new(1250, 2), "12.5").is_ok());
    assert!(number_in(f64::NAN, "NaN").is_err());
}

#[test]
fn a_date_is_found_whole_in_its_usual_spellings() {
    let spellings = [
        "2024-01-05",
        "2024/1/5.",
        "at 2024-01-05T10:00:00Z",
        "2024年1月5日10時",
        "5 January 2024",
        "the 5th of Jan., 2024",
        "JANUARY 5, 2024",
        "Jan. 05 2024",
        "05-Jan-24",
        "5JAN2024",
        "5.1.2024",
        "05.01.24",
        "05/01/2024",
        "01/05/2024",
        "Friday, January\n5th, 2024",
        "2024-Jan-05",
    ];
    for source in spellings {
        assert!(date_in("2024-01-05", source).is_ok(), "{source}");
    }
    let others = [
        "15 January 2024",
        "January 25, 2024",
        "2024-01-051",
        "12024-01-05",
        "A2024-01-05",
        "2024-05-01",
        "1.5.2024",
        "10.5.1.24",
        "5 January 2023",
        "5 January",
        "5 Janitors 2024",
        "January 5 24 people",
        "2024-01/05",
        "01/05/2024 to 13/05/2024",
        "05/01/2024 to 05/13/2024",
        "",
    ];
    for source in others {
        assert!(date_in("2024-01-05", source).is_err(), "{source}");
    }
    assert!(date_in(chrono::NaiveDate::from_ymd_opt(1999, 9, 30).unwrap(), "30 Sept 1999").is_ok());
    assert!(date_in(jiff::civil::date(1999, 9, 30), "9/30/99").is_ok());
    assert!(date_in("2023-02-29", "2023-02-29").is_err());
}

#[test]
fn what_is_added_to_any_source_is_found_and_nothing_panics() {
    let noise = "([0-9]{1,4}|[-.,/:' ’\u{A0}$€(−]|Jan|年|日|é|USD){0,12}";
    let found = |noise: String| {
        let source = format!("{noise} and 98765.4321 on 3 March 1871 and {noise}");
        prop_assert!(number_in(98765.4321, &source).is_ok() && date_in("1871-03-03", &source).is_ok());
        prop_assert!(number_in(f64::MAX, &source).is_err() && date_in("1871-04-03", &source).is_err());
        Ok(())
    };
    TestRunner::deterministic().run(&noise, found).unwrap();
}

#[test]
fn a_long_run_of_digits_and_marks_is_no_trouble() {
    for piece in ["1", "a2", "1,", "111 ", "1-", "1.", "Jan ", "-", "2", "a5", "2.2", "5"] {
        let source = piece.repeat(100_000);
        assert!(number_in(2, &source).is_err() && date_in("2024-01-05", &source).is_err());
    }
}
