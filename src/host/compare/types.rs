//! Whether a host's type puts the right numbers where a shader's type reads them.

use super::{Comparer, Fault, TypeDifference, is_padding};
use crate::host::model::{Form, Known, Member, Type};
use crate::host::run::{Run, scalar_of};
use crate::reflect::layout::{Layout, LayoutKind, Scalar, ScalarKind};

pub enum Misfit {
    Here(TypeDifference),
    /// Within a nested struct.
    Inside(Fault),
}

impl From<Fault> for Misfit {
    fn from(fault: Fault) -> Self {
        Self::Inside(fault)
    }
}

/// Host memory, in which a number can be looked up by its offset.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Type(&'a Type),
    Members(&'a [&'a Member]),
}

/// Signs do not change bits, and a host without a half float holds one in an integer.
fn holds(host: Scalar, shader: Scalar) -> bool {
    let is_float = |scalar: Scalar| scalar.kind == ScalarKind::Float;
    let is_half_in_integer = is_float(shader) && shader.bytes == 2 && host.kind != ScalarKind::BrainFloat;
    host.bytes == shader.bytes && (is_float(host) == is_float(shader) || is_half_in_integer)
}

/// Bytes can hold anything, and a shader's integers can hold smaller or larger ones, or halves.
fn packs(host: Scalar, shader: Scalar) -> bool {
    let is_integer = |scalar: Scalar| matches!(scalar.kind, ScalarKind::Signed | ScalarKind::Unsigned);
    let is_address = shader.kind == ScalarKind::Pointer;
    is_integer(host) && (host.bytes == 1 || is_address) || is_integer(shader) && (is_integer(host) || host.bytes == 2)
}

/// The number that fills all of a type, with no gaps.
fn dense_host(ty: &Type) -> Option<Scalar> {
    match &ty.form {
        Form::Scalar(scalar) => Some(*scalar),
        Form::Array { element, length, stride }
            if element.size == *stride && stride.checked_mul(*length) == Some(ty.size) =>
        {
            dense_host(element)
        }
        _ => None,
    }
}

/// Whether a type is `size` bytes of integers into which such numbers may be packed.
pub(super) fn packs_all(ty: &Type, packed: Scalar, size: u64) -> bool {
    ty.size == size && dense_host(ty).is_some_and(|host| packs(host, packed))
}

/// Where the last number of a type ends.
fn data_end(layout: &Layout) -> u64 {
    match (Run::of(layout), &layout.kind) {
        (Some(run), _) => run.count().checked_sub(1).map_or(0, |last| last * run.stride + data_end(&run.element)),
        (None, LayoutKind::Struct { members, .. }) => {
            members.iter().max_by_key(|member| member.offset).map_or(0, |last| last.offset + data_end(&last.layout))
        }
        (None, _) => layout.size,
    }
}

fn is_dense(layout: &Layout) -> bool {
    match Run::of(layout) {
        Some(run) => run.length.is_some() && run.stride == data_end(&run.element) && is_dense(&run.element),
        None => matches!(layout.kind, LayoutKind::Scalar(_)),
    }
}

impl Site<'_> {
    pub(super) fn has(self, offset: u64, wanted: Scalar) -> Known<bool> {
        let within = |member: &Member| -> Known<bool> {
            let (start, ty) = member.placed.as_ref().map_err(Clone::clone)?;
            Ok(offset >= *start && offset - start < ty.size && Site::Type(ty).has(offset - start, wanted)?)
        };
        let any = |members: &mut dyn Iterator<Item = &Member>| {
            members.map(within).find(|found| *found != Ok(false)).unwrap_or(Ok(false))
        };
        match self {
            Self::Members(members) => any(&mut members.iter().copied()),
            Self::Type(ty) if offset.saturating_add(wanted.bytes.into()) > ty.size => Ok(false),
            Self::Type(ty) => match &ty.form {
                Form::Scalar(scalar) => Ok(offset == 0 && holds(*scalar, wanted)),
                Form::Array { element, length, stride } => {
                    Ok(offset.checked_div(*stride).is_some_and(|index| index < *length)
                        && Site::Type(element).has(offset % stride, wanted)?)
                }
                Form::Record(record) => any(&mut record.members.iter().filter(|member| !is_padding(&member.name))),
                Form::Opaque => Ok(true),
            },
        }
    }
}

impl Comparer<'_> {
    /// Whether each number of `layout`, which starts at `at`, has its like in the host. Names play no part.
    pub(super) fn is_served(&mut self, layout: &Layout, at: u64, site: Site<'_>) -> Result<bool, Fault> {
        self.step()?;
        if let LayoutKind::Scalar(scalar) = layout.kind {
            return Ok(site.has(at, scalar)?);
        }
        for member in layout.members() {
            if !self.is_unread_padding(member)
                && !self.is_served(&member.layout, at.saturating_add(member.offset), site)?
            {
                return Ok(false);
            }
        }
        let Some(run) = Run::of(layout) else { return Ok(true) };
        for index in (0..run.count().min(16)).chain(run.count().checked_sub(1).filter(|last| *last >= 16)) {
            if !self.is_served(&run.element, at.saturating_add(index * run.stride), site)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `rest` is the member's offset, and the host's members after it that pair with none of the shader's.
    /// encase converts each value, so `is_exact` wants the very same type.
    pub(super) fn fit(
        &mut self,
        layout: &Layout,
        ty: &Type,
        is_exact: bool,
        rest: (u64, &[&Member]),
    ) -> Result<(), Misfit> {
        self.step()?;
        let require = |fits: bool| if fits { Ok(()) } else { Err(Misfit::Here(TypeDifference::Kind)) };
        if let (Some(host), Some(shader), false) = (dense_host(ty), scalar_of(layout), is_exact)
            && is_dense(layout)
            && ty.size == data_end(layout)
        {
            return require(holds(host, shader) || packs(host, shader));
        }
        match (&layout.kind, &ty.form, Run::of(layout)) {
            (_, Form::Opaque, _) => require(ty.size >= data_end(layout)),
            (LayoutKind::Struct { .. }, Form::Record(record), _) => Ok(self.members(layout, record)?),
            (LayoutKind::Scalar(shader), Form::Scalar(host), _) => {
                require(if is_exact { host == shader } else { holds(*host, *shader) })
            }
            (_, Form::Array { element, length, stride }, Some(run)) => {
                let is_flat = matches!(element.form, Form::Scalar(_)) && run.stride != *stride && !is_exact;
                if is_flat && self.is_served(layout, 0, Site::Type(ty))? {
                    return Ok(());
                }
                self.fit_run(&run, element, (*length, *stride), is_exact, rest)
            }
            (_, Form::Record(record), _) => {
                let mut data = record.members.iter().filter(|member| !is_padding(&member.name));
                match (data.next().map(|only| &only.placed), data.next()) {
                    (Some(Ok((0, inner))), None) => self.fit(layout, inner, is_exact, rest),
                    _ => require(self.is_served(layout, 0, Site::Type(ty))?),
                }
            }
            _ => require(!is_exact && self.is_served(layout, 0, Site::Type(ty))?),
        }
    }

    fn fit_run(
        &mut self,
        run: &Run,
        element: &Type,
        (length, stride): (u64, u64),
        is_exact: bool,
        (offset, rest): (u64, &[&Member]),
    ) -> Result<(), Misfit> {
        let noun = run.noun;
        self.fit(&run.element, element, is_exact, (offset, if length == 1 { rest } else { &[] }))?;
        if stride != run.stride && (length != 1 || run.length != Some(1)) {
            return Err(Misfit::Here(TypeDifference::Stride { noun, host: stride, shader: run.stride }));
        }
        let Some(wanted) = run.length.filter(|wanted| *wanted != length) else { return Ok(()) };
        // A vector may be lengthened into its padding, and an array's last element may be a member of its own.
        let is_lengthened = length > wanted && noun == "component";
        let last = offset.saturating_add(length.saturating_mul(stride));
        let is_split = length + 1 == wanted && self.is_served(&run.element, last, Site::Members(rest))?;
        if (is_lengthened || is_split) && !is_exact {
            return Ok(());
        }
        Err(Misfit::Here(TypeDifference::Length { noun, host: length, shader: wanted }))
    }
}
