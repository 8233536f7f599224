//! Parses a run of a file's items again, and puts the result among the others.

use std::ops::Range;

use super::*;
use crate::languages::slang::syntax::renumber::Shift;

/// What was parsed of a file before an edit.
pub(crate) struct Earlier<'a> {
    pub ast: &'a Ast,
    pub bodies: &'a [LateBody],
    pub items: &'a [Item],
    pub lessons: &'a [Lesson],
}

/// What parsing the whole file would give, if the items `run`, at file scope, had these tokens. The diagnostics and the
/// broken places are the run's alone. `None` if the rest of the file might be read otherwise now.
pub(crate) fn parse_again(
    earlier: &Earlier<'_>,
    run: Range<usize>,
    tokens: Vec<Token>,
    language: Language,
    outside: &dyn Surroundings,
) -> Option<Output> {
    let (front, old_last) = (&earlier.items[..run.start], &earlier.items[run.end - 1]);
    let mut parser = Parser::new(tokens, language, outside);
    parser.resume_after(earlier, front);
    let declared = parser.file();
    let mut out = parser.finish();
    out.ast.top_level.extend(declared);

    let (back, new_last) = (&earlier.items[run.end..], out.items[run.start..].last()?);
    // What follows the run was not in view, so its last item must be one that did not depend on that.
    let ends_as_before = back.is_empty() || (new_last.reads_as(old_last) && new_last.places == old_last.places);
    let (old, new) = (old_last.end, new_last.end);
    if out.has_lost_declarations
        || !ends_as_before
        || out.lessons != earlier.lessons[..old.lessons as usize]
        || earlier.ast.stmts.len() > old.stmts as usize
    {
        return None;
    }
    append(&mut out, earlier, back, old, new);
    Some(out)
}

impl Parser<'_> {
    fn resume_after(&mut self, earlier: &Earlier<'_>, items: &[Item]) {
        /// With room for the rest, and for a little more.
        fn front<T: Clone>(all: &[T], length: u32) -> Vec<T> {
            let mut front = Vec::with_capacity(all.len() + 64);
            front.extend_from_slice(&all[..length as usize]);
            front
        }
        let (ast, end) = (earlier.ast, items.last().map_or(Counts::default(), |last| last.end));
        self.out.ast = Ast {
            decls: front(&ast.decls, end.decls),
            exprs: front(&ast.exprs, end.exprs),
            stmts: front(&ast.stmts, end.stmts),
            top_level: front(&ast.top_level, ast.top_level.partition_point(|id| id.0 < end.decls) as u32),
        };
        self.out.bodies = front(earlier.bodies, end.bodies);
        self.out.items = front(earlier.items, items.len() as u32);
        self.heights = vec![1; end.exprs as usize];
        earlier.lessons[..end.lessons as usize].iter().for_each(|lesson| self.out.learn(lesson.clone()));
    }
}

/// Adds the items `back`, which used to start at `old` and now start at `new`. They hold no statement.
fn append(out: &mut Output, earlier: &Earlier<'_>, back: &[Item], old: Counts, new: Counts) {
    let shift = Shift {
        decls: new.decls.wrapping_sub(old.decls),
        exprs: new.exprs.wrapping_sub(old.exprs),
        bodies: new.bodies.wrapping_sub(old.bodies),
    };
    let (ast, top_level) = (&mut out.ast, &earlier.ast.top_level);
    let kept_top_level = ast.top_level.len();
    ast.decls.extend_from_slice(&earlier.ast.decls[old.decls as usize..]);
    ast.exprs.extend_from_slice(&earlier.ast.exprs[old.exprs as usize..]);
    ast.top_level.extend_from_slice(&top_level[top_level.partition_point(|id| id.0 < old.decls)..]);
    out.bodies.extend_from_slice(&earlier.bodies[old.bodies as usize..]);
    if shift != Shift::default() {
        ast.decls[new.decls as usize..].iter_mut().for_each(|decl| shift.decl(decl));
        ast.exprs[new.exprs as usize..].iter_mut().for_each(|expr| shift.expr(expr));
        shift.decl_ids(&mut ast.top_level[kept_top_level..]);
        shift.decl_ids(out.bodies[new.bodies as usize..].iter_mut().map(|body| &mut body.function));
    }
    let moved = |counts: Counts| Counts {
        decls: counts.decls.wrapping_add(shift.decls),
        exprs: counts.exprs.wrapping_add(shift.exprs),
        bodies: counts.bodies.wrapping_add(shift.bodies),
        stmts: new.stmts,
        lessons: counts.lessons,
    };
    out.items.extend(back.iter().map(|item| Item { start: moved(item.start), end: moved(item.end), ..item.clone() }));
    earlier.lessons[old.lessons as usize..].iter().for_each(|lesson| out.learn(lesson.clone()));
}
