//! Turns a shader's names into identifiers of the host language.

use rustc_hash::FxHashSet;

use super::HostLanguage;

const RUST_KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait \
    true try type typeof unsafe unsized use virtual where while yield";
const RUST_NEVER_RAW: &str = "_ crate self Self super";
const RUST_TYPES: &str = "bytemuck core f32 f64 glam i8 i16 i32 i64 u8 u16 u32 u64 usize wgpu";

/// C and C++ share one list, so that a header keeps its names in both. `linux` and `unix` are macros of GCC.
const C_WORDS: &str = "NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t \
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum explicit export extern false float for friend \
    goto if inline int int8_t int16_t int32_t int64_t linux long mutable namespace new noexcept not not_eq nullptr \
    offsetof operator or or_eq private protected public register reinterpret_cast requires restrict return short \
    signed size_t sizeof static static_assert static_cast struct switch template this thread_local throw true try \
    typedef typeid typename typeof typeof_unqual uint8_t uint16_t uint32_t uint64_t union unix unsigned using virtual \
    void volatile wchar_t while xor xor_eq";
const C_TYPES: &str = "glm std";

const CSHARP_KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit \
    in int interface internal is lock long namespace new null object operator out override params private protected \
    public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try \
    typeof uint ulong unchecked unsafe ushort using virtual void volatile while";
const CSHARP_TYPES: &str = "FieldOffset LayoutKind StructLayout System UnityEngine file record required scoped";

const TYPESCRIPT_VALUES: &str = "Array BigInt64Array BigUint64Array Float32Array Float64Array Int8Array Int16Array \
    Int32Array Math Object Uint8Array Uint16Array Uint32Array _ arguments await break buffer byteOffset case catch \
    class const continue count debugger default delete do else enum eval export exports extends false finally for \
    function if implements import in instanceof interface let new null package private protected public require \
    return static super switch this throw true try typeof undefined var void while with yield";

fn lists(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// `Light<Frame, 3>` becomes `Light_Frame_3`.
pub fn identifier(name: &str) -> String {
    let parts = name.split(|character| !unicode_ident::is_xid_continue(character)).filter(|part| !part.is_empty());
    let joined = parts.collect::<Vec<_>>().join("_");
    let starts_well = joined.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first));
    if starts_well { joined } else { format!("_{joined}") }
}

/// The identifiers of one namespace.
pub struct Names {
    language: HostLanguage,
    are_types: bool,
    taken: FxHashSet<String>,
}

impl Names {
    pub fn of_types(language: HostLanguage) -> Self {
        Self { language, are_types: true, taken: FxHashSet::default() }
    }

    pub fn of_members(language: HostLanguage) -> Self {
        Self { are_types: false, ..Self::of_types(language) }
    }

    fn is_reserved(&self, name: &str) -> bool {
        let (always, for_types) = match self.language {
            HostLanguage::Rust => (RUST_NEVER_RAW, RUST_TYPES),
            HostLanguage::C | HostLanguage::Cpp => (C_WORDS, C_TYPES),
            HostLanguage::Csharp => (CSHARP_KEYWORDS, CSHARP_TYPES),
            HostLanguage::Typescript => ("__proto__", TYPESCRIPT_VALUES),
        };
        lists(always, name) || self.are_types && lists(for_types, name)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(&identifier(name))
    }

    /// The name itself where that is free and allowed, else the nearest that is.
    pub fn claim(&mut self, name: &str) -> String {
        let mut stem = identifier(name);
        if self.is_reserved(&stem) {
            stem.push('_');
        }
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        if self.language == HostLanguage::Rust && lists(RUST_KEYWORDS, &name) { format!("r#{name}") } else { name }
    }
}
