//! `bufferView` and `bufferArrayView`, which give a type to a buffer's bytes.

use super::super::checker::Checker;
use super::Operand;
use super::calls::CallSite;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::types::Type;

impl Checker<'_> {
    /// The arguments are a pointer to a buffer, an offset and, for an array view, a size.
    pub(super) fn view_buffer(&mut self, target: Type, site: &CallSite<'_>) -> Operand {
        let [buffer, offset, size @ ..] = &site.arguments[..] else { return Operand::default() };
        let Type::Pointer(pointer) = &buffer.ty else { return Operand::default() };
        let traits = target.traits();
        if !target.is_plain() || traits.has_bool || traits.has_atomic || traits.has_override_count {
            return self.fail(INVALID_TYPE, site.range, format!("a buffer cannot be viewed as `{target}`"));
        }
        if !size.is_empty() && !traits.has_runtime_array && !target.is_unknown() {
            return self.fail(
                INVALID_TYPE,
                site.range,
                format!("an array view needs a runtime-sized type, not `{target}`"),
            );
        }
        let available = if let Type::Buffer(bytes) = &pointer.store { bytes.fixed() } else { None };
        match (end_of_view(&target, offset.integer(), size.first().and_then(Operand::integer)), available) {
            (Some(Err(mistake)), _) => self.error(ARGUMENT_OUT_OF_RANGE, site.range, mistake),
            (Some(Ok(end)), Some(bytes)) if end > bytes.into() => {
                self.error(
                    ARGUMENT_OUT_OF_RANGE,
                    site.range,
                    format!("the view ends at byte {end}, but the buffer has {bytes}"),
                );
            }
            (Some(Ok(end)), None) => self.note_view(buffer.root, end, site.range),
            _ => {}
        }
        self.check_layout(pointer.space, &target, site.range, None);
        Operand { root: buffer.root, ..Operand::runtime(Type::pointer(pointer.space, target, pointer.access)) }
    }
}

/// The least byte at which a view of these constant measures ends, or why it cannot hold `target`.
fn end_of_view(target: &Type, offset: Option<i128>, size: Option<i128>) -> Option<Result<u64, String>> {
    let (extent, offset) = (target.extent()?, offset.unwrap_or(0));
    let (array_offset, array) = match target {
        Type::Struct(it) => (it.offsets().last()?.0, &it.members.last()?.ty),
        _ => (0, target),
    };
    let stride = array.extent()?.size;
    let least = i128::from(if target.traits().has_runtime_array { array_offset + stride } else { extent.size });
    // A negative argument has been reported.
    let end = u64::try_from(offset).ok()?.checked_add(u64::try_from(size.unwrap_or(least)).ok()?)?;
    Some(if offset % i128::from(extent.align) != 0 {
        Err(format!("`{target}` must start at a multiple of {} bytes, not at {offset}", extent.align))
    } else if let Some(size) = size.filter(|&size| size < least) {
        Err(format!("`{target}` needs at least {least} bytes, not {size}"))
    } else if let Some(size) = size.filter(|size| (size - i128::from(array_offset)) % i128::from(stride) != 0) {
        Err(format!("{size} bytes do not hold a whole number of elements, which are {stride} bytes apart"))
    } else {
        Ok(end)
    })
}
