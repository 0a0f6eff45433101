//! `Accepts`: the semantic checks, and the values that they reveal.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::generics::{Header, name_lifetimes};
use super::{blame, contract, local, write};
use crate::model::{Body, Callee, Check, Code, Data, Field, Model, Origin, Test, Within, binding};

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

/// A field's own context. It is spelt alike wherever it is used, so that a wrong one gives one error.
fn projected(ty: &Type, Code { tokens, .. }: &Code) -> TokenStream {
    quote_spanned!(blame(tokens.span())=> __p::Of::<#ty>::project(#tokens))
}

fn origin(code: &Code) -> TokenStream {
    let origin = Ident::new(&format!("{:?}", code.origin), Span::call_site());
    quote!(__p::Origin::#origin)
}

fn offer(check: &Check, code: &Code) -> TokenStream {
    let (span, choices) = (blame(check.key.span()), &code.tokens);
    let offer = Ident::new("__offer", Span::mixed_site().located_at(span));
    let held = Ident::new("__held", Span::mixed_site().located_at(span));
    let call = match code.origin {
        Origin::Borrower => {
            quote_spanned!(span=> match #choices { #held => { #offer.lent_by(&#held); #held.offer_to(#offer) } })
        }
        Origin::Place | Origin::Computed => quote_spanned!(span=> (#choices).offer_to(#offer)),
    };
    quote_spanned!(span=> &|#offer| { use __p::offering::*; #call })
}

/// The values of a `one_of`, each as JSON and as the field would write it.
pub fn revealed_values(model: &Model, check: &Check, code: &Code) -> TokenStream {
    let body = model.bodies().into_iter().find(|(variant, _)| *variant == check.variant);
    let field = body.zip(check.field).map(|((_, body), index)| &body.fields[index].ty);
    let ty = field.map_or_else(|| quote!(Self), ToTokens::to_token_stream);
    let ability = check.within.iter().rev().fold(quote!(__p::Compare<__p::Text>), |inner, step| match step {
        Within::Items => quote!(__p::Each<#inner>),
        Within::Keys => quote!(__p::Keys<#inner>),
    });
    let offer = offer(check, code);
    quote!(__p::choices_as_json::<__p::NoContract>(__p::With::<#ty, #ability>::LEAF, #offer))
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

    /// Whether a field without a projection is checked with the type's own context, and not with none.
    fn shares_context(&self, ty: &Type) -> bool {
        self.model.context.is_some() || self.header.is_on_wire(ty)
    }

    /// Checks all that a value of type `ty` holds.
    fn nested(&self, ty: &Type, projection: Option<&Code>, index: usize, value: &TokenStream) -> TokenStream {
        let (Self { checker, at, .. }, index, span) = (self, index as u16, blame(ty.span()));
        let value = respanned(value, span);
        let Some(code) = projection else {
            let (context, ctx) = match self.shares_context(ty) {
                true => (self.context.clone(), self.ctx.to_token_stream()),
                false => (quote!(__p::NoContext), quote!(&__p::NoContext)),
            };
            return quote_spanned!(span=> __p::With::<#ty, #context>::check(#at, #checker, #index, #value, #ctx););
        };
        let (projected, mark) = (projected(ty, code), local("__mark"));
        let call = quote!(#projected.check(#at, #checker, #index, #value););
        let call = if code.points_at_place { call } else { self.apart(call) };
        if code.reads_self {
            quote!(let #mark = #checker.mark(); #call #at.guard_words(#checker, #mark);)
        } else {
            call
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
        let checked = |check: &Check| check.field.filter(|_| !matches!(check.test, Test::Rule(..)));
        let own =
            self.model.checks.iter().enumerate().filter(|(_, check)| {
                check.variant == variant && checked(check) == field.map(|(index, _)| index)
            });
        let test = |(index, check): (usize, &Check)| match field {
            // A function of the user's needs the very type, even where that is no contract.
            Some((_, ty)) if !matches!(check.test, Test::Call(..)) => {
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
            Test::Rule(conditions, require) => {
                let require = &require.tokens;
                let test = quote!(if #require {} else { #at.broke(#checker, #index) });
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
                let address = |is_read: bool, of: TokenStream| {
                    if is_read { quote!(__p::Address::of(#of)) } else { quote!(__p::Address::NONE) }
                };
                let inputs =
                    [address(code.reads_context, quote!(#ctx)), address(code.reads_self, quote!(self))];
                let inputs =
                    if code.is_repeatable { quote!(__p::Some([#(#inputs),*])) } else { quote!(__p::None) };
                let (origin, offer) = (origin(code), offer(check, code));
                quote_spanned!(span=> #at.one_of(#checker, #index, #value, #inputs, #origin, #offer);)
            }
            Test::Call(function, callee) => self.call(index, check, function, *callee, &value),
        }
    }

    fn call(
        &self,
        index: usize,
        check: &Check,
        function: &Code,
        callee: Callee,
        value: &TokenStream,
    ) -> TokenStream {
        let (Self { checker, at, .. }, span) = (self, blame(check.key.span()));
        let Code { tokens: function, reads_self, .. } = function;
        let [named, inner] =
            ["__function", "__inner"].map(|name| Ident::new(name, Span::mixed_site().located_at(span)));
        let (error, watch) = (local("__error"), local("__watch"));
        let (start, on_fail) = match check.on_fail_given {
            true => (None, quote!(__p::OnFail::Repair)),
            false => (Some(quote!(let #watch = __p::Watch::start();)), quote!(#watch.on_fail())),
        };
        let test = |call: TokenStream| {
            quote_spanned! {span=>
                #start
                if let __p::Some(#error) = __p::CheckResult::into_error(#call) {
                    #at.objected(#checker, #index, #on_fail, &#error, #reads_self);
                }
            }
        };
        // An `optional` field may have two `Option`s.
        let if_present = |taker: TokenStream, test: TokenStream| quote_spanned!(span=> if let __p::Some(#inner) = __p::Argument(&#taker, __p::Some(#value)).open().open().1 { #test });
        match (callee, check.field) {
            (Callee::Typed, None) => test(quote_spanned!(span=> (#function)(#value))),
            (Callee::Typed, Some(_)) => {
                let test = if_present(quote!(#named), test(quote_spanned!(span=> #named(#inner))));
                quote!(let #named = #function; #test)
            }
            (Callee::ReadyMade, Some(_)) => {
                if_present(quote!(()), test(quote_spanned!(span=> __p::call(#inner, #function))))
            }
            _ => test(quote_spanned!(span=> __p::call(#value, #function))),
        }
    }

    fn reveals(&self, revealed: &Ident) -> TokenStream {
        let fields = self.model.bodies().into_iter().flat_map(|(_, body)| &body.fields);
        let mut nested: Vec<_> = fields.map(|field| (&field.ty, field.projection.as_ref())).collect();
        if let Data::Via { ty, .. } = &self.model.data {
            nested.push((ty, None));
        }
        let Self { context, ctx, .. } = self;
        let nested = nested.into_iter().filter_map(|(ty, projection)| match projection {
            Some(code) if code.reads_self => {
                let ty = contract(ty);
                Some(quote!(#revealed.depends_on_reply(__p::shape_of::<#ty>());))
            }
            Some(code) => {
                let projected = projected(ty, code);
                Some(quote!(#projected.reveal(#revealed);))
            }
            // A field that is checked without a context has only fixed values, which the descriptor holds.
            None => {
                self.shares_context(ty).then(|| quote!(__p::With::<#ty, #context>::reveal(#ctx, #revealed);))
            }
        });
        let own = self.model.checks.iter().enumerate().filter_map(|(index, check)| match &check.test {
            Test::OneOf(code) if check.reveal && code.reads_context => {
                let (values, shape) = (revealed_values(self.model, check, code), &self.shape);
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
