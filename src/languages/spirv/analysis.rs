//! The queries. A keystroke in a function runs [`function`] and [`summary`] for that one body, and [`linkage`] only
//! if the function now defines, calls or reaches something else.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assembly::{Assembled, Numbers, SyntaxError, assemble, line_break, stated_version};
use super::binary::{Decoded, Header, decode};
use super::grammar::{Api, Environment, Version};
use super::module::{Globals, Part, Place};
use super::validate::{CheckedFunction, CheckedGlobals, Linkage, Summary};
use crate::base::config::SpirvOptions;
use crate::base::db::{Content, Db, File, Piece};

/// All that lies outside the bodies of a text.
pub struct Skeleton {
    pub checked: CheckedGlobals,
    pub numbers: Numbers,
    pub errors: Vec<SyntaxError>,
    /// Each body's number, and the index of its `OpFunction`.
    pub bodies: FxHashMap<Piece, (u32, u32)>,
    /// What ends a line and indents the first instruction, for fixes that add a line.
    pub line_break: String,
}

#[derive(Default)]
pub struct Function {
    pub checked: CheckedFunction,
    pub numbers: Numbers,
    pub errors: Vec<SyntaxError>,
}

pub struct Binary {
    pub header: Header,
    pub globals: CheckedGlobals,
    pub functions: Vec<CheckedFunction>,
    pub linkage: Linkage,
    pub errors: Vec<(Place, String)>,
}

fn environment(options: &SpirvOptions, stated: Option<Version>) -> Environment {
    let universal = || Environment::ALL.into_iter().find(|it| it.api == Api::Universal && Some(it.version) == stated);
    options.target_env.as_deref().and_then(Environment::named).or_else(universal).unwrap_or(Environment::LATEST)
}

#[salsa::tracked(no_eq)]
pub fn skeleton(db: &dyn Db, file: File) -> Skeleton {
    let (root, options) = (file.root(db), &file.settings(db).spirv);
    let Assembled { part, numbers, headers, errors } = assemble(root.green(db), Part::default(), None);
    let environment = environment(options, stated_version(root.green(db)));
    let checked = CheckedGlobals::new(Globals::new(part, environment, environment.version), options);
    let bodies = root.children(db).iter().copied().zip((1..).zip(headers)).collect();
    Skeleton { checked, numbers, errors, bodies, line_break: line_break(root.green(db)) }
}

#[salsa::tracked(no_eq)]
pub fn function(db: &dyn Db, body: Piece) -> Arc<Function> {
    let skeleton = skeleton(db, body.file(db));
    let Some(&(number, header)) = skeleton.bodies.get(&body) else {
        // Salsa may still ask about a body that has left the text.
        return Arc::default();
    };
    let outer = (&skeleton.checked.globals.part, &skeleton.numbers);
    let Assembled { part, numbers, errors, .. } =
        assemble(body.green(db), Part { number, header, ..Part::default() }, Some(outer));
    Arc::new(Function { checked: CheckedFunction::new(&skeleton.checked, part), numbers, errors })
}

#[salsa::tracked]
fn summary(db: &dyn Db, body: Piece) -> Summary {
    function(db, body).checked.summary.clone()
}

#[salsa::tracked(no_eq)]
pub fn linkage(db: &dyn Db, file: File) -> Linkage {
    let globals = &skeleton(db, file).checked;
    let summaries: Vec<_> = file.root(db).children(db).iter().map(|&body| summary(db, body)).collect();
    Linkage::new(globals, &summaries)
}

/// `None` for a text. A binary is never edited, so it is checked in one go.
#[salsa::tracked(no_eq)]
pub fn binary(db: &dyn Db, file: File) -> Option<Result<Binary, String>> {
    let Content::Binary(bytes) = file.content(db) else { return None };
    let options = &file.settings(db).spirv;
    Some(decode(bytes).map(|Decoded { header, globals, bodies, errors }| {
        let globals = Globals::new(globals, environment(options, Some(header.version)), header.version);
        let globals = CheckedGlobals::new(globals, options);
        let functions: Vec<_> = bodies.into_iter().map(|body| CheckedFunction::new(&globals, body)).collect();
        let summaries: Vec<_> = functions.iter().map(|function| &function.summary).collect();
        Binary { header, linkage: Linkage::new(&globals, &summaries), globals, functions, errors }
    }))
}
