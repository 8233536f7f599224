//! A whole file, as the diagnostics and the editor see it. None of this is for queries.

use std::sync::Arc;

use super::analysis::{self, Binary, Function, Skeleton, Text};
use super::module::{Id, Instruction, Module, Place};
use super::validate::Program;
use crate::base::db::{Db, File, Piece, Span};
use crate::base::text::{TextRange, TextSize};

pub struct View<'v> {
    /// With every body in view.
    pub module: &'v Module<'v>,
    pub program: &'v Program<'v>,
    pub root: Piece,
    pub form: Form<'v>,
}

#[derive(Clone, Copy)]
pub enum Form<'v> {
    Text { skeleton: &'v Skeleton, bodies: &'v [Piece], functions: &'v [Arc<Function>] },
    Binary(&'v Binary),
}

/// Fails for a binary that does not divide into instructions.
pub fn with_view<R>(db: &dyn Db, file: File, read: impl FnOnce(&View<'_>) -> R) -> Result<R, &str> {
    let show = |program: Program<'_>, form: Form<'_>| {
        let parts = program.parts();
        let module = &Module::new(&program.globals.globals, &parts);
        read(&View { module, program: &program, root: file.root(db), form })
    };
    if let Some(binary) = analysis::binary(db, file) {
        let binary = binary.as_ref().map_err(String::as_str)?;
        let program = Program {
            globals: &binary.globals,
            functions: binary.functions.iter().collect(),
            linkage: &binary.linkage,
        };
        return Ok(show(program, Form::Binary(binary)));
    }
    let Text { skeleton, functions, linkage } = &*analysis::text(db, file);
    let checked = functions.iter().map(|function| &function.checked).collect();
    let program = Program { globals: &skeleton.checked, functions: checked, linkage };
    Ok(show(program, Form::Text { skeleton, bodies: file.root(db).children(db), functions }))
}

impl<'v> View<'v> {
    pub fn piece(&self, part: u32) -> Piece {
        match self.form {
            Form::Text { bodies, .. } if part > 0 => bodies[part as usize - 1],
            _ => self.root,
        }
    }

    /// The number of the part that a piece of text assembles to.
    pub fn part_of(&self, piece: Piece) -> u32 {
        match self.form {
            Form::Text { skeleton, .. } => skeleton.bodies.get(&piece).map_or(0, |&(number, _)| number),
            Form::Binary(_) => 0,
        }
    }

    /// An operand, or else the whole instruction.
    pub fn span(&self, place: Place, operand: Option<usize>) -> Span {
        let range = |at: Instruction<'_>| operand.map_or(at.range(), |operand| at.operand_range(operand));
        Span::new(self.piece(place.part), self.module.at(place).map(range).unwrap_or_default())
    }

    /// The `%name` that starts a definition.
    pub fn name_span(&self, definition: Instruction<'_>) -> Span {
        let whole = definition.range();
        let length =
            self.module.written_name(definition.result()).map(|name| TextSize::of(name.as_str()) + TextSize::of('%'));
        let range = length.map_or(whole, |length| TextRange::at(whole.start(), length.min(whole.len())));
        Span::new(self.piece(definition.place().part), range)
    }

    /// What `%name` means in a part.
    pub fn resolve(&self, part: u32, name: &str) -> Option<Instruction<'v>> {
        let Form::Text { skeleton, functions, .. } = self.form else { return None };
        let name = name.strip_prefix('%').unwrap_or(name);
        let shared = skeleton.numbers.get(name).map(|&word| Id { word, part: 0 });
        let private = || Some(Id { word: functions.get((part as usize).checked_sub(1)?)?.word_of(name)?, part });
        self.module.declaration(shared.or_else(private)?)
    }

    /// The globals, after the definitions of a part if that is a body.
    pub fn in_scope(&self, part: u32) -> impl Iterator<Item = Instruction<'v>> + use<'v> {
        let function = self.module.part(part).filter(|_| part > 0).map(|body| self.module.global(body.header));
        let all = function.into_iter().flat_map(Instruction::body).chain(self.module.globals());
        all.filter(|op| op.result() != Id::NONE)
    }
}
