//! A lock between processes, on any disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::private_file_options;

const HEARTBEAT: Duration = Duration::from_millis(500);
/// A marker whose holder has given no sign for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(5);

/// Held until it is dropped.
pub struct Lock {
    pub file: File,
    _marker: Option<Marker>,
}

/// Waits for the lock at `path`. The system frees it when the process ends, however it ends.
/// On a share that has no locks, a marker file beside it stands in.
pub fn lock(path: &Path) -> io::Result<Lock> {
    let file = private_file_options().read(true).write(true).create(true).truncate(false).open(path)?;
    let marker = match file.lock() {
        Ok(()) => None,
        Err(_) => Some(Marker::wait_for(path.with_added_extension("held"))?),
    };
    Ok(Lock { file, _marker: marker })
}

/// A file that only one process can have created. Its holder keeps touching it, to show that it is alive.
struct Marker {
    path: PathBuf,
    _stops_heartbeat_when_dropped: Sender<()>,
}

impl Marker {
    fn wait_for(path: PathBuf) -> io::Result<Self> {
        // The share's clock may not be ours, so what counts is how long we have seen no change.
        let mut unchanged_since = (touched_at(&path), Instant::now());
        loop {
            match private_file_options().write(true).create_new(true).open(&path) {
                Ok(file) => return Ok(Marker::holding(path, file)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
            thread::sleep(Duration::from_millis(fastrand::u64(1..20)));
            let touched = touched_at(&path);
            if touched != unchanged_since.0 {
                unchanged_since = (touched, Instant::now());
            } else if unchanged_since.1.elapsed() > ABANDONED_AFTER {
                match fs::remove_file(&path) {
                    Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                    _ => unchanged_since = (None, Instant::now()),
                }
            }
        }
    }

    fn holding(path: PathBuf, file: File) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            while receiver.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                _ = file.set_modified(SystemTime::now());
            }
        });
        Marker { path, _stops_heartbeat_when_dropped: sender }
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

fn touched_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}
