//! What the page and the engine say to each other, as plain data. It travels as JSON.

mod catalogue;
mod coordination;
mod counts;
mod diagnostic;
mod frame;
mod homework;
mod logic;
pub mod markup;
mod picture;
mod reading;
mod request;
mod run;
mod scene;
mod schedulers;
mod sheet;
mod sketch;
mod submission;
mod text;
mod timed;

pub use catalogue::*;
pub use coordination::*;
pub use counts::*;
pub use diagnostic::*;
pub use frame::*;
pub use homework::*;
pub use logic::*;
pub use picture::*;
pub use reading::*;
pub use request::*;
pub use run::*;
pub use scene::*;
pub use schedulers::*;
pub use sheet::*;
pub use sketch::*;
pub use submission::*;
pub use text::*;
pub use timed::*;

/// The largest file that is read at all.
pub const MAX_FILE_BYTES: usize = 400_000_000;
/// The largest file that the editor opens.
pub const MAX_EDITED_BYTES: usize = 2_000_000;
/// The largest text that goes into a link or the browser's storage.
pub const MAX_KEPT_BYTES: usize = 250_000;
