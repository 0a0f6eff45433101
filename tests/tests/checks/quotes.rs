//! `quote_of` with enough quotes for the source to be indexed.

use contract_core::{Contract, Limits};

#[derive(Debug, Contract)]
#[contract(context = str)]
struct Quotes {
    #[contract(each(quote_of = ctx))]
    quotes: Vec<String>,
}

/// Each quote's source is a temporary, and those of one length may share an address.
#[derive(Debug, Contract)]
#[contract(context = [String])]
struct Citation {
    page: usize,
    #[contract(quote_of = ctx[self.page].to_uppercase())]
    quote: String,
}

fn page(seed: usize) -> String {
    (0..2_000).map(|word| format!("w{:05} ", (word * 7919 + seed * 31) % 99_991)).collect()
}

fn failing<T>(result: Result<T, contract_core::Failure>) -> Vec<String> {
    result
        .err()
        .iter()
        .flat_map(|failure| failure.violations())
        .map(|violation| violation.pointer())
        .collect()
}

#[test]
fn an_indexed_source_gives_the_verdicts_of_a_plain_search() {
    for source in [page(0), "ab".repeat(5_000) + "abc" + &"ab".repeat(20)] {
        let quote = |index: usize| {
            let length = 2 + index % 40;
            let start = [index * 4_999 % (source.len() - length), source.len() - length, 0]
                [index % 11 / 9 + index % 11 / 10];
            source[start..start + length].to_owned() + if index.is_multiple_of(7) { "b" } else { "" }
        };
        let quotes: Vec<_> = (0..600).map(quote).collect();
        let absent = (0..600)
            .filter(|&index| !source.contains(&quotes[index]))
            .map(|index| format!("/quotes/{index}"));
        assert_eq!(absent.collect::<Vec<_>>(), failing(Quotes { quotes }.validate_with(source.as_str())));
    }
}

#[test]
fn the_index_of_one_source_never_answers_for_another() {
    let pages = [page(0), page(1)];
    let cite = |page: usize, from: usize, at: usize| Citation {
        page,
        quote: pages[from][at..at + 30].to_uppercase(),
    };
    let mut citations: Vec<_> = (0..200).map(|at| cite(0, 0, at * 13)).collect();
    citations.extend([cite(1, 0, 70), cite(1, 1, 70)]);
    assert_eq!(failing(Limits::new().validate_with(citations, &pages[..])), ["/200/quote"]);
}
