//! Slang, and HLSL as a dialect of it.

mod syntax;
