//! Whether HLSL is known to be compiled for Direct3D, which packs buffers otherwise than SPIR-V does.

use std::path::PathBuf;

use crate::base::config::Compiler;
use crate::base::db::{Db, File};
use crate::compilation::{files_under, neighbourhood};
use crate::languages::registry;
use crate::reflect::layout::Rules;
use crate::reflect::{Placement, StructInfo};

/// In lower case. Unity and Unreal keep Direct3D's packing for every API.
const SIGNS_IN_TEXT: [&str; 9] =
    ["d3d", "directx", "dxgi", "xmfloat", "xmmatrix", "xmvector", ".cso", "unity", "unreal"];
const SIGNS_IN_NAMES: [&str; 7] = ["d3d", "directx", "dx11", "dx12", ".asmdef", ".uplugin", ".uproject"];

fn has_any(text: &str, signs: &[&str]) -> bool {
    let text = text.to_ascii_lowercase();
    signs.iter().any(|sign| text.contains(sign))
}

#[salsa::tracked(returns(copy))]
fn has_sign_in_text(db: &dyn Db, host: File) -> bool {
    has_any(host.text(db), &SIGNS_IN_TEXT)
}

#[salsa::tracked(returns(copy))]
fn has_sign_under(db: &dyn Db, folder: PathBuf, _: ()) -> bool {
    let mut names = files_under(db, &folder).iter().filter_map(|path| path.strip_prefix(&folder).ok()?.to_str());
    names.any(|name| has_any(name, &SIGNS_IN_NAMES))
}

/// The struct as DXC lays it out for SPIR-V, if Direct3D is only assumed.
pub fn rival(db: &dyn Db, host: File, shader: File, info: &StructInfo) -> Option<StructInfo> {
    let rules = match info.rules {
        _ if info.placement == Placement::StageInterface => return None,
        Rules::D3dCbuffer => Rules::RelaxedStd140,
        Rules::D3dStructured => Rules::RelaxedStd430,
        _ => return None,
    };
    let compilation = registry::compilation_of(db, shader)?;
    let is_known = compilation.compiler.value != Compiler::Dxc
        || compilation.target().is_some()
        || compilation.has_command
        || has_sign_in_text(db, host)
        || has_sign_under(db, neighbourhood(db, shader).into(), ());
    if is_known {
        return None;
    }
    let laid_out = registry::of_file(db, shader)?.structs(db, shader, Some(&info.name), Some(rules));
    let layout = laid_out.into_iter().find(|other| other.span == info.span)?.layout;
    Some(StructInfo { rules, layout, ..info.clone() })
}
