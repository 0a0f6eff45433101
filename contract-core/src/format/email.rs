//! A bare mailbox (RFC 5321): no display name and no comment.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::hostname::is_hostname;

pub(super) fn is_address(text: &str) -> bool {
    text.rsplit_once('@').is_some_and(|(local, domain)| is_local_part(local) && is_domain(domain))
}

fn is_local_part(text: &str) -> bool {
    let in_atom = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-/=?^_`{|}~".contains(&byte);
    text.len() <= 64
        && match text.as_bytes() {
            [b'"', quoted @ .., b'"'] => is_quoted(quoted),
            _ => text.split('.').all(|atom| !atom.is_empty() && atom.bytes().all(in_atom)),
        }
}

fn is_quoted(mut rest: &[u8]) -> bool {
    loop {
        rest = match rest {
            [] => return true,
            [b'\\', b'!'..=b'~', rest @ ..] => rest,
            [b'\\' | b'"', ..] => return false,
            [b'\t' | b' '..=b'~', rest @ ..] => rest,
            _ => return false,
        };
    }
}

fn is_domain(text: &str) -> bool {
    let Some(literal) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return is_hostname(text);
    };
    match literal.split_once(':') {
        Some((tag, address)) => tag.eq_ignore_ascii_case("IPv6") && address.parse::<Ipv6Addr>().is_ok(),
        None => literal.parse::<Ipv4Addr>().is_ok(),
    }
}
