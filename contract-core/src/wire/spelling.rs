//! JSON as a grammar lets a model write it.

/// `json` with no exponent and no raw DEL. Both are valid JSON, but llguidance takes no exponent in a number that
/// has bounds, and neither it nor llama.cpp takes that character.
pub(super) fn as_under_a_grammar(json: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find(|c: char| c == '"' || c.is_ascii_digit()) {
        out.push_str(&rest[..start]);
        let token;
        (token, rest) = rest[start..].split_at(token_length(&rest[start..]));
        match token.contains('e').then(|| token.parse::<f64>()) {
            // Only floats are written with an exponent, and `Display` gives the same digits without one.
            Some(Ok(number)) => {
                out.extend([number.to_string().as_str(), if number.fract() == 0.0 { ".0" } else { "" }])
            }
            _ => out.push_str(&token.replace('\x7f', r"\u007f")),
        }
    }
    out + rest
}

/// The length of the string, or of the number without its sign, at the start of `text`.
fn token_length(text: &str) -> usize {
    let end = if let Some(inside) = text.strip_prefix('"') {
        let mut is_escaped = false;
        let is_last = |byte| {
            let closes = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        };
        inside.bytes().position(is_last).map(|length| length + 2)
    } else {
        text.find([',', ']', '}'])
    };
    end.unwrap_or(text.len())
}
