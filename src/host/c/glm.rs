//! How glm is configured, which decides how its types are aligned.

use crate::base::db::{Db, File};
use crate::languages::c_family::preprocess::{Macros, MissingInclude};

const ALIGNS: &str = "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES";
/// Where a build may define that.
const BUILD_FILES: [&str; 6] =
    ["CMakeLists.txt", "compile_commands.json", "meson.build", "Makefile", "premake5.lua", "xmake.lua"];

#[derive(Clone, PartialEq, Eq)]
pub struct Glm {
    /// Whether `vec3` and its kin are aligned, or why that is not known.
    pub aligns_by_default: Result<bool, String>,
    /// `gtx/type_aligned.hpp` names its types as `gtc/type_aligned.hpp` does, but leaves their sizes alone.
    pub has_gtx_aligned_types: bool,
}

impl Glm {
    pub fn configured_by(db: &dyn Db, host: File, macros: &Macros, includes: &[MissingInclude]) -> Self {
        // glm reads its options once, when the first of its headers is included.
        let first = includes.iter().find(|include| include.path.starts_with("glm/"));
        let is_set = |name| macros.get(name, first.map_or(u32::MAX, |it| it.revision)).is_some();
        let has_simd = is_set("GLM_FORCE_INTRINSICS") && !is_set("GLM_FORCE_PURE");
        let aligns_by_default = match (is_set(ALIGNS), has_simd) {
            (true, true) => Ok(true),
            (true, false) => Err(format!("unless glm uses intrinsics, some compilers ignore `{ALIGNS}`")),
            (false, _) => match build_file_that_aligns(db, host) {
                Some(name) => Err(format!("`{name}` names `{ALIGNS}`; pass the build's macros with `-D` or `defines`")),
                None => Ok(false),
            },
        };
        let has_gtx_aligned_types = includes.iter().any(|include| include.path == "glm/gtx/type_aligned.hpp");
        Self { aligns_by_default, has_gtx_aligned_types }
    }
}

fn build_file_that_aligns(db: &dyn Db, host: File) -> Option<&'static str> {
    let root = &host.settings(db).root;
    let folders = || host.path(db).ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    BUILD_FILES
        .into_iter()
        .find(|name| folders().any(|folder| db.plain_file(&folder.join(name)).text(db).contains(ALIGNS)))
}
