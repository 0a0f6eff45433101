//! Declarations that a `macro_rules!` puts together.

use contract_core::Contract;

use crate::refuses;

const TWO: usize = 2;

macro_rules! doubled {
    ($name:ident, $sum:expr, $either:expr, $negative:expr) => {
        #[derive(Debug, Contract)]
        #[contract(rule(small, require = self.count < $sum * 2))]
        #[contract(rule(never, when = $either && self.count > 99, require = false))]
        #[contract(rule(signed, require = $negative.pow(2) > 0 && matches!(self.shift, $negative..=0)))]
        struct $name {
            #[contract(range = ..=$sum * 2)]
            count: usize,
            #[contract(len = ..=$sum * 2)]
            text: String,
            #[contract(default = $sum * 2, equals = $sum * 2)]
            fixed: usize,
            #[contract(default)]
            shift: i32,
            #[contract(default)]
            array: [u8; $sum * 2],
        }
    };
}

doubled!(Reply, 1 + TWO, TWO > 1 || TWO > 5, -3i32);

#[test]
fn an_expression_keeps_its_grouping() {
    let schema = Reply::schema();
    assert_eq!(schema["properties"]["count"]["maximum"], 6);
    assert_eq!(schema["properties"]["text"]["maxLength"], 6);
    assert_eq!(schema["properties"]["array"]["maxItems"], 6);
    assert!(schema["description"].as_str().unwrap().contains("count < (1 + 2) * 2"), "{schema}");
    refuses::<Reply>(r#"{"count":5,"text":"","fixed":6}"#, &[]);
    refuses::<Reply>(r#"{"count":6,"text":""}"#, &["$ small"]);
}
