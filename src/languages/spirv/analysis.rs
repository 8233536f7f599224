//! The queries. After an edit, [`super::amend`] mends their last result if it can.

use std::sync::{Arc, OnceLock};

use rowan::GreenNode;
use rustc_hash::FxHashMap;

use super::amend::amend;
use super::assembly::{Assembled, Numbers, SyntaxError, assemble, line_break, stated_version};
use super::binary::{Decoded, Header, decode};
use super::grammar::{Api, Environment, Version};
use super::module::{Globals, LOCAL, Part, Place};
use super::validate::{CheckedFunction, CheckedGlobals, Linkage};
use crate::base::config::SpirvOptions;
use crate::base::db::{Content, Db, File, Piece, amended, par_map};

pub struct Text {
    pub skeleton: Arc<Skeleton>,
    pub functions: Vec<Arc<Function>>,
    pub linkage: Arc<Linkage>,
}

/// All that lies outside the bodies of a text.
pub struct Skeleton {
    /// What it was assembled from.
    pub tree: GreenNode,
    pub checked: CheckedGlobals,
    pub numbers: Numbers,
    pub errors: Vec<SyntaxError>,
    /// Each body's number, and the index of its `OpFunction`.
    pub bodies: FxHashMap<Piece, (u32, u32)>,
    /// What ends a line and indents the first instruction, for fixes that add a line.
    pub line_break: String,
}

pub struct Function {
    pub checked: CheckedFunction,
    /// Only the editor asks.
    numbers: OnceLock<Numbers>,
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

/// Not for queries.
pub fn text(db: &dyn Db, file: File) -> Arc<Text> {
    let fresh = || {
        let skeleton = skeleton(db, file).clone();
        let functions = par_map(db, file.root(db).children(db), |db, &body| function(db, body).clone());
        Arc::new(Text { linkage: link(&skeleton, &functions), skeleton, functions })
    };
    amended(db, file, |earlier, edited| amend(db, file, earlier, edited), fresh).0
}

#[salsa::tracked(no_eq)]
fn skeleton(db: &dyn Db, file: File) -> Arc<Skeleton> {
    let (root, options) = (file.root(db), &file.settings(db).spirv);
    let tree = root.green(db).clone();
    let Assembled { part, numbers, headers, errors } = assemble(&tree, Part::default(), None);
    let environment = environment(options, stated_version(&tree));
    let checked = CheckedGlobals::new(Globals::new(part, environment, environment.version), options);
    let bodies = root.children(db).iter().copied().zip((1..).zip(headers)).collect();
    Arc::new(Skeleton { checked, numbers, errors, bodies, line_break: line_break(&tree), tree })
}

#[salsa::tracked(no_eq)]
fn function(db: &dyn Db, body: Piece) -> Arc<Function> {
    skeleton(db, body.file(db)).check_body(db, body)
}

impl Skeleton {
    pub fn check_body(&self, db: &dyn Db, body: Piece) -> Arc<Function> {
        let (number, header) = self.bodies[&body];
        let outer = (&self.checked.globals.part, &self.numbers);
        let Assembled { part, errors, .. } =
            assemble(body.green(db), Part { number, header, ..Part::default() }, Some(outer));
        Arc::new(Function { checked: CheckedFunction::new(&self.checked, part), numbers: OnceLock::new(), errors })
    }
}

impl Function {
    /// The word of a name that the globals do not mention.
    pub fn word_of(&self, name: &str) -> Option<u32> {
        let index = || self.checked.part.names.iter().cloned().zip((1..).map(|number| number | LOCAL)).collect();
        self.numbers.get_or_init(index).get(name).copied()
    }
}

pub fn link(skeleton: &Skeleton, functions: &[Arc<Function>]) -> Arc<Linkage> {
    let summaries: Vec<_> = functions.iter().map(|function| &function.checked.summary).collect();
    Arc::new(Linkage::new(&skeleton.checked, &summaries))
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
