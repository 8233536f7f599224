//! The stages of a pipeline.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Fragment,
    Compute,
    Mesh,
    Amplification,
    Node,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// A stage's first name here is the one that messages use.
const NAMES: [(&str, Stage); 21] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("mesh", Stage::Mesh),
    ("amplification", Stage::Amplification),
    ("node", Stage::Node),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("pixel", Stage::Fragment),
    ("task", Stage::Amplification),
    ("raygen", Stage::RayGeneration),
    ("tesscontrol", Stage::Hull),
    ("tesseval", Stage::Domain),
    ("dispatch", Stage::Compute),
];

const SHORT_NAMES: [(&str, Stage); 12] = [
    ("vert", Stage::Vertex),
    ("tesc", Stage::Hull),
    ("tese", Stage::Domain),
    ("geom", Stage::Geometry),
    ("frag", Stage::Fragment),
    ("comp", Stage::Compute),
    ("rgen", Stage::RayGeneration),
    ("rint", Stage::Intersection),
    ("rahit", Stage::AnyHit),
    ("rchit", Stage::ClosestHit),
    ("rmiss", Stage::Miss),
    ("rcall", Stage::Callable),
];

impl Stage {
    pub fn named(name: &str) -> Option<Stage> {
        NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, stage)| stage)
    }

    /// Also by GLSL's short names, which a compiler's flags and a file's name use.
    pub fn named_in_flag(name: &str) -> Option<Stage> {
        let short = SHORT_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        short.map(|&(_, stage)| stage).or_else(|| Self::named(name))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|&(name, _)| name)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|&&(_, stage)| stage == self).map_or("", |&(name, _)| name)
    }

    pub fn traces_rays(self) -> bool {
        self as u8 >= Self::RayGeneration as u8
    }

    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Mesh | Self::Amplification | Self::Node)
    }

    /// Whether its inputs and outputs lie at numbered locations.
    pub fn has_locations(self) -> bool {
        self as u8 <= Self::Fragment as u8 || self == Self::Mesh
    }

    /// Whether a parameter without a semantic can be an input from the stage before.
    pub fn takes_varyings(self) -> bool {
        !matches!(self, Self::Compute | Self::Amplification | Self::RayGeneration | Self::Intersection)
    }
}
