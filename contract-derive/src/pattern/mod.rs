//! Patterns: read with the meaning that ECMA-262 gives them, and compiled to an automaton.

mod parse;
mod properties;
mod spell;
mod states;
mod table;

use regex_syntax::hir::ClassUnicode;

pub use states::States;
pub use table::Table;

/// What the runtime's `Pattern` holds.
pub struct Pattern {
    pub source: String,
    pub spelt_out: String,
    pub anchored: bool,
    pub unicode_properties: bool,
    pub inner_assertions: bool,
    pub matches_escapes: bool,
    pub largest_repeat: u32,
    pub table: Table,
    /// Empty, unless a deterministic table would be too large.
    pub states: States,
}

#[derive(Clone)]
enum Node {
    Class(ClassUnicode),
    Start,
    End,
    /// `\b`, or `\B` where false.
    Boundary(bool),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        node: Box<Node>,
        least: u32,
        most: Option<u32>,
    },
}

impl Pattern {
    pub fn compile(written: &str) -> Result<Self, String> {
        Self::compile_as(written, true)
    }

    /// Without `wants_table`, even a small pattern is left nondeterministic.
    pub fn compile_as(written: &str, wants_table: bool) -> Result<Self, String> {
        let parsed = parse::parse(written)?;
        let inside_anchors = parsed.root.without_anchors();
        let body = inside_anchors.as_ref().unwrap_or(&parsed.root);
        let spelt_out = match (&inside_anchors, parsed.unicode_properties) {
            (_, true) => String::new(),
            (Some(body), _) => format!("^{}$", spell::in_sequence(body)),
            (None, _) => spell::in_sequence(body),
        };
        let is_escaped = |range: &regex_syntax::hir::ClassUnicodeRange| {
            range.start() < ' '
                || ['"', '\\', '\x7f'].iter().any(|c| (range.start()..=range.end()).contains(c))
        };
        let states = states::Builder::new(&parsed.root, inside_anchors.is_some())?;
        let (table, states) = match wants_table.then(|| Table::new(&parsed.root, &states)).flatten() {
            Some(table) => (table, States::default()),
            None => (Table::of_empty_text(parsed.root.matches_empty_text()), states.finish()),
        };
        Ok(Self {
            table,
            states,
            spelt_out,
            anchored: inside_anchors.is_some(),
            unicode_properties: parsed.unicode_properties,
            inner_assertions: body.any(&mut |node| match node {
                Node::Start | Node::End => inside_anchors.is_some(),
                other => matches!(other, Node::Boundary(_)),
            }),
            matches_escapes: inside_anchors.is_none()
                || body.any(&mut |node| matches!(node, Node::Class(class) if class.iter().any(is_escaped))),
            largest_repeat: body.largest_repeat(),
            source: parsed.source,
        })
    }
}

/// The code points at which `class` begins and ends, in turn.
fn edges(class: &ClassUnicode) -> impl Iterator<Item = u32> {
    class.iter().flat_map(|range| [range.start().into(), u32::from(range.end()) + 1])
}

/// Numbers as the runtime reads them. A byte string is far quicker to compile than a list.
fn bytes(numbers: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4 * numbers.len());
    numbers.iter().for_each(|number| bytes.extend_from_slice(&number.to_le_bytes()));
    bytes
}

impl Node {
    fn any<'a>(&'a self, test: &mut impl FnMut(&'a Node) -> bool) -> bool {
        test(self)
            || match self {
                Node::Sequence(nodes) | Node::Choice(nodes) => nodes.iter().any(|node| node.any(test)),
                Node::Repeat { node, .. } => node.any(test),
                _ => false,
            }
    }

    /// What stands between `^` and `$`, where every branch has both.
    fn without_anchors(&self) -> Option<Node> {
        match self {
            Node::Choice(branches) => {
                branches.iter().map(Node::without_anchors).collect::<Option<_>>().map(Node::Choice)
            }
            Node::Sequence(nodes) => match &nodes[..] {
                [Node::Start, inside @ .., Node::End] => Some(Node::Sequence(inside.to_vec())),
                [only] => only.without_anchors(),
                _ => None,
            },
            _ => None,
        }
    }

    fn matches_empty_text(&self) -> bool {
        match self {
            Node::Class(_) => false,
            Node::Start | Node::End => true,
            Node::Boundary(is_edge) => !is_edge,
            Node::Sequence(nodes) => nodes.iter().all(Node::matches_empty_text),
            Node::Choice(nodes) => nodes.iter().any(Node::matches_empty_text),
            Node::Repeat { node, least, .. } => *least == 0 || node.matches_empty_text(),
        }
    }

    fn largest_repeat(&self) -> u32 {
        match self {
            Node::Sequence(nodes) | Node::Choice(nodes) => {
                nodes.iter().map(Node::largest_repeat).max().unwrap_or(1)
            }
            Node::Repeat { node, least, most } => {
                most.unwrap_or(*least).max(1).saturating_mul(node.largest_repeat())
            }
            _ => 1,
        }
    }
}
