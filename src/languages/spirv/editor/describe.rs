//! What to tell about an id, an opcode or an enumerant.

use super::cursor::Cursor;
use super::hints::value_of;
use super::typing::operand_list;
use crate::base::db::{Db, File, Span};
use crate::base::text::TextSize;
use crate::languages::Description;
use crate::languages::spirv::assembly::Syntax;
use crate::languages::spirv::binary::disassemble_instruction;
use crate::languages::spirv::grammar::{BuiltIn, Entry, Kind, Op, Version};
use crate::languages::spirv::memory::{self, StructReader};
use crate::languages::spirv::module::{Instruction, types};
use crate::languages::spirv::validate::{describe_built_in, one_of};
use crate::languages::spirv::view::View;

const MAX_DECORATIONS: usize = 8;

pub fn describe(db: &dyn Db, view: &View<'_>, file: File, offset: TextSize) -> Option<Description> {
    let cursor = Cursor::at(db, view, file, offset);
    let token = cursor.token()?;
    let description = match token.kind {
        Syntax::Id => definition(db, view, view.resolve(cursor.part, token.text)?),
        Syntax::Opcode => entry(Kind::Op, Kind::Op.named(token.text)?),
        Syntax::Word => {
            let (kind, within) = (cursor.read(view)?.next_kind()?, usize::from(cursor.offset - token.range.start()));
            let name = token.text.split('|').nth(token.text.get(..within)?.matches('|').count())?;
            match kind {
                Kind::LiteralSpecConstantOpInteger => entry(Kind::Op, Kind::Op.named(&format!("Op{name}"))?),
                _ => entry(kind, kind.named(name)?),
            }
        }
        _ => return None,
    };
    Some(Description { span: Some(Span::new(cursor.piece, token.range)), ..description })
}

/// Sentences on what a module must declare in order to use an instruction or an enumerant.
pub fn requirements(kind: Kind, entry: &Entry) -> Vec<String> {
    let capabilities = match entry.capabilities {
        [] => None,
        implied if kind == Kind::Capability => Some(format!("Implies {}.", one_of(implied).replace(" or ", " and "))),
        needed => Some(format!("Needs the capability {}.", one_of(needed))),
    };
    let version = match (entry.since, entry.extensions) {
        (Version::V1_0, _) | (Version::NONE, []) => None,
        (Version::NONE, extensions) => Some(format!("Needs the extension {}.", one_of(extensions))),
        (since, []) => Some(format!("Needs SPIR-V {since}.")),
        (since, extensions) => Some(format!("Needs SPIR-V {since}, or the extension {}.", one_of(extensions))),
    };
    let removal = (entry.until != Version::NONE).then(|| format!("Removed after SPIR-V {}.", entry.until));
    [capabilities, version, removal].into_iter().flatten().collect()
}

fn entry(kind: Kind, entry: &Entry) -> Description {
    let head = match kind {
        Kind::Op if entry.has_result() => "%result = ".into(),
        Kind::Op => String::new(),
        _ => format!("{} ", kind.name()),
    };
    let signature =
        format!("{head}{} {}", entry.name, operand_list(entry)).trim_end().to_owned() + &format!(" ; {}", entry.value);
    let built_in = describe_built_in(BuiltIn(entry.value)).filter(|_| kind == Kind::BuiltIn);
    Description {
        signature,
        notes: built_in.into_iter().chain(requirements(kind, entry)).collect(),
        ..Description::default()
    }
}

fn definition<'v>(db: &dyn Db, view: &'v View<'v>, definition: Instruction<'v>) -> Description {
    let place = view.span(definition.place(), None).locate(db);
    let mut lines = vec![place.map_or("", |place| &place.file.text(db)[place.range]).to_owned()];
    let own = definition.decorations().filter(|applied| applied.member.is_none());
    lines.extend(own.take(MAX_DECORATIONS).map(|applied| disassemble_instruction(applied.source)));
    let is_type = definition.op().is_type() && !definition.is_faulty();
    let ty = if is_type { Some(definition) } else { definition.ty() };
    let role = if definition.op() == Op::Function { "Returns" } else { "Type" };
    let spelling = ty.map(types::spell).filter(|spelling| !is_type || !spelling.starts_with('%'));
    let content =
        if definition.op().is_variable() { types::pointee_of(definition).and_then(types::without_array) } else { ty };
    let structure = content.filter(|&ty| ty.op() == Op::TypeStruct && memory::has_offsets(ty));
    Description {
        signature: lines.join("\n"),
        docs: place.and_then(|place| comment_above(&place.file.text(db)[..place.range.start().into()])),
        notes: spelling
            .map(|it| format!("{role}: `{it}`"))
            .into_iter()
            .chain(value_of(definition).map(|it| format!("Value: `{it}`")))
            .collect(),
        layouts: structure.map(|structure| StructReader::new(view).read(structure, None)).into_iter().collect(),
        bindings: memory::binding_of(definition).into_iter().collect(),
        type_declaration: definition.ty().map(|ty| view.name_span(ty)),
        ..Description::default()
    }
}

/// The lines of comment that end just above the last line of `text`.
fn comment_above(text: &str) -> Option<String> {
    let above = text.trim_end_matches([' ', '\t']).strip_suffix(['\n', '\r'])?;
    let lines = above.rsplit_terminator(if above.contains('\n') { '\n' } else { '\r' });
    let is_spaced = above.ends_with('\n') || above.ends_with("\n\r") || above.ends_with("\r\r");
    let mut comments: Vec<_> =
        lines.map_while(|line| Some(line.trim().strip_prefix(';')?.trim_start_matches(';').trim())).collect();
    comments.reverse();
    Some(comments.join("\n")).filter(|docs| !docs.is_empty() && !is_spaced)
}
