//! Dividing a search among machines that never communicate, and adding up their journals.

mod cover;
pub(super) mod id;
pub(super) mod merge;
pub(super) mod partition;
pub(super) mod recheck;
pub(super) mod split;
pub(super) mod spot_check;
pub(super) mod work_set;
