use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields};

pub fn expand(item: &DeriveInput) -> TokenStream {
    let name = &item.ident;
    let shapes: Vec<(TokenStream, &Fields)> = match &item.data {
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => {
            let shape = |variant: &syn::Variant| {
                let name = &variant.ident;
                quote!(Self::#name)
            };
            data.variants.iter().map(|variant| (shape(variant), &variant.fields)).collect()
        }
        Data::Union(_) => return quote!(compile_error!("a union cannot be traced");),
    };

    let mut types = Vec::new();
    let mut arms = Vec::new();
    for (path, fields) in shapes {
        let traced: Vec<_> = fields
            .members()
            .zip(fields)
            .filter(|(_, field)| !field.attrs.iter().any(|attribute| attribute.path().is_ident("untraced")))
            .collect();
        types.extend(traced.iter().map(|(_, field)| &field.ty));
        let members = traced.iter().map(|(member, _)| member);
        let bindings: Vec<_> = (0..traced.len()).map(|index| format_ident!("field{index}")).collect();
        arms.push((quote!(#path { #(#members: #bindings,)* .. }), bindings));
    }
    let on_fields = |method: TokenStream, extra: TokenStream| {
        let arms = arms
            .iter()
            .map(|(pattern, fields)| quote!(#pattern => { #(::fuelbox_runtime::Trace::#method(#fields #extra);)* }));
        quote!(match self { #(#arms)* })
    };
    let trace = on_fields(quote!(trace), quote!(, tracer));
    let clear = on_fields(quote!(break_cycles), quote!());
    let unlink = on_fields(quote!(unlink), quote!());
    let (generics, arguments, bounds) = item.generics.split_for_impl();
    quote! {
        impl #generics ::fuelbox_runtime::Trace for #name #arguments #bounds {
            const HOLDS_VALUES: bool = false #(|| <#types as ::fuelbox_runtime::Trace>::HOLDS_VALUES)*;
            fn trace(&self, tracer: &mut ::fuelbox_runtime::Tracer<'_>) { let _ = &tracer; #trace }
            fn break_cycles(&self) { #clear }
            fn unlink(&mut self) { #unlink }
        }
    }
}
