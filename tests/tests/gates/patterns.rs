//! Patterns that no small deterministic table holds.

use contract_core::{Accepts, Contract, NoContext, testing};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::json;

/// The generators meet and miss the pattern too.
#[track_caller]
fn judges<T: Accepts<NoContext>>(matching: &[&str], others: &[&str]) {
    let passes = |text: &&&str| T::from_json(json!(text).to_string()).is_ok();
    let wrong: Vec<_> =
        matching.iter().filter(|text| !passes(text)).chain(others.iter().filter(passes)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");

    let mut runner = TestRunner::deterministic();
    assert!(testing::texts::<T>().new_tree(&mut runner).is_ok());
    let misses = testing::near_misses::<T>();
    assert!((0..50).any(|_| misses.new_tree(&mut runner).unwrap().current().code == "pattern"));
}

macro_rules! judges {
    ($pattern:literal, $matching:expr, $others:expr) => {{
        #[derive(Contract)]
        struct Text(#[contract(pattern = $pattern)] String);
        judges::<Text>(&$matching, &$others);
    }};
}

fn x(count: usize) -> String {
    "é".repeat(count)
}

#[test]
fn counts_that_overlap_hold_at_their_bounds() {
    judges!(
        r"^(feat|fix)(\(.{1,30}\))?: .{1,72}$",
        ["fix: a", &format!("feat({}): {}", x(30), x(72)), "fix(a): b): c"],
        ["", "fix: ", "fix(): a", "fix: a\n", &format!("fix({}): a", x(31)), &format!("fix: {}", x(73))]
    );
    judges!(
        r"^[^@\s]{1,64}@[^@\s]{1,255}\.[^@\s]{2,20}$",
        ["a@b.c.de", &format!("{}@{}.{}", x(64), x(255), x(20))],
        ["a@b.c", "a@@b.cd", &format!("a@{}.cd", x(256))]
    );
    judges!(r"^.{1,64}@.{1,255}$", ["@@@"], ["@@", &format!("{}@a", x(65))]);
    judges!(r"^.{1,50}: .{1,100}$", ["a: : "], ["a: ", &format!("a: {}", x(101))]);
    judges!(r"\d.{0,30}%", ["5%", &format!("a 1{}% b", x(30))], ["%5", "5\n%", &format!("1{}%", x(31))]);
    judges!(r"[A-Z].{20,}\.", [&format!("a B{}. c", x(20))], [&format!("AB{}.", x(18))]);
}

#[test]
fn long_counts_and_empty_loops_compile() {
    judges!(r"^a{0,20000}$", ["", &"a".repeat(20_000)], ["b", &"a".repeat(20_001)]);
    judges!(r"(){4000000000}(a*|b?)*(c+|d)?e.{20}$", [&format!("cce{}", x(20))], [&format!("e{}", x(21))]);
}

#[test]
fn a_pattern_may_name_hundreds_of_characters() {
    judges!(
        "^(一丁丂七丄丅丆万丈三|上下丌不与丏丐丑丒专|且丕世丗丘丙业丛东丝|丞丟丠両丢丣两严並丧|\
        丨丩个丫丬中丮丯丰丱|串丳临丵丶丷丸丹为主|丼丽举丿乀乁乂乃乄久|乆乇么义乊之乌乍乎乏|\
        乐乑乒乓乔乕乖乗乘乙|乚乛乜九乞也习乡乢乣|乤乥书乧乨乩乪乫乬乭|乮乯买乱乲乳乴乵乶乷|\
        乸乹乺乻乼乽乾乿亀亁|亂亃亄亅了亇予争亊事|二亍于亏亐云互亓五井|亖亗亘亙亚些亜亝亞亟|\
        亠亡亢亣交亥亦产亨亩|亪享京亭亮亯亰亱亲亳|亴亵亶亷亸亹人亻亼亽|亾亿什仁仂仃仄仅仆仇|\
        仈仉今介仌仍从仏仐仑|仒仓仔仕他仗付仙仚仛|仜仝仞仟仠仡仢代令以|仦仧仨仩仪仫们仭仮仯|\
        仰仱仲仳仴仵件价仸仹|仺任仼份仾仿伀企伂伃)$",
        ["一丁丂七丄丅丆万丈三", "仺任仼份仾仿伀企伂伃"],
        ["", "一丁丂七丄丅丆万丈三仺任仼份仾仿伀企伂伃"]
    );
}

#[test]
fn a_long_text_that_keeps_every_state_alive_is_no_trouble() {
    judges!(r"(\d*)*\d.{0,30}%", ["1%"], [&"1".repeat(100_000)]);
}
