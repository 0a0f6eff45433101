//! From a place in a value to the path and span of that place in the text.

use std::collections::HashMap;
use std::sync::Arc;

use super::Finding;
use crate::decode::{Declared, read};
use crate::encode::identity;
use crate::failure::{Segment, Subject, Violation};
use crate::json::{Content, Limits, Node};
use crate::shape::{Form, Layout, Tagging};

/// One step into a value.
#[derive(Clone)]
pub(crate) enum Step {
    Field(&'static str),
    /// The key that holds a variant's fields.
    Variant(&'static str),
    Wrapper(&'static str),
    Index(usize),
    /// Of a tuple.
    Position(usize),
    /// A set's item. Sets and maps have an order of their own, so the text is searched for an equal value.
    Member(Sought),
    Key(Sought),
    Value(Sought),
}

#[derive(Clone)]
pub(crate) struct Sought {
    /// A hash, since each finding keeps one for each level. A collision could only misplace a span.
    identity: u128,
    /// Reads a text as the same type, and gives that value's identity.
    identify: fn(&str, Layout) -> Option<u128>,
    sensitive: bool,
}

fn hash(value: &impl Declared) -> u128 {
    siphasher::sip128::SipHasher13::new().hash(identity(value).as_bytes()).as_u128()
}

impl Sought {
    #[cold]
    pub fn new<T: Declared>(value: &T) -> Self {
        let identify = |text: &str, layout| {
            let limits = Limits::new().max_bytes(usize::MAX).max_depth(usize::MAX);
            read::<T>(text, layout, &limits).ok().map(|value| hash(&value))
        };
        Self { identity: hash(value), identify, sensitive: T::SHAPE.is_sensitive() }
    }
}

struct Locator<'a> {
    text: &'a str,
    layout: Layout,
    /// For each set and map that was searched, by its offset: where each identity stands in it.
    indexes: HashMap<usize, HashMap<u128, usize>>,
    /// The keys that paths hold, by their offsets.
    keys: HashMap<usize, Arc<str>>,
}

pub(super) fn locate(findings: Vec<Finding>, text: &str, subject: Subject) -> Vec<Violation> {
    let root = Node::parse(text);
    let layout = Layout { wrapped_root: false, root_variant: None, ..subject.layout };
    let mut locator = Locator { text, layout, indexes: HashMap::new(), keys: HashMap::new() };
    // A tool's arguments are its variant's fields, without the key that they would stand under.
    let lacks_variant_key = subject.layout.root_variant.is_some()
        && matches!(
            subject.shape.named().map(|named| &named.form),
            Some(Form::Enum { tagging: Tagging::External | Tagging::Adjacent { .. }, .. })
        );
    let place = |Finding { violation, mut steps, concealed_steps }| {
        if lacks_variant_key {
            steps.pop_if(|step| matches!(step, Step::Variant(_)));
        }
        steps.extend(subject.layout.wrapped_root.then_some(Step::Wrapper(Layout::RESULT.name)));
        let (mut node, mut path) = (root.as_ref(), Vec::new());
        let mut span = node.map(|node| node.span.clone());
        for (depth, step) in steps.iter().enumerate().rev() {
            let key_span;
            (node, key_span) = locator.take(step, node, depth < concealed_steps, &mut path);
            // A default is not in the text, so the span stays that of the object which lacks it.
            span = key_span.or(node.map(|node| node.span.clone())).or(span);
        }
        path.reverse();
        Violation { path, span, ..violation }
    };
    findings.into_iter().map(place).collect()
}

impl Locator<'_> {
    /// Adds the step to `path`. Gives the node that it leads to, or the span of the key that it ends at.
    fn take<'n, 't>(
        &mut self,
        step: &Step,
        node: Option<&'n Node<'t>>,
        concealed: bool,
        path: &mut Vec<Segment>,
    ) -> (Option<&'n Node<'t>>, Option<crate::json::Span>) {
        let member = |name| node.and_then(|node| node.get(name));
        let item = |index| node.and_then(|node| node.items().get(index));
        let (segment, next) = match *step {
            Step::Field(name) | Step::Variant(name) => (Segment::Field(name), member(name)),
            Step::Wrapper(name) if member(name).is_none() => return (node, None),
            Step::Wrapper(name) => (Segment::Wrapper(name), member(name)),
            Step::Position(index) if self.layout.tuples_as_objects => {
                (Segment::Item(Layout::TUPLE[index].name), member(Layout::TUPLE[index].name))
            }
            Step::Index(index) | Step::Position(index) => (Segment::Index(index), item(index)),
            Step::Member(ref sought) => match self.find(node, sought, None) {
                Some(index) => (Segment::Index(index), item(index)),
                None => return (None, None),
            },
            Step::Key(ref sought) | Step::Value(ref sought) => {
                let at_key = matches!(step, Step::Key(_));
                let Some(position) = self.find(node, sought, Some(Layout::ENTRY[0].name)) else {
                    return (None, None);
                };
                if let Some(entry) = node.and_then(|node| node.members().get(position)) {
                    let text = (!concealed && !sought.sensitive).then(|| {
                        self.keys
                            .entry(entry.key_span.start)
                            .or_insert_with(|| entry.key.as_ref().into())
                            .clone()
                    });
                    path.push(Segment::Key { text, position, of_map: true });
                    return if at_key {
                        (None, Some(entry.key_span.clone()))
                    } else {
                        (Some(&entry.value), None)
                    };
                }
                let part = Layout::ENTRY[usize::from(!at_key)].name;
                path.push(Segment::Entry(position));
                (Segment::Wrapper(part), item(position).and_then(|entry| entry.get(part)))
            }
        };
        path.push(segment);
        (next, None)
    }

    /// The position of a value among an object's keys, or an array's items, or what those hold `under` a key.
    fn find(&mut self, container: Option<&Node<'_>>, sought: &Sought, under: Option<&str>) -> Option<usize> {
        let (container, text, layout) = (container?, self.text, self.layout);
        let identify = |text: &str| (sought.identify)(text, layout);
        let index = self.indexes.entry(container.span.start).or_insert_with(|| {
            let identities: Vec<_> = match &container.content {
                // An integer key stands inside its quotes.
                Content::Object(members) => members
                    .iter()
                    .map(|member| identify(&text[member.key_span.clone()]).or_else(|| identify(&member.key)))
                    .collect(),
                _ => {
                    let parts =
                        container.items().iter().map(|item| under.map_or(Some(item), |key| item.get(key)));
                    parts.map(|part| identify(&text[part?.span.clone()])).collect()
                }
            };
            identities
                .into_iter()
                .enumerate()
                .filter_map(|(position, identity)| Some((identity?, position)))
                .collect()
        });
        index.get(&sought.identity).copied()
    }
}
