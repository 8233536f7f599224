//! The rules of reading a module, and those that span instructions.

crate::base::diagnostic::rules! {
    /// No instruction has this name, in SPIR-V or in the extended set that is used.
    UNKNOWN_OPCODE = Error "unknown-opcode";

    /// This word is not one of those that the operand can take.
    ///
    /// Bits of a mask are joined by `|`, with no spaces.
    UNKNOWN_ENUMERANT = Error "unknown-enumerant";

    /// An instruction ends before all its operands are given.
    MISSING_OPERAND = Error "missing-operand";

    /// An operand does not have the form that its place needs, so the instruction cannot be read.
    MALFORMED_OPERAND = Error "malformed-operand";

    /// A literal number is misspelt, or does not fit its type.
    ///
    /// Write an infinity or a NaN as a hexadecimal float, such as `0x1p+128`.
    MALFORMED_LITERAL = Error "malformed-literal";

    /// A SPIR-V binary is truncated or damaged.
    MALFORMED_BINARY = Error "malformed-binary";

    /// The module, an instruction or an operand belongs to another version of SPIR-V.
    ///
    /// Text has the version of `--target-env`, else that of its `; Version:` comment, else the latest.
    SPIRV_VERSION = Error "spirv-version";

    /// An instruction lies outside its section of the module, or a required one is missing.
    ///
    /// The order is: capabilities, extensions, imports, the memory model, entry points, execution modes, debug
    /// instructions, decorations, types with constants and global variables, functions, and graphs.
    SECTION_ORDER = Error "section-order";

    /// An instruction is out of place in its function or its block.
    ///
    /// Parameters come first. A block runs from an `OpLabel` to one terminator. Variables open the first block, and
    /// `OpPhi`s any other. A merge instruction stands just before its branch.
    INSTRUCTION_ORDER = Error "instruction-order";

    /// An id is used before its definition, in a place that does not allow that.
    FORWARD_REFERENCE = Error "forward-reference";

    /// An id names the wrong kind of thing, such as a type where a value is needed.
    ID_KIND = Error "id-kind";

    /// A value is used where control may not have passed through its definition.
    ///
    /// Define it earlier, or join the paths with `OpPhi`. Values never cross from one function to another.
    DOMINANCE = Error "dominance";

    /// An instruction or an operand needs a capability that the module does not declare.
    MISSING_CAPABILITY = Error "missing-capability";

    /// An instruction or an operand needs an extension that the module does not declare.
    MISSING_EXTENSION = Error "missing-extension";

    /// The target environment does not offer this capability, addressing model or memory model.
    ENVIRONMENT_SUPPORT = Error "environment-support";

    /// shaderlens does not know this SPIR-V extension, so it checks none of its rules.
    UNKNOWN_SPIRV_EXTENSION = Warning "unknown-spirv-extension";

    /// The module is past one of the universal limits of the SPIR-V specification.
    UNIVERSAL_LIMIT = Error "universal-limit";

    /// A function, a parameter, a call or a return disagrees with the function's type.
    FUNCTION_SIGNATURE = Error "function-signature";

    /// A function has fewer `OpFunctionParameter`s than its type has parameters.
    ///
    /// The specification forbids this, but spirv-val lets it pass.
    MISSING_PARAMETER = Warning "missing-parameter";

    /// A pointer is used in a way that logical addressing does not allow.
    ///
    /// Logical pointers are not values that can be stored or chosen between. The `VariablePointers` capabilities
    /// lift part of that for the `StorageBuffer` and `Workgroup` classes.
    LOGICAL_POINTER = Error "logical-pointer";

    /// A branch or a merge instruction has a wrong target, condition or control.
    BRANCH_OPERAND = Error "branch-operand";

    /// An `OpPhi` does not list one value of its type for each predecessor of its block.
    PHI_OPERANDS = Error "phi-operands";

    /// The blocks of a function do not nest as selections and loops must in a shader.
    ///
    /// Control enters a construct only at its header. It leaves only for the construct's merge block, or by a break
    /// or a continue of the innermost loop or switch.
    STRUCTURED_CONTROL_FLOW = Error "structured-control-flow";

    /// A decoration is applied to something that it cannot decorate, or with a value that it cannot have.
    DECORATION_TARGET = Error "decoration-target";

    /// `OpDecorateString` or `OpMemberDecorateString` is given a decoration that takes no string.
    ///
    /// The specification forbids this; spirv-val ignores the decoration. Use `OpDecorate` or `OpMemberDecorate`.
    IGNORED_DECORATION = Warning "ignored-decoration";

    /// A decoration is repeated, or is applied with one that excludes it.
    DECORATION_CONFLICT = Error "decoration-conflict";

    /// A variable, a struct or a function lacks a decoration that its use requires.
    MISSING_DECORATION = Error "missing-decoration";

    /// The offsets and strides of a type break the rules of the storage class that holds it.
    ///
    /// If the device has the feature, turn on `relax-block-layout`, `uniform-buffer-standard-layout` or
    /// `scalar-block-layout`.
    BLOCK_LAYOUT = Error "block-layout";

    /// An entry point is missing, is declared twice, or names a function that cannot be one.
    ENTRY_POINT_DECLARATION = Error "entry-point-declaration";

    /// An execution mode is missing, repeated, or wrong for its entry point.
    EXECUTION_MODE = Error "execution-mode";

    /// A function holds an instruction that one of the entry points that reach it cannot execute.
    EXECUTION_MODEL = Error "execution-model";

    /// The variables that an `OpEntryPoint` lists are wrong for it, or lack one that it uses.
    ///
    /// Up to SPIR-V 1.3 it lists inputs and outputs. From 1.4 on it lists every global variable that it uses.
    INTERFACE_LIST = Error "interface-list";

    /// An input or an output has no location, or shares one with another.
    INTERFACE_LOCATION = Error "interface-location";

    /// A `BuiltIn` has the wrong type or storage class, or is used in a stage that lacks it.
    BUILT_IN_VARIABLE = Error "built-in-variable";
}
