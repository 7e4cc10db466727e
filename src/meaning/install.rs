//! `ulc recall --install-model`. This is the only code that downloads anything.
//!
//! Every file is fetched and checked in memory before the first is written.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use ureq::http::Uri;

use super::files::{FILES, ModelFile};
pub use super::model::NAME;
use super::model::WEIGHTS_FILE;
use super::{ModelDir, Progress};
use crate::store::{Privacy, replace_file};
use crate::{Command, Problem, hint, http};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
pub const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
pub const LICENCE: &str = "Apache-2.0";

/// A slow download may take as long as it needs, while something keeps coming.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
/// Hugging Face sends a large file from another host.
const MOST_REDIRECTS: u32 = 5;

/// Whether every file is there and is right. That reads them all, which [`ModelDir::is_installed`] does not.
pub fn is_intact(model: &ModelDir) -> bool {
    FILES.iter().all(|file| file.read_from(model.path()).is_ok())
}

/// `folder` has the files side by side, or as the repository does.
pub fn from_folder(model: &ModelDir, folder: &Path) -> Result<()> {
    let mut contents = Vec::new();
    for file in &FILES {
        match file.read_from(folder) {
            Ok(bytes) => contents.push(bytes),
            Err(error) => {
                let hint = format!(
                    "the folder needs tokenizer.json and onnx/{WEIGHTS_FILE} from {REPOSITORY} on Hugging Face"
                );
                bail!(Problem::from(error).about("nothing was installed").hint(hint));
            }
        }
    }
    write(model, &contents)
}

/// `endpoint` is a mirror of Hugging Face. `start_progress` is given the number of bytes.
pub fn download(
    model: &ModelDir,
    endpoint: Option<&str>,
    start_progress: fn(total: u64) -> Box<dyn Progress>,
) -> Result<()> {
    let endpoint = endpoint.unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/');
    let Some(url) = endpoint.parse::<Uri>().ok().filter(|url| url.scheme().is_some()) else {
        bail!(Problem::new("HF_ENDPOINT is not a URL").hint("write it like https://host, or unset it"));
    };
    let config = http::config_for(&url)?
        .max_redirects(MOST_REDIRECTS)
        .timeout_connect(Some(LONGEST_SILENCE))
        .timeout_per_read(Some(LONGEST_SILENCE));
    let agent = config.build().new_agent();
    let progress = start_progress(FILES.iter().map(|file| file.bytes).sum());
    let mut received = ByteCount { done: 0, progress };
    let mut contents = Vec::new();
    for file in &FILES {
        match fetch(&agent, endpoint, file, &mut received) {
            Ok(bytes) => contents.push(bytes),
            Err(error) => bail!(download_failure(file, &url, error)),
        }
    }
    write(model, &contents)
}

fn fetch(agent: &ureq::Agent, endpoint: &str, file: &ModelFile, received: &mut ByteCount) -> Result<Vec<u8>> {
    let address = format!("{endpoint}/{REPOSITORY}/resolve/main/{}{}", file.folder, file.name);
    let body = agent.get(address).call()?.into_body().into_reader();
    file.checked(Counted { reader: body, count: received })
}

fn download_failure(file: &ModelFile, endpoint: &Uri, error: anyhow::Error) -> Problem {
    let host = endpoint.host().unwrap_or_default();
    Problem::new(format!("nothing was installed: cannot get {} from {host}: {error:#}", file.name)).hint(
        hint![
            "try again, name a mirror in HF_ENDPOINT, or fetch the files yourself and run ",
            Command::new("recall --install-model FOLDER")
        ],
    )
}

fn write(model: &ModelDir, contents: &[Vec<u8>]) -> Result<()> {
    for (file, bytes) in FILES.iter().zip(contents) {
        replace_file(&model.path().join(file.name), bytes, Privacy::OwnerOnly)?;
    }
    Ok(())
}

/// How much of all the files has come.
struct ByteCount {
    done: u64,
    progress: Box<dyn Progress>,
}

/// A reader that adds what it reads to a count.
struct Counted<'a, R> {
    reader: R,
    count: &'a mut ByteCount,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.count.done += length as u64;
        self.count.progress.reach(self.count.done);
        Ok(length)
    }
}
