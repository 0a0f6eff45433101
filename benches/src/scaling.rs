//! Everything else that users call, at one size and at ten times that size.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hint::black_box;
use std::time::{Duration, Instant};

use contract_benches_shared::contracts::{FreeTriage, Line, TriageReply};
use contract_benches_shared::documents::{self, prose};
use contract_benches_shared::timing::{Contender, in_units, is_ok, is_wanted, race};
use contract_core::{Contract, Provider, checks};
use fastrand::Rng;
use serde_json::{Value, json};

pub const HEADING: &str = "| Work | Size | Time | At ten times the size | Growth |\n|---|---|---|---|---|";

/// Times `work` on what `make` gives for `size`, and for ten times that.
fn grows<I>(name: &str, size: usize, unit: &str, make: impl Fn(usize) -> I, work: impl Fn(&I) -> bool) {
    if is_wanted(name) {
        let inputs = [[make(size)], [make(size * 10)]];
        let times = race(
            &mut inputs.each_ref().map(|input| Contender::new("ours", input, &work)),
            Duration::from_millis(400),
        );
        println!(
            "| {name} | {size} {unit} | {} | {} | {:.1}x |",
            in_units(times[0]),
            in_units(times[1]),
            times[1] / times[0]
        );
    }
}

/// Times work that has no size to grow.
fn once<I>(name: &str, inputs: &[I], work: impl Fn(&I) -> bool) {
    if is_wanted(name) {
        let times = race(&mut [Contender::new("ours", inputs, work)], Duration::from_millis(300));
        println!("| {name} | | {} | | |", in_units(times[0]));
    }
}

#[derive(Contract)]
#[contract(context = str)]
struct Quotes(#[contract(each(quote_of = ctx))] Vec<String>);

#[derive(Contract)]
#[contract(context = [String])]
struct Labels(#[contract(each(one_of = ctx, reveal))] Vec<String>);

#[derive(Contract)]
#[contract(context = [String])]
struct Covering(#[contract(check = |ids| checks::covers(ids, ctx))] Vec<String>);

#[derive(Contract)]
struct Short(#[contract(pattern = "^.{1,300}$")] String);

#[derive(Contract)]
struct Letters(#[contract(pattern = r"^\p{L}+$")] String);

#[derive(Contract)]
struct Share(#[contract(pattern = r"\d.{0,30}%")] String);

#[derive(Contract)]
#[contract(tag = "kind")]
enum Tree {
    Branch {
        #[contract(unique)]
        children: Vec<Tree>,
    },
    Leaf {
        text: String,
    },
}

macro_rules! many {
    ($($variant:ident)*) => {
        #[derive(Contract)]
        enum Many { $($variant),* }
    };
}
many! {
    RedAnt RedBear RedCat RedDeer RedEel RedFox RedGoat RedHare RedIbis RedJay RedKiwi RedLynx RedMole
    RedNewt RedOwl RedPuma RedQuail RedRat RedSeal RedToad RedUrchin RedVole RedWasp RedYak RedZebra BlueAnt
    BlueBear BlueCat BlueDeer BlueEel BlueFox BlueGoat BlueHare BlueIbis BlueJay BlueKiwi BlueLynx BlueMole
    BlueNewt BlueOwl BluePuma BlueQuail BlueRat BlueSeal BlueToad BlueUrchin BlueVole BlueWasp BlueYak
    BlueZebra GreenAnt GreenBear GreenCat GreenDeer GreenEel GreenFox GreenGoat GreenHare GreenIbis GreenJay
    GreenKiwi GreenLynx GreenMole GreenNewt GreenOwl GreenPuma GreenQuail GreenRat GreenSeal GreenToad
    GreenUrchin GreenVole GreenWasp GreenYak GreenZebra AmberAnt AmberBear AmberCat AmberDeer AmberEel
    AmberFox AmberGoat AmberHare AmberIbis AmberJay AmberKiwi AmberLynx AmberMole AmberNewt AmberOwl
    AmberPuma AmberQuail AmberRat AmberSeal AmberToad AmberUrchin AmberVole AmberWasp AmberYak AmberZebra
    VioletAnt VioletBear VioletCat VioletDeer VioletEel VioletFox VioletGoat VioletHare VioletIbis VioletJay
    VioletKiwi VioletLynx VioletMole VioletNewt VioletOwl VioletPuma VioletQuail VioletRat VioletSeal
    VioletToad VioletUrchin VioletVole VioletWasp VioletYak VioletZebra BlackAnt BlackBear BlackCat
    BlackDeer BlackEel BlackFox BlackGoat BlackHare BlackIbis BlackJay BlackKiwi BlackLynx BlackMole
    BlackNewt BlackOwl BlackPuma BlackQuail BlackRat BlackSeal BlackToad BlackUrchin BlackVole BlackWasp
    BlackYak BlackZebra WhiteAnt WhiteBear WhiteCat WhiteDeer WhiteEel WhiteFox WhiteGoat WhiteHare
    WhiteIbis WhiteJay WhiteKiwi WhiteLynx WhiteMole WhiteNewt WhiteOwl WhitePuma WhiteQuail WhiteRat
    WhiteSeal WhiteToad WhiteUrchin WhiteVole WhiteWasp WhiteYak WhiteZebra GreyAnt GreyBear GreyCat
    GreyDeer GreyEel GreyFox GreyGoat GreyHare GreyIbis GreyJay GreyKiwi GreyLynx GreyMole GreyNewt GreyOwl
    GreyPuma GreyQuail GreyRat GreySeal GreyToad GreyUrchin GreyVole GreyWasp GreyYak GreyZebra PinkAnt
    PinkBear PinkCat PinkDeer PinkEel PinkFox PinkGoat PinkHare PinkIbis PinkJay PinkKiwi PinkLynx PinkMole
    PinkNewt PinkOwl PinkPuma PinkQuail PinkRat PinkSeal PinkToad PinkUrchin PinkVole PinkWasp PinkYak
    PinkZebra TealAnt TealBear TealCat TealDeer TealEel TealFox TealGoat TealHare TealIbis TealJay TealKiwi
    TealLynx TealMole TealNewt TealOwl TealPuma TealQuail TealRat TealSeal TealToad TealUrchin TealVole
    TealWasp TealYak TealZebra
}

fn ids(count: usize) -> Vec<String> {
    (0..count).map(|id| format!("record-{id:06}")).collect()
}

/// The ids, and a reply that lists them in another order.
fn ids_and_reply(count: usize) -> (Vec<String>, String) {
    let mut shuffled = ids(count);
    Rng::with_seed(1).shuffle(&mut shuffled);
    (ids(count), json!(shuffled).to_string())
}

fn lines(count: usize) -> Value {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| documents::invoice(&mut rng)["lines"][0].take()).collect()
}

pub fn run() {
    let triage: Vec<_> =
        documents::documents(documents::triage, false).into_iter().map(|one| one.text).collect();
    let start = Instant::now();
    assert!(is_ok(FreeTriage::from_json(&triage[0])));
    println!(
        "| the first `from_json` in a process, where this table runs alone | | {} | | |",
        in_units(start.elapsed().as_nanos() as f64)
    );

    let values: Vec<_> =
        triage.iter().map(|text| FreeTriage::from_json(text).unwrap().into_inner()).collect();
    once("`validate`, triage, with a clone", &values, |value| is_ok(value.clone().validate()));
    once("`schema`, triage union", &[(); 20], |()| black_box(TriageReply::schema()).is_object());
    once("`wire` and `request_fields`, triage union", &[(); 20], |()| {
        black_box(TriageReply::wire(Provider::OpenAi).unwrap().request_fields()).is_object()
    });
    let wire = TriageReply::wire(Provider::Anthropic).unwrap();
    once("`report` as a table, triage union", &[(); 20], |()| {
        !black_box(wire.report().to_string()).is_empty()
    });
    once("`prompt`, triage union", &[(); 20], |()| !black_box(wire.prompt()).is_empty());
    let names: Vec<_> = Many::schema()["enum"].as_array().unwrap().iter().map(Value::to_string).collect();
    once("an enum of 250 variants", &names, |name| is_ok(Many::from_json(name)));

    grows("`from_value`", 1_000, "lines", lines, |value| {
        is_ok(<Vec<Line> as serde::Deserialize>::deserialize(value))
    });
    let built = |count| Vec::<Line>::from_json(lines(count).to_string()).unwrap().into_inner();
    grows("`validate`, with a clone", 1_000, "lines", built, |lines| is_ok(lines.clone().validate()));
    grows("`wire_with`", 1_000, "ids", ids, |ids| is_ok(Labels::wire_with(Provider::Gemini, &ids[..])));
    let map = |count| ids(count).into_iter().zip(0..).collect::<HashMap<String, u32>>();
    grows(
        "a map",
        10_000,
        "keys",
        |count| json!(map(count)).to_string(),
        |text| is_ok(HashMap::<String, u32>::from_json(text)),
    );
    let listed = BTreeMap::<String, u32>::wire(Provider::OpenAi).unwrap();
    grows(
        "a lowered map",
        10_000,
        "keys",
        |count| listed.encode(&map(count).into_iter().collect()).unwrap(),
        |text| is_ok(listed.decode(text)),
    );
    grows("a set", 10_000, "items", ids_and_reply, |(_, text)| is_ok(BTreeSet::<String>::from_json(text)));
    grows("`one_of`", 1_000, "ids", ids_and_reply, |(ids, text)| {
        is_ok(Labels::from_json_with(text, &ids[..]))
    });
    grows("`covers`", 1_000, "ids", ids_and_reply, |(ids, text)| {
        is_ok(Covering::from_json_with(text, &ids[..]))
    });
    let quoted = |count: usize| {
        let mut rng = Rng::with_seed(1);
        let source = prose(&mut rng, count * 1_000);
        let quote = |_| {
            std::iter::repeat_with(|| rng.usize(..source.len() - 60))
                .find_map(|start| source.get(start..start + 60))
        };
        let text = json!((0..count).map(quote).collect::<Vec<_>>()).to_string();
        (source, text)
    };
    grows("`quote_of`, 1 KB of source for each", 100, "quotes", quoted, |(source, text)| {
        is_ok(Quotes::from_json_with(text, source))
    });
    grows("`quote_of`, every quote missing", 100, "quotes", quoted, |(source, text)| {
        !is_ok(Quotes::from_json_with(text.replace(' ', "_"), source))
    });
    let repeated =
        |unit: &'static str| move |count: usize| format!("\"{}\"", unit.repeat(count / unit.chars().count()));
    grows("the pattern `^.{1,300}$`", 30, "characters", repeated("word "), |text| {
        is_ok(Short::from_json(text))
    });
    grows(r"the pattern `^\p{L}+$`", 1_000, "characters", repeated("aé語"), |text| {
        is_ok(Letters::from_json(text))
    });
    grows(
        r"the pattern `\d.{0,30}%`, too large for a table",
        1_000,
        "characters",
        repeated("12 in "),
        |text| !is_ok(Share::from_json(text)),
    );
    let stopped = |count: usize| {
        let event = |kind, delta| format!("data: {}\n\n", json!({ "type": kind, "delta": delta }));
        let text = json!({ "type": "text_delta", "text": format!("[{}1]", "1,".repeat(count)) });
        let stops = event("message_delta", json!({ "stop_reason": "stop_sequence" })).repeat(count);
        let body = event("content_block_delta", text) + &stops + &event("message_stop", json!({}));
        http::Response::builder().header("content-type", "text/event-stream").body(body).unwrap()
    };
    grows("a stream that repeats its stop reason", 1_000, "events", stopped, |response| {
        Provider::Anthropic.read(response).text().is_ok()
    });
    let tree = |levels: usize| {
        let leaf = |bytes: usize| format!(r#"{{"text":"{}","kind":"Leaf"}}"#, "x".repeat(bytes));
        (0..levels).fold(leaf(levels * 20_000), |inner, _| {
            format!(r#"{{"children":[{inner},{}],"kind":"Branch"}}"#, leaf(1))
        })
    };
    grows("tags last and `unique` at every level", 6, "levels", tree, |text| is_ok(Tree::from_json(text)));
    grows(
        "a long number",
        100_000,
        "digits",
        |count| format!("0.{}7e{}", "0".repeat(count), count + 1),
        |text| is_ok(u8::from_json(text)),
    );
    grows(
        "a huge exponent",
        100_000,
        "digits",
        |count| format!("1e{}", "9".repeat(count)),
        |text| !is_ok(f64::from_json(text)),
    );
    grows(
        "refusing a text past the depth limit",
        100_000,
        "levels",
        |count| "[".repeat(count),
        |text| !is_ok(Value::from_json(text)),
    );
    once("refusing a text past the size limit", &[vec![b' '; 65 << 20]], |text| {
        !is_ok(Value::from_json(text))
    });
    let failed = |count: usize| {
        let text = format!("{:#}", lines(count)).replace("\"taxable\"", "\"taxed\"");
        (Vec::<Line>::from_json(&text).unwrap_err(), text)
    };
    grows("a failure in every item", 1_000, "lines", failed, |(_, text)| {
        !is_ok(Vec::<Line>::from_json(text))
    });
    grows("`explain`", 1_000, "lines", failed, |(failure, text)| {
        !black_box(failure.explain(text).to_string()).is_empty()
    });
}
