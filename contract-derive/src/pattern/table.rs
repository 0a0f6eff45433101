//! From a pattern to a deterministic table, where that is small and quick to build.
//!
//! Code points are first sorted into the classes that the pattern can tell apart, and each class stands as one
//! byte in the automaton. So `\p{L}` costs one transition, not a tree of UTF-8 states.

use std::collections::HashMap;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, ClassUnicode, Hir, Look, Repetition};

use super::parse::word_class;
use super::{Node, states};

/// The layout is described on the runtime's `Pattern`.
pub struct Table {
    pub ascii_classes: Vec<u8>,
    pub other_classes: Vec<u8>,
    pub cells: Vec<u8>,
    pub width: usize,
    pub start: usize,
}

/// The classes of code points that a pattern treats alike.
struct Alphabet {
    /// Where each run of code points begins, and its class, from 1. One begins at 0x80.
    runs: Vec<(u32, u8)>,
    /// For each class, one of its code points and the byte that stands for it.
    classes: Vec<(u32, u8)>,
}

fn contains(class: &ClassUnicode, code: u32) -> bool {
    let ranges = class.ranges();
    ranges
        .get(ranges.partition_point(|range| u32::from(range.end()) < code))
        .is_some_and(|range| u32::from(range.start()) <= code)
}

impl Alphabet {
    fn new(root: &Node, sets: &[&ClassUnicode]) -> Option<Self> {
        let (word, mut sets) = (word_class(), sets.to_vec());
        sets.extend(root.any(&mut |node| matches!(node, Node::Boundary(_))).then_some(&word));
        let edges = sets.iter().flat_map(|set| super::edges(set));
        let mut edges: Vec<u32> =
            edges.chain([0, 0x80]).map(|edge| if edge == 0xD800 { 0xE000 } else { edge }).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.pop_if(|edge| *edge > char::MAX.into());

        let (mut known, mut firsts, mut runs) = (HashMap::new(), Vec::new(), Vec::new());
        for edge in edges {
            let membership: Vec<bool> = sets.iter().map(|set| contains(set, edge)).collect();
            let class = *known.entry(membership).or_insert_with(|| {
                firsts.push(edge);
                firsts.len()
            });
            runs.push((edge, u8::try_from(class).ok()?));
        }
        // An ASCII character stands for itself, and other classes for bytes that are no word's, so `\b` stays true.
        let mut spare = (0..=u8::MAX)
            .rev()
            .filter(|&byte| byte >= 0x80 || !(contains(&word, byte.into()) || firsts.contains(&byte.into())));
        let byte_for = |&first: &u32| Some((first, if first < 0x80 { first as u8 } else { spare.next()? }));
        Some(Self { runs, classes: firsts.iter().map(byte_for).collect::<Option<_>>()? })
    }

    fn hir(&self, node: &Node) -> Hir {
        match node {
            Node::Class(class) => {
                let bytes = self.classes.iter().filter(|(code, _)| contains(class, *code));
                Hir::class(Class::Bytes(ClassBytes::new(
                    bytes.map(|&(_, byte)| ClassBytesRange::new(byte, byte)),
                )))
            }
            Node::Start => Hir::look(Look::Start),
            Node::End => Hir::look(Look::End),
            Node::Boundary(is_edge) => {
                Hir::look(if *is_edge { Look::WordAscii } else { Look::WordAsciiNegate })
            }
            Node::Sequence(nodes) => Hir::concat(nodes.iter().map(|node| self.hir(node)).collect()),
            Node::Choice(nodes) => Hir::alternation(nodes.iter().map(|node| self.hir(node)).collect()),
            Node::Repeat { node, least, most } => Hir::repetition(Repetition {
                min: *least,
                max: *most,
                greedy: true,
                sub: Box::new(self.hir(node)),
            }),
        }
    }
}

impl Table {
    /// A table can be exponentially larger than its pattern, and a macro runs unoptimised. Past any of these, it is
    /// given up: the pattern's states and different sets, and the bytes of the table and of the work on it.
    const MOST_STATES: usize = 5_000;
    const MOST_SETS: usize = 255;
    const MOST_BYTES: usize = 1 << 20;
    const MOST_WORKING_BYTES: usize = 96 << 10;
    /// More work is allowed for each state, so that a table that grows only as its pattern does is kept.
    const WORKING_BYTES_A_STATE: usize = 96;

    /// What stands in for a table that was given up: the first cell alone.
    pub(super) fn of_empty_text(matches: bool) -> Self {
        let cells = super::bytes(&[matches.into()]);
        Self { ascii_classes: vec![1; 0x80], other_classes: Vec::new(), cells, width: 1, start: 0 }
    }

    pub(super) fn new(root: &Node, states: &states::Builder<'_>) -> Option<Self> {
        if states.count() > Self::MOST_STATES || states.sets.len() > Self::MOST_SETS {
            return None;
        }
        let alphabet = Alphabet::new(root, &states.sets)?;
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let config = config.nfa_size_limit(Some(Self::MOST_BYTES));
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(&alphabet.hir(root)).ok()?;
        let config = dense::Config::new()
            .start_kind(StartKind::Unanchored)
            .accelerate(false)
            .specialize_start_states(false)
            .dfa_size_limit(Some(Self::MOST_BYTES))
            .determinize_size_limit(Some(
                Self::MOST_WORKING_BYTES + Self::WORKING_BYTES_A_STATE * states.count(),
            ));
        let dfa = dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()?;
        let first = dfa.start_state(&start::Config::new()).ok()?;

        let width = alphabet.classes.len() + 1;
        let mut cells = [vec![0; width], vec![width as u32; width]].concat();
        let (mut states, mut rows) = (vec![first], HashMap::from([(first, 2)]));
        let mut done = 0;
        while let Some(&state) = states.get(done) {
            cells.push(dfa.is_match_state(dfa.next_eoi_state(state)).into());
            for &(_, byte) in &alphabet.classes {
                let next = dfa.next_state(state, byte);
                let row = match next {
                    _ if dfa.is_dead_state(next) => 0,
                    _ if dfa.is_match_state(next) => 1,
                    _ => *rows.entry(next).or_insert_with(|| {
                        states.push(next);
                        states.len() + 1
                    }),
                };
                cells.push((row * width) as u32);
            }
            done += 1;
        }

        let (ascii, others) =
            alphabet.runs.split_at(alphabet.runs.partition_point(|(first, _)| *first < 0x80));
        let mut others = others.to_vec();
        others.dedup_by_key(|(_, class)| *class);
        let mut ascii_classes = vec![0; 0x80];
        ascii.iter().for_each(|&(first, class)| ascii_classes[first as usize..].fill(class));
        Some(Self {
            ascii_classes,
            other_classes: others
                .iter()
                .flat_map(|&(first, class)| (first << 8 | u32::from(class)).to_be_bytes())
                .collect(),
            cells: super::bytes(&cells),
            width,
            start: 2 * width,
        })
    }
}
