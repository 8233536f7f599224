//! What each stage needs of an entry point's attributes, inputs and outputs.

use crate::languages::slang::resolve::Program;
use rustc_hash::FxHashSet;

use super::fixes::{edge, offer};
use super::{Checker, Diagnostic};
use crate::base::config::Target;
use crate::base::diagnostic::shared::INVALID_CONFIGURATION;
use crate::base::text::nearest;
use crate::languages::slang::parameters::entry::{EntryPoint, Stage, Uniformity, module_scope};
use crate::languages::slang::parameters::form::{Form, Port, form};
use crate::languages::slang::parameters::rules::*;
use crate::languages::slang::parameters::stated::{NUMTHREADS, attribute, string_argument};
use crate::languages::slang::parameters::varyings::{Varying, keyword_port};
use crate::languages::slang::resolve::Direction;
use crate::languages::slang::syntax::ast::Attribute;
use crate::languages::slang::types::{Def, Kind, Scalar};
use crate::reflect::binding::Length;
use crate::reflect::layout::ScalarKind;

impl Checker<'_, '_> {
    /// For any function, whether or not it is an entry point.
    pub(super) fn stage_attributes(&mut self, def: Def) {
        let model = self.model;
        let numbers = |attribute: &Attribute| {
            attribute.arguments.iter().filter_map(|&argument| model.integer(def, argument)).collect::<Vec<_>>()
        };
        if let Some(threads) = attribute(model, def, NUMTHREADS)
            && let Some(count) = numbers(threads).into_iter().find(|&count| count < 1)
        {
            let message = format!("a group needs at least 1 thread each way, not {count}");
            self.report(Diagnostic::new(INCOMPLETE_ENTRY_POINT, threads.loc, message).compiler_code("E31102"));
        }
        let mut sizes = model.decl(def).modifiers.attributes.iter().filter(|it| NUMTHREADS.contains(&&*it.name.text));
        if let (Some(first), Some(second)) = (sizes.next(), sizes.next()) {
            let diagnostic = Diagnostic::new(INCOMPLETE_ENTRY_POINT, second.loc, "the group's size is stated twice");
            self.report(diagnostic.compiler_code("E31202").related(first.loc, "first here"));
        }
        if let Some(wave) = attribute(model, def, &["WaveSize"])
            && let Some(size) = numbers(wave).into_iter().find(|size| ![4, 8, 16, 32, 64, 128].contains(size))
        {
            let message = format!("a wave's size is a power of two from 4 to 128, not {size}");
            self.report(Diagnostic::new(INCOMPLETE_ENTRY_POINT, wave.loc, message).compiler_code("E31103"));
        }
        // A capability may follow the stage, after an underscore or a plus.
        if let Some(shader) = attribute(model, def, &["shader", "Shader"])
            && let Some(name) = string_argument(model, def, shader)
            && (Stage::named(&name).is_none() && !name.contains(['_', '+']))
        {
            let diagnostic = Diagnostic::new(INCOMPLETE_ENTRY_POINT, shader.loc, format!("there is no stage `{name}`"));
            let near = nearest(&name, Stage::names()).unwrap_or("compute");
            self.report(diagnostic.compiler_code("E36105").help(format!("name one such as `{near}`")));
        }
    }

    /// A stage that the settings misspell would otherwise leave the entry point unchecked in silence.
    pub(super) fn configured_stage(&mut self, settings: &Program) {
        let Some(stage) = settings.stage.as_deref().filter(|stage| Stage::named_in_flag(stage).is_none()) else {
            return;
        };
        let name = settings.entry.as_deref().unwrap_or("main");
        if let Some(def) = module_scope(self.model, 0).into_iter().find(|&def| self.model.name(def) == name) {
            let message = format!("the settings give `{name}` the stage `{stage}`, and there is none such");
            let near = nearest(stage, Stage::names()).unwrap_or("compute");
            self.report(self.on(INVALID_CONFIGURATION, def, message).help(format!("name one such as `{near}`")));
        }
    }

    pub(super) fn entry_point(&mut self, entry: &EntryPoint) {
        if entry.is_presumed {
            return;
        }
        let (model, errors_before) = (self.model, self.found.len());
        for def in entry.parameters(model) {
            self.parameter_type(def);
            self.mesh_keyword(def);
        }
        let is_sound = self.found.len() == errors_before;
        let mut faulty = FxHashSet::default();
        for def in entry.parameters(model) {
            if let Some(diagnostic) = self.direction(entry, def) {
                faulty.insert(def);
                self.report(diagnostic);
            }
        }
        let varyings = self.lowering.varyings(entry);
        if is_sound && !entry.parameters(model).any(|def| model.type_of(def).is_silent()) {
            self.stage_needs(entry, &varyings);
        }
        for varying in &varyings {
            if !faulty.contains(&varying.root)
                && let Some(diagnostic) = self.varying_type(entry, varying)
            {
                faulty.insert(varying.root);
                self.report(diagnostic);
            }
        }
        let sound: Vec<_> = varyings.into_iter().filter(|varying| !faulty.contains(&varying.root)).collect();
        self.system_values(entry, &sound);
        self.mixed_locations(entry, &sound);
    }

    fn mesh_keyword(&mut self, def: Def) {
        let (code, need) = match form(self.model, &self.model.type_of(def)) {
            _ if keyword_port(self.model, def).is_none() => return,
            Form::Array(_, Length::Unbounded) => ("E54003", "a length: the most that the shader writes"),
            Form::Array(..) | Form::Unknown(_) | Form::Port(..) => return,
            _ => ("E54002", "to be an array"),
        };
        let message = format!("the mesh output `{}` needs {need}", self.model.name(def));
        self.report(self.on(INVALID_VARYING, def, message).compiler_code(code));
    }

    fn direction(&self, entry: &EntryPoint, def: Def) -> Option<Diagnostic> {
        let (model, name, stage) = (self.model, self.model.name(def), entry.stage.name());
        let direction = Direction::of(&model.decl(def).modifiers);
        let (code, message) = match (entry.uniformity(model, def), entry.stage) {
            (Uniformity::Implied, _) if direction == Direction::In => {
                let message = format!("`{name}` has no semantic, so a {stage} shader takes it for a uniform");
                let start =
                    edge(model.decl(def).loc, false).filter(|_| model.decl(def).modifiers.attributes.is_empty());
                return Some(offer(
                    self.on(IMPLIED_UNIFORM, def, message),
                    "Add `uniform`".into(),
                    [(start, "uniform ".into())],
                ));
            }
            (Uniformity::Declared | Uniformity::Implied, _) => return None,
            _ if matches!(form(model, &model.type_of(def)), Form::Unknown(_) | Form::Unmeasured(_) | Form::Empty) => {
                return None;
            }
            (_, Stage::RayGeneration | Stage::Intersection) if direction != Direction::In => {
                ("E39017", format!("a {stage} shader has no outputs, so `{name}` cannot be `out` or `inout`"))
            }
            (_, Stage::RayGeneration | Stage::Intersection | Stage::Miss | Stage::Callable)
                if direction == Direction::In =>
            {
                ("E39018", format!("a {stage} shader has no inputs: make `{name}` `uniform`, or `inout` for a payload"))
            }
            _ => return None,
        };
        Some(self.on(INVALID_VARYING, def, message).compiler_code(code))
    }

    fn stage_needs(&mut self, entry: &EntryPoint, varyings: &[Varying]) {
        let (model, def) = (self.model, entry.def);
        let has = |port| varyings.iter().any(|varying| varying.port == Some(port));
        let lacks = |name| attribute(model, def, &[name]).is_none();
        let mut need = |code, what: &str| {
            let message = format!("the {} shader `{}` needs {what}", entry.stage.name(), model.name(def));
            self.report(self.on(INCOMPLETE_ENTRY_POINT, def, message).compiler_code(code));
        };
        match entry.stage {
            Stage::Geometry if !has(Port::Stream) => need("E38045", "an output such as `inout TriangleStream<T>`"),
            Stage::Geometry if lacks("maxvertexcount") => need("E38046", "`[maxvertexcount(N)]`"),
            Stage::Mesh if lacks("outputtopology") => need("E38047", "`[outputtopology(\"triangle\")]` or another"),
            Stage::Mesh if !has(Port::Vertices) || !has(Port::Indices) => {
                need("E38048", "both an `out vertices` and an `out indices` parameter");
            }
            Stage::Hull if !model.may_lack_names(def) => {
                let named = attribute(model, def, &["patchconstantfunc"]);
                if let Some(name) = named.and_then(|named| string_argument(model, def, named))
                    && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
                    && !module_scope(model, 0).into_iter().any(|def| *model.name(def) == name)
                {
                    need("E31006", &format!("its patch constant function `{name}`, which is not declared"));
                }
            }
            _ => {}
        }
    }

    fn varying_type(&self, entry: &EntryPoint, varying: &Varying) -> Option<Diagnostic> {
        let (model, stage, element) = (self.model, entry.stage, &varying.element);
        let is_result = varying.root == entry.def;
        let on_spirv = stage.has_locations() && self.lowering.target == Target::Spirv;
        let is_index = || {
            element.element().as_scalar() == Some(Scalar::UInt)
                && matches!(form(model, element), Form::Numbers(_, None | Some(2 | 3)))
        };
        let (code, reason) = match (form(model, element), model.library_name(element).unwrap_or(""), varying.port) {
            (_, _, Some(Port::Stream)) if stage != Stage::Geometry => ("E38050", "only a geometry shader has a stream"),
            (_, _, Some(Port::Vertices | Port::Indices | Port::Primitives)) if stage != Stage::Mesh => {
                ("E38050", "only a mesh shader has mesh outputs")
            }
            (Form::Resource(..), ..) if is_result => ("E38011", "an entry point cannot return a resource"),
            _ if varying.def == entry.def && matches!(varying.ty.kind(), Kind::Array(..)) => {
                ("E38012", "an entry point cannot return an array; wrap it in a struct")
            }
            (Form::Resource(kind, _), ..) if !stage.traces_rays() && stage != Stage::Node && !kind.may_vary() => {
                ("E39028", "a resource cannot vary; move it to a `uniform` parameter")
            }
            (_, "DifferentialPair" | "DifferentialPtrPair" | "Atomic", _) => {
                ("E38050", "no stage can pass that type on")
            }
            (_, "CoopVec" | "CoopMat", _) if stage.has_locations() => ("E38050", "it has no place at a location"),
            (Form::Matrix(_, counts), ..)
                if stage.has_locations() && counts.iter().any(|count| !(1..=4).contains(count)) =>
            {
                ("E38050", "a varying matrix has 1 to 4 rows and columns")
            }
            (Form::Matrix(scalar, _), ..) if on_spirv && scalar.kind != ScalarKind::Float => {
                ("E38051", "SPIR-V passes only matrices of floating-point numbers")
            }
            (Form::Numbers(scalar, Some(_)), ..) if on_spirv && scalar.kind == ScalarKind::Bool => {
                ("E38051", "SPIR-V passes no vectors of `bool`; use `uint`")
            }
            (Form::Numbers(..) | Form::Matrix(..) | Form::Record(_), _, Some(Port::Indices)) if !is_index() => {
                ("E38050", "indices are `uint`, `uint2` or `uint3`")
            }
            _ => return None,
        };
        let root = model.name(varying.root);
        let subject = if is_result { format!("the result of `{root}`") } else { format!("`{root}`") };
        let shown =
            model.display(&if varying.def == varying.root { model.type_of(varying.def) } else { varying.ty.clone() });
        let verb = if varying.def == varying.root { "is" } else { "holds" };
        let mut diagnostic =
            self.on(INVALID_VARYING, varying.root, format!("{subject} {verb} `{shown}`, but {reason}"));
        if varying.def != varying.root {
            diagnostic = diagnostic.related(self.loc(varying.def), "in this field");
        }
        Some(diagnostic.compiler_code(code))
    }

    fn mixed_locations(&mut self, entry: &EntryPoint, varyings: &[Varying]) {
        let model = self.model;
        if !entry.stage.has_locations() || !matches!(self.lowering.target, Target::Spirv | Target::Wgsl | Target::Metal)
        {
            return;
        }
        let is_placed = |varying: &&Varying| {
            varying.def != varying.root
                && varying.element.is_numeric()
                && !varying.is_system_value()
                && attribute(model, varying.def, &["vk_builtin"]).is_none()
        };
        let (stated, implied): (Vec<_>, Vec<_>) =
            varyings.iter().filter(is_placed).partition(|it| it.location(model).is_some());
        let mut reported = FxHashSet::default();
        for field in implied {
            let record = model.parent(field.def);
            if let Some(other) = stated.iter().find(|other| model.parent(other.def) == record)
                && reported.insert(record)
            {
                let (name, its) = (model.name(field.def), model.name(other.def));
                let diagnostic = self.on(
                    MISPLACED_LOCATION,
                    field.def,
                    format!("`{name}` needs a location, because `{its}` has one"),
                );
                self.report(
                    diagnostic
                        .compiler_code("E39023")
                        .related(self.loc(other.def), format!("`{its}` is declared here")),
                );
            }
        }
    }
}
