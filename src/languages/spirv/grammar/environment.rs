//! Versions of SPIR-V, and the client environments that add rules to them.

use std::fmt;

/// A version, as in the second word of a binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32);

impl Version {
    pub const V1_0: Self = Self::new(1, 0);
    pub const V1_1: Self = Self::new(1, 1);
    pub const V1_2: Self = Self::new(1, 2);
    pub const V1_3: Self = Self::new(1, 3);
    pub const V1_4: Self = Self::new(1, 4);
    pub const V1_5: Self = Self::new(1, 5);
    pub const V1_6: Self = Self::new(1, 6);
    /// Later than every version.
    pub const NONE: Self = Self(u32::MAX);

    pub const fn new(major: u8, minor: u8) -> Self {
        Self(u32::from_be_bytes([0, major, minor, 0]))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [_, major, minor, _] = self.0.to_be_bytes();
        write!(f, "{major}.{minor}")
    }
}

/// A client API with its own version, times ten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    Universal,
    Vulkan(u8),
    OpenCl { version: u8, embedded: bool },
    OpenGl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Environment {
    /// As `--target-env` takes it.
    pub name: &'static str,
    pub api: Api,
    /// The newest version of SPIR-V that it accepts.
    pub version: Version,
}

const fn environment(name: &'static str, api: Api, version: Version) -> Environment {
    Environment { name, api, version }
}

const fn opencl(name: &'static str, version: u8, embedded: bool) -> Environment {
    environment(name, Api::OpenCl { version, embedded }, if version < 22 { Version::V1_0 } else { Version::V1_2 })
}

impl Environment {
    pub const LATEST: Self = environment("spv1.6", Api::Universal, Version::V1_6);

    pub const ALL: [Self; 26] = [
        environment("spv1.0", Api::Universal, Version::V1_0),
        environment("spv1.1", Api::Universal, Version::V1_1),
        environment("spv1.2", Api::Universal, Version::V1_2),
        environment("spv1.3", Api::Universal, Version::V1_3),
        environment("spv1.4", Api::Universal, Version::V1_4),
        environment("spv1.5", Api::Universal, Version::V1_5),
        Self::LATEST,
        environment("vulkan1.0", Api::Vulkan(10), Version::V1_0),
        environment("vulkan1.1", Api::Vulkan(11), Version::V1_3),
        environment("vulkan1.1spv1.4", Api::Vulkan(11), Version::V1_4),
        environment("vulkan1.2", Api::Vulkan(12), Version::V1_5),
        environment("vulkan1.3", Api::Vulkan(13), Version::V1_6),
        environment("vulkan1.4", Api::Vulkan(14), Version::V1_6),
        opencl("opencl1.2", 12, false),
        opencl("opencl1.2embedded", 12, true),
        opencl("opencl2.0", 20, false),
        opencl("opencl2.0embedded", 20, true),
        opencl("opencl2.1", 21, false),
        opencl("opencl2.1embedded", 21, true),
        opencl("opencl2.2", 22, false),
        opencl("opencl2.2embedded", 22, true),
        environment("opengl4.0", Api::OpenGl, Version::V1_0),
        environment("opengl4.1", Api::OpenGl, Version::V1_0),
        environment("opengl4.2", Api::OpenGl, Version::V1_0),
        environment("opengl4.3", Api::OpenGl, Version::V1_0),
        environment("opengl4.5", Api::OpenGl, Version::V1_0),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|environment| environment.name == name)
    }

    pub fn is_vulkan(self) -> bool {
        matches!(self.api, Api::Vulkan(_))
    }

    pub fn is_opencl(self) -> bool {
        matches!(self.api, Api::OpenCl { .. })
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
