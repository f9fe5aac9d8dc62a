//! Bare repositories that hunt keeps for histories that are not already on this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Repo;
use super::command::{Git, without_password};
use crate::base::{Cancel, Context, Home, Lock, Part, Result, Status, remove_all};

#[derive(Clone)]
pub struct Clones {
    home: Home,
    status: Status,
}

impl Clones {
    pub fn new(home: Home, status: Status) -> Self {
        Self { home, status }
    }

    fn folder(&self, name: &[u8]) -> Result<PathBuf> {
        Ok(self.home.part(Part::Clones)?.join(&blake3::hash(name).to_hex()[..24]))
    }

    /// The repository kept under `name`. The first time, `fill` gets an empty bare one to fill; a
    /// run that dies on the way leaves nothing that a later one would take for finished.
    pub fn once(
        &self,
        name: &[u8],
        cancel: &Cancel,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Arc<Repo>> {
        let init = |draft: &Path| {
            git2::Repository::init_bare(draft).or_cannot("create a repository")?;
            fill(draft)
        };
        Repo::open(&self.create(name, cancel, init)?.0, None)
    }

    /// Also says whether it is new, and keeps other runs out.
    fn create(
        &self,
        name: &[u8],
        cancel: &Cancel,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<(PathBuf, bool, Lock)> {
        let folder = self.folder(name)?;
        let lock = Lock::take(&folder.with_extension("lock"), cancel)?;
        let is_new = !folder.exists();
        if is_new {
            let draft = folder.with_extension("draft");
            remove_all(&draft).or_cannot(format_args!("delete {}", draft.display()))?;
            make(&draft).inspect_err(|_| drop(remove_all(&draft)))?;
            fs::rename(&draft, &folder).or_cannot(format_args!("create {}", folder.display()))?;
        }
        Ok((folder, is_new, lock))
    }

    /// The history that a `git fast-import` stream describes.
    pub fn import(&self, stream: Vec<u8>, cancel: &Cancel) -> Result<Arc<Repo>> {
        self.once(&stream.clone(), cancel, |folder| {
            let git = || Git::new().args(["--git-dir".as_ref(), folder.as_os_str()]);
            git().args(["fast-import", "--quiet"]).input(stream).run(cancel)?;
            let newest = [
                "for-each-ref",
                "--count=1",
                "--sort=-committerdate",
                "--format=ref: %(refname)",
                "refs/heads",
            ];
            fs::write(folder.join("HEAD"), git().args(newest).run(cancel)?)
                .or_cannot("set the repository's HEAD")
        })
    }

    /// A clone of `url` in which `revisions` mean what they now mean there.
    pub fn fetch(&self, url: &str, revisions: &[&str], cancel: &Cancel) -> Result<Arc<Repo>> {
        self.fetch_with(Git::new, url, revisions, cancel)
    }

    /// The same for a URL that the repository names, and not the user: as `git submodule` does, it
    /// allows only the protocols that are safe for that.
    pub(super) fn fetch_submodule(&self, url: &str, commit: &str, cancel: &Cancel) -> Result<Arc<Repo>> {
        self.fetch_with(|| Git::new().env("GIT_PROTOCOL_FROM_USER", "0"), url, &[commit], cancel)
    }

    fn fetch_with(
        &self,
        git: fn() -> Git,
        url: &str,
        revisions: &[&str],
        cancel: &Cancel,
    ) -> Result<Arc<Repo>> {
        let shown = without_password(url);
        let git_in = |folder: &Path| git().args(["--git-dir".as_ref(), folder.as_os_str()]);
        let (folder, is_new, _lock) = self.create(shown.as_bytes(), cancel, |draft| {
            (self.status)(&format!("cloning {shown}"));
            git()
                .args(["clone", "--quiet", "--bare", "--origin=origin", "--", url])
                .args([draft])
                .run(cancel)?;
            git_in(draft).args(["config", "--remove-section", "remote.origin"]).run(cancel).map(drop)
        })?;
        let repo = Repo::open(&folder, Some(url))?;
        let fetch = |what: &[&str]| {
            (self.status)(&format!("fetching {shown}"));
            let options =
                ["-c", "gc.auto=0", "fetch", "--quiet", "--prune", "--no-write-fetch-head", "--", url];
            git_in(&folder).args(options).args(what).run(cancel)
        };
        let is_id =
            |revision: &str| revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_new && !revisions.iter().all(|revision| is_id(revision) && repo.find(revision).is_ok()) {
            fetch(&["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"])?;
        }
        for id in revisions.iter().filter(|revision| is_id(revision) && repo.find(revision).is_err()) {
            // Many servers give a commit that no branch reaches. If not, resolving it will say so.
            let _ = fetch(&[&format!("+{id}:refs/hunt/{id}")]);
        }
        cancel.check().map(|()| repo)
    }
}
