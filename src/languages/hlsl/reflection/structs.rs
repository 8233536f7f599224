//! Lays out structs and constant buffers, under the rules of the buffers that hold them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::resources::{GLOBALS, has_no_descriptor, is_data, loose_globals};
use super::shapes::{Lowered, Lowering, Packing};
use crate::base::db::{Db, File};
use crate::compilation::{self, Compilation};
use crate::languages::hlsl::check::{Checker, Fields};
use crate::languages::hlsl::syntax::ast::{DeclId, DeclKind};
use crate::languages::hlsl::types::{Item, Type};
use crate::languages::hlsl::unit::{Unit, home, parse_unit};
use crate::reflect::layout::{Field, Layout, MatrixOrder, Rules, Shape, lay_out};
use crate::reflect::{Placement, StructInfo};

const LAYOUT_FLAGS: [&str; 3] = ["-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout"];
/// How many instances of one template the buffers are searched for. One that holds its next instance has no last.
const MAX_HELD: usize = 100;
/// How many of those may each be a member of the one before.
const MAX_NESTED: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Storage {
    Constant,
    Structured,
    /// A `tbuffer`: a constant buffer to Direct3D, and a storage buffer on Vulkan.
    Texture,
    Push,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Holder {
    content: Type,
    storage: Storage,
    phrase: String,
    is_element: bool,
}

/// The buffer that a uniform variable is, or lies in.
fn holder_of(unit: &Unit, checker: &mut Checker<'_>, id: DeclId) -> Option<Holder> {
    let decl = &unit.tree[id];
    let (ty, parent) = (checker.value_of(&Item::plain(id)).ty, &unit.tree[decl.parent]);
    let own = decl.name.text.as_str();
    let (storage, what, name) = match ty.innermost().as_object().map(|object| object.class) {
        _ if has_no_descriptor(unit, id) => (Storage::Push, "push constants", own),
        Some(class) if class.is_structured() => (Storage::Structured, "structured buffer", own),
        Some(class) if class.name == "TextureBuffer" => (Storage::Texture, "texture buffer", own),
        Some(class) if class.is_constant_buffer() => (Storage::Constant, "constant buffer", own),
        Some(_) => return None,
        None if parent.kind == DeclKind::Namespace => (Storage::Constant, "constant buffer", GLOBALS),
        None => (storage_of_buffer(unit, decl.parent), "constant buffer", parent.name.text.as_str()),
    };
    let content = ty.innermost().as_object().map_or(&ty, |object| &object.element).clone();
    Some(Holder { content, storage, phrase: format!("{what} `{name}`"), is_element: storage == Storage::Structured })
}

/// The buffers that hold each struct, at any depth.
#[salsa::tracked]
fn holders(db: &dyn Db, main: File) -> FxHashMap<DeclId, Vec<Holder>> {
    let unit = parse_unit(db, main);
    let mut checker = unit.checker();
    let uniforms: Vec<_> = unit.tree.all().map(|(id, _)| id).filter(|&id| checker.is_uniform(id)).collect();
    let mut waiting: Vec<_> =
        uniforms.into_iter().rev().filter_map(|id| Some((holder_of(unit, &mut checker, id)?, 1))).collect();
    let (mut holders, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    while let Some((holder, nested)) = waiting.pop() {
        let is_element = holder.is_element || matches!(holder.content, Type::Array(..));
        let content = holder.content.innermost().clone();
        let Type::Struct(instance) = &content else { continue };
        let has_room = nested <= MAX_NESTED && holders.get(&instance.decl).is_none_or(|held| held.len() < MAX_HELD);
        if has_room && seen.insert((instance.clone(), holder.storage, is_element)) {
            let mut inner = checker.bases(instance).to_vec();
            inner.extend(
                checker.fields(instance).unwrap_or_default().all.iter().map(|field| checker.value_of(field).ty),
            );
            for content in inner {
                let is_own = matches!(content.innermost(), Type::Struct(member) if member.decl == instance.decl);
                waiting.push((
                    Holder { content, is_element: false, ..holder.clone() },
                    if is_own { nested + 1 } else { 1 },
                ));
            }
            holders.entry(instance.decl).or_default().push(Holder { content, is_element, ..holder });
        }
    }
    holders
}

fn storage_of_buffer(unit: &Unit, buffer: DeclId) -> Storage {
    match unit.tree[buffer].kind {
        _ if has_no_descriptor(unit, buffer) => Storage::Push,
        DeclKind::Buffer { is_texture: true } => Storage::Texture,
        _ => Storage::Constant,
    }
}

/// `flag` is the last of [`LAYOUT_FLAGS`].
fn rules_for(storage: Storage, is_spirv: bool, flag: Option<&str>) -> Rules {
    match (flag, storage) {
        (_, Storage::Structured) if !is_spirv => Rules::D3dStructured,
        _ if !is_spirv => Rules::D3dCbuffer,
        (Some("-fvk-use-scalar-layout"), _) => Rules::Scalar,
        (Some("-fvk-use-dx-layout"), Storage::Constant | Storage::Texture) => Rules::VulkanDxCbuffer,
        (Some("-fvk-use-dx-layout"), _) => Rules::D3dStructured,
        (Some(_), Storage::Constant) => Rules::Std140,
        (Some(_), _) => Rules::Std430,
        (None, Storage::Constant) => Rules::RelaxedStd140,
        (None, _) => Rules::RelaxedStd430,
    }
}

/// What is laid out.
enum Subject {
    Struct(Item),
    Buffer(DeclId),
    Globals(Vec<DeclId>),
}

struct Reflector<'a> {
    unit: &'a Unit,
    compilation: &'a Compilation,
    holders: &'a FxHashMap<DeclId, Vec<Holder>>,
    checker: Checker<'a>,
}

impl<'a> Reflector<'a> {
    fn new(db: &'a dyn Db, unit: &'a Unit) -> Self {
        Self {
            unit,
            compilation: compilation::of(db, unit.file),
            holders: holders(db, unit.file),
            checker: unit.checker(),
        }
    }

    fn packing(&self, storage: Storage, named: Option<Rules>) -> Packing {
        let options = &self.unit.options;
        let flag = self.compilation.flags.last_of(&LAYOUT_FLAGS).map(|flag| flag.name);
        let own = rules_for(storage, options.is_spirv, flag);
        let rules = named.unwrap_or(own);
        let is_spirv =
            if rules == own { options.is_spirv } else { !matches!(rules, Rules::D3dCbuffer | Rules::D3dStructured) };
        Packing {
            rules,
            is_spirv,
            order: options.order,
            has_16_bit_types: options.has_16_bit_types.unwrap_or(self.unit.names_16_bit_types),
        }
    }

    fn lower(&mut self, subject: &Subject, packing: Packing) -> Lowered {
        let (name, members, is_whole) = match subject {
            Subject::Struct(item) => return Lowering::new(&mut self.checker, packing).record(item),
            Subject::Buffer(id) => {
                let decl = &self.unit.tree[*id];
                (decl.name.text.as_str(), &decl.children, !decl.is_open)
            }
            Subject::Globals(members) => (GLOBALS, members, !self.unit.options.lacks_headers),
        };
        let all = members.iter().copied().filter(|&id| is_data(&mut self.checker, id)).map(Item::plain).collect();
        Lowering::new(&mut self.checker, packing).fields(
            name,
            &Fields { all, ends_of_bases: Vec::new(), is_whole },
            true,
        )
    }

    /// The common flags under which it would lie otherwise.
    fn moving_flags(
        &mut self,
        subject: &Subject,
        storage: Storage,
        packing: Packing,
        own: Option<&Layout>,
    ) -> Vec<&'static str> {
        let mut rivals = vec![
            ("-Zpr", Packing { order: MatrixOrder::RowMajor, ..packing }),
            ("-enable-16bit-types", Packing { has_16_bit_types: true, ..packing }),
        ];
        if packing.is_spirv && packing == self.packing(storage, None) {
            rivals.extend(
                LAYOUT_FLAGS.map(|flag| (flag, Packing { rules: rules_for(storage, true, Some(flag)), ..packing })),
            );
        }
        let places = |layout: &Layout| {
            Vec::from_iter(layout.members().iter().map(|it| (it.offset, it.size, it.layout.stride())))
        };
        rivals.retain(|&(_, rival)| {
            rival != packing
                && lay_out(&self.lower(subject, rival).shape, rival.rules).as_deref().ok().map(places)
                    != own.map(places)
        });
        rivals.into_iter().map(|(flag, _)| flag).collect()
    }

    /// `place` is the declaration whose name it goes by.
    fn info(&mut self, subject: &Subject, place: DeclId, storage: Storage, named: Option<Rules>) -> Option<StructInfo> {
        let (packing, unit, compilation) = (self.packing(storage, named), self.unit, self.compilation);
        let (lowered, span) = (self.lower(subject, packing), unit.tree[place].name.loc.span?);
        let layout = lay_out(&lowered.shape, packing.rules);
        let deciding = [&LAYOUT_FLAGS[..], &["-Zpr", "-Zpc", "-enable-16bit-types", "-spirv"]].concat();
        Some(StructInfo {
            name: match subject {
                Subject::Globals(_) => GLOBALS.into(),
                Subject::Struct(item) if item.decl == place => self.checker.item_name(item).into(),
                _ => unit.tree[place].name.text.as_str().into(),
            },
            span,
            member_spans: lowered.members.iter().map(|&id| unit.tree[id].name.loc.span.unwrap_or(span)).collect(),
            rules: packing.rules,
            holder: None,
            placement: Placement::Alone,
            basis: compilation
                .basis(&deciding, || self.moving_flags(subject, storage, packing, layout.as_deref().ok())),
            layout,
        })
    }

    /// Of a struct, an alias of one, or a buffer: once for each set of rules that it is used under.
    fn infos(&mut self, id: DeclId, named: Option<Rules>) -> Vec<StructInfo> {
        let decl = &self.unit.tree[id];
        let item =
            match decl.kind {
                DeclKind::Buffer { .. } => {
                    let info = self.info(&Subject::Buffer(id), id, storage_of_buffer(self.unit, id), named);
                    return Vec::from_iter(info.map(|info| StructInfo {
                        holder: Some(format!("constant buffer `{}`", decl.name.text)),
                        ..info
                    }));
                }
                DeclKind::Struct { is_defined: true, .. } => Item::plain(id),
                DeclKind::Alias(_) if let Type::Struct(item) = self.checker.aliased(&Item::plain(id)) => item,
                _ => return Vec::new(),
            };
        let is_pattern = self.checker.is_dependent(&item);
        let all = self.holders.get(&item.decl).into_iter().flatten();
        let held: Vec<_> = all.filter(|it| is_pattern || it.content == Type::Struct(item.clone())).collect();
        let (mut infos, mut seen) = (Vec::new(), FxHashSet::default());
        for holder in &held {
            let rules = self.packing(holder.storage, named).rules;
            let Type::Struct(instance) = &holder.content else { continue };
            if !seen.insert((instance, rules)) {
                continue;
            }
            let users: Vec<_> = held
                .iter()
                .filter(|it| it.content == holder.content && self.packing(it.storage, None).rules == rules)
                .collect();
            let placement = match () {
                () if users.is_empty() => Placement::Unused,
                () if users.iter().any(|user| user.is_element) => Placement::Element,
                () => Placement::Alone,
            };
            let info = self.info(
                &Subject::Struct(instance.clone()),
                id,
                users.first().map_or(holder.storage, |user| user.storage),
                named,
            );
            infos.extend(info.map(|info| StructInfo {
                holder: users.first().map(|user| user.phrase.clone()),
                placement,
                ..info
            }));
        }
        if held.is_empty() && !is_pattern {
            let has_semantics =
                self.unit.tree[item.decl].children.iter().any(|&field| self.unit.tree[field].semantic().is_some());
            let placement = if has_semantics { Placement::StageInterface } else { Placement::Unused };
            infos.extend(
                self.info(&Subject::Struct(item), id, Storage::Constant, named)
                    .map(|info| StructInfo { placement, ..info }),
            );
        }
        infos
    }

    fn globals(&mut self, named: Option<Rules>) -> Option<StructInfo> {
        let members = loose_globals(self.unit, &mut self.checker);
        let first = *members.first()?;
        self.info(&Subject::Globals(members), first, Storage::Constant, named)
    }
}

/// Of one struct or buffer, for hover.
pub fn layouts_of(db: &dyn Db, unit: &Unit, id: DeclId) -> Vec<StructInfo> {
    if id.is_local() { Vec::new() } else { Reflector::new(db, unit).infos(id, None) }
}

#[salsa::tracked(returns(deref))]
fn own_structs(db: &dyn Db, file: File, rules: Option<Rules>) -> Vec<StructInfo> {
    let unit = home(db, file);
    let mut reflector = Reflector::new(db, unit);
    let is_own = |id: DeclId| {
        unit.tree[id].name.loc.span.is_some_and(|span| span.piece.file(db) == file)
            && !unit.tree[id].name.text.is_empty()
    };
    let listed = unit
        .tree
        .all()
        .filter(|(id, decl)| (decl.is_struct() || matches!(decl.kind, DeclKind::Buffer { .. })) && is_own(*id));
    listed.flat_map(|(id, _)| reflector.infos(id, rules)).collect()
}

pub fn structs(db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
    let Some(name) = name else { return own_structs(db, file, rules).to_vec() };
    let unit = home(db, file);
    let (mut reflector, checker) = (Reflector::new(db, unit), unit.checker());
    if name == GLOBALS {
        return Vec::from_iter(reflector.globals(rules));
    }
    let path: Vec<_> = name.split('<').next().unwrap_or(name).rsplit("::").flat_map(|part| part.rsplit('.')).collect();
    let is_meant = |id: DeclId| {
        checker.ancestors(id).map(|outer| unit.tree[outer].name.text.as_str()).take(path.len()).eq(path.iter().copied())
    };
    let mut named: Vec<_> = unit.tree.all().map(|(id, _)| id).filter(|&id| is_meant(id)).collect();
    // An outer name wins over an inner one, and a buffer over a struct of its name.
    named.sort_by_key(|&id| (checker.ancestors(id).count(), !matches!(unit.tree[id].kind, DeclKind::Buffer { .. })));
    let mut infos =
        named.into_iter().map(|id| reflector.infos(id, rules)).find(|infos| !infos.is_empty()).unwrap_or_default();
    infos.retain(|info| !name.contains('<') || info.name.replace(' ', "") == name.replace(' ', ""));
    infos
}

/// Each member whose stated place is taken, with the member that takes it.
pub fn overlaps(db: &dyn Db, unit: &Unit) -> Vec<(DeclId, DeclId)> {
    let (tree, options) = (&unit.tree, &unit.options);
    let packed = tree.all().filter(|(_, decl)| {
        matches!(decl.kind, DeclKind::Buffer { .. }) && decl.children.iter().any(|&it| tree[it].packoffset().is_some())
    });
    let mut subjects: Vec<_> = packed.map(|(id, _)| (Subject::Buffer(id), storage_of_buffer(unit, id))).collect();
    // On Direct3D, globals may share a `c` register.
    let has_registers =
        || tree.all().flat_map(|(_, decl)| decl.registers()).any(|it| matches!(it.slot, Some(('c', _))));
    if options.is_spirv && has_registers() {
        subjects.push((Subject::Globals(loose_globals(unit, &mut unit.checker())), Storage::Constant));
    }
    let mut found = Vec::new();
    for (subject, storage) in subjects {
        let mut reflector = Reflector::new(db, unit);
        let own = reflector.packing(storage, None);
        let mut shared = overlaps_in(&reflector.lower(&subject, own), own.rules);
        // It must hold under the flags that are left open, too.
        for order in [MatrixOrder::RowMajor, MatrixOrder::ColumnMajor].into_iter().filter(|_| !options.is_whole) {
            let other =
                overlaps_in(&reflector.lower(&subject, Packing { order, has_16_bit_types: true, ..own }), own.rules);
            shared.retain(|pair| other.contains(pair));
        }
        found.extend(shared);
    }
    found
}

fn overlaps_in(lowered: &Lowered, rules: Rules) -> Vec<(DeclId, DeclId)> {
    let Shape::Struct(shape) = &lowered.shape else { return Vec::new() };
    let place = |(field, &member): (&Field, &DeclId)| {
        let start = field.explicit_offset?;
        Some((start, member, start.checked_add(lay_out(&field.shape, rules).ok()?.extent().size)?))
    };
    let mut places: Vec<_> = shape.fields.iter().zip(&lowered.members).filter_map(place).collect();
    places.sort_unstable();
    let (mut found, mut furthest) = (Vec::new(), (0, DeclId::ROOT));
    for (start, member, end) in places {
        if start < furthest.0 {
            found.push((member.max(furthest.1), member.min(furthest.1)));
        }
        furthest = furthest.max((end, member));
    }
    found
}
