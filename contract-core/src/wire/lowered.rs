//! A contract in one dialect.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::Value;

use super::spelling::as_under_a_grammar;
use crate::decode::{Declared, Input, read};
use crate::dialect::Dialect;
use crate::encode::to_text;
use crate::failure::{Failure, Subject};
use crate::json::Limits;
use crate::schema::{Lowering, Report, Root, Unsupported, prompt};
use crate::semantic::{Accepts, ContextOf, NoContext, Revealed};
use crate::valid::{Unchecked, Valid};

/// A contract in one [`Dialect`]: its schema, and the two ways between values and text in that form.
///
/// Violations point into the text as it was written, so under a wrapped root their paths begin `$.result`.
pub struct Lowered<T> {
    lowering: Lowering,
    /// What it was made from. The prompt is written only if it is asked for.
    source: Arc<(Dialect, Revealed)>,
    limits: Limits,
    contract: PhantomData<fn() -> T>,
}

impl Dialect {
    /// A contract in this dialect, where there is no provider, as for an MCP tool.
    ///
    /// ```
    /// use contract_core::{Contract, Dialect};
    ///
    /// let output = Dialect::mcp().lower::<Vec<String>>()?;
    /// assert_eq!(output.schema()["type"], "object");
    /// assert_eq!(output.encode(&vec!["a".into()])?, r#"{"result":["a"]}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lower<T: Declared>(&self) -> Result<Lowered<T>, Unsupported> {
        Lowered::new(self.clone(), Revealed::default())
    }

    /// As [`lower`](Self::lower), with the values that `reveal` takes from the context.
    pub fn lower_with<T: Declared>(
        &self,
        ctx: &(impl ContextOf<T> + ?Sized),
    ) -> Result<Lowered<T>, Unsupported> {
        Lowered::new(self.clone(), super::revealed_by(ctx))
    }
}

impl<T: Declared> Lowered<T> {
    pub(super) fn new(dialect: Dialect, revealed: Revealed) -> Result<Self, Unsupported> {
        let mut lowering = Lowering::new(Root::Whole(T::SHAPE), &dialect, &revealed)?;
        lowering.size.check(&dialect)?;
        lowering.size.warn_of_complexity(&dialect, &mut lowering.report);
        Ok(Self {
            lowering,
            source: Arc::new((dialect, revealed)),
            limits: Limits::new(),
            contract: PhantomData,
        })
    }

    pub(super) fn warn(&mut self, warning: &str) {
        self.lowering.report.warn(warning.to_owned());
    }

    pub(crate) fn subject(&self) -> Subject {
        Subject::of::<T>(self.lowering.layout)
    }

    /// Reads text under these limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The schema to send.
    pub fn schema(&self) -> &Value {
        &self.lowering.schema
    }

    /// For each constraint and rule, whether the provider enforces it, is only told of it, or leaves it to us.
    pub fn report(&self) -> &Report {
        &self.lowering.report
    }

    /// The contract as compact text for a prompt, for a server that does not show the schema to the model.
    pub fn prompt(&self) -> String {
        let (dialect, revealed) = &*self.source;
        // A prompt's dialect refuses nothing that the one it is made from has taken.
        prompt(Root::Whole(T::SHAPE), dialect, revealed).unwrap_or_else(|_| self.schema().to_string())
    }

    /// The text that a model would write for `value`, as for an example in a prompt or a mock reply.
    ///
    /// It fails where the value does not fit the schema. Its rules are not checked.
    pub fn encode(&self, value: &T) -> Result<String, Failure> {
        let text = to_text(value, self.lowering.layout, &self.limits);
        let text = if self.source.0.constrains { as_under_a_grammar(&text) } else { text };
        read::<T>(&text, self.lowering.layout, &self.limits).map(|_| text).map_err(Failure::without_spans)
    }

    /// Puts a text through the parse, schema and semantic gates, for a contract that needs no context.
    pub fn decode(&self, text: impl Input) -> Result<Valid<T>, Failure>
    where
        T: Accepts<NoContext>,
    {
        self.decode_with(text, &NoContext)
    }

    /// Puts a text through the parse, schema and semantic gates.
    pub fn decode_with<C: ?Sized>(&self, text: impl Input, ctx: &C) -> Result<Valid<T>, Failure>
    where
        T: Accepts<C>,
    {
        Valid::read(&text, ctx, self.lowering.layout, &self.limits)
    }

    /// Puts a text through the parse and schema gates only.
    pub fn decode_unchecked(&self, text: impl Input) -> Result<Unchecked<T>, Failure> {
        Unchecked::read(&text, self.lowering.layout, &self.limits)
    }

    /// A reply's text with all that is [sensitive](crate::Sensitive) hidden, or `None` where nothing is.
    pub fn mask(&self, text: &str) -> Option<String> {
        self.subject().masked(text)
    }
}

impl<T> Clone for Lowered<T> {
    fn clone(&self) -> Self {
        Self { lowering: self.lowering.clone(), source: self.source.clone(), ..*self }
    }
}

/// The schema is left out, since it may hold revealed values.
impl<T> fmt::Debug for Lowered<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lowered")
            .field("contract", &std::any::type_name::<T>())
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
