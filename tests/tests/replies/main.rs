//! Replies are read for what they are, from every provider.

mod bodies;
mod errors;
mod hostile;
mod shared_data;
mod streams;

use contract_core::{Provider, Reply};
use contract_tests::server::Response;

/// Reads `response` in chunks of the sizes that `next_size` gives. Gives the deltas too, joined.
fn read_in_chunks(
    provider: Provider,
    response: &Response,
    mut next_size: impl FnMut() -> usize,
) -> (Reply, String) {
    let mut reader = provider.reader(response.status(), response.headers());
    let (mut rest, mut deltas) = (response.body().as_slice(), String::new());
    while !rest.is_empty() {
        deltas.push_str(reader.push(rest.split_off(..next_size().min(rest.len())).unwrap()));
    }
    (reader.finish(), deltas)
}

/// Reads `response`, and asserts that the way it is cut into chunks changes nothing.
#[track_caller]
fn read(provider: Provider, response: &Response) -> Reply {
    let whole = provider.read(response);
    let (_, deltas) = read_in_chunks(provider, response, || usize::MAX);
    let mut random = fastrand::Rng::with_seed(7);
    for most in [1, 3, 40, 700] {
        let chunked = read_in_chunks(provider, response, || random.usize(0..=most));
        assert_eq!(chunked, (whole.clone(), deltas.clone()), "{provider}, in chunks of up to {most} bytes");
    }
    whole
}
