//! Output files, which are written whole or not at all.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Output;
use crate::cli::exit::{Exit, Failure, Outcome};

/// Fails now if [`save`] would fail later, or would overwrite an input or another output.
pub fn check_writable<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let open = |input: &PathBuf| match is_dash(input) {
        true => Handle::stdin().ok(),
        // Opening a pipe again would wait for another writer.
        false => input.is_file().then(|| Handle::from_path(input).ok())?,
    };
    let (inputs, mut targets) = (Vec::from_iter(inputs.into_iter().filter_map(open)), Vec::new());
    for path in outputs {
        let refusal = |cause| {
            Err(Failure::bad_input(format!("{} is {cause}: choose another name", path.display())))
        };
        let Some(target) = target(path).map_err(|cause| unwritable(path, &cause))? else {
            continue;
        };
        if Handle::from_path(&target).is_ok_and(|file| inputs.contains(&file)) {
            return refusal("an input");
        }
        if targets.contains(&target) {
            return refusal("given for two outputs");
        }
        // A rename would replace a file that is protected from writing.
        let existing = target.exists().then(|| File::options().append(true).open(&target));
        existing
            .transpose()
            .and_then(|_| draft(&target))
            .map_err(|cause| unwritable(path, &cause))?;
        targets.push(target);
    }
    Ok(())
}

/// Writes a file, or standard output for `-`. After a failure, the old file is as it was.
pub fn save(path: &Path, bytes: &[u8]) -> Outcome {
    save_from(path, bytes)
}

pub fn save_from(path: &Path, mut content: impl Read) -> Outcome {
    if is_dash(path) {
        return Output::new().conclude(Exit::Done, |out| io::copy(&mut content, out).map(drop));
    }
    let mut write = || {
        let Some(target) = target(path)? else {
            return io::copy(&mut content, &mut File::create(path)?).map(drop);
        };
        let mut draft = draft(&target)?;
        io::copy(&mut content, draft.as_file_mut())?;
        if let Ok(old) = target.metadata() {
            // Some file systems have no permissions to keep.
            let _ = draft.as_file().set_permissions(old.permissions());
        }
        draft.into_temp_path().persist(&target).map_err(|error| error.error)
    };
    write().map(|()| Exit::Done).map_err(|cause| unwritable(path, &cause))
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file to replace, through any symbolic link. `None` for a stream, such as a pipe.
fn target(path: &Path) -> io::Result<Option<PathBuf>> {
    let is_stream = |metadata: std::fs::Metadata| !metadata.is_file() && !metadata.is_dir();
    if is_dash(path) || path.starts_with("/dev/fd") || path.starts_with("/dev/stdout") {
        return Ok(None);
    }
    match path.metadata().map(is_stream) {
        Ok(true) => Ok(None),
        Ok(false) => path.canonicalize().map(Some),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        Err(cause) => {
            let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
            match path.read_link() {
                Ok(link) => target(&folder.join(link)),
                Err(_) => Ok(Some(folder.join(path.file_name().ok_or(cause)?))),
            }
        }
    }
}

/// A new file beside `target`, with the permissions that any new file would get.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().prefix(".knightsweep-").make_in(folder, |path| File::create_new(path))
}

pub fn unwritable(path: &Path, cause: &io::Error) -> Failure {
    Failure::bad_input(format!("cannot write {}: {cause}", path.display()))
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Refuses a name that promises another kind of picture.
pub fn check_svg(path: &Path) -> Result<(), Failure> {
    const OTHERS: [&str; 11] =
        ["png", "pdf", "eps", "ps", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff"];
    let format = extension(path);
    let Some(index) = OTHERS.iter().position(|other| *other == format) else { return Ok(()) };
    let convert = match index {
        ..4 => format!("rsvg-convert -f {format} -o picture.{format} picture.svg"),
        _ => format!("magick picture.svg picture.{format}"),
    };
    Err(Failure::bad_input(format!(
        "{}: pictures are SVG. Write picture.svg, and convert it with `{convert}`",
        path.display()
    )))
}
