//! Reads `functions.txt`, whose format is described at its top. The text is ours, so a mistake in it panics.

use std::sync::OnceLock;

use super::overload::{Class, Element, Pattern, Width};
use super::{Collective, Function, Marks, Overload, Parameter};
use crate::languages::wgsl::types::{Access, AddressSpace, Count, Generator, Predeclared, Scalar, Type};

pub(super) fn read(text: &'static str) -> Vec<Function> {
    let mut functions: Vec<Function> = Vec::new();
    let mut group = 0;
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with(' ') {
            functions[group..].iter_mut().for_each(|function| function.rows.push(line.trim_start()));
        } else {
            if functions.last().is_some_and(|last| !last.rows.is_empty()) {
                group = functions.len();
            }
            functions.push(heading(line));
        }
    }
    functions
}

fn heading(line: &'static str) -> Function {
    let (words, description) = line.split_once(" | ").expect("a function has a description");
    let (name, words) = words.split_once(' ').unwrap_or((words, ""));
    let mut marks = Marks { must_use: true, ..Marks::default() };
    for word in words.split_whitespace() {
        match word {
            "const" => marks.is_const = true,
            "void" => marks.must_use = false,
            "template" => marks.takes_template = true,
            "naga" => marks.is_native = true,
            "atomic" => marks.is_atomic = true,
            "varying" => marks.is_varying = true,
            "barrier" => marks.collective = Some(Collective::Barrier),
            "derivative" => marks.collective = Some(Collective::Derivative),
            "subgroup" => marks.collective = Some(Collective::Subgroup),
            _ => unreachable!("unknown mark {word}"),
        }
    }
    Function { name, description, marks, rows: Vec::new(), overloads: OnceLock::new() }
}

pub(super) fn overloads(line: &'static str) -> Vec<Overload> {
    let (line, is_native) = without(line, "naga ");
    let (line, class) = split(line, " where S: ");
    let (line, result) = split(line, " -> ");
    let (list, offset) = split(line.trim_matches(['(', ')']), ", offset?");
    let plain = Overload {
        parameters: parameters(list),
        result: result.map(|text| (text, pattern(text))),
        class: class.map(|text| (text, self::class(text))),
        is_native,
    };
    if offset.is_none() {
        return vec![plain];
    }
    let mut with_offset = plain.clone();
    with_offset.parameters.push(parameter(match list.contains("coords: vec3") {
        true => "offset: const vec3<i32> in -8..7",
        false => "offset: const vec2<i32> in -8..7",
    }));
    vec![plain, with_offset]
}

fn parameters(list: &'static str) -> Vec<Parameter> {
    let mut depth = 0;
    let at_top_comma = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        letter == ',' && depth == 0
    };
    list.split(at_top_comma).filter(|text| !text.is_empty()).map(|text| parameter(text.trim_start())).collect()
}

fn parameter(text: &'static str) -> Parameter {
    let (name, text) = text.split_once(": ").expect("a parameter has a type");
    let (text, must_be_const) = without(text, "const ");
    let (text, must_be_uniform) = without(text, "uniform ");
    let (type_text, bounds) = split(text, " in ");
    let number = |text: &str| text.parse().expect("a bound is a number");
    let bounds = bounds.and_then(|text| text.split_once("..")).map(|(low, high)| number(low)..=number(high));
    Parameter { name, type_text, pattern: pattern(type_text), must_be_const, must_be_uniform, bounds }
}

fn class(text: &str) -> Class {
    match text {
        "scalar" => Class::Scalar,
        "number" => Class::Number,
        "signed number" => Class::Signed,
        "float" => Class::Float,
        "concrete integer" => Class::ConcreteInteger,
        "concrete number" | "texel" => Class::ConcreteNumber,
        _ => unreachable!("unknown class {text}"),
    }
}

fn pattern(text: &'static str) -> Pattern {
    if text.contains('|') {
        return Pattern::AnyOf(text.split(" | ").map(pattern).collect());
    }
    let (head, inner) = split(text, "<");
    let inner = inner.and_then(|inner| inner.strip_suffix('>')).unwrap_or("");
    match head {
        "T" => Pattern::Numbers(Width::Any, Element::Variable),
        "S" | "I" | "X" => Pattern::Numbers(Width::Exactly(1), element(head)),
        "vecN" => Pattern::Numbers(Width::Vector, element(inner)),
        "matCxR" => Pattern::Matrix,
        "matCxC" => Pattern::SquareMatrix,
        "matRxC" => Pattern::Transposed,
        "frexp_result" => Pattern::FrexpResult,
        "modf_result" => Pattern::ModfResult,
        "exchange_result" => Pattern::ExchangeResult,
        "Value" | "Target" => Pattern::Value,
        _ => predeclared(Predeclared::named(head).expect("a type is predeclared"), inner),
    }
}

fn predeclared(head: &Predeclared, inner: &'static str) -> Pattern {
    let (first, second) = split(inner, ", ");
    match head {
        Predeclared::Type(Type::Scalar(scalar)) => Pattern::Numbers(Width::Exactly(1), Element::Exactly(*scalar)),
        Predeclared::Type(ty) => Pattern::Exactly(ty.clone()),
        Predeclared::Generator(Generator::Vector(width)) => Pattern::Numbers(Width::Exactly(*width), element(inner)),
        Predeclared::Generator(Generator::Texture(kind)) => {
            Pattern::Texture(*kind, element(first), Access::ALL.into_iter().find(|it| Some(it.name()) == second))
        }
        Predeclared::Generator(Generator::Pointer) => {
            let space = AddressSpace::WRITTEN.into_iter().find(|it| it.name() == first);
            Pattern::Pointer(space, Box::new(pattern(second.expect("a pointer has a store type"))))
        }
        Predeclared::Generator(Generator::Array) => match second {
            Some("3") => Pattern::Exactly(Type::array(Type::Vector(3, Scalar::F32), Count::Fixed(3))),
            _ => Pattern::RuntimeArray,
        },
        Predeclared::Generator(Generator::Atomic) => Pattern::Atomic,
        Predeclared::Generator(Generator::Buffer) => Pattern::Buffer,
        Predeclared::Generator(Generator::RayQuery) => Pattern::Exactly(Type::RayQuery),
        Predeclared::Generator(Generator::AccelerationStructure) => Pattern::Exactly(Type::AccelerationStructure),
        _ => unreachable!("no pattern for {head:?}"),
    }
}

fn element(text: &str) -> Element {
    match (text, Predeclared::named(text)) {
        ("S", _) => Element::Variable,
        ("I", _) => Element::Integer,
        ("X", _) => Element::Exponent,
        (_, Some(Predeclared::Type(Type::Scalar(scalar)))) => Element::Exactly(*scalar),
        _ => unreachable!("unknown scalar {text}"),
    }
}

fn without(text: &'static str, prefix: &str) -> (&'static str, bool) {
    text.strip_prefix(prefix).map_or((text, false), |rest| (rest, true))
}

fn split(text: &'static str, separator: &str) -> (&'static str, Option<&'static str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}
