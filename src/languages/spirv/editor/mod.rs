//! What an editor asks about assembly text.

mod cursor;
mod describe;
mod format;
mod hints;
mod names;
mod typing;

pub use describe::describe;
pub use format::format;
pub use hints::hints;
pub use names::{occurrences, outline};
pub use typing::{completions, signatures};
