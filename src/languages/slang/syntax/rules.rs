//! The rules of the grammar and modules.

crate::base::diagnostic::rules! {
    /// This kind of declaration is not allowed where it stands.
    ///
    /// Imports, namespaces and extensions belong at file scope, constructors in a type, and associated types in an
    /// interface. A function cannot be declared inside another: use a lambda.
    MISPLACED_DECLARATION = Error "misplaced-declaration" "E30102";

    /// A module imports itself, directly or through others.
    ///
    /// Move what they share into a module of its own, or join them into one module with `__include`.
    CIRCULAR_IMPORT = Error "circular-import" "E38200";

    /// A file is used as a module when it is a part of one, or the other way round.
    ///
    /// A module's primary file starts with `module NAME;` and is named by `import`. Its other files start with
    /// `implementing NAME;` and are named by `__include`.
    MODULE_STRUCTURE = Error "module-structure";
}
