//! The derive's pattern compiler and the runtime's matcher, in both their forms, against regress, an ECMA-262 engine.
//!
//! The input is a pattern, then texts, with a line break between each.

#![no_main]

#[path = "../../contract-derive/src/pattern/mod.rs"]
#[allow(dead_code, unused_imports)]
mod compiler;
#[path = "../../contract-core/src/shape/pattern/mod.rs"]
#[allow(dead_code, unexpected_cfgs)]
mod matcher;

use regress::Regex;

/// regress backtracks, so it needs short texts and few loops.
fn is_tame(pattern: &str) -> bool {
    pattern.len() <= 40
        && pattern.matches(['*', '+', '{', '?']).count() <= 4
        && pattern
            .split(|c: char| !c.is_ascii_digit())
            .all(|count| count.len() <= 2 || pattern.contains(r"\u") && !pattern.contains(','))
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.split('\n');
    let Some(written) = lines.next().filter(|pattern| is_tame(pattern)) else { return };
    let Ok(compiled) = compiler::Pattern::compile(written) else { return };
    let nondeterministic = compiler::Pattern::compile_as(written, false).unwrap();
    let reference = |source: &str| {
        Regex::with_flags(source, "u").unwrap_or_else(|error| panic!("we export {source:?}: {error}"))
    };
    let mut references = vec![reference(&compiled.source)];
    references.extend((!compiled.unicode_properties).then(|| reference(&compiled.spelt_out)));

    let forms = [&compiled, &nondeterministic].map(matcher_of);
    // The two have different Unicode versions, which only properties can show.
    let is_comparable = |text: &&str| {
        text.len() <= 10 && (!compiled.unicode_properties || text.chars().all(|c| c < '\u{250}'))
    };
    for text in lines.take(8).chain(["", "a\n"]).filter(is_comparable) {
        for reference in &references {
            assert_eq!(
                forms.each_ref().map(|form| form.is_match(text)),
                [reference.find(text).is_some(); 2],
                "{:?} as {:?} on {text:?}",
                compiled.source,
                compiled.spelt_out
            );
        }
    }
});

fn matcher_of(compiled: &compiler::Pattern) -> matcher::Pattern {
    let table = &compiled.table;
    matcher::Pattern {
        source: "",
        spelt_out: "",
        anchored: false,
        unicode_properties: false,
        inner_assertions: false,
        matches_escapes: false,
        largest_repeat: 0,
        ascii_classes: kept(&table.ascii_classes).try_into().unwrap(),
        other_classes: kept(&table.other_classes),
        table: kept(&table.cells),
        width: table.width,
        start: table.start,
        states: matcher::States { rows: kept(&compiled.states.rows), sets: kept(&compiled.states.sets) },
    }
}

/// The runtime's tables are static, and libFuzzer caps memory, so each distinct one is kept once.
fn kept(bytes: &[u8]) -> &'static [u8] {
    thread_local!(static ALL: std::cell::RefCell<std::collections::HashSet<&'static [u8]>> = Default::default());
    ALL.with_borrow_mut(|all| {
        all.get(bytes).copied().unwrap_or_else(|| {
            let kept = &*bytes.to_vec().leak();
            all.insert(kept);
            kept
        })
    })
}
