//! What every language and both shells stand on. Each folder uses only those before it: `text`, `system`,
//! `diagnostic`, `syntax`, `config`, `db`.

pub mod config;
pub mod db;
pub mod diagnostic;
pub mod syntax;
pub mod system;
pub mod text;
