//! The string formats of JSON Schema, each checked in one pass.

mod email;
mod hostname;
mod punycode;
pub(crate) mod time;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::shape::Format;

impl Format {
    pub(crate) fn is_match(self, text: &str) -> bool {
        match self {
            Format::Date => time::Date::parse(text).is_some(),
            Format::Time => time::second_of_time(text).is_some(),
            Format::DateTime => time::second_of_date_time(text).is_some(),
            Format::Duration => time::is_duration(text),
            Format::Email => email::is_address(text),
            Format::Hostname => hostname::is_hostname(text),
            Format::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
            Format::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Format::Ip => text.parse::<IpAddr>().is_ok(),
            Format::Uri => fluent_uri::Uri::parse(text).is_ok(),
            Format::Uuid => is_uuid(text),
        }
    }
}

fn is_uuid(text: &str) -> bool {
    text.len() == 36
        && text.bytes().enumerate().all(|(index, byte)| match index {
            8 | 13 | 18 | 23 => byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
}
