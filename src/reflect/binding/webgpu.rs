//! The limits that every WebGPU device has, unless the application asks for more.

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// As in `GPUSupportedLimits`.
    pub name: &'static str,
    pub default: u64,
}

pub const BIND_GROUPS: Limit = Limit { name: "maxBindGroups", default: 4 };
pub const BINDINGS_PER_GROUP: Limit = Limit { name: "maxBindingsPerBindGroup", default: 1000 };
pub const UNIFORM_BUFFER_SIZE: Limit = Limit { name: "maxUniformBufferBindingSize", default: 65536 };
pub const WORKGROUP_STORAGE: Limit = Limit { name: "maxComputeWorkgroupStorageSize", default: 16384 };
pub const WORKGROUP_INVOCATIONS: Limit = Limit { name: "maxComputeInvocationsPerWorkgroup", default: 256 };
pub const WORKGROUP_SIZE: [Limit; 3] = [
    Limit { name: "maxComputeWorkgroupSizeX", default: 256 },
    Limit { name: "maxComputeWorkgroupSizeY", default: 256 },
    Limit { name: "maxComputeWorkgroupSizeZ", default: 64 },
];

impl Limit {
    /// What to do about a shader that needs `needed`.
    pub fn help(self, needed: u64) -> String {
        format!("stay within it, or request a device with `{}` of at least {needed}", self.name)
    }
}
