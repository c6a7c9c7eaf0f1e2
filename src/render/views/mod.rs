//! The ways to look at a scene, each of which draws it on a canvas.

pub mod isometric;
mod markings;
pub mod top_down;
