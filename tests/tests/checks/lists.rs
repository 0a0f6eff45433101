use contract_core::checks::{covers, sorted_by, unique_by};

#[test]
fn unique_by_names_the_first_two_that_clash() {
    assert!(unique_by(0..10_000, |id| id).is_ok());
    let objection = unique_by(0..10_000, |id| id % 9_000).unwrap_err();
    assert_eq!(objection.to_string(), "the items at [0] and [9000] have the same key");
}

#[test]
fn sorted_by_allows_ties_and_refuses_what_has_no_order() {
    assert!(sorted_by(["a", "b", "b"], |word| word).is_ok());
    assert_eq!(sorted_by([1, 3, 2], |rank| rank).unwrap_err().to_string(), "the item at [2] is out of order");
    assert!(sorted_by([1.0, f64::NAN, 0.0], |score| score).is_err());
}

#[test]
fn covers_counts_each_kind_of_fault_and_shows_no_id() {
    let source: Vec<String> = (0..10_000).map(|number| format!("id-{number}")).collect();
    assert!(covers(source.iter().rev().map(String::as_str), &source).is_ok());
    let answered = source[12..].iter().map(String::as_str).chain(["id-20", "new"]);
    assert_eq!(
        covers(answered, &source).unwrap_err().to_string(),
        "each source record must be covered once: 12 missing (at [0], [1], [2], [3], [4], [5], [6], [7], [8], [9], … \
         in the source); 1 extra (at [9989]); 1 doubled (at [9988])"
    );
}

#[test]
fn an_id_that_the_source_has_twice_is_needed_twice() {
    assert_eq!([1, 2, 3].map(|count| covers(vec![7; count], [7, 7]).is_ok()), [false, true, false]);
}
