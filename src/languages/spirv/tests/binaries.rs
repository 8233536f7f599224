use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{FILE, SAMPLE, project};
use crate::languages::spirv::binary::disassemble;
use crate::languages::spirv::grammar::{Category, Kind, Op, Quantifier};
use crate::languages::spirv::module::{Id, Instruction, LOCAL, Pattern};
use crate::languages::spirv::view::{Form, with_view};
use crate::testing::Project;

const BINARY: &str = "main.spv";
const HEADER: [u32; 5] = [0x0723_0203, 0x0001_0400, 0, 1000, 0];

/// The words of a text. Ids that are numbers keep them, and the others are numbered as they appear.
fn assemble(text: &str) -> Vec<u32> {
    let project = project("spv1.4", text);
    let encode = |view: &crate::languages::spirv::view::View<'_>| {
        let Form::Text { skeleton, functions, .. } = view.form else { unreachable!() };
        assert!(
            skeleton.errors.is_empty() && functions.iter().all(|it| it.errors.is_empty()),
            "{:?} in\n{text}",
            project.diagnostics(FILE)
        );
        let number = |op: Instruction<'_>, operand| {
            let id: Id = op.id(operand);
            view.module.name(id)[1..].parse().unwrap_or(id.part * 100 + (id.word & !LOCAL))
        };
        let mut words = HEADER.to_vec();
        for op in view.module.instructions() {
            words.push((op.all_words().len() as u32 + 1) << 16 | op.op().0);
            for operand in 0..op.operand_count() {
                let is_id = op.kind(operand).is_some_and(|kind| kind.category() == Category::Id);
                words.extend(if is_id { vec![number(op, operand)] } else { op.words(operand).to_vec() });
            }
        }
        words
    };
    with_view(&project.db, project.file(FILE), encode).unwrap()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn errors(bytes: &[u8]) -> Vec<String> {
    let project = Project::new(&[]);
    project.write(BINARY, bytes);
    project.diagnostics(BINARY).iter().map(|found| format!("{}: {}", found.rule.code, found.message)).collect()
}

fn runner() -> TestRunner {
    let config = Config { failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::default()))
}

#[test]
fn either_byte_order_is_read() {
    let words = assemble(SAMPLE);
    let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
    assert!(errors(&bytes(&words)).is_empty() && errors(&bytes(&swapped)).is_empty());
    assert_eq!(disassemble(&bytes(&swapped)).unwrap().text, disassemble(&bytes(&words)).unwrap().text);
}

#[test]
fn an_error_shows_its_instruction_with_debug_names() {
    let found = errors(&bytes(&assemble(&SAMPLE.replace("%Light 1 Offset", "%Light 7 Offset"))));
    assert_eq!(
        found,
        ["id-kind: `%Light_6` has 2 members, so there is none at index 7, in `OpMemberDecorate %Light_6 7 Offset 32`"]
    );
}

#[test]
fn every_truncation_is_an_error() {
    let bytes = bytes(&assemble(SAMPLE));
    for length in (0..bytes.len()).filter(|length| length % 4 == 0 || *length < 30) {
        assert!(!errors(&bytes[..length]).is_empty(), "{length}");
    }
    assert!(errors(&bytes[..bytes.len() - 1])[0].contains("truncated"));
}

#[test]
fn the_header_is_held_against_the_module() {
    let with = |index: usize, word| {
        let mut words = assemble(SAMPLE);
        words[index] = word;
        errors(&bytes(&words)).concat()
    };
    assert!(with(0, 7).contains("not a SPIR-V binary"));
    assert!(with(1, 0x0002_0000).starts_with("spirv-version"));
    assert_eq!(with(3, u32::MAX), "universal-limit: the header's id bound is 4294967295, but the limit is 4194303");
    assert!(with(3, 5).contains("every id is below 5"));
}

#[test]
fn a_damaged_binary_is_refused_or_survives_disassembly() {
    let sample = assemble(SAMPLE);
    let word = prop_oneof![0..40_u32, any::<u32>(), (1..6_u32, 0..400_u32).prop_map(|(count, op)| count << 16 | op)];
    let outcome = runner().run(&prop::collection::vec((any::<Index>(), word), 1..3), |changes| {
        let mut words = sample.clone();
        for (index, word) in changes {
            words[HEADER.len() + index.index(sample.len() - HEADER.len())] = word;
        }
        let errors = errors(&bytes(&words));
        match disassemble(&bytes(&words)) {
            Ok(disassembly) => prop_assert_eq!(assemble(&disassembly.text), words),
            Err(reason) => prop_assert!(errors.iter().any(|error| error.contains(&reason))),
        }
        Ok(())
    });
    outcome.unwrap();
}

/// An instruction whose operands follow the grammar, with each choice made by the next of `choices`.
fn instruction(choices: &mut impl Iterator<Item = u32>) -> Option<Vec<u32>> {
    let mut pick = |count: usize| choices.next().map(|choice| choice as usize % count);
    let entry = &Kind::Op.entries()[pick(Kind::Op.entries().len())?];
    let (mut pattern, mut words) = (Pattern::of(entry), vec![entry.value]);
    while let Some(next) = pattern.peek()
        && (next.quantifier == Quantifier::One || pick(3)? > 0)
    {
        let kind = pattern.take()?.kind;
        let word = match kind.category() {
            Category::Id => 20 + pick(900)?,
            Category::Literal if kind == Kind::LiteralString => pick(0x7F)? * 0x0101,
            Category::Literal => pick(usize::MAX)?,
            _ => kind.entries()[pick(kind.entries().len())?].value as usize,
        };
        pattern.follow(kind, word as u32, None)?;
        words.push(word as u32);
    }
    words[0] |= (words.len() as u32) << 16;
    Some(words)
}

#[test]
fn disassembly_assembles_to_the_same_words() {
    let types = "%1 = OpTypeInt 8 1 %2 = OpTypeInt 64 0 %3 = OpTypeFloat 16 %4 = OpTypeFloat 32 %5 = OpTypeFloat 64";
    let start = assemble(types);
    let outcome =
        runner().run(&(prop::collection::vec(any::<u32>(), 60), any::<[u32; 2]>()), |(choices, [low, high])| {
            let mut words = start.clone();
            let literals: [&[u32]; 5] = [&[low as i8 as u32], &[low, high], &[low >> 16], &[low], &[low, high]];
            for (ty, literal) in (1..).zip(literals) {
                words.extend([(3 + literal.len() as u32) << 16 | Op::Constant.0, ty, 10 + ty].iter().chain(literal));
            }
            let mut choices = choices.into_iter();
            while choices.len() > 0 {
                let longer = [words.clone(), instruction(&mut choices).unwrap_or_default()].concat();
                if disassemble(&bytes(&longer)).is_ok() {
                    words = longer;
                }
            }
            prop_assert_eq!(assemble(&disassemble(&bytes(&words)).unwrap().text), words);
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn bytes_that_are_no_module_are_malformed() {
    let project = Project::new(&[("a.spv", "not a module")]);
    assert_eq!(project.diagnostics("a.spv")[0].rule.code, "malformed-binary");
}
