//! The attributes that bear on a Rust type's layout.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Meta};

use crate::host::model::alignment;

#[derive(Default)]
pub struct Attributes {
    /// `repr(C)` or `repr(transparent)`.
    pub is_ordered: bool,
    /// The `u32` of an enum's `repr(u32)`.
    pub integer: Option<String>,
    pub packed: Option<u64>,
    /// From `repr(align)`, or from encase's attribute on a field.
    pub align: Option<u64>,
    /// From encase's attribute on a field.
    pub size: Option<u64>,
    pub derives_shader_type: bool,
    /// bytemuck's `Pod`, by which its own bytes are uploaded.
    pub derives_pod: bool,
    pub derives_as_bind_group: bool,
    pub derives_copy: bool,
    /// The `N` of Bevy's `#[uniform(N)]` on a field.
    pub uniform: Option<u64>,
    /// Of a module's file.
    pub path: Option<String>,
    /// Of each `cfg` that is not decided.
    pub conditions: Vec<String>,
    /// `cfg(test)`: it is no part of the program.
    pub is_for_tests: bool,
    /// A `cfg_attr` holds a `repr` or a `path`, or an alignment is no plain power of two.
    pub is_undecided: bool,
}

/// Each word of a list such as `C, align(16)`, with what its brackets hold.
fn words(tokens: TokenStream) -> Vec<(String, Option<TokenStream>)> {
    let mut words: Vec<(String, Option<TokenStream>)> = Vec::new();
    for token in tokens {
        match (token, words.last_mut()) {
            (TokenTree::Ident(word), _) => words.push((word.to_string(), None)),
            (TokenTree::Group(group), Some((_, arguments))) => *arguments = Some(group.stream()),
            _ => {}
        }
    }
    words
}

fn number(tokens: Option<TokenStream>) -> Option<u64> {
    syn::parse2::<syn::LitInt>(tokens?).ok()?.base10_parse().ok()
}

impl Attributes {
    pub fn of(attributes: &[Attribute]) -> Self {
        let mut found = Self::default();
        for attribute in attributes {
            if let Meta::List(list) = &attribute.meta
                && let Some(name) = list.path.get_ident()
            {
                found.add(&name.to_string(), list.tokens.clone());
            } else if let Meta::NameValue(pair) = &attribute.meta
                && pair.path.is_ident("path")
                && let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(path), .. }) = &pair.value
            {
                found.path = Some(path.value());
            }
        }
        found
    }

    pub fn is_conditional(&self) -> bool {
        !self.conditions.is_empty()
    }

    fn alignment(&mut self, tokens: Option<TokenStream>) -> Option<u64> {
        let align = number(tokens).and_then(|number| alignment(number.into()));
        self.is_undecided |= align.is_none();
        align
    }

    fn add(&mut self, name: &str, tokens: TokenStream) {
        match name {
            "cfg" => match tokens.to_string().replace(' ', "").as_str() {
                "test" => self.is_for_tests = true,
                "not(test)" => {}
                condition => self.conditions.push(condition.into()),
            },
            "derive" => {
                let derived = words(tokens);
                let has = |name: &str| derived.iter().any(|(word, _)| word == name);
                self.derives_shader_type |= has("ShaderType");
                self.derives_copy |= has("Copy");
                self.derives_pod |= has("Pod");
                self.derives_as_bind_group |= has("AsBindGroup");
            }
            "uniform" => self.uniform = tokens.into_iter().next().and_then(|binding| binding.to_string().parse().ok()),
            "align" => self.align = self.align.max(self.alignment(Some(tokens))),
            "size" => self.size = number(Some(tokens)),
            "repr" | "shader" | "cfg_attr" => {
                for (word, arguments) in words(tokens) {
                    match (name, word.as_str(), arguments) {
                        ("cfg_attr", "repr" | "path", _) => self.is_undecided = true,
                        (_, "derive" | "shader" | "align" | "size", Some(arguments)) => self.add(&word, arguments),
                        ("repr", "C" | "transparent", _) => self.is_ordered = true,
                        ("repr", "packed", None) => self.packed = Some(1),
                        ("repr", "packed", arguments) => self.packed = self.alignment(arguments),
                        ("repr", _, _) => self.integer = Some(word),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}
