//! Carries types from one version of a program to the next, in which declarations have other numbers.

use super::{Def, Kind, Substitution, Ty, Tys};

/// How many parts of a type are visited. One that repeats its arguments can have exponentially many.
const MAX_PARTS: u32 = 1024;

impl Ty {
    /// With each declaration replaced. `None` if `follow` lacks one, or the type is very large.
    pub(crate) fn renumbered(&self, follow: &impl Fn(Def) -> Option<Def>) -> Option<Ty> {
        self.renumber(follow, &mut 0)
    }

    fn renumber(&self, follow: &impl Fn(Def) -> Option<Def>, visited: &mut u32) -> Option<Ty> {
        *visited += 1;
        if *visited > MAX_PARTS {
            return None;
        }
        let parts: Tys =
            self.kind().parts().into_iter().map(|it| it.renumber(follow, visited)).collect::<Option<_>>()?;
        Some(Ty::new(match self.kind() {
            Kind::Vector(..) => Kind::Vector(parts[0].clone(), parts[1].clone()),
            Kind::Matrix(..) => Kind::Matrix(parts[0].clone(), parts[1].clone(), parts[2].clone()),
            Kind::Array(..) => Kind::Array(parts[0].clone(), parts.get(1).cloned()),
            Kind::Pointer(..) => Kind::Pointer(parts[0].clone(), parts[1].clone(), parts[2].clone()),
            Kind::Tuple(_) => Kind::Tuple(parts),
            Kind::Named(def, _) => Kind::Named(follow(*def)?, parts),
            Kind::Param(def) => Kind::Param(follow(*def)?),
            Kind::This(def) => Kind::This(follow(*def)?),
            Kind::Associated(_, def) => Kind::Associated(parts[0].clone(), follow(*def)?),
            Kind::Both(..) => Kind::Both(parts[0].clone(), parts[1].clone()),
            Kind::Like(..) => Kind::Like(parts[0].clone(), parts[1].clone()),
            Kind::ElementOf(_) => Kind::ElementOf(parts[0].clone()),
            Kind::Arithmetic(op, ..) => Kind::Arithmetic(*op, parts[0].clone(), parts[1].clone()),
            Kind::Callable(_) => Kind::Callable(parts),
            Kind::Error
            | Kind::Unknown(_)
            | Kind::Void
            | Kind::Scalar(_)
            | Kind::Local(..)
            | Kind::Int(_)
            | Kind::NullLiteral
            | Kind::NoneLiteral
            | Kind::StringLiteral
            | Kind::List => return Some(self.clone()),
        }))
    }
}

impl Substitution {
    pub(crate) fn renumbered(&self, follow: &impl Fn(Def) -> Option<Def>) -> Option<Substitution> {
        let pair = |(parameter, value): &(Ty, Ty)| parameter.renumbered(follow).zip(value.renumbered(follow));
        self.0.iter().map(pair).collect::<Option<_>>().map(Substitution)
    }
}
