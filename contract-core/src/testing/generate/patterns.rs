//! Strings for a pattern, from random walks through its table.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::shape::Pattern;

#[derive(Default)]
pub(super) struct Walks(HashMap<&'static str, Walk>);

impl Walks {
    pub fn of(&mut self, pattern: &'static Pattern) -> &Walk {
        self.0.entry(pattern.source).or_insert_with(|| Walk::new(pattern))
    }
}

pub(super) struct Walk {
    pattern: &'static Pattern,
    /// The characters of each class.
    classes: Vec<Vec<RangeInclusive<char>>>,
    /// For each row from which a match can be reached, the fewest characters that it takes.
    distances: HashMap<usize, usize>,
}

impl Walk {
    fn new(pattern: &'static Pattern) -> Self {
        let mut classes = vec![Vec::new(); pattern.width - 1];
        let runs = pattern.other_classes.as_chunks::<4>().0.iter().map(|run| u32::from_be_bytes(*run) >> 8);
        let starts: Vec<u32> = (0..0x80).chain(runs).chain([u32::from(char::MAX) + 1]).collect();
        for pair in starts.windows(2) {
            let mut characters = (pair[0]..pair[1]).filter_map(char::from_u32);
            if let Some(first) = characters.next() {
                classes[pattern.class_of(first)].push(first..=characters.next_back().unwrap_or(first));
            }
        }
        let rows = (0..pattern.table.len() / 4).step_by(pattern.width);
        let mut sources: HashMap<usize, Vec<usize>> = HashMap::new();
        for row in rows.clone() {
            for class in (0..classes.len()).filter(|&class| !classes[class].is_empty()) {
                sources.entry(pattern.cell(row, class)).or_default().push(row);
            }
        }
        let mut pending: VecDeque<_> = rows.filter(|&row| pattern.may_end(row)).map(|row| (row, 0)).collect();
        let mut distances = HashMap::new();
        while let Some((row, distance)) = pending.pop_front() {
            distances.entry(row).or_insert(distance);
            pending.extend(sources.remove(&row).into_iter().flatten().map(|source| (source, distance + 1)));
        }
        Self { pattern, classes, distances }
    }

    /// A match of about `length` characters, and no more than `most` if there is one so short.
    pub fn walk(&self, rng: &mut Rng, length: usize, most: usize) -> String {
        let (mut text, mut row) = (String::new(), self.pattern.start);
        // Past this, only steps towards a match are taken, so every walk ends.
        let wanders_until = length + if length > 0 { 12 } else { 0 };
        for taken in 0.. {
            let distance = self.distances.get(&row).copied().unwrap_or(0);
            if distance == 0 && taken >= length {
                break;
            }
            let room =
                if taken < wanders_until { most.saturating_sub(taken).max(distance) } else { distance };
            let is_open = |&class: &usize| {
                !self.classes[class].is_empty()
                    && self.distances.get(&self.pattern.cell(row, class)).is_some_and(|&left| left < room)
            };
            let Some(class) = rng.choice((0..self.classes.len()).filter(is_open).collect::<Vec<_>>()) else {
                break;
            };
            let run = self.classes[class][rng.usize(..self.classes[class].len())].clone();
            text.push([*run.start(), *run.end(), rng.char(run)][rng.usize(..3)]);
            row = self.pattern.cell(row, class);
        }
        text
    }
}
