//! Where naga's verdict differs from a browser's, in either direction. It follows naga 30.

use rowan::TextRange;

use super::checker::Checker;
use crate::base::config::Dialect;
use crate::base::db::{Db, Diagnostic, File};
use crate::base::diagnostic::Severity;
use crate::languages::wgsl::imports::is_for_naga;
use crate::languages::wgsl::rules::NAGA_UNSUPPORTED;

/// The built-in functions that naga leaves to the GPU even if their arguments are constant.
pub(super) fn is_never_evaluated(function: &str) -> bool {
    const FUNCTIONS: [&str; 14] = [
        "bitcast",
        "determinant",
        "extractBits",
        "faceForward",
        "frexp",
        "insertBits",
        "ldexp",
        "mix",
        "modf",
        "quantizeToF16",
        "reflect",
        "refract",
        "smoothstep",
        "transpose",
    ];
    FUNCTIONS.contains(&function) || function.starts_with("pack") || function.starts_with("unpack")
}

/// All that naga's `requires` takes.
pub(super) const LANGUAGE_EXTENSIONS: [&str; 3] =
    ["readonly_and_readwrite_storage_textures", "packed_4x8_integer_dot_product", "pointer_composite_access"];

/// The words that one of naga's extensions adds, if we do not have their rules.
pub(super) fn unmodelled_words(extension: &str) -> impl Iterator<Item = &'static str> + use<> {
    let words = match extension {
        "wgpu_mesh_shader" => {
            "task mesh payload per_primitive task_payload mesh_task_size vertices primitives vertex_count \
             primitive_count point_index line_indices triangle_indices cull_primitive"
        }
        "wgpu_ray_tracing_pipeline" => {
            "ray_generation any_hit closest_hit miss incoming_payload ray_payload incoming_ray_payload traceRay \
             ray_invocation_id num_ray_invocations instance_custom_data geometry_index world_ray_origin \
             world_ray_direction object_ray_origin object_ray_direction ray_t_min ray_t_current_max object_to_world \
             world_to_object hit_kind"
        }
        "wgpu_cooperative_matrix" => {
            "coop_mat8x8 coop_mat16x16 coopLoad coopLoadT coopStore coopStoreT coopMultiplyAdd"
        }
        _ => "",
    };
    words.split_whitespace()
}

/// How grave it is to write what naga rejects. `#ifdef` alone is too little to say that naga compiles the file.
pub(super) fn severity_of_rejection(db: &dyn Db, file: File) -> Option<Severity> {
    match file.settings(db).wgsl.dialect {
        Some(dialect) => (dialect == Dialect::Naga).then_some(Severity::Error),
        None => is_for_naga(db, file).then_some(Severity::Warning),
    }
}

/// Makes a warning of an error that naga lets through.
pub(crate) fn only_for_browsers<Place>(diagnostic: &mut Diagnostic<Place>) {
    if diagnostic.severity == Severity::Error {
        diagnostic.severity = Severity::Warning;
        diagnostic.message += " (naga accepts this, but browsers do not)";
    }
}

impl Checker<'_> {
    /// Reports what browsers reject and naga lets through.
    pub(super) fn report_for_browsers(&mut self, diagnostic: Diagnostic) {
        self.for_browsers_if(true, |this| this.report(diagnostic));
    }

    /// Runs a check whose errors naga lets through if `is_accepted`.
    pub(super) fn for_browsers_if<T>(&mut self, is_accepted: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let reported = self.diagnostics.len();
        let result = check(self);
        if is_accepted && self.environment.is_naga {
            self.diagnostics[reported..].iter_mut().for_each(only_for_browsers);
        }
        result
    }

    /// Reports what browsers accept and naga rejects.
    pub(super) fn report_for_naga(&mut self, range: TextRange, message: impl FnOnce() -> String) {
        if let Some(severity) = self.environment.naga_rejection {
            self.report(self.diagnostic(NAGA_UNSUPPORTED, range, message()).severity(severity));
        }
    }

    /// Checks an expression that must be constant. Elsewhere in a body, naga leaves to the GPU what it cannot evaluate.
    pub(super) fn in_const_context<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_in_const_context, true);
        let result = check(self);
        self.is_in_const_context = outer;
        result
    }
}
