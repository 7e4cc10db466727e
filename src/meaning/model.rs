//! Which embedding model ulc uses, and where it is kept.

use std::path::{Path, PathBuf};

pub const NAME: &str = "all-MiniLM-L6-v2";
pub const DIMENSIONS: usize = 384;
pub const WEIGHTS_FILE: &str = "model_quantized.onnx";
/// Part of every cached vector's key. Change it with anything that would give a text another vector.
pub const VERSION: u64 = 1;

#[derive(Clone)]
pub struct ModelDir(PathBuf);

impl ModelDir {
    pub fn under(config_dir: &Path) -> Self {
        ModelDir(config_dir.join("models").join(NAME))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The weights are the last file to be installed.
    pub fn is_installed(&self) -> bool {
        cfg!(feature = "meaning") && self.0.join(WEIGHTS_FILE).exists()
    }
}
