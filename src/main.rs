mod spirv;

mod wgsl;

fn main() {}
