//! A handle on a model, whether it lives for ever or was loaded while the program runs.

use super::Model;
use std::ops::Deref;
use std::sync::Arc;

/// Two handles are equal if their models have the same name and the same source.
#[derive(Clone)]
pub(crate) enum ModelRef {
    Static(&'static dyn Model),
    Loaded {
        model: Arc<dyn Model + Send>,
        source_hash: u64,
    },
}

impl ModelRef {
    /// What tells a loaded model from an edited one of the same name.
    pub fn source_hash(&self) -> Option<u64> {
        match self {
            Self::Static(_) => None,
            Self::Loaded { source_hash, .. } => Some(*source_hash),
        }
    }
}

impl Deref for ModelRef {
    type Target = dyn Model;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Static(model) => *model,
            Self::Loaded { model, .. } => &**model,
        }
    }
}

impl PartialEq for ModelRef {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.source_hash()) == (other.name(), other.source_hash())
    }
}
