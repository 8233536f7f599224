//! Lowers types to what they ask of the allocator.

use std::sync::Arc;

use super::Lowering;
use super::form::{Form, form, parts};
use super::resource::{Buffer, BufferKind, ResourceKind};
use crate::binding::Usage;
use crate::config::Target;
use crate::slang::types::Ty;

impl Lowering<'_> {
    pub(super) fn usage(&mut self, ty: Ty) -> Arc<Usage> {
        if let Some(known) = self.usages.get(&(ty, self.target)) {
            return known.clone();
        }
        let (model, target) = (self.model, self.target);
        let usage = match self.nesting.check(model, ty).map(|()| form(model, ty)) {
            Err(endless) => Usage::unknown(endless.obstacle(model).into()),
            Ok(Form::Unknown(obstacle)) => Usage::unknown(obstacle),
            Ok(Form::Empty | Form::Port(..)) => Usage::default(),
            Ok(Form::Array(element, length)) => Usage::array(self.usage(element), length),
            Ok(Form::Record(record)) => {
                Usage::fields(parts(model, record).into_iter().map(|part| (part.name, self.usage(part.ty))).collect())
            }
            Ok(Form::Resource(_, Some(buffer))) if buffer.kind.is_group() => self.buffer_usage(buffer),
            Ok(Form::Resource(kind, _)) => Usage::resource(kind.name, kind.slots(target)),
            Ok(_) => Usage::data(),
        };
        self.usages.entry((ty, target)).or_insert(Arc::new(usage)).clone()
    }

    /// The slot of a buffer that holds plain data. Push constants and shader records have none where they exist.
    pub(super) fn own_slot(&self, kind: BufferKind) -> Usage {
        match (kind, self.target) {
            (BufferKind::PushConstant, Target::Spirv | Target::Wgsl) => Usage::resource("push-constant", &[]),
            (BufferKind::ShaderRecord, Target::Spirv | Target::Wgsl) => Usage::resource("shader-record", &[]),
            _ => {
                let resource = ResourceKind::of_buffer(kind);
                Usage::resource(resource.name, resource.slots(self.target))
            }
        }
    }

    pub(super) fn buffer_usage(&mut self, buffer: Buffer) -> Usage {
        let own = self.own_slot(buffer.kind);
        if !buffer.kind.is_group() || buffer.packing(self.target).stores_resources {
            return own;
        }
        // Inside a block, slangc counts WebGPU's slots as Vulkan's: a combined sampler gets one, though it needs two.
        let outer = self.target;
        if (outer, buffer.kind) == (Target::Wgsl, BufferKind::Block) {
            self.target = Target::Spirv;
        }
        let content = self.usage(buffer.content);
        self.target = outer;
        let own = match content.obstacle() {
            _ if content.has_data => own,
            _ if self.target == Target::Metal => own.unlisted(),
            // Whether there is any data to hold is among the things that we do not know.
            Some(obstacle) if content.may_have_data => Usage::unknown(obstacle.clone()),
            _ => Usage::default(),
        };
        let whole = Usage::buffered(own, content);
        if buffer.kind == BufferKind::Block { Usage::in_own_set(whole) } else { whole }
    }
}
