//! Strings in each format, with the rare forms that its grammar allows.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::Generator;
use crate::shape::Format;

impl Generator {
    /// A string that is likely to have `format`, and `length` characters where the format has room for that.
    pub(super) fn formatted(&mut self, format: Format, length: usize) -> String {
        match format {
            Format::Date => self.date(),
            Format::Time => self.time(),
            Format::DateTime => format!("{}{}{}", self.date(), self.pick(&['T', 'T', 't']), self.time()),
            Format::Duration => {
                let form = self.pick(&[
                    "P#W", "P#Y", "P#D", "P#Y#M#D", "P#M#DT#H", "PT#H#M#S", "PT#M", "PT#S", "P#YT#M#S",
                ]);
                let mut count = || {
                    format!(
                        "{:01$}",
                        self.rng.u64(..) >> self.pick(&[0, 52, 58, 61, 63, 63]),
                        self.rng.usize(1..3)
                    )
                };
                form.chars().map(|mark| if mark == '#' { count() } else { mark.to_string() }).collect()
            }
            Format::Email if self.one_in(8) => self
                .pick(&[r#""a b"@c.d"#, r#""\"@"@c"#, "a@[192.0.2.1]", "a+b/c@[IPv6:::1]", "o'b.c@d"])
                .to_owned(),
            Format::Email => {
                let local = self.rng.usize(1..=length.saturating_sub(2).clamp(1, 64));
                format!("{}@{}", self.word(local), self.host(length.saturating_sub(local + 1)))
            }
            Format::Hostname if self.one_in(8) => {
                self.pick(&["xn--bcher-kva.example", "xn--ll-0ea", "a--b.c", "xn--vek778f.jp"]).to_owned()
            }
            Format::Hostname => self.host(length),
            Format::Ipv4 => Ipv4Addr::from(self.rng.u32(..) >> self.pick(&[0, 0, 12, 31])).to_string(),
            Format::Ipv6 if self.one_in(8) => {
                self.pick(&["::", "::ffff:192.0.2.1", "2001:0DB8:0:0:0:0:0:1", "1:2:3:4:5:6:7::"]).to_owned()
            }
            Format::Ipv6 => Ipv6Addr::from(self.rng.u128(..) >> self.pick(&[0, 40, 112])).to_string(),
            Format::Ip => {
                let version = self.pick(&[Format::Ipv4, Format::Ipv6]);
                self.formatted(version, length)
            }
            Format::Uri => {
                let start = self.pick(&[
                    "a:",
                    "urn:isbn:",
                    "mailto:a@",
                    "https://example.com/",
                    "https://example.com/a/../",
                    "HTTP://Example.com:80/?q=%20&",
                    "http://u:p@[2001:db8::1]:8080/#",
                    "file:///",
                    "http://192.0.2.1/a'(b);",
                    "x+y://[v1.a]/",
                ]);
                start.to_owned() + &self.word(length.saturating_sub(start.len()))
            }
            Format::Uuid => {
                let uuid = [8, 4, 4, 4, 12]
                    .map(|count| (0..count).map(|_| self.rng.digit(16)).collect::<String>())
                    .join("-");
                if self.one_in(4) { uuid.to_uppercase() } else { uuid }
            }
        }
    }

    fn word(&mut self, length: usize) -> String {
        (0..length).map(|_| self.rng.alphanumeric()).collect()
    }

    fn host(&mut self, length: usize) -> String {
        let mut host = self.word(length.max(1));
        let gap = self.pick(&[4, 9, 64]);
        for at in (gap - 1..length.saturating_sub(1)).step_by(gap) {
            host.replace_range(at..=at, ".");
        }
        host
    }

    fn date(&mut self) -> String {
        if self.one_in(6) {
            return self
                .pick(&["0000-01-01", "9999-12-31", "2000-02-29", "2024-02-29", "1969-12-31"])
                .to_owned();
        }
        format!("{}-{:02}-{:02}", self.rng.u16(1900..2100), self.rng.u8(1..=12), self.rng.u8(1..=31))
    }

    fn time(&mut self) -> String {
        if self.one_in(12) {
            return self
                .pick(&["23:59:60Z", "15:59:60.5-08:00", "00:00:00+23:59", "23:59:59-23:59"])
                .to_owned();
        }
        let fraction = self.pick(&["", "", "", ".5", ".120", ".123456789", ".1000000000000", ".0000000001"]);
        let zone = self.pick(&["Z", "Z", "z", "+00:00", "-00:00", "+05:45", "-08:00"]);
        format!("{:02}:{:02}:{:02}{fraction}{zone}", self.rng.u8(..24), self.rng.u8(..60), self.rng.u8(..60))
    }
}
