//! The paths at which one reply differs from the one before it.

use std::collections::{HashMap, HashSet};

use crate::failure::{Segment, Subject, Violation};
use crate::json::{Content, Member, Node, Span};

/// The most paths that one attempt records.
const MOST: usize = 100;

/// One JSON text of a reply: its answer, or the arguments of a call.
pub(super) struct Document {
    pub text: String,
    pub subject: Subject,
    /// Which call it is.
    pub call: Option<usize>,
}

/// A path stops where a hidden value starts, and holds only keys that are safe to log.
pub(super) fn changed_paths(before: &[Document], after: &[Document]) -> Vec<String> {
    let mut walk = Walk::default();
    for index in 0..before.len().max(after.len()) {
        let pair = [before.get(index), after.get(index)];
        walk.path = pair
            .iter()
            .flatten()
            .find_map(|document| document.call)
            .map(Segment::Index)
            .into_iter()
            .collect();
        match pair {
            [Some(old), Some(new)] if old.subject.layout == new.subject.layout => walk.documents(old, new),
            _ => walk.report(),
        }
    }
    walk.found
}

#[derive(Default)]
struct Walk {
    /// From the root inwards.
    path: Vec<Segment>,
    /// In the old text and in the new.
    hidden: [Vec<Span>; 2],
    declared: HashSet<&'static str>,
    found: Vec<String>,
}

impl Walk {
    fn documents(&mut self, old: &Document, new: &Document) {
        let (Some(old_root), Some(new_root)) = (Node::parse(&old.text), Node::parse(&new.text)) else {
            return;
        };
        self.hidden = [old, new].map(|document| document.subject.hidden_spans(&document.text));
        if self.declared.is_empty() {
            new.subject.shape.walk(&mut |shape| {
                let bodies = shape.named().into_iter().flat_map(|named| named.bodies());
                self.declared.extend(bodies.flat_map(|body| body.fields).map(|field| field.name));
            });
        }
        self.nodes(&old_root, &new_root);
    }

    fn is_hidden(&self, side: usize, span: &Span) -> bool {
        self.hidden[side].binary_search_by_key(&span.start, |hidden| hidden.start).is_ok()
    }

    fn report(&mut self) {
        if self.found.len() < MOST {
            let mut place = Violation::new("", "".into(), None);
            place.path = self.path.iter().rev().cloned().collect();
            self.found.push(place.loggable_path().to_string());
        }
    }

    fn nodes(&mut self, old: &Node<'_>, new: &Node<'_>) {
        let is_open = !self.is_hidden(0, &old.span) && !self.is_hidden(1, &new.span);
        match (&old.content, &new.content) {
            (Content::Array(old), Content::Array(new)) if is_open => {
                for index in 0..old.len().max(new.len()) {
                    self.step(Segment::Index(index), old.get(index), new.get(index));
                }
            }
            (Content::Object(old), Content::Object(new)) if is_open => {
                let mut unmatched = by_key(old);
                for (position, member) in new.iter().enumerate() {
                    self.step(
                        self.key(1, position, member),
                        unmatched.remove(&*member.key),
                        Some(&member.value),
                    );
                }
                for (position, member) in
                    old.iter().enumerate().filter(|(_, old)| unmatched.contains_key(&*old.key))
                {
                    self.step(self.key(0, position, member), Some(&member.value), None);
                }
            }
            _ if same(old, new) => {}
            _ => self.report(),
        }
    }

    fn step(&mut self, segment: Segment, old: Option<&Node<'_>>, new: Option<&Node<'_>>) {
        self.path.push(segment);
        match old.zip(new) {
            Some((old, new)) => self.nodes(old, new),
            None => self.report(),
        }
        self.path.pop();
    }

    fn key(&self, side: usize, position: usize, member: &Member<'_>) -> Segment {
        let text = (!self.is_hidden(side, &member.key_span)).then_some(&*member.key);
        match text.and_then(|text| self.declared.get(text)) {
            Some(name) => Segment::Field(name),
            None => Segment::Key { text: text.map(Into::into), position, of_map: false },
        }
    }
}

fn by_key<'n, 'a>(members: &'n [Member<'a>]) -> HashMap<&'n str, &'n Node<'a>> {
    members.iter().map(|member| (&*member.key, &member.value)).collect()
}

fn same(old: &Node<'_>, new: &Node<'_>) -> bool {
    match (&old.content, &new.content) {
        (Content::Literal(old), Content::Literal(new)) => old == new,
        (Content::String(old), Content::String(new)) => old == new,
        (Content::Array(old), Content::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new))
        }
        (Content::Object(old), Content::Object(new)) => {
            let old = by_key(old);
            old.len() == new.len()
                && new.iter().all(|new| old.get(&*new.key).is_some_and(|old| same(old, &new.value)))
        }
        _ => false,
    }
}
