//! Trees of files in memory, and variants of them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bstr::{BStr, BString, ByteSlice};
use git2::ObjectType;

use super::{Oid, Repo};
use crate::base::{Cancel, Context, Result};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Plain,
    Executable,
    Link,
    /// An empty folder, such as a submodule that is not checked out.
    Folder,
}

#[derive(Clone)]
pub struct File {
    pub kind: FileKind,
    /// Git's id for the content, wherever the content comes from.
    id: Oid,
    /// What the repository's attributes ask for on checkout.
    pub(super) filter: Filter,
    content: Content,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Filter {
    #[default]
    None,
    Crlf,
    Lfs,
}

#[derive(Clone)]
enum Content {
    Stored(Arc<Repo>),
    Given(Arc<[u8]>),
}

impl File {
    pub fn new(kind: FileKind, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        let id = Oid::hash_object(ObjectType::Blob, &bytes).expect("hashing bytes cannot fail");
        Self { kind, id, filter: Filter::None, content: Content::Given(bytes) }
    }

    pub fn folder() -> Self {
        Self::new(FileKind::Folder, [])
    }

    pub(super) fn stored(kind: FileKind, id: Oid, repo: &Arc<Repo>) -> Self {
        Self { kind, id, filter: Filter::None, content: Content::Stored(Arc::clone(repo)) }
    }

    /// What a checkout would write.
    pub fn bytes(&self, cancel: &Cancel) -> Result<Vec<u8>> {
        let repo = match &self.content {
            Content::Given(bytes) => return Ok(bytes.to_vec()),
            Content::Stored(repo) => repo,
        };
        let bytes = repo.blob(self.id, cancel)?;
        match self.filter {
            Filter::Crlf if !bytes.contains(&0) => Ok(bytes.replace("\r\n", "\n").replace("\n", "\r\n")),
            Filter::Lfs if bytes.starts_with(LFS_POINTER) => {
                let smudged = repo.git().args(["lfs", "smudge"]).input(bytes).run(cancel);
                cancel.check()?;
                smudged.or_cannot("get a file that is kept in Git LFS")
            }
            _ => Ok(bytes),
        }
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.id, self.filter) == (other.kind, other.id, other.filter)
    }
}

/// Files by path. No path is the parent of another.
#[derive(Clone, Default)]
pub struct Tree(pub(super) BTreeMap<BString, File>);

impl Tree {
    pub fn get(&self, path: &[u8]) -> Option<&File> {
        self.0.get(path.as_bstr())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&BStr, &File)> {
        self.0.iter().map(|(path, file)| (path.as_bstr(), file))
    }

    /// The files inside `folder`.
    pub fn below(&self, folder: &[u8]) -> impl Iterator<Item = (&BStr, &File)> {
        // `0` is the byte after `/`.
        let range = BString::from([folder, b"/"].concat())..BString::from([folder, b"0"].concat());
        self.0.range(range).map(|(path, file)| (path.as_bstr(), file))
    }

    /// Puts `file` at `path`, in place of any file, link or folder that is in the way.
    pub fn put(&mut self, path: BString, file: File) {
        let inside: Vec<BString> = self.below(&path).map(|(path, _)| path.to_owned()).collect();
        for obstacle in inside.iter().map(|path| path.as_bstr()).chain(Self::parents(&path)) {
            self.0.remove(obstacle);
        }
        self.0.insert(path, file);
    }

    /// The folders that lead to `path`, outermost first.
    pub fn parents(path: &[u8]) -> impl DoubleEndedIterator<Item = &BStr> {
        (0..path.len()).filter(|&at| path[at] == b'/').map(|at| path[..at].as_bstr())
    }

    /// Equal for two trees if and only if the files that `counts` accepts are.
    pub fn digest(&self, counts: impl Fn(&BStr) -> bool) -> blake3::Hash {
        let mut listing = Vec::new();
        for (path, file) in self.iter().filter(|(path, _)| counts(path)) {
            listing.extend_from_slice(path);
            listing.extend([0, file.kind as u8, file.filter as u8]);
            listing.extend_from_slice(file.id.as_bytes());
        }
        blake3::hash(&listing)
    }
}

impl FromIterator<(BString, File)> for Tree {
    /// The paths must be such as a tree can hold together.
    fn from_iter<I: IntoIterator<Item = (BString, File)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

/// A file in place of whatever was at its path: a transplanted test, or a mutated source.
#[derive(Clone)]
pub struct Edit {
    pub path: BString,
    pub file: File,
}

/// What a trial is run on: a base tree, and edits that are made after the recipe's fixes.
#[derive(Clone)]
pub struct Variant {
    base: Arc<Tree>,
    edits: Vec<Edit>,
    edited: OnceLock<Arc<Tree>>,
}

impl Variant {
    pub fn new(base: impl Into<Arc<Tree>>, edits: Vec<Edit>) -> Self {
        Self { base: base.into(), edits, edited: OnceLock::new() }
    }

    pub fn base(&self) -> &Arc<Tree> {
        &self.base
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The base with the edits made.
    pub fn edited(&self) -> &Arc<Tree> {
        self.edited.get_or_init(|| {
            let mut tree = Arc::clone(&self.base);
            for edit in &self.edits {
                Arc::make_mut(&mut tree).put(edit.path.clone(), edit.file.clone());
            }
            tree
        })
    }
}
