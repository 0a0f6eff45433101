//! A contract in one dialect, with all that was learnt on the way.

use serde_json::Value;

use super::definitions::local_reference;
use super::generator::{Generator, Result, Root};
use super::recursion::check_recursion;
use super::{Report, Size};
use crate::dialect::{Dialect, References};
use crate::semantic::Revealed;
use crate::shape::Layout;

#[derive(Clone, Debug)]
pub(crate) struct Lowering {
    pub schema: Value,
    pub layout: Layout,
    pub report: Report,
    pub size: Size,
}

impl Lowering {
    pub fn new(root: Root, dialect: &Dialect, revealed: &Revealed) -> Result<Self> {
        let attempt = |hoists| {
            let mut generator = Generator::new(dialect, Some(revealed), &local_reference);
            generator.definitions.hoists = hoists;
            let mut schema = generator.root(root)?;
            let Generator { definitions, layout, mut report, .. } = generator;
            report.drop_repeats();
            let (schemas, places) = definitions.finish();
            if dialect.references == References::OptionalCycles {
                check_recursion(&schemas, &places)?;
            }
            let size = Size::of(&schema, layout, &schemas, &places);
            schema.extend((!schemas.is_empty()).then(|| ("$defs".into(), schemas.into())));
            Ok(Self { schema: schema.into(), layout, report, size })
        };
        // Depth and properties are counted for each definition apart.
        let inlined = attempt(false)?;
        if inlined.size.is_too_large_in_one_piece(dialect) && dialect.references != References::None {
            attempt(true)
        } else {
            Ok(inlined)
        }
    }
}
