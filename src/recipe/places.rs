//! What a recipe names outside itself: its repository, its image and the user's files.

use std::path::{Path, PathBuf};

use super::keys::{ImageKeys, RepoKeys};
use super::read::{At, Form};
use super::{Attachment, Image, RepoKind, RepoSource};
use crate::base::{Located, Reads, Result};

/// `written` as a path from the file that it was written in, or from the home folder after `~/`.
pub fn local_path(written: &Located) -> PathBuf {
    match (Path::new(&written.text).strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => written.as_path(),
    }
}

fn absolute_path(written: &Located) -> PathBuf {
    let path = local_path(written);
    std::path::absolute(&path).unwrap_or(path)
}

#[derive(Clone, Copy)]
pub enum Expected {
    File,
    Folder,
    Either,
}

fn existing(written: &Located, expected: Expected) -> Result<PathBuf> {
    let path = absolute_path(written);
    let (is_there, noun) = match expected {
        Expected::File => (path.is_file(), "file"),
        Expected::Folder => (path.is_dir(), "folder"),
        Expected::Either => (path.exists(), "file or folder"),
    };
    if !is_there {
        let help = format!("hunt looked for it at {}", path.display());
        return Err(written.error(format!("there is no {noun} `{}`", written.text)).with_help(help));
    }
    Ok(path)
}

/// The absolute path of something that the run depends on, and that must exist.
pub fn dependency(written: &Located, expected: Expected, reads: &Reads) -> Result<PathBuf> {
    reads.note(&absolute_path(written));
    existing(written, expected)
}

/// As for git, a colon before any slash makes a URL: `https://host/path` or `user@host:path`.
/// Text that git would take for an option is none.
pub fn is_url(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(start, _)| !start.is_empty() && !start.starts_with('-') && !start.contains('/'))
}

pub fn repo(keys: At<Form<Located, RepoKeys>>, reads: &Reads) -> Result<RepoSource> {
    let (kind, written) = match keys.value {
        Form::Short(written) => (repo_at(&written, reads), written),
        Form::Long(RepoKeys { defects4j: Some(bug), fast_import: None }) => (defects4j(&bug)?, bug),
        Form::Long(RepoKeys { defects4j: None, fast_import: Some(file) }) => {
            (RepoKind::FastImport(dependency(&file, Expected::File, reads)?), file)
        }
        Form::Long(_) => return Err(keys.written.error("`repo` takes one of `defects4j` and `fast_import`")),
    };
    Ok(RepoSource { kind, written })
}

fn repo_at(written: &Located, reads: &Reads) -> RepoKind {
    let path = absolute_path(written);
    if path.is_file() {
        reads.note(&path);
        RepoKind::Remote(path.to_string_lossy().into_owned())
    } else if is_url(&written.text) && !path.is_dir() {
        RepoKind::Remote(written.text.clone())
    } else {
        RepoKind::Folder(path)
    }
}

fn defects4j(written: &Located) -> Result<RepoKind> {
    let is_project =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match written.text.split_once('-').map(|(project, bug)| (project, bug.parse())) {
        Some((project, Ok(bug @ 1..))) if is_project(project) => {
            Ok(RepoKind::Defects4j { project: project.to_owned(), bug })
        }
        _ => Err(written
            .error(format!("`{}` is not a Defects4J bug", written.text))
            .with_help("write the project and the bug's number, like `Closure-1`")),
    }
}

pub fn image(keys: At<Form<Located, ImageKeys>>, reads: &Reads) -> Result<Image> {
    match keys.value {
        Form::Short(name) => Ok(Image::Named(name)),
        Form::Long(ImageKeys { dockerfile: None, .. }) => {
            Err(keys.written.error("an image to build needs `dockerfile`"))
        }
        Form::Long(ImageKeys { dockerfile: Some(dockerfile), context }) => {
            let dockerfile = dependency(&dockerfile, Expected::File, reads)?;
            let context = match context {
                Some(context) => existing(&context, Expected::Folder)?,
                None => dockerfile.parent().map_or_else(PathBuf::new, Path::to_owned),
            };
            Ok(Image::Built { dockerfile, context })
        }
    }
}

pub fn attachment(written: Located, reads: &Reads) -> Result<Attachment> {
    let path = dependency(&written, Expected::Either, reads)?;
    // A path that ends in `..` has a name only once it is resolved.
    let named =
        if path.file_name().is_some() { path.clone() } else { path.canonicalize().unwrap_or_default() };
    let name = named.file_name().ok_or_else(|| written.error("the root folder cannot be attached"))?;
    Ok(Attachment { name: name.to_string_lossy().into_owned(), path, expected_at: None, written })
}

/// Adds `attachment` to `files`, unless its name is taken.
pub fn attach(files: &mut Vec<Attachment>, attachment: Attachment) -> Result<()> {
    if let Some(earlier) = files.iter().find(|earlier| earlier.name == attachment.name) {
        let message = format!("two files would be `{}` in $HUNT_FILES", attachment.name);
        let help =
            format!("the other is `{}`; rename one, or list the folder that holds it", earlier.written.text);
        return Err(attachment.written.error(message).with_help(help));
    }
    files.push(attachment);
    Ok(())
}
