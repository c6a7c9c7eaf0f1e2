//! The files that flags such as `--csv` and `-o` name.
//!
//! Each is checked before the search starts. A regular file is replaced atomically where the system
//! allows it. Anything else (a pipe, a device, an inherited descriptor) is only ever appended to.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::cli::exit::Failure;
use crate::cli::signals;

/// Opens a command's outputs, and refuses any that would overwrite an input or another output.
pub struct OutputFiles {
    inputs: Vec<Handle>,
    taken: Vec<PathBuf>,
}

/// An output that is known to be writable, and has not been changed yet.
pub struct OutputFile {
    /// As the user gave it.
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    /// A regular file, with links resolved. It is held open once it has been replaced.
    Pending(PathBuf),
    Open(Box<dyn Write + Send>),
}

/// What a path names.
enum Target {
    Stdout,
    Stderr,
    /// A pipe, a device or an inherited descriptor.
    Stream,
    /// A regular file, which need not exist yet, with links resolved.
    File(PathBuf),
}

impl OutputFiles {
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let handle = |input: &PathBuf| match is_dash(input) {
            true => Handle::stdin().ok(),
            false => regular_file(input),
        };
        Self { inputs: inputs.into_iter().filter_map(handle).collect(), taken: Vec::new() }
    }

    pub fn open(&mut self, path: &Path) -> Result<OutputFile, Failure> {
        let sink = match self.claim(path)? {
            Target::Stdout => Ok(Sink::Open(Box::new(io::stdout()))),
            Target::Stderr => Ok(Sink::Open(Box::new(io::stderr()))),
            // A named pipe waits here for its reader, as it would in a shell's redirection.
            Target::Stream => signals::waiting(|| File::options().append(true).open(path))
                .map(|stream| Sink::Open(Box::new(stream))),
            Target::File(file) if file.exists() => {
                File::options().write(true).open(&file).map(|_| Sink::Pending(file))
            }
            Target::File(file) => temporary_beside(&file).map(|_| Sink::Pending(file)),
        };
        let sink = sink.map_err(|cause| unwritable(path, &cause))?;
        Ok(OutputFile { path: path.to_owned(), sink })
    }

    /// Keeps other outputs off a journal, which the engine writes itself.
    pub fn reserve_journal(&mut self, path: &Path) -> Result<(), Failure> {
        match self.claim(path)? {
            Target::File(_) => Ok(()),
            _ => Err(Failure::bad_input(format!(
                "{}: a journal is read back, so it needs a regular file of its own",
                path.display()
            ))),
        }
    }

    fn claim(&mut self, path: &Path) -> Result<Target, Failure> {
        let refusal = |role| {
            Err(Failure::bad_input(format!("{} is {role}: choose another name", path.display())))
        };
        if regular_file(path).is_some_and(|file| self.inputs.contains(&file)) {
            return refusal("an input");
        }
        let target = Target::of(path).map_err(|cause| unwritable(path, &cause))?;
        if let Target::File(file) = &target {
            if self.taken.contains(file) {
                return refusal("given for two outputs");
            }
            self.taken.push(file.clone());
        }
        Ok(target)
    }
}

impl OutputFile {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole content. A stream whose reader has gone is no failure.
    pub fn save(self, mut content: impl Read) -> Result<(), Failure> {
        let saved = match self.sink {
            Sink::Pending(file) => replace(&file, &mut content).map(drop),
            Sink::Open(mut stream) => {
                io::copy(&mut content, &mut stream).and_then(|_| stream.flush())
            }
        };
        match saved {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(unwritable(&self.path, &cause))
            }
            _ => Ok(()),
        }
    }
}

/// For an output that grows during a search. The first write replaces the old file, so that a run
/// which is killed never leaves an empty one.
impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Open(stream) => stream.write_all(bytes)?,
            Sink::Pending(file) => self.sink = Sink::Open(Box::new(replace(file, &mut &*bytes)?)),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Open(stream) => stream.flush(),
            Sink::Pending(_) => Ok(()),
        }
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            return Ok(Self::Stdout);
        }
        // With `--csv log >> log`, replacing the file would lose all else that is written to it.
        match regular_file(path) {
            Some(file) if Handle::stdout().is_ok_and(|it| it == file) => return Ok(Self::Stdout),
            Some(file) if Handle::stderr().is_ok_and(|it| it == file) => return Ok(Self::Stderr),
            _ => {}
        }
        let is_special = match path.metadata() {
            Ok(metadata) => !metadata.is_file() && !metadata.is_dir(),
            // This includes a cycle of links, so the recursion below ends.
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            Err(_) => false,
        };
        // Links are followed one at a time: `/dev/stdout` leads through a folder of descriptors,
        // and from there on to whatever file the shell opened.
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
        let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let name = path.file_name().filter(|_| !is_folder).ok_or(io::ErrorKind::IsADirectory)?;
        let is_own = Path::new("/dev/fd").canonicalize().is_ok_and(|own| own == folder);
        Ok(match path.read_link() {
            _ if is_own && name == "1" => Self::Stdout,
            _ if is_own && name == "2" => Self::Stderr,
            _ if is_own || (folder.starts_with("/proc") && folder.ends_with("fd")) => Self::Stream,
            Ok(link) => Self::of(&folder.join(link))?,
            Err(_) if is_special => Self::Stream,
            Err(_) => Self::File(folder.join(name)),
        })
    }
}

/// The identity of a regular file. Nothing else is opened, since a pipe would wait for a writer.
fn regular_file(path: &Path) -> Option<Handle> {
    (!is_dash(path) && path.is_file()).then(|| Handle::from_path(path).ok())?
}

/// Renames a temporary file over `target`, so that a failed write leaves the old content. A mount
/// point, or a file in a read-only folder, cannot be renamed over, and is overwritten in place.
fn replace(target: &Path, content: &mut dyn Read) -> io::Result<File> {
    let overwrite = |content: &mut dyn Read| {
        let mut file = File::create(target)?;
        io::copy(content, &mut file).map(|_| file)
    };
    let Ok(mut temporary) = temporary_beside(target) else { return overwrite(content) };
    io::copy(content, temporary.as_file_mut())?;
    if let Ok(old) = target.metadata() {
        // Some file systems have no permissions to keep.
        let _ = temporary.as_file().set_permissions(old.permissions());
    }
    temporary.persist(target).or_else(|mut refused| {
        refused.file.rewind()?;
        overwrite(&mut refused.file)
    })
}

/// Unlike a plain temporary file, it has the permissions that any new file would get.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().prefix(".knightsweep-").make_in(folder, |path| File::create_new(path))
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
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
