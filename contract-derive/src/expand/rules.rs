//! `Accepts`: the semantic checks, and the values that they reveal.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::generics::{Header, name_lifetimes};
use super::{blame, contract, local, write};
use crate::model::{Body, Check, Code, Data, Field, Model, Origin, Test, Within, binding, holds_option};

struct Expander<'a> {
    model: &'a Model,
    header: &'a Header,
    /// `ctx` is the one local that the user's expressions are meant to see.
    ctx: Ident,
    /// The type of `ctx`.
    context: &'a TokenStream,
    checker: Ident,
    at: Ident,
    shape: TokenStream,
}

pub fn accepts(model: &Model, header: &Header) -> TokenStream {
    let mut lifetimes = Vec::new();
    let (context, parameters) = match &model.context {
        Some(ty) => (name_lifetimes(with_object_lifetime(ty), &mut lifetimes), quote!(#(#lifetimes,)*)),
        None => (quote!(__Context), quote!(__Context: ?__p::Sized,)),
    };
    let ctx = Ident::new(if model.context.is_some() { "ctx" } else { "__context" }, Span::call_site());
    let shape = quote!(<Self as __p::Declared>::SHAPE);
    let expander = Expander {
        model,
        header,
        ctx: ctx.clone(),
        context: &context,
        checker: local("__checker"),
        at: local("__at"),
        shape,
    };
    let (checker, revealed) = (&expander.checker, local("__revealed"));
    let (checks, reveals) = (expander.checks(), expander.reveals(&revealed));
    let check = (!checks.is_empty())
        .then(|| quote!(fn check_rules(&self, #ctx: &#context, #checker: &mut __p::Checker) { #checks }));
    let reveal = (!reveals.is_empty()).then(|| {
        let shape = &expander.shape;
        quote! {
            #[inline]
            fn reveal_choices(#ctx: &#context, #revealed: &mut __p::Revealed) {
                if #revealed.enter(#shape, #ctx) { #reveals #revealed.leave(); }
            }
        }
    });
    header.implement(
        parameters,
        quote!(__p::Accepts<#context>),
        header.accepting(&context),
        quote!(#check #reveal),
    )
}

/// `dyn Trait` alone would mean `'static` in one place and a borrow in another.
fn with_object_lifetime(ty: &Type) -> TokenStream {
    let Type::TraitObject(object) = ty else { return ty.to_token_stream() };
    let has_lifetime = object.bounds.iter().any(|bound| matches!(bound, syn::TypeParamBound::Lifetime(_)));
    if has_lifetime { quote!((#ty)) } else { quote!((#ty + '_)) }
}

fn origin(code: &Code) -> TokenStream {
    let origin = Ident::new(&format!("{:?}", code.origin), Span::call_site());
    quote!(__p::Origin::#origin)
}

fn offer(check: &Check, code: &Code) -> TokenStream {
    let (span, choices) = (blame(check.key.span()), &code.tokens);
    let offer = Ident::new("__offer", Span::mixed_site().located_at(span));
    quote_spanned!(span=> |#offer| { use __p::offering::*; (#choices).offer_to(#offer) })
}

/// The values of a `one_of`, each as JSON.
pub fn revealed_values(check: &Check, code: &Code) -> TokenStream {
    let offer = offer(check, code);
    quote!(__p::choices_as_json::<__p::NoContract>(#offer))
}

impl Expander<'_> {
    fn checks(&self) -> TokenStream {
        let Self { at, shape, .. } = self;
        let place = |index: usize| {
            let index = index as u16;
            quote!(let #at = __p::Place(#shape, #index);)
        };
        let own = self.tests(None, None, &quote!(self));
        let inner = match &self.model.data {
            Data::Struct(body) | Data::Wrapper(body) => self.body(body, None),
            Data::Via { ty, .. } => {
                let converted = write::converted(ty);
                self.apart(self.nested(ty, None, 0, &quote!(&#converted)))
            }
            Data::Enum { variants, .. } => {
                let arms = variants.iter().enumerate().filter_map(|(index, variant)| {
                    let code =
                        [self.body(&variant.body, Some(index)), self.tests(Some(index), None, &quote!(self))];
                    let (pattern, place) = (write::pattern(variant), place(index));
                    code.iter().any(|part| !part.is_empty()).then(|| quote!(#pattern => { #place #(#code)* }))
                });
                let arms: Vec<_> = arms.collect();
                let otherwise = (arms.len() < variants.len()).then(|| quote!(_ => {}));
                if arms.is_empty() { TokenStream::new() } else { quote!(match self { #(#arms)* #otherwise }) }
            }
            Data::Refused => TokenStream::new(),
        };
        if inner.is_empty() && own.is_empty() { inner } else { [place(0), inner, own].into_iter().collect() }
    }

    /// The type and the value of the context that a field is checked with, unless it has none.
    fn context_for(&self, ty: &Type, projection: Option<&Code>) -> Option<(TokenStream, TokenStream)> {
        match projection {
            Some(Code { tokens, .. }) => {
                Some((quote!(_), quote_spanned!(blame(tokens.span())=> __p::Of::<#ty>::context(#tokens))))
            }
            None => (self.model.context.is_some() || self.header.is_on_wire(ty))
                .then(|| (self.context.clone(), self.ctx.to_token_stream())),
        }
    }

    /// Checks all that a value of type `ty` holds.
    fn nested(&self, ty: &Type, projection: Option<&Code>, index: usize, value: &TokenStream) -> TokenStream {
        let (Self { checker, at, .. }, index, span) = (self, index as u16, blame(ty.span()));
        let (context, ctx) = self
            .context_for(ty, projection)
            .unwrap_or_else(|| (quote!(__p::NoContext), quote!(&__p::NoContext)));
        let value = respanned(value, span);
        let call =
            quote_spanned!(span=> __p::With::<#ty, #context>::check(#at, #checker, #index, #value, #ctx););
        let call = match projection {
            Some(code) if code.origin != Origin::Place => self.apart(call),
            _ => call,
        };
        let mark = local("__mark");
        match projection {
            Some(code) if code.reads_self => {
                quote!(let #mark = #checker.mark(); #call #at.guard_words(#checker, #mark);)
            }
            _ => call,
        }
    }

    /// `code` checks a temporary, whose address must not be remembered after it.
    fn apart(&self, code: TokenStream) -> TokenStream {
        let (checker, outer) = (&self.checker, local("__outer"));
        quote!(let #outer = #checker.set_caches_aside(); #code #checker.restore_caches(#outer);)
    }

    fn body(&self, body: &Body, variant: Option<usize>) -> TokenStream {
        let of_field = |(index, field): (usize, &Field)| {
            let member = &field.member;
            let value =
                if variant.is_some() { binding(member).into_token_stream() } else { quote!(&self.#member) };
            let nested = self.nested(&field.ty, field.projection.as_ref(), index, &value);
            let tests = self.tests(variant, Some((index, &field.ty)), &value);
            quote!(#nested #tests)
        };
        body.fields.iter().enumerate().map(of_field).collect()
    }

    /// The checks of one field, or of the whole struct or variant.
    fn tests(
        &self,
        variant: Option<usize>,
        field: Option<(usize, &Type)>,
        value: &TokenStream,
    ) -> TokenStream {
        let checked = |check: &Check| check.field.filter(|_| !matches!(check.test, Test::Rule { .. }));
        let own =
            self.model.checks.iter().enumerate().filter(|(_, check)| {
                check.variant == variant && checked(check) == field.map(|(index, _)| index)
            });
        let test = |(index, check): (usize, &Check)| match field {
            // A function of the user's needs the very type, even where that is no contract.
            Some((_, ty)) if !matches!(check.test, Test::Call { .. }) => {
                let value = quote_spanned!(blame(check.key.span())=> __p::Of::<#ty>::value(#value));
                self.through_containers(index, check, &value)
            }
            _ => self.through_containers(index, check, value),
        };
        own.map(test).collect()
    }

    fn through_containers(&self, index: usize, check: &Check, value: &TokenStream) -> TokenStream {
        let Self { checker, at, .. } = self;
        if check.within.is_empty() {
            return self.test(index, check, value);
        }
        let (span, item, mark) =
            (blame(check.key.span()), local("__item").into_token_stream(), local("__mark"));
        let levels = check.within.iter().enumerate().rev();
        let loops = levels.fold(self.test(index, check, &item), |inner, (level, step)| {
            let container = if level == 0 { value } else { &item };
            let each = if *step == Within::Items {
                quote_spanned!(span=> HasItems::each_item)
            } else {
                quote_spanned!(span=> HasKeys::each_key)
            };
            let container = respanned(container, span);
            quote_spanned!(span=> __p::#each(#container, #checker, |#item, #checker| { #inner });)
        });
        let field = check.field.unwrap_or(0) as u16;
        quote!(let #mark = #checker.mark(); #loops #at.label(#checker, #mark, #field);)
    }

    fn test(&self, index: usize, check: &Check, value: &TokenStream) -> TokenStream {
        let Self { checker, at, ctx, .. } = self;
        let span = blame(check.key.span());
        let value = respanned(value, span);
        match &check.test {
            Test::Rule { conditions, require: Code { tokens: require, .. }, .. } => {
                let test = quote!(if (#require) {} else { #at.broke(#checker, #index) });
                conditions.iter().rev().fold(test, |inner, condition| {
                    let (tokens, lent) = (&condition.tokens, &condition.lent);
                    quote!(if #tokens { #(let #lent = __p::Lent(#lent).get();)* #inner })
                })
            }
            Test::NotBlank => quote_spanned!(span=> #at.not_blank(#checker, #index, #value);),
            Test::Equals(Code { tokens, .. }) => {
                quote_spanned!(span=> #at.equals(#checker, #index, #value, &(#tokens));)
            }
            Test::QuoteOf(code) => {
                let (tokens, origin) = (&code.tokens, origin(code));
                quote_spanned!(span=> #at.quote_of(#checker, #index, #value, &(#tokens), #origin);)
            }
            Test::OneOf(code) => {
                let context = if code.reads_context {
                    quote!(__p::address(#ctx), __p::size(#ctx))
                } else {
                    quote!(0, 0)
                };
                let (own, offer) = (
                    if code.reads_self { quote!(__p::address(self)) } else { quote!(0) },
                    offer(check, code),
                );
                let origin = origin(code);
                quote_spanned!(span=> #at.one_of(#checker, #index, #value, [#context, #own], #origin, #offer);)
            }
            Test::Call { function: Code { tokens: function, reads_self, .. }, infers } => {
                let call = if *infers {
                    quote_spanned!(span=> __p::call(#value, #function))
                } else if self.is_on_option(check) {
                    quote_spanned!(span=> __p::OnOption(#function, #value).run())
                } else {
                    quote_spanned!(span=> (#function)(#value))
                };
                let (error, watch) = (local("__error"), local("__watch"));
                let (start, on_fail) = match check.on_fail_given {
                    true => (None, quote!(__p::OnFail::Repair)),
                    false => (Some(quote!(let #watch = __p::Watch::start();)), quote!(#watch.on_fail())),
                };
                quote_spanned! {span=>
                    #start
                    if let __p::Some(#error) = __p::CheckResult::into_error(#call) {
                        #at.objected(#checker, #index, #on_fail, &#error, #reads_self);
                    }
                }
            }
        }
    }

    fn is_on_option(&self, check: &Check) -> bool {
        let body = self.model.bodies().into_iter().find(|(variant, _)| *variant == check.variant);
        let field = body.zip(check.field).filter(|_| check.within.is_empty());
        field.is_some_and(|((_, body), index)| holds_option(&body.fields[index].ty).is_some())
    }

    fn reveals(&self, revealed: &Ident) -> TokenStream {
        let fields = self.model.bodies().into_iter().flat_map(|(_, body)| &body.fields);
        let mut nested: Vec<_> = fields.map(|field| (&field.ty, field.projection.as_ref())).collect();
        if let Data::Via { ty, .. } = &self.model.data {
            nested.push((ty, None));
        }
        let nested = nested.into_iter().filter_map(|(ty, projection)| {
            if projection.is_some_and(|code| code.reads_self) {
                let ty = contract(ty);
                return Some(quote!(#revealed.depends_on_reply(__p::shape_of::<#ty>());));
            }
            // A field that is checked without a context has only fixed values, which the descriptor holds.
            let (context, ctx) = self.context_for(ty, projection)?;
            Some(quote!(__p::With::<#ty, #context>::reveal(#ctx, #revealed);))
        });
        let own = self.model.checks.iter().enumerate().filter_map(|(index, check)| match &check.test {
            Test::OneOf(code) if check.reveal && code.reads_context => {
                let (values, shape) = (revealed_values(check, code), &self.shape);
                Some(quote!(#revealed.add(#shape, #index, #values);))
            }
            _ => None,
        });
        nested.chain(own).collect()
    }
}

/// Our own tokens, moved to where an error about them should point.
fn respanned(tokens: &TokenStream, to: Span) -> TokenStream {
    let moved = tokens.clone().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(to));
        token
    });
    moved.collect()
}
