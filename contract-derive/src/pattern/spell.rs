//! A pattern in the few constructs that every grammar engine reads alike: classes, plain groups and counts.

use regex_syntax::hir::ClassUnicode;

use super::Node;

/// `node` as it may stand among others.
pub(super) fn in_sequence(node: &Node) -> String {
    match node {
        Node::Class(class) => spell_class(class),
        Node::Start => "^".into(),
        Node::End => "$".into(),
        Node::Boundary(is_edge) => if *is_edge { r"\b" } else { r"\B" }.into(),
        Node::Sequence(nodes) => nodes.iter().map(in_sequence).collect(),
        Node::Choice(branches) => {
            format!("({})", branches.iter().map(in_sequence).collect::<Vec<_>>().join("|"))
        }
        Node::Repeat { node, least, most } => {
            let inner = in_sequence(node);
            let inner =
                if matches!(**node, Node::Class(_) | Node::Choice(_)) { inner } else { format!("({inner})") };
            match (least, most) {
                (0, None) => format!("{inner}*"),
                (1, None) => format!("{inner}+"),
                (0, Some(1)) => format!("{inner}?"),
                (_, None) => format!("{inner}{{{least},}}"),
                (_, Some(most)) if least == most => format!("{inner}{{{least}}}"),
                (_, Some(most)) => format!("{inner}{{{least},{most}}}"),
            }
        }
    }
}

fn spell_class(class: &ClassUnicode) -> String {
    let mut listed = class.clone();
    let is_negated = class.ranges().last().is_some_and(|range| range.end() == char::MAX);
    if is_negated {
        listed.negate();
    }
    match (listed.ranges(), is_negated) {
        ([], true) => r"[\s\S]".into(),
        ([], false) => r"[^\s\S]".into(),
        ([only], false)
            if only.len() == 1
                && (only.start().is_ascii_alphanumeric() || "-_ /@:,;=#%!'<>".contains(only.start())) =>
        {
            only.start().into()
        }
        (ranges, _) => {
            let parts = ranges.iter().map(|range| match range.len() {
                1 => in_class(range.start()),
                _ => format!("{}-{}", in_class(range.start()), in_class(range.end())),
            });
            format!("[{}{}]", if is_negated { "^" } else { "" }, parts.collect::<String>())
        }
    }
}

/// Engines differ on which punctuation a backslash may escape, and agree on hex.
fn in_class(character: char) -> String {
    match u32::from(character) {
        code @ ..0x80 if character.is_control() || r"\[]^-&~".contains(character) => format!(r"\x{code:02X}"),
        code @ 0x80..0x1_0000 if !character.is_alphanumeric() => format!(r"\u{code:04X}"),
        _ => character.into(),
    }
}
