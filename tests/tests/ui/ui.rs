//! What the compiler says about each mistake. Every case uses its type afterwards, to show that nothing else breaks.
//!
//! After a change, run with `TRYBUILD=overwrite` and read the difference.

use std::fs;

#[test]
fn each_mistake_has_its_message() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}

/// A case marks each mistake with `// mistake`, so an overwritten snapshot cannot hide a second or a stray error.
#[test]
fn one_mistake_gives_one_error_on_its_own_line() {
    let files = fs::read_dir("cases").unwrap().map(|entry| entry.unwrap().path());
    for case in files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let source = fs::read_to_string(&case).unwrap();
        let marked = source.lines().zip(1..).filter(|(line, _)| line.ends_with("// mistake"));
        let marked: Vec<usize> = marked.map(|(_, number)| number).collect();

        let snapshot = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let lines: Vec<_> = snapshot.lines().collect();
        let heads =
            lines.windows(2).filter(|pair| pair[0].starts_with("error") || pair[0].starts_with("warning"));
        let mut blamed: Vec<usize> =
            heads.map(|pair| pair[1].split(':').nth(1).unwrap().parse().unwrap()).collect();
        blamed.sort_unstable();
        assert_eq!(blamed, marked, "{}", case.display());
        assert!(!snapshot.contains("$RUST"), "{} depends on rust-src", case.display());
    }
}
