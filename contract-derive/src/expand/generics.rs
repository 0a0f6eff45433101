//! The header of each impl. Bounds go on type parameters and never on field types, so recursion works.

use proc_macro2::{Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Lifetime, Type};

use super::inner_type;
use crate::model::{Data, Model};

pub struct Header {
    lifetimes: TokenStream,
    parameters: TokenStream,
    self_type: TokenStream,
    bounds: TokenStream,
    /// The type parameters that stand on the wire.
    pub on_wire: Vec<Ident>,
    /// Those of them that are handed the type's own context.
    sharing_context: Vec<Ident>,
    pub is_generic: bool,
}

/// Whether `tokens` use the parameter itself, and not only an associated type of it.
fn uses(tokens: TokenStream, parameter: &Ident) -> bool {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let projects = |next: &TokenTree| {
            matches!(next, TokenTree::Punct(p) if p.as_char() == ':') || next.to_string() == "as"
        };
        match token {
            TokenTree::Ident(name) if name == *parameter && !tokens.peek().is_some_and(projects) => {
                return true;
            }
            TokenTree::Group(group) if uses(group.stream(), parameter) => return true,
            _ => {}
        }
    }
    false
}

impl Header {
    pub fn new(model: &Model) -> Self {
        let fields = model.bodies().into_iter().flat_map(|(_, body)| &body.fields);
        let mut types: Vec<_> = fields.map(|field| (&field.ty, field.projection.is_none())).collect();
        types.extend(
            inner_type(model).filter(|_| matches!(model.data, Data::Via { .. })).map(|ty| (ty, true)),
        );
        let all: Vec<_> = model.generics.type_params().map(|parameter| &parameter.ident).collect();
        let used = |only_sharing: bool| -> Vec<Ident> {
            let is_used = |name: &&&Ident| {
                types
                    .iter()
                    .any(|(ty, shares)| (*shares || !only_sharing) && uses(ty.to_token_stream(), name))
            };
            all.iter().filter(is_used).map(|name| (*name).clone()).collect()
        };
        let on_wire = used(false);

        let (mut lifetimes, mut parameters) = (TokenStream::new(), TokenStream::new());
        for parameter in &model.generics.params {
            match parameter {
                GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                    lifetimes.extend(quote!(#lifetime: 'static,))
                }
                GenericParam::Type(syn::TypeParam { ident, bounds, .. }) => {
                    parameters.extend(quote!(#ident: #bounds,))
                }
                GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
                    parameters.extend(quote!(const #ident: #ty,))
                }
            }
        }
        let (ident, (_, arguments, written)) = (&model.ident, model.generics.split_for_impl());
        let written = written.iter().flat_map(|clause| &clause.predicates);
        Self {
            lifetimes,
            parameters,
            self_type: quote!(#ident #arguments),
            bounds: quote!(#(#written,)* #(#all: 'static,)* #(#on_wire: __p::Declared,)*),
            on_wire,
            sharing_context: used(true),
            is_generic: !model.generics.params.is_empty(),
        }
    }

    /// `parameters` and `bounds` are added to the type's own, and each ends in a comma. Lifetimes come first.
    pub fn implement(
        &self,
        parameters: TokenStream,
        name: TokenStream,
        bounds: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let Self { lifetimes, parameters: own, self_type, bounds: own_bounds, .. } = self;
        let clause =
            (!bounds.is_empty() || !own_bounds.is_empty()).then(|| quote!(where #own_bounds #bounds));
        quote! {
            #[automatically_derived]
            impl<#lifetimes #parameters #own> #name for #self_type #clause { #items }
        }
    }

    /// Bounds under which the type's parameters accept `context`.
    pub fn accepting(&self, context: &TokenStream) -> TokenStream {
        let parameters = &self.sharing_context;
        quote!(#(#parameters: __p::Accepts<#context>,)*)
    }

    pub fn is_on_wire(&self, ty: &Type) -> bool {
        self.on_wire.iter().any(|parameter| uses(ty.to_token_stream(), parameter))
    }
}

/// The context type with a name for each lifetime in it, and those names.
pub fn name_lifetimes(tokens: TokenStream, names: &mut Vec<Lifetime>) -> TokenStream {
    let (mut out, mut tokens) = (TokenStream::new(), tokens.into_iter().peekable());
    while let Some(token) = tokens.next() {
        let is_quote = |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == '\'' && p.spacing() == Spacing::Joint);
        let written = match &token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), name_lifetimes(group.stream(), names)).to_tokens(&mut out);
                continue;
            }
            _ if is_quote(&token) => tokens.next().map(|name| name.to_string()),
            TokenTree::Punct(p) if p.as_char() == '&' && !tokens.peek().is_some_and(is_quote) => {
                token.to_tokens(&mut out);
                None
            }
            _ => {
                token.to_tokens(&mut out);
                continue;
            }
        };
        let name = written.filter(|name| name != "_").unwrap_or_else(|| format!("__context{}", names.len()));
        let lifetime = Lifetime::new(&format!("'{name}"), Span::call_site());
        lifetime.to_tokens(&mut out);
        if name != "static" && names.iter().all(|known| known.ident != name) {
            names.push(lifetime);
        }
    }
    out
}
