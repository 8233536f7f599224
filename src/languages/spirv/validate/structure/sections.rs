//! The order of what lies outside functions.

use crate::languages::spirv::grammar::{Capability, DebugInfo, Op, OpenClDebugInfo, ShaderDebugInfo};
use crate::languages::spirv::module::{Instruction, Module};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, require};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    Functions,
    Graphs,
}

impl Section {
    pub fn name(self) -> &'static str {
        match self {
            Self::Capabilities => "the capabilities",
            Self::Extensions => "the extensions",
            Self::Imports => "the imports of extended sets",
            Self::MemoryModel => "the memory model",
            Self::SamplerAddressing => "the addressing mode of samplers",
            Self::EntryPoints => "the entry points",
            Self::ExecutionModes => "the execution modes",
            Self::Sources => "the strings and sources",
            Self::Names => "the names",
            Self::Processes => "the list of processes",
            Self::Annotations => "the decorations",
            Self::Declarations => "the types, constants and global variables",
            Self::Functions => "the functions",
            Self::Graphs => "the graphs",
        }
    }

    /// The section of an instruction that can stand nowhere else, and never in a function.
    pub fn of(op: Instruction<'_>) -> Option<Self> {
        Some(match op.op() {
            Op::Capability | Op::ConditionalCapabilityINTEL => Self::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel => Self::MemoryModel,
            Op::SamplerImageAddressingModeNV => Self::SamplerAddressing,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processes,
            Op::DecorationGroup | Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                Self::Annotations
            }
            Op::TypeForwardPointer => Self::Declarations,
            Op::Function => Self::Functions,
            Op::GraphEntryPointARM | Op::GraphARM | Op::GraphInputARM | Op::GraphSetOutputARM | Op::GraphEndARM => {
                Self::Graphs
            }
            opcode if opcode.is_decoration() => Self::Annotations,
            opcode if opcode.is_type() || opcode.is_constant() => Self::Declarations,
            _ if op.is_debug_info() && !is_local_debug_info(op) => Self::Declarations,
            _ => return None,
        })
    }
}

/// Debug information that describes a place in a function.
pub fn is_local_debug_info(op: Instruction<'_>) -> bool {
    macro_rules! is_one_of {
        ($set:ident: $($name:ident)+) => { matches!(op.extended::<$set>(), Some($($set::$name)|+)) };
    }
    is_one_of!(DebugInfo: DebugScope DebugNoScope DebugDeclare DebugValue)
        || is_one_of!(OpenClDebugInfo: DebugScope DebugNoScope DebugDeclare DebugValue)
        || is_one_of!(ShaderDebugInfo: DebugScope DebugNoScope DebugDeclare DebugValue DebugLine DebugNoLine DebugFunctionDefinition)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InGraph {
    Outside,
    Inputs,
    Operations,
    Outputs,
}

struct Walk<'m> {
    section: Section,
    /// The first instruction of that section.
    opener: Option<Instruction<'m>>,
    graph: InGraph,
    has_passed_memory_model: bool,
}

pub fn check(module: &Module<'_>, found: &mut Diagnostics) {
    let mut walk =
        Walk { section: Section::Capabilities, opener: None, graph: InGraph::Outside, has_passed_memory_model: false };
    let mut follows_stray = false;
    // What could not be read has no known place, and may be the very instruction that seems to be missing.
    let is_unread = |op: &Instruction<'_>| op.is_malformed() && (op.op() == Op::Nop || op.op().is_extended());
    for op in module.globals() {
        if is_unread(&op) {
            walk.has_passed_memory_model = true;
        } else if let Some(section) = walk.section_for(op) {
            follows_stray = false;
            found.keep(walk.enter(op, section).and_then(|()| walk.follow_graph(op)));
        } else {
            op.mark_faulty();
            if !std::mem::replace(&mut follows_stray, true) {
                found.add(fault!(SECTION_ORDER, op, "this `{}` cannot stand here, outside a function", op.op()));
            }
        }
    }
    let last = module.globals().next_back().unwrap_or(module.global(0));
    if !walk.has_passed_memory_model {
        let fault = fault!(SECTION_ORDER, last, "the module has no `OpMemoryModel`");
        found.add(fault.advising("a shader usually has `OpMemoryModel Logical GLSL450`"));
    }
    if walk.graph != InGraph::Outside {
        found.add(fault!(SECTION_ORDER, last, "the last graph has no `OpGraphEndARM`"));
    }
    if module.has(Capability::BindlessTextureNV) && module.sampler_image_width().is_none() {
        let at = module.globals().find(|op| op.op() == Op::MemoryModel).unwrap_or(last);
        found.add(fault!(
            SECTION_ORDER,
            at,
            "`BindlessTextureNV` needs an `OpSamplerImageAddressingModeNV` after the memory model"
        ));
    }
}

impl<'m> Walk<'m> {
    /// `None` if the instruction can only stand in a function here.
    fn section_for(&self, op: Instruction<'_>) -> Option<Section> {
        let is_remark = op.is_non_semantic() && !op.is_debug_info();
        Section::of(op).or(match (op.op(), self.section) {
            (Op::Line | Op::NoLine, Section::Functions) => Some(Section::Functions),
            (Op::Line | Op::NoLine | Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::PoisonKHR, section)
                if section <= Section::Declarations =>
            {
                Some(Section::Declarations)
            }
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::CompositeExtract, Section::Graphs) => {
                Some(Section::Graphs)
            }
            (_, section) => is_remark.then_some(section.max(Section::Declarations)),
        })
    }

    /// After an error the walk goes on from the instruction's own section, so that one move gives one error.
    fn enter(&mut self, op: Instruction<'m>, section: Section) -> Checked {
        let (opcode, before, opener) = (op.op(), self.section, self.opener);
        if section != before || opener.is_none() {
            (self.section, self.opener) = (section, Some(op));
        }
        if section >= Section::MemoryModel && !std::mem::replace(&mut self.has_passed_memory_model, true) {
            require!(
                opcode == Op::MemoryModel,
                fault!(SECTION_ORDER, op, "an `OpMemoryModel` must come before this `{opcode}`")
            );
        }
        if let Some(opener) = opener.filter(|_| section < before) {
            // Nothing after the functions is judged by one stray declaration among them.
            if before >= Section::Functions {
                (self.section, self.opener) = (before, Some(opener));
            }
            let fault =
                fault!(SECTION_ORDER, op, "`{opcode}` belongs with {}, before {}", section.name(), before.name());
            return Err(fault.noting(opener, format!("{} start here", before.name())));
        }
        let is_single = matches!(section, Section::MemoryModel | Section::SamplerAddressing);
        require!(!is_single || section != before, fault!(SECTION_ORDER, op, "a module has only one `{opcode}`"));
        let too_early = || fault!(SECTION_ORDER, op, "an extended instruction cannot come before the types");
        require!(!opcode.is_extended() || before >= Section::Declarations, too_early());
        Ok(())
    }

    fn follow_graph(&mut self, op: Instruction<'_>) -> Checked {
        use InGraph::{Inputs, Operations, Outputs, Outside};
        if self.section != Section::Graphs || op.is_non_semantic() {
            return Ok(());
        }
        let (allowed, next, place) = match op.op() {
            Op::GraphEntryPointARM => (Outside..=Outside, self.graph, "outside any graph"),
            Op::GraphARM => (Outside..=Outside, Inputs, "outside any other graph"),
            Op::GraphInputARM => (Inputs..=Inputs, self.graph, "at the start of a graph"),
            Op::GraphSetOutputARM => (Inputs..=Outputs, Outputs, "at the end of a graph"),
            Op::GraphEndARM => (Outputs..=Outputs, Outside, "after a graph's `OpGraphSetOutputARM`"),
            _ => (Inputs..=Operations, Operations, "in a graph, before its outputs"),
        };
        let before = std::mem::replace(&mut self.graph, next);
        require!(allowed.contains(&before), fault!(SECTION_ORDER, op, "`{}` must stand {place}", op.op()));
        Ok(())
    }
}
