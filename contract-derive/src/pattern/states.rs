//! From a pattern to its nondeterministic automaton, whose size is that of the pattern with its counts written out.

use std::collections::HashMap;

use regex_syntax::hir::ClassUnicode;

use super::Node;

/// The layout is described on the runtime's `States`.
#[derive(Default)]
pub struct States {
    pub rows: Vec<u8>,
    pub sets: Vec<u8>,
}

const MATCH: u32 = 0;
const ALWAYS: u32 = 1;
const START: u32 = 2;
const END: u32 = 3;
const BOUNDARY: u32 = 4;
const NO_BOUNDARY: u32 = 5;
const FIRST_SET: u32 = 6;

const MOST_STATES: usize = 200_000;

/// It builds from the end of the pattern, so that each state knows the one that follows.
#[derive(Default)]
pub(super) struct Builder<'a> {
    /// Each state's test, the state that follows if it passes, and another that is entered in any case.
    rows: Vec<[u32; 3]>,
    edges: Vec<u32>,
    /// The different sets of characters.
    pub sets: Vec<&'a ClassUnicode>,
    by_edges: HashMap<Vec<u32>, u32>,
    /// So that the copies of a repeated set are not compared.
    by_address: HashMap<*const ClassUnicode, u32>,
}

impl<'a> Builder<'a> {
    pub fn new(root: &'a Node, anchored: bool) -> Result<Self, String> {
        let mut builder = Self::default();
        builder.whole(root, anchored).ok_or(if root.largest_repeat() > 1 {
            "with its counts written out, this pattern has over 200,000 parts; in place of a long count, write `+` or `*` and set a `len`"
        } else {
            "this pattern has over 200,000 parts; use `one_of` for a list of words, or `check = …`"
        })?;
        Ok(builder)
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    pub fn finish(self) -> States {
        States { rows: super::bytes(self.rows.as_flattened()), sets: super::bytes(&self.edges) }
    }

    fn whole(&mut self, root: &'a Node, anchored: bool) -> Option<u32> {
        let matched = self.add(MATCH, 0, None)?;
        let first = self.node(root, matched)?;
        if anchored {
            return self.add(ALWAYS, first, None);
        }
        // The last state is where a walk starts, and it may pass over any character.
        let any = self.test_of_edges(vec![0]);
        self.add(any, self.rows.len() as u32, Some(first))
    }

    fn add(&mut self, test: u32, next: u32, other: Option<u32>) -> Option<u32> {
        let state = self.rows.len() as u32;
        self.rows.push([test, next, other.unwrap_or(state)]);
        (self.rows.len() <= MOST_STATES).then_some(state)
    }

    /// The state from which `node` leads to `next`. It is `next` itself where there is nothing to `node`.
    fn node(&mut self, node: &'a Node, next: u32) -> Option<u32> {
        match node {
            Node::Class(class) => {
                let test = self.test_of(class);
                self.add(test, next, None)
            }
            Node::Start => self.add(START, next, None),
            Node::End => self.add(END, next, None),
            Node::Boundary(is_edge) => self.add(if *is_edge { BOUNDARY } else { NO_BOUNDARY }, next, None),
            Node::Sequence(nodes) => nodes.iter().try_rfold(next, |next, node| self.node(node, next)),
            Node::Choice(branches) => {
                let first = self.node(branches.first()?, next)?;
                branches[1..].iter().try_fold(first, |earlier, branch| {
                    let branch = self.node(branch, next)?;
                    self.either(branch, next, earlier)
                })
            }
            Node::Repeat { node, least, most } => {
                let mut first = next;
                if most.is_none() {
                    first = self.add(ALWAYS, next, Some(next))?;
                    self.rows[first as usize][1] = self.node(node, first)?;
                }
                for copy in (0..most.unwrap_or(*least)).rev() {
                    let earlier = self.node(node, first)?;
                    if earlier == first {
                        break;
                    }
                    first = if copy < *least { earlier } else { self.either(earlier, first, next)? };
                }
                Some(first)
            }
        }
    }

    /// A state that enters both `part`, which leads to `next`, and `other`. Nothing else leads to the
    /// first state of a part unless it is a loop's, so it can do that itself where it has no other state yet.
    fn either(&mut self, part: u32, next: u32, other: u32) -> Option<u32> {
        match &mut self.rows[part as usize] {
            [_, _, spare] if part != next && *spare == part => {
                *spare = other;
                Some(part)
            }
            _ => self.add(ALWAYS, part, Some(other)),
        }
    }

    fn test_of(&mut self, class: &'a ClassUnicode) -> u32 {
        if let Some(&test) = self.by_address.get(&std::ptr::from_ref(class)) {
            return test;
        }
        let known = self.by_edges.len();
        let test = self.test_of_edges(super::edges(class).collect());
        self.sets.extend((self.by_edges.len() > known).then_some(class));
        self.by_address.insert(class, test);
        test
    }

    fn test_of_edges(&mut self, edges: Vec<u32>) -> u32 {
        *self.by_edges.entry(edges).or_insert_with_key(|edges| {
            let test = FIRST_SET + self.edges.len() as u32;
            self.edges.push(edges.len() as u32);
            self.edges.extend(edges);
            test
        })
    }
}
