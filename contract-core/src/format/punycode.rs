//! The decoding half of Punycode (RFC 3492). The crates that have it bring Unicode's normalisation tables too.

const BASE: u32 = 36;
const LOWEST_THRESHOLD: u32 = 1;
const HIGHEST_THRESHOLD: u32 = 26;

/// The code points of what follows `xn--` in a label.
pub(super) fn decode(encoded: &[u8]) -> Option<Vec<char>> {
    let (ascii, mut deltas) = match encoded.iter().rposition(|&byte| byte == b'-') {
        None | Some(0) => (&[][..], encoded.iter()),
        Some(hyphen) => (&encoded[..hyphen], encoded[hyphen + 1..].iter()),
    };
    let mut label: Vec<char> = ascii.iter().copied().map(char::from).collect();
    let (mut code_point, mut place, mut bias, mut damping) = (0x80u32, 0u32, 72, 700);
    while deltas.len() > 0 {
        let delta = read_delta(&mut deltas, bias)?;
        let places = u32::try_from(label.len() + 1).ok()?;
        let steps = place.checked_add(delta)?;
        code_point = code_point.checked_add(steps / places)?;
        label.insert((steps % places) as usize, char::from_u32(code_point)?);
        (place, bias, damping) = (steps % places + 1, next_bias(delta / damping, places), 2);
    }
    Some(label)
}

/// One integer of variable length. A digit under its threshold is the last.
fn read_delta(digits: &mut std::slice::Iter<'_, u8>, bias: u32) -> Option<u32> {
    let (mut delta, mut weight) = (0u32, 1u32);
    for (&byte, position) in digits.zip(1u32..) {
        // The letters come before the digits here.
        let digit = (char::from(byte).to_digit(BASE)? + 26) % BASE;
        delta = delta.checked_add(digit.checked_mul(weight)?)?;
        let threshold = (position * BASE).saturating_sub(bias).clamp(LOWEST_THRESHOLD, HIGHEST_THRESHOLD);
        if digit < threshold {
            return Some(delta);
        }
        weight = weight.checked_mul(BASE - threshold)?;
    }
    None
}

fn next_bias(damped: u32, places: u32) -> u32 {
    const SKEW: u32 = 38;
    const SPAN: u32 = BASE - LOWEST_THRESHOLD;
    let (mut expected, mut bias) = (damped + damped / places, 0);
    while expected > SPAN * HIGHEST_THRESHOLD / 2 {
        (expected, bias) = (expected / SPAN, bias + BASE);
    }
    bias + BASE * expected / (expected + SKEW)
}
