//! Lowers types to what they ask of the allocator.

use std::sync::Arc;

use super::Lowering;
use super::flags::is_shifted;
use super::form::{Form, form, parts};
use super::resource::{Buffer, BufferKind, ResourceKind};
use crate::base::config::Target;
use crate::languages::slang::types::Ty;
use crate::reflect::binding::Usage;

/// How the resources at some place in a parameter are counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Counting {
    As(Target),
    /// In a Metal argument buffer, where they are data and take no slot.
    Stored,
    /// On Vulkan under a shift: by register class, and an array as one.
    Shifted,
}

impl Lowering<'_> {
    pub(super) fn counting(&self) -> Counting {
        if self.counts_shifted { Counting::Shifted } else { Counting::As(self.target) }
    }

    fn resource(&self, kind: &ResourceKind, counting: Counting) -> Usage {
        Usage::resource(
            kind.name,
            match counting {
                Counting::Shifted => kind.shifted_slots(|class| is_shifted(&self.compilation.flags, class)),
                Counting::As(target) => kind.slots(target),
                Counting::Stored => kind.slots(self.target),
            },
        )
    }

    pub(super) fn usage(&mut self, ty: &Ty) -> Arc<Usage> {
        self.count(ty, self.counting())
    }

    pub(super) fn buffer_usage(&mut self, buffer: &Buffer) -> Usage {
        self.count_buffer(buffer, self.counting())
    }

    /// The slot of a buffer that holds plain data. Push constants and shader records have none where they exist.
    pub(super) fn own_slot(&self, kind: BufferKind, counting: Counting) -> Usage {
        match kind {
            BufferKind::PushConstant if self.has_descriptors() => Usage::resource("push-constant", &[]),
            BufferKind::ShaderRecord if self.has_descriptors() => Usage::resource("shader-record", &[]),
            _ => self.resource(ResourceKind::of_buffer(kind), counting),
        }
    }

    fn count(&mut self, ty: &Ty, counting: Counting) -> Arc<Usage> {
        if let Some(known) = self.usages.get(&(ty.clone(), counting)) {
            return known.clone();
        }
        let model = self.model;
        let usage = match (self.nesting.check(model, ty).map(|()| form(model, ty)), counting) {
            (Err(endless), _) => Usage::unknown(endless.obstacle(model).into()),
            (Ok(Form::Unknown(obstacle)), _) => Usage::unknown(obstacle),
            (Ok(Form::Array(element, _)), Counting::Shifted) => return self.count(&element, counting),
            (Ok(Form::Array(element, length)), _) => Usage::array(self.count(&element, counting), length),
            (Ok(Form::Record(record)), _) => {
                let fields = parts(model, &record).into_iter().map(|part| (part.name, self.count(&part.ty, counting)));
                Usage::fields(fields.collect())
            }
            (Ok(Form::Resource(_, Some(buffer))), _) if buffer.kind.is_group() => self.count_buffer(&buffer, counting),
            (Ok(Form::Empty | Form::Port(..)), _) | (_, Counting::Stored) => Usage::default(),
            (Ok(Form::Resource(kind, _)), _) => self.resource(kind, counting),
            (Ok(_), _) => Usage::data(),
        };
        self.usages.entry((ty.clone(), counting)).or_insert(Arc::new(usage)).clone()
    }

    fn count_buffer(&mut self, buffer: &Buffer, counting: Counting) -> Usage {
        let own = self.own_slot(buffer.kind, counting);
        if !buffer.kind.is_group() || self.is_on_cpu() {
            return own;
        }
        let inside = match (self.target, buffer.kind) {
            (Target::Metal, BufferKind::Block) => Counting::Stored,
            // slangc sets slots aside for a constant buffer's resources even inside an argument buffer.
            (Target::Metal, _) => Counting::As(Target::Metal),
            // There it gives a combined sampler one slot, as on Vulkan, though it needs two.
            (Target::Wgsl, BufferKind::Block | BufferKind::PushConstant) => Counting::As(Target::Spirv),
            _ => counting,
        };
        let content = self.count(&buffer.content, inside);
        let own = match content.obstacle() {
            _ if counting == Counting::Stored => Usage::default(),
            _ if inside == Counting::Stored => return Usage::buffered(own, Arc::new(content.unlisted())),
            _ if content.has_data => own,
            _ if self.target == Target::Metal => own.unlisted(),
            // Whether there is any data to hold is among the things that we do not know.
            Some(obstacle) if content.may_have_data => Usage::unknown(obstacle.clone()),
            _ => Usage::default(),
        };
        let whole = Usage::buffered(own, content);
        if buffer.kind == BufferKind::Block && self.target != Target::Metal { Usage::in_own_set(whole) } else { whole }
    }
}
