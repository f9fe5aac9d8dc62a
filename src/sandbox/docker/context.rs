//! Packs the files that a build may copy from.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use tar::{Header, HeaderMode};

use crate::base::{Cancel, Context, Error, Reads, Result};

/// The Dockerfile's name in the archive. Its own would not do, as it may lie outside the context.
pub const DOCKERFILE: &str = ".hunt.Dockerfile";
const IGNORE_FILE: &str = ".dockerignore";
/// It changes with every run, and would change the image with it.
const OUTPUT_FOLDER: &str = "hunt.out";

/// A temporary tar archive of `folder`, and of the Dockerfile at `dockerfile`, which reads `text`.
pub fn pack(dockerfile: &Path, text: &str, folder: &Path, reads: &Reads, cancel: &Cancel) -> Result<File> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let action = format!("pack the build context {}", folder.display());
    let rules = Rules::read(dockerfile, folder, reads)?;
    let mut archive = tar::Builder::new(BufWriter::new(tempfile::tempfile().or_cannot(&action)?));

    let mut pending = vec![PathBuf::new()];
    while let Some(parent) = pending.pop() {
        for entry in fs::read_dir(folder.join(&parent)).or_cannot(&action)? {
            cancel.check()?;
            let entry = entry.or_cannot(&action)?;
            let name = parent.join(entry.file_name());
            if entry.file_name() == OUTPUT_FOLDER || name == Path::new(IGNORE_FILE) {
                continue;
            }
            let is_folder = entry.file_type().or_cannot(&action)?.is_dir();
            let is_sent = !rules.excludes(&name);
            if is_sent {
                if !is_folder {
                    reads.note(&entry.path());
                }
                append(&mut archive, &entry.path(), &name)
                    .or_cannot(format_args!("read {}", entry.path().display()))?;
            }
            if is_folder && (is_sent || rules.may_include_below(&name)) {
                pending.push(name);
            }
        }
    }

    // An engine hides these two from `COPY` if the second lists them.
    let hidden = format!("{DOCKERFILE}\n{IGNORE_FILE}\n");
    let finish = || {
        for (name, text) in [(DOCKERFILE, text), (IGNORE_FILE, &hidden)] {
            let mut header = Header::new_gnu();
            header.set_mode(0o644);
            header.set_size(text.len() as u64);
            archive.append_data(&mut header, name, text.as_bytes())?;
        }
        let mut file = archive.into_inner()?.into_inner()?;
        file.rewind().map(|()| file)
    };
    finish().or_cannot(&action)
}

/// Files keep their permissions and belong to root, as with `docker build`.
fn append(archive: &mut tar::Builder<impl io::Write>, path: &Path, name: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(path)?;
    let mut header = Header::new_gnu();
    header.set_metadata_in_mode(&found, HeaderMode::Deterministic);
    header.set_mode(found.mode() & 0o7777);
    header.set_mtime(found.mtime().max(0).unsigned_abs());
    if found.is_symlink() {
        archive.append_link(&mut header, name, fs::read_link(path)?)
    } else if found.is_file() {
        archive.append_data(&mut header, name, io::Read::take(File::open(path)?, found.len()))
    } else if found.is_dir() {
        archive.append_data(&mut header, name, io::empty())
    } else {
        Ok(())
    }
}

/// The patterns of a `.dockerignore`. Unlike git's, they all start at the root, and an exception can
/// bring back a file from an excluded folder.
struct Rules(Vec<Rule>);

struct Rule {
    glob: GlobMatcher,
    is_exception: bool,
}

impl Rules {
    /// A Dockerfile's own ignore file comes before that of the context.
    fn read(dockerfile: &Path, folder: &Path, reads: &Reads) -> Result<Self> {
        let mut own = dockerfile.as_os_str().to_owned();
        own.push(IGNORE_FILE);
        for path in [own.into(), folder.join(IGNORE_FILE)] {
            reads.note(&path);
            if !fs::metadata(&path).is_err_and(|cause| cause.kind() == ErrorKind::NotFound) {
                let source = reads.source(&path)?;
                return Self::parse(&source.text)
                    .map_err(|cause| Error::input(format!("{}: {cause}", source.name)));
            }
        }
        Ok(Self(Vec::new()))
    }

    fn parse(text: &str) -> Result<Self, globset::Error> {
        let lines = text.lines().filter(|line| !line.starts_with('#')).map(str::trim);
        let rules = lines.filter(|line| !line.is_empty()).map(|line| {
            let pattern = line.strip_prefix('!').unwrap_or(line).trim_start();
            let glob = GlobBuilder::new(&as_glob(pattern)).literal_separator(true).build()?;
            Ok(Rule { glob: glob.compile_matcher(), is_exception: line.starts_with('!') })
        });
        rules.collect::<Result<_, _>>().map(Self)
    }

    /// The last pattern that matches the path, or a folder above it, decides.
    fn excludes(&self, path: &Path) -> bool {
        let matches = |rule: &&Rule| {
            path.ancestors().any(|path| !path.as_os_str().is_empty() && rule.glob.is_match(path))
        };
        self.0.iter().rfind(matches).is_some_and(|rule| !rule.is_exception)
    }

    /// Whether an excluded folder is worth entering, which may be slow or forbidden.
    fn may_include_below(&self, folder: &Path) -> bool {
        self.0.iter().filter(|rule| rule.is_exception).any(|rule| {
            let pattern = rule.glob.glob().glob();
            let is_plain = |part: &&str| !part.contains(['*', '?', '[', '\\']);
            let start: PathBuf = pattern.split('/').take_while(is_plain).collect();
            let goes_deeper = pattern.contains("**") || pattern.split('/').count() > folder.iter().count();
            goes_deeper && (start.starts_with(folder) || folder.starts_with(start))
        })
    }
}

/// A pattern in the glob library's dialect, where braces are special and `**` must stand alone.
fn as_glob(pattern: &str) -> String {
    let mut parts = Vec::new();
    for part in pattern.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ if part.starts_with("**") && part != "**" => parts.push(format!("**/{}", &part[1..])),
            _ => parts.push(part.to_owned()),
        }
    }
    parts.join("/").replace('{', "[{]").replace('}', "[}]")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excludes(rules: &str, path: &str) -> bool {
        Rules::parse(rules).unwrap().excludes(Path::new(path))
    }

    #[test]
    fn patterns_start_at_the_root_and_cover_what_is_below_a_match() {
        assert!(excludes("*.log", "a.log"));
        assert!(!excludes("*.log", "deep/a.log"));
        assert!(excludes("**/*.log", "deep/a.log"));
        assert!(excludes("**.log", "deep/a.log"));
        assert!(excludes("/./target/", "target/debug/app"));
        assert!(!excludes("{a,b}\n# a", "a"));
    }

    #[test]
    fn the_last_match_decides_even_inside_an_excluded_folder() {
        assert!(!excludes("docs\n!docs/keep.md", "docs/keep.md"));
        assert!(excludes("!docs/keep.md\ndocs", "docs/keep.md"));
        let rules = Rules::parse("*\n!docs/*.md\n!*.txt").unwrap();
        assert!(rules.may_include_below(Path::new("docs")));
        assert!(!rules.may_include_below(Path::new("target")));
    }
}
