//! The rules of single instructions.

crate::base::diagnostic::rules! {
    /// An instruction cannot produce a value of this type.
    ///
    /// The message says what the result type must be.
    RESULT_TYPE = Error "result-type";

    /// An operand has a type that the instruction does not take, or one that disagrees with the result or with
    /// another operand.
    ///
    /// SPIR-V converts nothing by itself. Use `OpBitcast` or one of the conversion instructions.
    OPERAND_TYPE = Error "operand-type";

    /// An operand has a value that the instruction does not take, or is not a constant where it must be one.
    OPERAND_VALUE = Error "operand-value";

    /// An instruction has too many or too few operands for its types.
    OPERAND_COUNT = Error "operand-count";

    /// A type that was declared only for storage is computed with.
    ///
    /// Without `Int8`, `Int16` or `Float16`, values of those widths can only be loaded, stored and widened.
    STORAGE_ONLY_TYPE = Error "storage-only-type";

    /// A type is declared twice, or with a width, a count or parts that it cannot have.
    TYPE_DECLARATION = Error "type-declaration";

    /// The memory operands of a load, a store or a copy are missing, or contradict each other or the pointer.
    MEMORY_OPERANDS = Error "memory-operands";

    /// A pointer or a variable has a storage class that does not allow this use.
    STORAGE_CLASS = Error "storage-class";

    /// An image's type has a dimensionality, a format or a flag that is not allowed, or not for this instruction.
    IMAGE_TYPE = Error "image-type";

    /// The image operands, such as `Lod` or `Offset`, do not suit the instruction, the image or each other.
    IMAGE_OPERANDS = Error "image-operands";

    /// An image or a sampled image is used where it cannot be.
    ///
    /// The result of `OpSampledImage` goes straight to an image instruction in the same block.
    IMAGE_USE = Error "image-use";

    /// The inputs, outputs or constants of a graph disagree with its type or with each other.
    GRAPH_INTERFACE = Error "graph-interface";

    /// A scope is not a valid one, or is not allowed for this instruction in this environment.
    SCOPE = Error "scope";

    /// The bits of a memory semantics operand contradict each other or the instruction.
    MEMORY_SEMANTICS = Error "memory-semantics";
}
