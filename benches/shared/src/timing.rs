//! Interleaved timing: every contender runs once in each round, so that all meet the same machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// One side of a row: a name, and a pass over all of the row's inputs.
pub struct Contender<'a> {
    pub name: &'static str,
    inputs: usize,
    pass: Box<dyn FnMut() + 'a>,
}

impl<'a> Contender<'a> {
    /// `work` says whether it got the result that the row expects, so that no side wins by failing early.
    pub fn new<I>(name: &'static str, inputs: &'a [I], mut work: impl FnMut(&'a I) -> bool + 'a) -> Self {
        let pass = move || {
            inputs.iter().for_each(|input| assert!(work(black_box(input)), "{name} gave a wrong result"))
        };
        Self { name, inputs: inputs.len(), pass: Box::new(pass) }
    }
}

/// Drops a result after the optimiser has had to build it, and says whether it was `Ok`.
pub fn is_ok<T, E>(result: Result<T, E>) -> bool {
    black_box(result).is_ok()
}

/// Nanoseconds for one input, for each contender: its fastest pass, which is the one least disturbed.
pub fn race(contenders: &mut [Contender<'_>], budget: Duration) -> Vec<f64> {
    let (mut fastest, start, mut rounds) = (vec![Duration::MAX; contenders.len()], Instant::now(), 0);
    while rounds < 5 || start.elapsed() < budget {
        for (contender, fastest) in contenders.iter_mut().zip(&mut fastest) {
            let before = Instant::now();
            (contender.pass)();
            *fastest = before.elapsed().min(*fastest);
        }
        rounds += 1;
    }
    contenders
        .iter()
        .zip(fastest)
        .map(|(contender, time)| time.as_nanos() as f64 / contender.inputs as f64)
        .collect()
}

pub fn in_units(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e4 => format!("{nanoseconds:.0} ns"),
        ..1e6 => format!("{:.1} µs", nanoseconds / 1e3),
        ..1e9 => format!("{:.1} ms", nanoseconds / 1e6),
        _ => format!("{:.2} s", nanoseconds / 1e9),
    }
}

pub const HEADING: &str =
    "| Work | Goal | Ours | Fastest peer | Its time | Ratio |\n|---|---|---|---|---|---|";

/// Whether the command line asks for this row: it names none, or part of this one.
pub fn is_wanted(work: &str) -> bool {
    std::env::args().nth(2).is_none_or(|part| work.contains(&part))
}

/// Races the contenders, of which ours is the first, and prints a row of the table.
pub fn row(work: &str, goal: &str, mut contenders: Vec<Contender<'_>>) {
    if is_wanted(work) {
        let times = race(&mut contenders, Duration::from_millis(1_500));
        let peers = contenders.iter().zip(&times).skip(1);
        let (peer, time) = peers.min_by(|a, b| a.1.total_cmp(b.1)).expect("a row has a peer");
        println!(
            "| {work} | {goal} | {} | {} | {} | {:.2}x |",
            in_units(times[0]),
            peer.name,
            in_units(*time),
            time / times[0]
        );
    }
}
