//! How far a check has come. It is drawn only if standard error is a terminal, which WebAssembly never has.

#[cfg(not(target_family = "wasm"))]
pub struct Progress(indicatif::ProgressBar);

#[cfg(not(target_family = "wasm"))]
impl Progress {
    /// Fewer files are done before a progress bar could be read.
    const MIN_FILES: usize = 20;

    pub fn new(files: usize) -> Self {
        use indicatif::{ProgressBar, ProgressStyle};
        if files < Self::MIN_FILES {
            return Self(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template("checking {wide_bar} {pos}/{len}");
        Self(ProgressBar::new(files as u64).with_style(style.expect("the template is well formed")))
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }

    pub fn finish(self) {
        self.0.finish_and_clear();
    }
}

#[cfg(target_family = "wasm")]
pub struct Progress;

#[cfg(target_family = "wasm")]
impl Progress {
    pub fn new(_files: usize) -> Self {
        Self
    }

    pub fn advance(&self) {}

    pub fn finish(self) {}
}
