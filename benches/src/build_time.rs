//! Build time: the same 200 structs under our derive and under serde + schemars + garde.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use contract_benches_shared::timing::{in_units, is_wanted};

const STRUCTS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ours,
    Peer,
}

/// Eight constrained fields, as the type, our attribute and garde's. Bounds and patterns differ from struct to struct.
fn fields(index: usize) -> [(&'static str, String, String); 8] {
    let (most, pattern) = (100 + index, format!(r#"r"^[A-Z]{{2}}{index}-[0-9]{{4}}$""#));
    let length = |ty, least: usize| {
        (ty, format!("len = {least}..={most}"), format!("length(min = {least}, max = {most})"))
    };
    let range = |ty, least: &str, most: String| {
        (ty, format!("range = {least}..={most}"), format!("range(min = {least}, max = {most})"))
    };
    [
        ("String", format!("pattern = {pattern}"), format!("pattern({pattern})")),
        length("String", 1),
        length("Option<String>", 3),
        length("Vec<String>", 0),
        range("u32", "1", most.to_string()),
        range("i64", "-5", (most * 1_000).to_string()),
        range("f64", "0.0", "1.0".into()),
        range("Option<u16>", "0", most.to_string()),
    ]
}

/// A program that reads, writes and exports each struct.
fn program(side: Side) -> String {
    let (derive, attribute, each) = match side {
        Side::Ours => (
            "#[derive(contract_core::Contract)]",
            "contract",
            "fn each<T: contract_core::Contract + contract_core::Accepts<contract_core::NoContext>>(text: &str) {
                if let Ok(value) = T::from_json(text) { println!(\"{}\", value.to_json()); }
                println!(\"{}\", T::schema());
            }",
        ),
        Side::Peer => (
            "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema, garde::Validate)] #[serde(deny_unknown_fields)]",
            "garde",
            "fn each<T: serde::Serialize + serde::de::DeserializeOwned + schemars::JsonSchema + garde::Validate<Context = ()>>(text: &str) {
                if let Ok(value) = serde_json::from_str::<T>(text) && value.validate().is_ok() { println!(\"{}\", serde_json::to_string(&value).unwrap()); }
                println!(\"{}\", schemars::schema_for!(T).as_value());
            }",
        ),
    };
    let (mut source, mut calls) = (format!("{each}\n"), String::new());
    for index in 0..STRUCTS {
        writeln!(source, "{derive}\npub struct Record{index} {{").unwrap();
        // The order differs too, so that no two structs can share their code.
        let mut own = fields(index);
        fastrand::Rng::with_seed(index as u64).shuffle(&mut own);
        for (position, (ty, ours, theirs)) in own.into_iter().enumerate() {
            let rule = if side == Side::Ours { ours } else { theirs };
            writeln!(source, "    #[{attribute}({rule})]\n    pub field_{index}_{position}: {ty},").unwrap();
        }
        source += "}\n";
        writeln!(calls, "    each::<Record{index}>(&text);").unwrap();
    }
    source
        + &format!("fn main() {{\n    let text = std::env::args().nth(1).unwrap_or_default();\n{calls}}}\n")
}

struct Project(PathBuf);

impl Project {
    fn new(side: Side) -> Self {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
        let (name, dependencies) = match side {
            Side::Ours => ("ours", format!("contract-core = {{ path = {:?} }}", benches.join("../contract-core"))),
            Side::Peer => (
                "peer",
                "serde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"\nschemars = \"1\"\n\
                 garde = { version = \"0.23\", features = [\"derive\", \"regex\"] }"
                    .into(),
            ),
        };
        let project = Self(benches.join("target/build-time").join(name));
        std::fs::create_dir_all(project.0.join("src")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\n{dependencies}\n"
        );
        std::fs::write(project.0.join("Cargo.toml"), manifest).unwrap();
        project
    }

    /// Nanoseconds that cargo takes with this program, from nothing of it cached.
    fn time(&self, source: &str, arguments: &[&str]) -> f64 {
        std::fs::write(self.0.join("src/main.rs"), source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(arguments)
            .arg("--quiet")
            .current_dir(&self.0)
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", "target");
        let start = Instant::now();
        assert!(cargo.status().unwrap().success(), "cargo {arguments:?} failed in {}", self.0.display());
        start.elapsed().as_nanos() as f64
    }
}

pub fn run() {
    const EMPTY: &str = "fn main() {}";
    let sides = [Side::Ours, Side::Peer].map(|side| (Project::new(side), program(side)));
    let row =
        |work: &str, goal: &str, rounds: usize, prepare: &[&str], time: &dyn Fn(&Project, &str) -> f64| {
            if !is_wanted(work) {
                return;
            }
            sides.iter().for_each(|(project, _)| _ = project.time(EMPTY, prepare));
            let round = |_| sides.each_ref().map(|(project, source)| time(project, source));
            let [ours, peer] = (0..rounds)
                .map(round)
                .fold([f64::MAX; 2], |best, times| [0, 1].map(|side| best[side].min(times[side])));
            println!(
                "| {work} | {goal} | {} | serde + schemars + garde | {} | {:.2}x |",
                in_units(ours),
                in_units(peer),
                peer / ours
            );
        };
    for (work, arguments, rounds) in [
        ("`cargo check`", &["check"][..], 3),
        ("debug", &["build"], 2),
        ("release", &["build", "--release"], 1),
    ] {
        row(&format!("{STRUCTS} structs, {work}"), "2x", rounds, arguments, &|project, source| {
            project.time(source, arguments)
        });
    }
    if is_wanted("patterns") {
        let (ours, _) = &sides[0];
        ours.time(EMPTY, &["check"]);
        let time = |attribute: &dyn Fn(usize) -> String| {
            let one = |index| {
                format!(
                    "#[derive(contract_core::Contract)] pub struct S{index}(#[contract({})] pub String);\n",
                    attribute(index)
                )
            };
            let source = (0..100).map(one).collect::<String>() + EMPTY;
            (0..3).map(|_| ours.time(&source, &["check"])).fold(f64::MAX, f64::min) / 100.0
        };
        let without = time(&|index| format!("len = {index}"));
        for pattern in ["^.{1,300}$", r"^\p{L}+$"] {
            let each = time(&|_| format!("pattern = {pattern:?}")) - without;
            println!("| `cargo check`, for each use of `{pattern}` | | {} | | | |", in_units(each));
        }
    }
    row("a cold debug build of the dependencies", "1x", 2, &["fetch"], &|project, _| {
        project.time(EMPTY, &["clean"]);
        project.time(EMPTY, &["build"])
    });
}
