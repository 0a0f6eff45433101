//! Either form of a pattern, as places and the characters that lead from one to another.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use crate::shape::{Pattern, Side, StateSet, States};

const CODE_POINTS: u32 = char::MAX as u32 + 1;

#[derive(Default)]
pub(super) struct Graph {
    /// The characters of each class.
    pub classes: Vec<Vec<RangeInclusive<char>>>,
    pub places: Vec<Place>,
    pub start: usize,
}

pub(super) struct Place {
    pub may_end: bool,
    /// A class, and the place that it leads to.
    pub moves: Vec<(usize, usize)>,
}

impl Graph {
    pub fn new(pattern: &Pattern) -> Self {
        let mut graph = if pattern.is_deterministic() {
            Self::of_table(pattern)
        } else {
            Self::of_states(&pattern.states)
        };
        for place in &mut graph.places {
            place.moves.retain(|&(class, _)| !graph.classes[class].is_empty());
        }
        graph
    }

    fn of_table(pattern: &Pattern) -> Self {
        let (width, mut classes) = (pattern.width, vec![Vec::new(); pattern.width]);
        let runs = pattern.other_classes.as_chunks::<4>().0.iter().map(|run| u32::from_be_bytes(*run) >> 8);
        let starts: Vec<u32> = (0..0x80).chain(runs).chain([CODE_POINTS]).collect();
        for run in starts.windows(2).filter_map(|pair| characters(pair[0]..pair[1])) {
            classes[pattern.class_of(*run.start())].push(run);
        }
        let place = |row| Place {
            may_end: pattern.may_end(row),
            moves: (1..width).map(|class| (class, pattern.cell(row, class) / width)).collect(),
        };
        let places = (0..pattern.table.len() / 4).step_by(width).map(place).collect();
        Self { classes, places, start: pattern.start / width }
    }

    /// A place is a state, or `None` once the pattern has matched, with what stands before it. A class is likewise
    /// a test, or `None` for any character, with the kind of its characters.
    fn of_states(states: &States) -> Self {
        let (mut places, mut classes) = (Numbering::default(), Numbering::default());
        let (mut graph, mut set) = (Self::default(), StateSet::new(states));
        graph.start = places.number((Some(states.first()), Side::Nothing));
        while let Some(&(state, before)) = places.all.get(graph.places.len()) {
            let mut has_matched = |after, take: &mut dyn FnMut(usize, usize)| {
                state.is_none_or(|state| {
                    set.insert(state);
                    states.spread(&mut set, [before, after], take)
                })
            };
            let mut moves = Vec::new();
            for side in [Side::Word, Side::Other] {
                let mut add =
                    |test, next| moves.push((classes.number((test, side)), places.number((next, side))));
                if has_matched(side, &mut |test, next| add(Some(test), Some(next))) {
                    add(None, None);
                }
            }
            graph.places.push(Place { may_end: has_matched(Side::Nothing, &mut |_, _| {}), moves });
        }
        let class = |&(test, side): &(Option<usize>, Side)| {
            let edges = test.map_or(&[[0; 4]][..], |test| states.edges(test));
            let edges: Vec<u32> =
                edges.iter().copied().map(u32::from_le_bytes).chain([CODE_POINTS]).collect();
            let runs = edges.chunks_exact(2).flat_map(|pair| {
                // Only in ASCII does the kind change from one character to the next.
                let ascii = (pair[0]..pair[1].min(0x80)).map(|code| code..code + 1);
                ascii.chain(std::iter::once(pair[0].max(0x80)..pair[1]))
            });
            runs.filter_map(characters).filter(|run| Side::of(*run.start()) == side).collect()
        };
        Self { classes: classes.all.iter().map(class).collect(), ..graph }
    }
}

fn characters(code_points: Range<u32>) -> Option<RangeInclusive<char>> {
    let mut characters = code_points.filter_map(char::from_u32);
    let first = characters.next()?;
    Some(first..=characters.next_back().unwrap_or(first))
}

/// Numbers things in the order in which they are met.
#[derive(Default)]
struct Numbering {
    all: Vec<(Option<usize>, Side)>,
    numbers: HashMap<(Option<usize>, Side), usize>,
}

impl Numbering {
    fn number(&mut self, thing: (Option<usize>, Side)) -> usize {
        *self.numbers.entry(thing).or_insert_with(|| {
            self.all.push(thing);
            self.all.len() - 1
        })
    }
}
