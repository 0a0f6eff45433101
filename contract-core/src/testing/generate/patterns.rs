//! Strings for a pattern, from random walks through its automaton.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;

use super::graph::Graph;
use crate::shape::Pattern;

#[derive(Default)]
pub(super) struct Walks(HashMap<&'static str, Walk>);

impl Walks {
    pub fn of(&mut self, pattern: &'static Pattern) -> &Walk {
        self.0.entry(pattern.source).or_insert_with(|| Walk::new(pattern))
    }
}

pub(super) struct Walk {
    graph: Graph,
    /// For each place from which a match can be reached, the fewest characters that it takes.
    distances: Vec<Option<usize>>,
}

impl Walk {
    fn new(pattern: &Pattern) -> Self {
        let graph = Graph::new(pattern);
        let (mut sources, mut pending) = (vec![Vec::new(); graph.places.len()], VecDeque::new());
        for (index, place) in graph.places.iter().enumerate() {
            place.moves.iter().for_each(|&(_, next)| sources[next].push(index));
            pending.extend(place.may_end.then_some((index, 0)));
        }
        let mut distances = vec![None; graph.places.len()];
        while let Some((place, distance)) = pending.pop_front() {
            distances[place].get_or_insert(distance);
            pending.extend(sources[place].drain(..).map(|source| (source, distance + 1)));
        }
        Self { graph, distances }
    }

    /// A match of about `length` characters, and no more than `most` if there is one so short.
    pub fn walk(&self, rng: &mut Rng, length: usize, most: usize) -> String {
        let (mut text, mut place) = (String::new(), self.graph.start);
        // Past this, only steps towards a match are taken, so every walk ends.
        let wanders_until = length + if length > 0 { 12 } else { 0 };
        for taken in 0.. {
            let distance = self.distances[place].unwrap_or(0);
            if distance == 0 && taken >= length {
                break;
            }
            let room =
                if taken < wanders_until { most.saturating_sub(taken).max(distance) } else { distance };
            let is_open =
                |&&(_, next): &&(usize, usize)| self.distances[next].is_some_and(|left| left < room);
            let open: Vec<_> = self.graph.places[place].moves.iter().filter(is_open).collect();
            let Some(&(class, next)) = rng.choice(open) else { break };
            let runs = &self.graph.classes[class];
            let run = runs[rng.usize(..runs.len())].clone();
            text.push([*run.start(), *run.end(), rng.char(run)][rng.usize(..3)]);
            place = next;
        }
        text
    }
}
