//! WGSL, with the imports and flags of WESL and naga_oil.

mod syntax;
