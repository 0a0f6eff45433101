//! Strings, and the standard types that are written as one.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::{leaf, parsed_type, text_abilities};
use crate::encode::{Reflect, View};
use crate::shape::{Constraint, Format, Shape};

impl Reflect for str {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Text(self)
    }
}
text_abilities!([] str);

impl Reflect for String {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Text(self)
    }
}
text_abilities!([] String);

impl Reflect for Cow<'_, str> {
    #[inline]
    fn view(&self) -> View<'_> {
        View::Text(self)
    }
}
text_abilities!([] Cow<'_, str>);

leaf!(String, Shape::Text(&[]), |decoder, constraints| decoder.string(constraints));
leaf!(Box<str>, Shape::Text(&[]), |decoder, constraints| decoder.string(constraints).map(Into::into));
leaf!(Rc<str>, Shape::Text(&[]), |decoder, constraints| decoder.string(constraints).map(Into::into));
leaf!(Arc<str>, Shape::Text(&[]), |decoder, constraints| decoder.string(constraints).map(Into::into));
leaf!(Cow<'static, str>, Shape::Text(&[]), |decoder, constraints| String::decode(decoder, constraints)
    .map(Cow::Owned));

parsed_type!(char, &[Constraint::Len(1, 1)], str::parse::<char>, |value| value.to_string());

parsed_type!(IpAddr, &[Constraint::Format(Format::Ip)], str::parse::<IpAddr>, |value| value.to_string());
parsed_type!(Ipv4Addr, &[Constraint::Format(Format::Ipv4)], str::parse::<Ipv4Addr>, |value| value
    .to_string());
parsed_type!(Ipv6Addr, &[Constraint::Format(Format::Ipv6)], str::parse::<Ipv6Addr>, |value| value
    .to_string());

leaf!(PathBuf, Shape::Text(&[]), |decoder, constraints| decoder.string(constraints).map(Into::into));
text_abilities!([] PathBuf);

impl Reflect for PathBuf {
    fn view(&self) -> View<'_> {
        // A path that is not Unicode has no JSON form, as NaN has none, and is refused in the same way.
        self.to_str().map_or(View::F64(f64::NAN), View::Text)
    }
}
