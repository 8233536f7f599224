mod wgsl;

fn main() {}
