//! Which host structs mirror which of the shaders'. Doc comments here become the schema's descriptions.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::Rules;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct HostOptions {
    /// Rust, C and C++ files whose structs must match those of a shader.
    pub pairs: Vec<HostPair>,
    /// The size and alignment of host types that shaderlens does not know, by name.
    pub types: BTreeMap<String, HostType>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HostPair {
    /// The Rust, C or C++ file, relative to the project's root.
    pub host: PathBuf,
    /// The shader, relative to the project's root.
    pub shader: PathBuf,
    /// The host's structs, each with its name in the shader. By default, all that have the same name in both.
    #[serde(default)]
    pub structs: BTreeMap<String, String>,
    /// The packing rules. By default, those of the buffers that hold each struct.
    #[serde(default)]
    pub rules: Option<Rules>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HostType {
    /// In bytes.
    pub size: u64,
    /// In bytes: a power of two.
    #[serde(deserialize_with = "power_of_two")]
    pub align: NonZeroU64,
}

fn power_of_two<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NonZeroU64, D::Error> {
    let align = NonZeroU64::new(u64::deserialize(deserializer)?).filter(|align| align.is_power_of_two());
    align.ok_or_else(|| D::Error::custom("an alignment must be a power of two"))
}
