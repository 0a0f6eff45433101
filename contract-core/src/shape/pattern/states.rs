//! A nondeterministic automaton, walked as the set of states that the text so far can lead to.

use super::number;

/// Every number has four bytes (little-endian).
#[derive(Debug)]
pub struct States {
    /// Three numbers a state: its test, the state that follows if that passes, and another that is entered in any
    /// case. A walk starts at the last.
    pub rows: &'static [u8],
    /// For each set of characters, a count, then that many code points at which the set begins and ends in turn.
    pub sets: &'static [u8],
}

const MATCH: usize = 0;
const ALWAYS: usize = 1;
const START: usize = 2;
const END: usize = 3;
const BOUNDARY: usize = 4;
const NO_BOUNDARY: usize = 5;
/// Any later test takes a character of the set that stands so many numbers further into `sets`.
const FIRST_SET: usize = 6;

/// What stands on one side of a place in a text, as far as an assertion can tell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Nothing,
    Word,
    Other,
}

impl Side {
    pub fn of(character: char) -> Self {
        if character.is_ascii_alphanumeric() || character == '_' { Self::Word } else { Self::Other }
    }
}

/// It is emptied in the time that it took to fill, however many states there are.
pub(crate) struct StateSet {
    members: Vec<usize>,
    has: Vec<bool>,
}

impl StateSet {
    pub fn new(states: &States) -> Self {
        Self { members: Vec::new(), has: vec![false; states.first() + 1] }
    }

    #[inline]
    pub fn insert(&mut self, state: usize) {
        if !self.has[state] {
            self.has[state] = true;
            self.members.push(state);
        }
    }

    fn clear(&mut self) {
        while let Some(state) = self.members.pop() {
            self.has[state] = false;
        }
    }
}

impl States {
    pub(crate) fn first(&self) -> usize {
        self.rows.len() / 12 - 1
    }

    /// The code points at which the characters of `test` begin and end, in turn.
    pub(crate) fn edges(&self, test: usize) -> &'static [[u8; 4]] {
        let set = &self.sets.as_chunks().0[test - FIRST_SET..];
        &set[1..=number(set[0])]
    }

    /// Empties `from`, and follows its states as far as they go between these two sides. Each that then takes a
    /// character gives `take` its test and next state. Says whether the pattern has matched.
    #[inline]
    pub(crate) fn spread(
        &self,
        from: &mut StateSet,
        [before, after]: [Side; 2],
        mut take: impl FnMut(usize, usize),
    ) -> bool {
        let (rows, is_boundary) = (self.rows.as_chunks().0, (before == Side::Word) != (after == Side::Word));
        let (mut done, mut has_matched) = (0, false);
        while done < from.members.len() {
            let row = 3 * from.members[done];
            let (test, next) = (number(rows[row]), number(rows[row + 1]));
            match test {
                MATCH => has_matched = true,
                ALWAYS => from.insert(next),
                START if before == Side::Nothing => from.insert(next),
                END if after == Side::Nothing => from.insert(next),
                BOUNDARY if is_boundary => from.insert(next),
                NO_BOUNDARY if !is_boundary => from.insert(next),
                FIRST_SET.. => take(test, next),
                _ => {}
            }
            from.insert(number(rows[row + 2]));
            done += 1;
        }
        from.clear();
        has_matched
    }

    #[inline(never)]
    pub(super) fn is_match(&self, text: &str) -> bool {
        let (mut now, mut then, mut before) = (StateSet::new(self), StateSet::new(self), Side::Nothing);
        now.insert(self.first());
        for character in text.chars() {
            // The copies of a repeated set follow one another, so the last answer often serves again.
            let (side, mut last_test, mut passes) = (Side::of(character), MATCH, false);
            let has_matched = self.spread(&mut now, [before, side], |test, next| {
                if test != last_test {
                    let passed = self.edges(test).partition_point(|&edge| number(edge) <= character as usize);
                    (last_test, passes) = (test, passed % 2 == 1);
                }
                if passes {
                    then.insert(next);
                }
            });
            if has_matched || then.members.is_empty() {
                return has_matched;
            }
            std::mem::swap(&mut now, &mut then);
            before = side;
        }
        self.spread(&mut now, [before, Side::Nothing], |_, _| {})
    }
}
