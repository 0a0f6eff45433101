//! From a place in a value to the path and span of that place in the text.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Finding;
use crate::decode::{Declared, read};
use crate::encode::{identity, identity_up_to};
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
    clue: Clue,
    /// Reads a text as the same type, and gives that value's identity.
    identify: fn(&str, Layout) -> Option<u128>,
    sensitive: bool,
}

/// Hashes of identities, since each finding keeps a clue for each level. A collision could only misplace a span.
#[derive(Clone)]
enum Clue {
    Is(u128),
    /// It is the item that is none of these.
    Besides(Arc<HashSet<u128>>),
}

/// An item of more bytes than this is told by the others, where they are smaller. Else sets that nest would be
/// written and read again at every level.
const LARGE: usize = 1024;

fn hash(identity: &str) -> u128 {
    siphasher::sip128::SipHasher13::new().hash(identity.as_bytes()).as_u128()
}

impl Sought {
    #[cold]
    pub fn new<T: Declared>(value: &T) -> Self {
        Self::by::<T>(Clue::Is(hash(&identity(value))))
    }

    /// An item of `set`. It costs no more than the smaller of that item and all the others.
    #[cold]
    pub fn member<'a, T: Declared + 'a>(item: &T, set: impl Iterator<Item = &'a T> + Clone) -> Self {
        let mut budget = LARGE;
        loop {
            if let Some(own) = identity_up_to(item, budget) {
                return Self::by::<T>(Clue::Is(hash(&own)));
            }
            let mut left = budget;
            let others = set.clone().filter(|other| !std::ptr::eq(*other, item)).map(|other| {
                let identity = identity_up_to(other, left)?;
                left -= identity.len();
                Some(hash(&identity))
            });
            if let Some(others) = others.collect::<Option<HashSet<_>>>() {
                return Self::by::<T>(Clue::Besides(others.into()));
            }
            budget = budget.saturating_mul(4);
        }
    }

    fn by<T: Declared>(clue: Clue) -> Self {
        let identify = |text: &str, layout| {
            let limits = Limits::new().max_bytes(usize::MAX).max_depth(usize::MAX);
            read::<T>(text, layout, &limits).ok().map(|value| hash(&identity(&value)))
        };
        Self { clue, identify, sensitive: T::SHAPE.is_sensitive() }
    }
}

/// Where each identity stands in a set or a map.
struct Index {
    positions: HashMap<u128, usize>,
    /// A set's largest item, if that is large. It is not read.
    unread: Option<usize>,
}

struct Locator<'a> {
    text: &'a str,
    layout: Layout,
    /// For each set and map that was searched, by its offset.
    indexes: HashMap<usize, Index>,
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
            let sizes = container.items().iter().map(|item| item.span.len()).zip(0..);
            let unread = sizes.max().filter(|(size, _)| under.is_none() && *size > LARGE).map(|(_, at)| at);
            let identities: Vec<_> = match &container.content {
                // An integer key stands inside its quotes.
                Content::Object(members) => members
                    .iter()
                    .map(|member| identify(&text[member.key_span.clone()]).or_else(|| identify(&member.key)))
                    .collect(),
                _ => {
                    let items = container.items().iter().enumerate();
                    let parts = items.map(|(at, item)| match under {
                        Some(key) => item.get(key),
                        None => (Some(at) != unread).then_some(item),
                    });
                    parts.map(|part| identify(&text[part?.span.clone()])).collect()
                }
            };
            let positions =
                identities.into_iter().zip(0..).filter_map(|(identity, at)| Some((identity?, at)));
            Index { positions: positions.collect(), unread }
        });
        let found = match &sought.clue {
            Clue::Is(identity) => index.positions.get(identity),
            Clue::Besides(others) => index
                .positions
                .iter()
                .filter(|(identity, _)| !others.contains(identity))
                .map(|(_, at)| at)
                .min(),
        };
        found.copied().or(index.unread)
    }
}
