//! The spellings of Unicode properties that ECMA-262 takes. regex-syntax forgives any case and spacing.

const CATEGORIES: &str = "C Other Cc Control cntrl Cf Format Cn Unassigned Co Private_Use L Letter LC Cased_Letter \
    Ll Lowercase_Letter Lm Modifier_Letter Lo Other_Letter Lt Titlecase_Letter Lu Uppercase_Letter M Mark \
    Combining_Mark Mc Spacing_Mark Me Enclosing_Mark Mn Nonspacing_Mark N Number Nd Decimal_Number digit Nl \
    Letter_Number No Other_Number P Punctuation punct Pc Connector_Punctuation Pd Dash_Punctuation Pe \
    Close_Punctuation Pf Final_Punctuation Pi Initial_Punctuation Po Other_Punctuation Ps Open_Punctuation S Symbol \
    Sc Currency_Symbol Sk Modifier_Symbol Sm Math_Symbol So Other_Symbol Z Separator Zl Line_Separator Zp \
    Paragraph_Separator Zs Space_Separator";

/// Those of the binary properties that say something about ordinary text.
const BINARY: &str = "ASCII Any Assigned Alphabetic Alpha ASCII_Hex_Digit AHex Cased Dash Diacritic Emoji \
    Emoji_Presentation Extended_Pictographic Hex_Digit Hex ID_Continue ID_Start Ideographic Lowercase Lower Math \
    Quotation_Mark Regional_Indicator Sentence_Terminal Terminal_Punctuation Unified_Ideograph Uppercase Upper \
    White_Space space XID_Continue XID_Start";

/// Whether `\p{key=value}`, or `\p{value}` where `key` is empty, is spelt as ECMA-262 wants it.
pub(super) fn is_exact(key: &str, value: &str) -> bool {
    let is_among = |names: &str| names.split(' ').any(|name| name == value);
    let is_capitalised = |word: &str| {
        word.strip_prefix(|c: char| c.is_ascii_uppercase())
            .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_lowercase()))
    };
    match key {
        "" => is_among(CATEGORIES) || is_among(BINARY),
        "General_Category" | "gc" => is_among(CATEGORIES),
        "Script" | "sc" | "Script_Extensions" | "scx" => value.split('_').all(is_capitalised),
        _ => false,
    }
}
