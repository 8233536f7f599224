//! What a type asks for: how many slots of each class, and in which order its resources take them.

use std::sync::Arc;

use smol_str::SmolStr;

/// How many resources one program may have.
pub const MAX_RESOURCES: u64 = 65_536;
/// The count of an array that has no length.
pub(super) const UNBOUNDED: u64 = u64::MAX;

/// Slots of different classes are numbered apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    /// A binding of Vulkan or WebGPU. A whole array takes one.
    Descriptor,
    /// Direct3D's `b`, and Metal's buffers.
    Buffer,
    /// Direct3D's `t`, and Metal's textures.
    Texture,
    /// Direct3D's `u`.
    Storage,
    Sampler,
    /// A whole descriptor set or register space.
    Set,
}

impl Class {
    pub const ALL: [Self; 6] = [Self::Descriptor, Self::Buffer, Self::Texture, Self::Storage, Self::Sampler, Self::Set];

    /// Direct3D's letter.
    pub fn register(self) -> Option<char> {
        [None, Some('b'), Some('t'), Some('u'), Some('s'), None][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Length {
    Fixed(u64),
    Unbounded,
    /// What it depends on, as a noun.
    Unknown(SmolStr),
}

/// Why the counts cannot be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// What they depend on, as a noun: "a module that was not found".
    Unknown(SmolStr),
    /// It takes more slots than 32 bits can number.
    Overflow,
}

#[derive(Debug, Default)]
pub struct Usage {
    counts: [u64; 6],
    /// It has plain data that no buffer inside it holds.
    pub has_data: bool,
    /// Something of an unknown type lies outside its buffers.
    pub may_have_data: bool,
    /// How many rows it gives.
    pub resources: u64,
    pub fault: Option<Fault>,
    pub(super) node: Node,
}

#[derive(Debug, Default)]
pub(super) enum Node {
    #[default]
    Nothing,
    Unlisted,
    /// A resource takes one slot for each entry, and is reported at the first.
    Resource(&'static str, &'static [Class]),
    /// A field without a name adds nothing to the path. An open list lets an unbounded field run on to its set's end.
    Fields {
        fields: Vec<(SmolStr, Arc<Usage>)>,
        is_open: bool,
    },
    Array(Arc<Usage>, Length),
    /// The content has a set to itself.
    Set(Arc<Usage>),
}

impl Usage {
    pub fn data() -> Self {
        Self { has_data: true, ..Self::default() }
    }

    pub fn unknown(reason: SmolStr) -> Self {
        Self { fault: Some(Fault::Unknown(reason)), may_have_data: true, ..Self::resource("unknown", &[]) }
    }

    pub fn resource(kind: &'static str, classes: &'static [Class]) -> Self {
        let mut usage = Self { resources: 1, node: Node::Resource(kind, classes), ..Self::default() };
        classes.iter().for_each(|&class| usage.counts[class as usize] += 1);
        usage
    }

    /// The fields take their slots one after another. An unbounded one cannot be followed, so it takes a set.
    pub fn fields(fields: Vec<(SmolStr, Arc<Usage>)>) -> Self {
        Self::sequence(fields, false)
    }

    /// Like fields, but an unbounded one takes all of its class along to a set, where nothing can follow it.
    pub fn parameters(parameters: Vec<(SmolStr, Arc<Usage>)>) -> Self {
        Self::sequence(parameters, true)
    }

    fn sequence(fields: Vec<(SmolStr, Arc<Usage>)>, is_open: bool) -> Self {
        let mut usage = Self::default();
        for (_, field) in &fields {
            usage.has_data |= field.has_data;
            usage.may_have_data |= field.may_have_data;
            usage.resources = usage.resources.saturating_add(field.resources);
            usage.fault = usage.fault.or_else(|| field.fault.clone());
            for class in Class::ALL {
                match field.count(class) {
                    _ if usage.count(class) == UNBOUNDED => {}
                    UNBOUNDED if is_open => usage.counts[class as usize] = UNBOUNDED,
                    UNBOUNDED => usage.add(Class::Set, Some(1)),
                    count => usage.add(class, Some(count)),
                }
            }
        }
        Self { node: Node::Fields { fields, is_open }, ..usage }
    }

    /// An array of structs is bound as a struct of arrays.
    pub fn array(element: Arc<Usage>, length: Length) -> Self {
        let has_data = element.has_data && length != Length::Fixed(0);
        let mut usage =
            Self { has_data, resources: element.resources, fault: element.fault.clone(), ..Self::default() };
        usage.may_have_data = element.may_have_data;
        for class in Class::ALL.into_iter().filter(|&class| element.count(class) > 0) {
            let each = element.count(class);
            match &length {
                _ if class == Class::Descriptor || each == UNBOUNDED => usage.counts[class as usize] = each,
                Length::Fixed(length) => usage.add(class, each.checked_mul(*length)),
                Length::Unknown(reason) => {
                    usage.fault = Some(Fault::Unknown(reason.clone()));
                    usage.add(class, Some(each));
                }
                Length::Unbounded if class == Class::Set => {
                    usage.fault = Some(Fault::Unknown("an unbounded array of whole sets".into()));
                }
                Length::Unbounded if element.is_one_resource() => usage.counts[class as usize] = UNBOUNDED,
                Length::Unbounded => {}
            }
        }
        if length == Length::Unbounded && !element.is_one_resource() && element.takes_registers() {
            usage.add(Class::Set, Some(element.resources));
        }
        Self { node: Node::Array(element, length), ..usage }
    }

    /// `content` with its plain data put in `buffer`, which takes the first slot.
    pub fn buffered(buffer: Usage, content: Arc<Usage>) -> Self {
        if content.resources == 0 {
            return buffer;
        }
        let fields = vec![(SmolStr::default(), Arc::new(buffer)), (SmolStr::default(), content)];
        Self { has_data: false, may_have_data: false, ..Self::fields(fields) }
    }

    /// `content` in a set of its own, unless it has nothing but other sets.
    pub fn in_own_set(content: Usage) -> Self {
        if Class::ALL.iter().all(|&class| class == Class::Set || content.count(class) == 0) {
            return content;
        }
        let mut usage = Self { resources: content.resources, fault: content.fault.clone(), ..Self::default() };
        usage.add(Class::Set, content.count(Class::Set).checked_add(1));
        Self { node: Node::Set(Arc::new(content)), ..usage }
    }

    /// The same slots, with no row: for what the compiler adds unasked.
    pub fn unlisted(&self) -> Self {
        let resources = self.resources.min(1);
        Self { counts: self.counts, resources, fault: self.fault.clone(), node: Node::Unlisted, ..Self::default() }
    }

    pub fn count(&self, class: Class) -> u64 {
        self.counts[class as usize]
    }

    pub fn obstacle(&self) -> Option<&SmolStr> {
        if let Some(Fault::Unknown(obstacle)) = &self.fault { Some(obstacle) } else { None }
    }

    /// Whether it takes a slot that is not a whole set.
    pub fn takes_slots(&self) -> bool {
        self.count(Class::Descriptor) > 0 || self.takes_registers()
    }

    fn takes_registers(&self) -> bool {
        Class::ALL.iter().any(|&class| class.register().is_some() && self.count(class) > 0)
    }

    pub(super) fn is_one_resource(&self) -> bool {
        match &self.node {
            Node::Resource(..) => true,
            Node::Array(element, _) => element.is_one_resource(),
            _ => false,
        }
    }

    fn add(&mut self, class: Class, count: Option<u64>) {
        match count.and_then(|count| self.count(class).checked_add(count)).filter(|&sum| sum <= u32::MAX.into()) {
            Some(sum) => self.counts[class as usize] = sum,
            None => self.fault = Some(Fault::Overflow),
        }
    }
}
