use contract_core::checks::sums_to;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rust_decimal::Decimal;

#[test]
fn floats_add_up_as_their_digits_do() {
    assert!(sums_to([0.1; 10], 1, 0).is_ok());
    assert!(sums_to([0.1f32, 0.2], 0.3f64, 0).is_ok());
    assert!(sums_to([1e300, 1e-300, -1e300], 1e-300, 0).is_ok());
    assert!(sums_to([1e300, 1.0], 1e300, 0.5).is_err());
}

#[test]
fn the_tolerance_is_inclusive_on_both_sides() {
    assert_eq!(
        [0.98, 0.99, 1.01, 1.02].map(|total| sums_to([1], total, 0.01).is_ok()),
        [false, true, true, false]
    );
    assert!(sums_to([0u8; 0], 0, 0).is_ok());
}

#[test]
fn nothing_overflows() {
    assert!(sums_to([200u8, 100], 44, 0).is_err());
    assert!(sums_to([i128::MAX, i128::MAX, i128::MIN], i128::MAX - 1, 0).is_ok());
    assert!(sums_to([Decimal::MAX, Decimal::MAX], Decimal::MAX, 1).is_err());
    assert!(sums_to([f64::MAX, f64::MAX], f64::MAX, f64::MAX).is_ok());
}

#[test]
fn what_is_no_number_never_passes() {
    assert!(sums_to([f64::NAN], 0, 1).is_err());
    assert!(sums_to([f64::INFINITY], f64::INFINITY, 0).is_err());
    assert!(sums_to([1], 1, f64::NAN).is_err());
    assert!(sums_to(["1e999999999"], 1, 0).is_err());
    assert!(sums_to(["12.50", "-2.5"], "10", 0).is_ok());
}

#[test]
fn it_agrees_with_integer_arithmetic() {
    let agrees = |(cents, error, tolerance): (Vec<i32>, i64, i64)| {
        let amount = |cents: i64| Decimal::new(cents, 2);
        let total = cents.iter().copied().map(i64::from).sum::<i64>() + error;
        let verdict =
            sums_to(cents.iter().map(|&part| amount(part.into())), amount(total), amount(tolerance));
        prop_assert_eq!(verdict.is_ok(), error.abs() <= tolerance);
        Ok(())
    };
    TestRunner::deterministic().run(&(any::<Vec<i32>>(), -12..12i64, 0..12i64), agrees).unwrap();
}
