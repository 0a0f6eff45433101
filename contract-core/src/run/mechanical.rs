//! Changes to a reply that cannot alter its meaning.
//!
//! What is taken off becomes white space, so that spans still point into the text that the model wrote.

use crate::failure::{Expected, Failure, Violation};
use crate::json::{Limits, Scanner, Span, check_document};
use crate::record::Repair;
use crate::shape::{Shape, Variant};

/// Applies those of the `allowed` repairs that `text` needs, and adds them to `used`. `read` is the parse and
/// schema gates.
pub(crate) fn mend(
    text: &mut String,
    allowed: &[Repair],
    used: &mut Vec<Repair>,
    read: &dyn Fn(&str) -> Result<(), Failure>,
) {
    for repair in [Repair::ByteOrderMark, Repair::Fence, Repair::EnumCase] {
        let applied = allowed.contains(&repair)
            && match repair {
                Repair::ByteOrderMark => {
                    text.starts_with('\u{feff}') && blank(text, std::iter::once(0..'\u{feff}'.len_utf8()))
                }
                Repair::Fence => fence(text).is_some_and(|marks| blank(text, marks)),
                Repair::EnumCase => recase(text, read),
            };
        if applied && !used.contains(&repair) {
            used.push(repair);
        }
    }
}

fn blank(text: &mut String, spans: impl IntoIterator<Item = Span>) -> bool {
    spans.into_iter().for_each(|span| text.replace_range(span.clone(), &" ".repeat(span.len())));
    true
}

/// The two marks of a fence that has one JSON value inside it, and nothing outside.
fn fence(text: &str) -> Option<[Span; 2]> {
    let (start, end) = (text.len() - text.trim_ascii_start().len(), text.trim_ascii_end().len());
    let fenced = text.get(start..end)?;
    let mark = fenced.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let marks = &fenced[..fenced.len() - fenced.trim_start_matches(mark).len()];
    let inside = fenced[marks.len()..].strip_suffix(marks).filter(|_| marks.len() >= 3)?;
    let label = inside.get(..4).filter(|label| label.eq_ignore_ascii_case("json")).map_or(0, str::len);
    check_document(&inside[label..], &Limits::new().max_depth(usize::MAX)).ok()?;
    Some([start..start + marks.len() + label, end - marks.len()..end])
}

/// A tag that is put right shows the fields behind it, so there is a pass for each level of them.
fn recase(text: &mut String, read: &dyn Fn(&str) -> Result<(), Failure>) -> bool {
    let mut changed = false;
    while let Err(failure) = read(text) {
        let mut edits: Vec<_> =
            failure.violations().iter().filter_map(|found| only_fit(text, found)).collect();
        edits.sort_by_key(|(span, _)| span.start);
        edits.dedup_by_key(|(span, _)| span.start);
        if edits.is_empty() {
            break;
        }
        let (mut mended, mut kept_from) = (String::with_capacity(text.len()), 0);
        for (span, name) in edits {
            // Escapes may have made the written name longer.
            mended.extend([
                &text[kept_from..span.start],
                name,
                &" ".repeat(span.len().saturating_sub(name.len())),
            ]);
            kept_from = span.end;
        }
        *text = mended + &text[kept_from..];
        changed = true;
    }
    changed
}

/// The one variant whose name differs from the string at fault by letter case alone, in quotes.
fn only_fit(text: &str, violation: &Violation) -> Option<(Span, &'static str)> {
    let variants = match violation.expected {
        Expected::Variant(variants) => variants,
        Expected::Shape(shape, _) if violation.code() == "enum" => variants_of(shape)?,
        _ => return None,
    };
    let span = violation.span()?;
    let mut scanner = Scanner::new(text.get(span.clone()).filter(|token| token.starts_with('"'))?);
    let written = scanner.string().ok().filter(|_| scanner.at_end())?;
    let lower = written.to_lowercase();
    let mut fits = variants.iter().filter(|variant| variant.name.to_lowercase() == lower);
    let fit = fits.next().filter(|fit| fit.name != written && fits.next().is_none())?;
    Some((span, fit.quoted()))
}

fn variants_of(shape: &Shape) -> Option<&'static [Variant]> {
    match shape.unwrapped() {
        Shape::Nullable(inner) => variants_of(inner),
        other => Some(other.named()?.variants()),
    }
}
