//! Numbers and tables, as people read them.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use crate::failure::escape_controls;
use crate::metrics::{Rate, cut};

/// `1,234`.
pub(super) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 run`, `2 runs`, `2 replies`.
pub(super) fn count(number: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ies", grouped(number)),
        None => format!("{} {noun}s", grouped(number)),
    }
}

/// `8 / 10`.
pub(super) fn fraction(rate: Rate) -> String {
    format!("{} / {}", grouped(rate.count()), grouped(rate.of()))
}

/// `49.0–94.3%`, or nothing for a rate of nothing.
pub(super) fn interval(rate: Rate) -> String {
    rate.interval()
        .map(|ends| format!("{:.1}–{:.1}%", ends.start() * 100.0, ends.end() * 100.0))
        .unwrap_or_default()
}

pub(super) fn time(time: Duration) -> String {
    match time.as_millis() {
        ms @ 0..1000 => format!("{ms} ms"),
        1000..10_000 => format!("{:.2} s", time.as_secs_f64()),
        _ => format!("{:.1} s", time.as_secs_f64()),
    }
}

/// Two decimals, or as many more as three significant digits take: an output often costs a fraction of a cent.
pub(super) fn amount(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).clamp(2.0, 12.0) as usize } else { 2 };
    format!("{value:.decimals$}")
}

pub(super) fn or_nothing(figure: Option<String>) -> String {
    figure.unwrap_or_else(|| "n/a".into())
}

/// The start of `text`, with an ellipsis where there is more.
pub(super) fn excerpt(text: &str, bytes: usize) -> String {
    format!("{}{}", cut(text, bytes), if text.len() > bytes { "…" } else { "" })
}

/// Aligned columns, one for each letter of `sides` (`l` or `r`). Control characters are escaped.
pub(super) fn table(sides: &str, rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; sides.len()];
    for row in rows {
        widths
            .iter_mut()
            .zip(row)
            .for_each(|(width, cell)| *width = escape_controls(cell).width().max(*width));
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(sides.chars()).map(|((cell, width), side)| {
            let cell = escape_controls(cell);
            let gap = " ".repeat(width - cell.width());
            if side == 'r' { format!("{gap}{cell}") } else { format!("{cell}{gap}") }
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// One row of a [`table`], from anything that has `Display`.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;

/// JSON that stays text in a terminal, and means the same: serde escapes only the C0 controls.
pub(super) fn terminal_json(json: &str) -> String {
    let mut out = String::with_capacity(json.len() + 1);
    for character in json.trim_end().chars() {
        if character >= '\x7f' && escape_controls(character.encode_utf8(&mut [0; 4])).starts_with('\\') {
            out.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            out.push(character);
        }
    }
    out + "\n"
}

pub(super) fn role_name(role: crate::Role) -> String {
    format!("{role:?}").to_lowercase()
}
