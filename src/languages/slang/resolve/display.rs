//! Types and signatures as an author would write them.

use std::fmt::Write;

use super::{Direction, Model};
use crate::languages::slang::syntax::ast::FunctionKind;
use crate::languages::slang::types::{DEVICE, Def, Kind, READ_WRITE, Substitution, Ty};

/// A type's text is cut off after about this many bytes, since aliases can double it at each step.
const MAX_LENGTH: usize = 240;

impl Model {
    pub(crate) fn display(&self, ty: &Ty) -> String {
        let mut text = String::new();
        self.write(&mut text, ty);
        text
    }

    /// `float3, int`
    pub(crate) fn display_all(&self, types: impl IntoIterator<Item = Ty>) -> String {
        types.into_iter().map(|ty| self.display(&ty)).collect::<Vec<_>>().join(", ")
    }

    /// `float3 shade(Light light, out float depth)`
    pub(crate) fn display_signature(&self, def: Def, substitution: &Substitution) -> String {
        let signature = self.signature(def);
        let show = |ty| self.display(&self.substitute(ty, substitution));
        let parameters = signature.parameters.iter().map(|parameter| {
            let direction = match parameter.direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{direction}{} {}", show(&parameter.ty), self.name(parameter.def)).trim_end().to_owned()
        });
        let parameters: Vec<_> = parameters.chain(signature.is_variadic.then(|| "...".to_owned())).collect();
        let (result, name, parameters) = (show(&signature.result), self.name(def), parameters.join(", "));
        match self.function(def).map(|function| function.kind) {
            Some(FunctionKind::Constructor) => format!("{result}({parameters})"),
            Some(FunctionKind::Subscript) => format!("{result} operator[]({parameters})"),
            Some(FunctionKind::Operator) => format!("{result} operator{name}({parameters})"),
            _ => format!("{result} {name}({parameters})"),
        }
    }

    fn write_list(&self, text: &mut String, name: &str, parts: &[Ty]) {
        text.push_str(name);
        for (index, part) in parts.iter().enumerate() {
            text.push_str(if index == 0 { "<" } else { ", " });
            self.write(text, part);
        }
        if !parts.is_empty() {
            text.push('>');
        }
    }

    fn write_pair(&self, text: &mut String, left: &Ty, between: &str, right: &Ty) {
        self.write(text, left);
        _ = write!(text, " {between} ");
        self.write(text, right);
    }

    fn write_pointer(&self, text: &mut String, target: &Ty, access: &Ty, space: &Ty) {
        let is_usual_space = space.may_equal(&Ty::int(DEVICE));
        if is_usual_space && access.may_equal(&Ty::int(READ_WRITE)) {
            self.write(text, target);
            return text.push('*');
        }
        text.push_str("Ptr<");
        self.write(text, target);
        text.push_str(", ");
        self.write_case(text, self.library_type("Access"), access);
        if !is_usual_space {
            text.push_str(", ");
            self.write_case(text, self.library_type("AddressSpace"), space);
        }
        text.push('>');
    }

    /// A generic argument, by the name of its case if it is of an enum.
    fn write_case(&self, text: &mut String, ty: Option<Ty>, argument: &Ty) {
        let owner = ty.and_then(|ty| ty.def()).filter(|&def| self.is_enum(def));
        let mut cases = owner.iter().flat_map(|&def| self.decl(def).members().iter().map(move |&id| def.sibling(id)));
        match owner.zip(cases.find(|&case| self.value_of(case).to_argument().as_ref() == Some(argument))) {
            Some((owner, case)) => _ = write!(text, "{}.{}", self.name(owner), self.name(case)),
            None => self.write(text, argument),
        }
    }

    fn write_named(&self, text: &mut String, def: Def, arguments: &[Ty]) {
        let parameters = self.decl(def).generic_parameters();
        let (outer, mut own) = arguments.split_at(arguments.len().saturating_sub(parameters.len()));
        if let Some(parent) =
            self.parent(def).filter(|&parent| !self.name(parent).is_empty() && text.len() < MAX_LENGTH)
        {
            self.write_named(text, parent, outer);
            text.push('.');
        }
        // Trailing defaults such as a texture's sample count are noise.
        while let [earlier @ .., last] = own
            && !earlier.is_empty()
            && self.default_argument(def.sibling(parameters[earlier.len()])) == Some(last.clone())
        {
            own = earlier;
        }
        text.push_str(self.name(def));
        for (index, (&id, argument)) in parameters.iter().zip(own).enumerate() {
            text.push_str(if index == 0 { "<" } else { ", " });
            self.write_case(text, argument.as_int().map(|_| self.type_of(def.sibling(id))), argument);
        }
        if !own.is_empty() {
            text.push('>');
        }
    }

    fn write(&self, text: &mut String, ty: &Ty) {
        if text.len() > MAX_LENGTH {
            return text.push('…');
        }
        let short = |count: &Ty| count.as_int().filter(|count| (1..=4).contains(count));
        match ty.kind() {
            Kind::Error | Kind::Unknown(_) => text.push('?'),
            Kind::Void => text.push_str("void"),
            Kind::Scalar(scalar) => text.push_str(scalar.name()),
            Kind::Vector(element, count) => match element.as_scalar().zip(short(count)) {
                Some((scalar, count)) => _ = write!(text, "{}{count}", scalar.name()),
                None => self.write_list(text, "vector", &[element.clone(), count.clone()]),
            },
            Kind::Matrix(element, rows, columns) => match (element.as_scalar(), short(rows), short(columns)) {
                (Some(scalar), Some(rows), Some(columns)) => _ = write!(text, "{}{rows}x{columns}", scalar.name()),
                _ => self.write_list(text, "matrix", &[element.clone(), rows.clone(), columns.clone()]),
            },
            Kind::Array(..) => {
                let (mut element, mut counts) = (ty, Vec::new());
                while let Kind::Array(inner, count) = element.kind() {
                    element = inner;
                    counts.push(count);
                }
                self.write(text, element);
                for count in counts {
                    text.push('[');
                    count.iter().for_each(|count| self.write(text, count));
                    text.push(']');
                }
            }
            Kind::Pointer(target, access, space) => self.write_pointer(text, target, access, space),
            Kind::Local(name, _) => text.push_str(name),
            Kind::Tuple(parts) => self.write_list(text, "Tuple", parts),
            Kind::Named(def, arguments) => self.write_named(text, *def, arguments),
            Kind::Param(def) => text.push_str(self.name(*def)),
            Kind::This(_) => text.push_str("This"),
            Kind::Associated(base, member) => {
                self.write(text, base);
                _ = write!(text, ".{}", self.name(*member));
            }
            Kind::Both(a, b) => self.write_pair(text, a, "&", b),
            Kind::Arithmetic(op, a, b) => self.write_pair(text, a, op.spelling(), b),
            Kind::Like(shape, element) => self.write_list(text, "Like", &[shape.clone(), element.clone()]),
            Kind::ElementOf(shape) => self.write_list(text, "Scalar", std::slice::from_ref(shape)),
            Kind::Int(value) => _ = write!(text, "{value}"),
            Kind::Callable(_) => text.push_str("function"),
            Kind::NullLiteral => text.push_str("nullptr"),
            Kind::NoneLiteral => text.push_str("none"),
            Kind::StringLiteral => text.push_str("String"),
            Kind::List => text.push_str("{...}"),
        }
    }
}
