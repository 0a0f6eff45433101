//! Writing values. A type shows what it holds through [`Reflect`]; all the writers read that one view.

mod identity;
mod serialize;
mod view;
mod writer;

pub(crate) use identity::{first_repeat, identity, identity_up_to, same_value};
pub use serialize::serialize;
use view::with_lent;
pub use view::{Entries, Items, Reflect, View, present};
pub(crate) use view::{role_of, with_view};
pub(crate) use writer::{to_json, to_text};
