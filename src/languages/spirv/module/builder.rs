//! Adds instructions to a part, knowing the earlier ones that decide how their operands are read.

use rowan::TextRange;

use super::{LOCAL, NumberType, Part, Pattern, Record, Slot, decode_string};
use crate::languages::spirv::grammar::{Category, Entry, ExtendedSet, FPEncoding, Kind, Op};

pub struct Builder<'b> {
    pub part: &'b mut Part,
    /// The global part, if `part` is a body.
    pub globals: Option<&'b Part>,
}

/// Why the type of a literal is not known.
pub enum Untyped {
    /// A definition that it depends on has an error of its own.
    Silently,
    Because(&'static str),
}

impl Builder<'_> {
    /// The words of the instruction that is being added.
    pub fn pending(&self) -> &[u32] {
        &self.part.words[self.part.records.last().map_or(0, |last| last.words.end as usize)..]
    }

    pub fn add_operand(&mut self, kind: Kind, words: impl IntoIterator<Item = u32>, range: TextRange) {
        let start = self.pending().len();
        self.part.words.extend(words);
        let words = self.pending().len() - start;
        self.part.slots.push(Slot { kind, start: start as u16, words: words as u16, range });
    }

    /// Takes back the operands of the instruction that is being added, and returns their words.
    pub fn take_pending(&mut self) -> Vec<u32> {
        let (words, slots) = self.part.records.last().map_or((0, 0), |last| (last.words.end, last.slots.end));
        self.part.slots.truncate(slots as usize);
        self.part.words.split_off(words as usize)
    }

    pub fn finish(&mut self, op: Op, result: u32, range: TextRange, is_malformed: bool) {
        if op == Op::ExtInstImport && !is_malformed {
            let set = ExtendedSet::named(&decode_string(&self.pending()[1..]));
            self.part.imports.extend(set.map(|set| (result, set)));
        }
        self.part.finish_instruction(op, result, range, is_malformed);
    }

    pub fn definition(&self, word: u32) -> Option<(&Record, &[u32])> {
        let mut parts = self.globals.into_iter().chain([&*self.part]);
        parts.find_map(|part| part.definition(word).map(|record| (record, part.words_of(record))))
    }

    /// The set that the pending `OpExtInst` names.
    pub fn extended_set(&self) -> Option<ExtendedSet> {
        let import = self.pending().get(2)?;
        self.globals.into_iter().chain([&*self.part]).find_map(|part| part.imports.get(import).copied())
    }

    /// The type of the literals in the pending `OpConstant`, `OpSpecConstant` or `OpSwitch`.
    pub fn literal_type(&self, op: Op) -> Result<NumberType, Untyped> {
        let reason = match op {
            Op::Switch => "the selector of `OpSwitch` must be an integer scalar that is defined before it",
            _ => "a constant with a literal value needs an integer or floating-point type that is declared before it",
        };
        let find = |word: u32| match self.definition(word) {
            Some((record, _)) if record.is_malformed => Err(Untyped::Silently),
            Some((record, words)) => Ok((record.op, words)),
            None => Err(Untyped::Because(reason)),
        };
        let (mut declaration, mut words) = find(self.pending()[0])?;
        if op == Op::Switch {
            let has_type = Kind::Op.entry(declaration.0).is_some_and(Entry::has_result_type);
            (declaration, words) = find(if has_type { words[0] } else { 0 })?;
        }
        let number_type = NumberType::declared_by(declaration, words);
        number_type.filter(|_| op != Op::Switch || declaration == Op::TypeInt).ok_or(Untyped::Because(reason))
    }

    /// Adds an instruction from the words that follow its opcode. On failure it is added as malformed.
    pub fn decode(&mut self, op: Op, words: &[u32], range: TextRange) -> Result<(), Option<String>> {
        let entry = Kind::Op.entry(op.0);
        let outcome = match entry {
            Some(entry) => self.decode_operands(entry, words, range),
            None => Err(Some(format!("there is no instruction with the opcode {}", op.0))),
        };
        let position = entry.and_then(|entry| entry.operands.iter().position(|it| it.kind == Kind::IdResult));
        let result = position.and_then(|position| words.get(position)).copied().unwrap_or(0);
        let result = if self.can_be_id(result) { result } else { 0 };
        self.finish(op, result, range, outcome.is_err());
        outcome
    }

    fn decode_operands(&mut self, entry: &Entry, mut words: &[u32], range: TextRange) -> Result<(), Option<String>> {
        let (op, mut pattern) = (Op(entry.value), Pattern::of(entry));
        while let Some(&first) = words.first() {
            let operand = pattern.take().ok_or_else(|| format!("`{op}` has {} words too many", words.len()))?;
            let count = self.operand_length(op, operand.kind, words)?;
            let (taken, rest) =
                words.split_at_checked(count).ok_or_else(|| format!("`{op}` ends inside its {operand}"))?;
            let is_id = operand.kind.category() == Category::Id;
            if is_id && !self.can_be_id(first) {
                return Err(Some(format!("the {} of `{op}` is {first}, which cannot be an id", operand.name())));
            }
            let set = op.is_extended().then(|| self.extended_set()).flatten();
            let unknown = || format!("{first} is not a known value for the {} of `{op}`", operand.name());
            pattern.follow(operand.kind, first, set).ok_or_else(unknown)?;
            self.add_operand(operand.kind, taken.iter().copied(), range);
            words = rest;
        }
        match pattern.missing() {
            Some(operand) => Err(Some(format!("`{op}` lacks its {operand} operand"))),
            None => self.check_pending(op).map_err(Some),
        }
    }

    fn can_be_id(&self, word: u32) -> bool {
        let is_numbered_here =
            self.part.number != 0 && (1..=self.part.names.len()).contains(&((word ^ LOCAL) as usize));
        word != 0 && (word & LOCAL == 0 || is_numbered_here)
    }

    fn operand_length(&self, op: Op, kind: Kind, words: &[u32]) -> Result<usize, Option<String>> {
        match kind {
            Kind::LiteralString => Ok(words.iter().take_while(|word| !word.to_le_bytes().contains(&0)).count() + 1),
            Kind::LiteralContextDependentNumber => match self.literal_type(op) {
                Ok(number_type) => Ok(number_type.words()),
                Err(Untyped::Because(reason)) => Err(Some(reason.into())),
                Err(Untyped::Silently) => Err(None),
            },
            _ => Ok(1),
        }
    }

    /// What later instructions must be able to rely on in order to be read.
    pub fn check_pending(&self, op: Op) -> Result<(), String> {
        match (op, self.pending()) {
            (Op::ExtInstImport, [_, name @ ..]) if ExtendedSet::named(&decode_string(name)).is_none() => {
                Err(format!("there is no extended instruction set named {:?}", decode_string(name)))
            }
            (Op::TypeFloat, &[_, width, encoding]) if width != encoding_width(FPEncoding(encoding)) => {
                let encoding = FPEncoding(encoding);
                Err(format!("the encoding `{encoding}` has {} bits, not {width}", encoding_width(encoding)))
            }
            _ => Ok(()),
        }
    }
}

fn encoding_width(encoding: FPEncoding) -> u32 {
    match encoding {
        FPEncoding::BFloat16KHR => 16,
        FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
        FPEncoding::Float4E2M1EXT => 4,
        _ => 8,
    }
}

impl NumberType {
    /// The type that an instruction with these operands declares, if it is that of a number.
    pub fn declared_by(op: Op, words: &[u32]) -> Option<Self> {
        match (op, words) {
            (Op::TypeInt, &[_, width, signedness]) => Some(Self::Integer { width, signed: signedness != 0 }),
            (Op::TypeFloat, &[_, width, ref rest @ ..]) => {
                Some(Self::Float { width, encoding: rest.first().copied().map(FPEncoding) })
            }
            _ => None,
        }
    }
}
