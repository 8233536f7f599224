//! Lays out a struct, a class or a union.

use std::sync::Arc;

use tree_sitter::Node;

use super::expansion::Pack;
use super::types::{Declared, declarators};
use super::{Reader, children, first_error};
use crate::base::db::Location;
use crate::host::model::{Form, Known, Member, Packer, Record, Representation, Type, Unknown, alignment};

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub align: Option<u64>,
    pub is_packed: bool,
}

/// A struct whose members are being read.
struct Open<'a> {
    name: &'a str,
    is_packed: bool,
    has_empty_base: bool,
    packer: Packer,
    members: Vec<Member>,
    /// What makes the place of every member unknown.
    obstacle: Option<Arc<Unknown>>,
}

/// Macros are written in capitals, or begin with underscores.
fn mentions_macro(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.any(|word| {
        let is_shouted = word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase) && word.len() > 3;
        is_shouted || word.starts_with("__") || word.starts_with("_A") || word.starts_with("_P")
    })
}

impl<'a> Reader<'a> {
    pub(super) fn record(&mut self, node: Node<'_>, body: Node<'_>, aliases: &[&str]) -> Known<Type> {
        let own_name = node.child_by_field_name("name");
        let name = own_name.map_or("", |name| self.source(name).rsplit("::").next().unwrap_or_default());
        let attributes = self.attributes(node);
        let mut open = Open {
            name,
            is_packed: attributes.as_ref().is_ok_and(|attributes| attributes.is_packed),
            has_empty_base: false,
            packer: Packer::new(),
            members: Vec::new(),
            obstacle: self.unreadable(node).or(attributes.clone().err()),
        };
        for clause in children(node).into_iter().filter(|child| child.kind() == "base_class_clause") {
            self.inherit(&mut open, clause);
        }
        let scope = if name.is_empty() { node.start_byte().to_string() } else { name.into() };
        self.within(&scope, |this| children(body).into_iter().for_each(|child| this.member(&mut open, child)));

        let Open { packer, mut members, obstacle, .. } = open;
        let least_align = attributes.ok().and_then(|attributes| attributes.align).unwrap_or(1);
        // An empty struct takes a byte in C++.
        let mut extent = packer.finish(least_align).map(|(size, align)| (size.max(align), align));
        if let Some(obstacle) = obstacle {
            members.iter_mut().for_each(|member| member.placed = Err(obstacle.clone()));
            extent = Err(obstacle);
        }
        if node.kind() == "union_specifier" {
            let (_, align) = extent?;
            let sizes = members.iter().flat_map(|member| &member.placed).map(|(_, ty)| ty.size);
            return Ok(Type { size: sizes.max().unwrap_or(1), align, form: Form::Opaque }.aligned(align));
        }
        let names = own_name.map(|_| name).into_iter().chain(aliases.iter().copied()).map(String::from).collect();
        let start = self.place(node.child(0).unwrap_or(node));
        let place = own_name.map_or(start, |name| self.place(name));
        let scope = self.scope.iter().filter(|name| name.parse::<usize>().is_err()).cloned().collect();
        let has_base = children(node).iter().any(|child| child.kind() == "base_class_clause");
        let first = members.first().and_then(|first| first.placed.as_ref().ok());
        if has_base || first.is_none_or(|(_, ty)| self.may_start_empty(ty)) {
            self.starting_empty.insert(place);
        }
        let record = Arc::new(Record {
            switched: None,
            scope,
            names,
            place,
            start,
            representation: Representation::C,
            binding: None,
            members,
            extent,
        });
        self.records.push(record.clone());
        Type::record(&record)
    }

    fn may_start_empty(&self, ty: &Type) -> bool {
        matches!(&ty.innermost_element().form, Form::Record(record) if self.starting_empty.contains(&record.place))
    }

    /// A syntax error, unless a macro on its line may be what the parser stumbled on.
    fn unreadable(&self, node: Node<'_>) -> Option<Arc<Unknown>> {
        let error = self.syntax_error(first_error(node)?);
        let source = error.place.file.source(self.db);
        let line = &source.text()[source.line(source.line_of(error.place.range.start()))];
        let code = line.split("//").next().unwrap_or_default().split('[').next().unwrap_or_default();
        let through_macro = || Unknown::because(error.place, "it uses a macro that cannot be expanded here");
        Some(if mentions_macro(code) { through_macro() } else { error.clone() })
    }

    /// `alignas`, `__attribute__`, `__declspec` and `[[gnu::...]]` among a node's children.
    pub(super) fn attributes(&mut self, node: Node<'_>) -> Known<Attributes> {
        let (mut found, mut pending) = (Attributes::default(), children(node));
        while let Some(node) = pending.pop() {
            let word = self.source(node).split('(').next().unwrap_or_default().trim();
            let word = word.trim_start_matches("gnu::").trim_matches('_');
            match (node.kind(), word) {
                ("type_qualifier" | "attribute_declaration" | "attributed_declarator", _) => {
                    pending.extend(children(node))
                }
                ("attribute_specifier", _) => pending.extend(children(node).into_iter().flat_map(children)),
                ("identifier" | "attribute", "packed") => found.is_packed = true,
                ("alignas_qualifier", _) | ("call_expression" | "attribute", "aligned") => {
                    let align = children(node).pop().and_then(|argument| self.alignment(argument));
                    let reason = || format!("the value of `{}` is not known", self.source(node));
                    found.align =
                        found.align.max(Some(align.ok_or_else(|| Unknown::because(self.place(node), reason()))?));
                }
                ("identifier", "aligned") | ("attribute", "no_unique_address") | ("call_expression", "vector_size") => {
                    return Err(Unknown::because(
                        self.place(node),
                        format!("what `{word}` does depends on the compiler"),
                    ));
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn alignment(&mut self, argument: Node<'_>) -> Option<u64> {
        let of_value = self.constant(argument).and_then(alignment);
        of_value.or_else(|| self.named_type(self.source(argument), argument).ok().map(|ty| ty.align))
    }

    /// Compilers agree only on one plain base that has no padding at its end.
    fn inherit(&mut self, open: &mut Open<'_>, clause: Node<'_>) {
        let place = self.place(clause);
        let bases: Vec<_> = children(clause).into_iter().filter(|base| base.kind() != "access_specifier").collect();
        let base = match bases[..] {
            [only] if !self.source(clause).contains("virtual") => self.specified(only, &[]),
            _ => Err(Unknown::because(place, "where several or virtual bases lie depends on the compiler")),
        };
        let base = base.and_then(|base| {
            let Form::Record(record) = &base.form else { return Ok(base) };
            let end = record.members.last().and_then(|last| last.placed.as_ref().ok()).map(|(at, ty)| at + ty.size);
            open.members.extend(record.members.iter().cloned());
            open.has_empty_base = end.is_none();
            match end {
                None => Ok(Type { size: 0, ..base }),
                Some(end) if end == base.size => Ok(base),
                Some(_) => Err(Unknown::because(place, "some compilers put members in the padding of this base")),
            }
        });
        if let Err(unknown) = open.packer.place(base, place) {
            open.obstacle.get_or_insert(unknown);
        }
    }

    fn member(&mut self, open: &mut Open<'_>, node: Node<'_>) {
        let place = self.place(node);
        if node.children(&mut node.walk()).any(|child| child.kind() == "virtual") {
            open.obstacle.get_or_insert_with(|| Unknown::because(place, "it has a virtual function"));
        }
        let is_static = children(node).iter().any(|child| self.source(*child) == "static");
        match node.kind() {
            "field_declaration" if !is_static => self.fields(open, node),
            // Without a type, it is a constructor, a destructor, a conversion, or the call of a macro.
            "declaration" | "function_definition" if node.child_by_field_name("type").is_none() => {
                let head = self.field_source(node, "declarator").unwrap_or_default().split('(').next();
                let head = head.unwrap_or_default().trim().trim_start_matches('~');
                if head != open.name && !head.starts_with("operator") {
                    open.packer.give_up(Unknown::because(place, format!("the macro `{head}` may declare members")));
                }
                self.item(node);
            }
            _ => self.item(node),
        }
    }

    fn fields(&mut self, open: &mut Open<'_>, node: Node<'_>) {
        let (base, declarators) = (self.base_type(node), declarators(node));
        let Some(specifier) = node.child_by_field_name("type") else { return };
        let is_anonymous = declarators.is_empty()
            && specifier.kind() != "enum_specifier"
            && specifier.child_by_field_name("body").is_some()
            && specifier.child_by_field_name("name").is_none();
        if children(node).iter().any(|child| child.kind() == "bitfield_clause") {
            open.packer.give_up(Unknown::because(self.place(node), "where bit fields lie depends on the compiler"));
        }
        // A name alone is a macro that we cannot see.
        if declarators.is_empty() && specifier.kind() == "type_identifier" {
            let reason = format!("the macro `{}` may declare members", self.source(specifier));
            open.packer.give_up(Unknown::because(self.place(node), reason));
        }
        if is_anonymous {
            return self.anonymous(open, node, base);
        }
        for &declarator in &declarators {
            let Declared { name: Some(name), ty, is_function: false } = self.declared(declarator, base.clone()) else {
                continue;
            };
            let (place, written) = (self.place(name), self.source(declarator));
            let placed = self.place_member(open, node, ty, place);
            let base_name = self.source(specifier).split('{').next().unwrap_or_default().trim();
            open.members.push(Member {
                name: self.source(name).into(),
                type_name: format!("{base_name}{}", written.replacen(self.source(name), "", 1).trim_end()),
                place,
                declaration: self.expansion.written_place(node.byte_range()).filter(|_| declarators.len() == 1),
                placed,
            });
        }
    }

    /// The members of an anonymous struct are its holder's. An anonymous union is one member with no name.
    fn anonymous(&mut self, open: &mut Open<'_>, node: Node<'_>, ty: Known<Type>) {
        let place = self.place(node.child(0).and_then(|specifier| specifier.child(0)).unwrap_or(node));
        match self.place_member(open, node, ty, place) {
            Ok((start, Type { form: Form::Record(inner), .. })) => {
                let shift = |member: &Member| Member {
                    placed: member.placed.clone().map(|(offset, ty)| (start + offset, ty)),
                    ..member.clone()
                };
                open.members.extend(inner.members.iter().map(shift));
            }
            placed => {
                let (name, type_name) = ("(anonymous)".into(), "union".into());
                open.members.push(Member { name, type_name, place, declaration: None, placed });
            }
        }
    }

    fn place_member(
        &mut self,
        open: &mut Open<'_>,
        node: Node<'_>,
        ty: Known<Type>,
        at: Location,
    ) -> Known<(u64, Type)> {
        let ty = self.attributes(node).and_then(|attributes| {
            let ty = ty?;
            // Two objects of one class may not share an address, and the member may have that base too.
            if open.has_empty_base && open.members.is_empty() && self.may_start_empty(&ty) {
                return Err(Unknown::because(at, "compilers differ on where a struct lies after an empty base"));
            }
            let own = if open.is_packed || attributes.is_packed { 1 } else { ty.align };
            let asked = attributes.align.unwrap_or(1);
            let align = match self.expansion.pack_at(node.start_byte()) {
                Pack::Natural => Ok(own.max(asked)),
                // No fundamental type is aligned past 8, so a greater alignment is one that was asked for.
                Pack::To(most) if asked > most || own > most.max(8) => {
                    Err("compilers differ on whether `#pragma pack` overrules `alignas`")
                }
                Pack::To(most) => Ok(own.max(asked).min(most)),
                Pack::Undecided => Err("the `#pragma pack` in force depends on a macro"),
            };
            Ok(Type { align: align.map_err(|reason| Unknown::because(at, reason))?, ..ty })
        });
        open.packer.place(ty, at)
    }
}
