// shaderlens: mirrors lights.wgsl
#[repr(C)]
pub struct Light {
    pub radius: f32,
    pub colour: [f32; 4],
    pub direction: [f32; 4],
    pub cone: [f32; 4],
    pub shadow: [[f32; 4]; 3],
    pub layer: u32,
    pub _padding: [u32; 3],
}
