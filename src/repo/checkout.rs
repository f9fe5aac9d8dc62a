//! Turns a commit into the [`Tree`] that `git checkout` would write, with its submodules.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bstr::{BStr, BString, ByteSlice};
use globset::GlobBuilder;

use super::tree::Filter;
use super::{Clones, File, FileKind, Oid, Repo, Tree};
use crate::base::{Cancel, Context, Error, Fault, Result, lock};

const SUBMODULE_MODE: i32 = 0o160_000;
const MAX_FILES: usize = 2_000_000;

pub struct Checkout {
    repo: Arc<Repo>,
    /// `None` leaves submodules as empty folders.
    clones: Option<Clones>,
    /// Remembers failures too, so that a dead server is waited for once.
    fetched: Mutex<HashMap<Pin, Result<Arc<Repo>>>>,
}

/// A submodule's URL and commit.
type Pin = (String, Oid);

impl Checkout {
    pub fn new(repo: Arc<Repo>, submodules_from: Option<Clones>) -> Self {
        Self { repo, clones: submodules_from, fetched: Mutex::default() }
    }

    /// An input error means that this commit cannot be checked out, though others may.
    pub fn tree(&self, commit: Oid, cancel: &Cancel) -> Result<Tree> {
        self.tree_in(&self.repo, commit, cancel)
    }

    fn tree_in(&self, repo: &Arc<Repo>, commit: Oid, cancel: &Cancel) -> Result<Tree> {
        let (mut tree, submodules) = list(repo, commit)?;
        apply_attributes(&mut tree, cancel)?;
        let Some(clones) = &self.clones else { return Ok(tree) };
        for (path, pinned) in submodules {
            // git too leaves a link that `.gitmodules` does not describe as an empty folder.
            let Some((name, url)) = describe_submodule(repo, commit, path.as_bstr(), cancel) else {
                continue;
            };
            let fetch = |url: String| {
                let fetch = || clones.fetch_submodule(&url, &pinned.to_string(), cancel);
                lock(&self.fetched).entry((url.clone(), pinned)).or_insert_with(fetch).clone()
            };
            let inner = match local_submodule(repo, &name, path.as_bstr(), pinned) {
                Some(inner) => Ok(inner),
                None => fetch(submodule_url(repo, &url)),
            };
            let files = inner.and_then(|inner| self.tree_in(&inner, pinned, cancel));
            cancel.check()?;
            let files = files.or_cannot(format_args!("check out the submodule {path}")).map_err(|error| {
                error.as_fault(Fault::Input).with_help("`submodules: false` leaves submodules empty")
            })?;
            for (inner_path, file) in files.0 {
                tree.put([&path, &b"/"[..], &inner_path].concat().into(), file);
            }
        }
        Ok(tree)
    }
}

/// The files of a commit, and its submodules.
fn list(repo: &Arc<Repo>, commit: Oid) -> Result<(Tree, Vec<(BString, Oid)>)> {
    let objects = lock(&repo.objects);
    let root = objects.find_commit(commit).or_cannot(format_args!("read commit {commit}"))?.tree_id();
    let (mut files, mut submodules) = (Vec::new(), Vec::new());
    let mut folders = vec![(BString::default(), root)];
    let mut count = 0;
    while let Some((prefix, id)) = folders.pop() {
        let mut names = std::collections::HashSet::new();
        for entry in &objects.find_tree(id).or_cannot(format_args!("read the files of commit {commit}"))? {
            let name = entry.name_bytes();
            let mut path = BString::from([&prefix, name].concat());
            let is_reserved = matches!(name, b"" | b"." | b"..") || name.eq_ignore_ascii_case(b".git");
            if is_reserved || name.contains(&b'/') || !names.insert(name.to_vec()) {
                return Err(Error::input(format!("the commit holds a path that git forbids: {path}")));
            }
            count += 1;
            if count > MAX_FILES {
                return Err(Error::input("the commit holds more than the limit of 2,000,000 files"));
            }
            let stored = |kind| File::stored(kind, entry.id(), repo);
            match entry.filemode() {
                0o040_000 => {
                    path.push(b'/');
                    folders.push((path, entry.id()));
                }
                SUBMODULE_MODE => {
                    submodules.push((path.clone(), entry.id()));
                    files.push((path, File::folder()));
                }
                0o120_000 => files.push((path, stored(FileKind::Link))),
                0o100_755 => files.push((path, stored(FileKind::Executable))),
                _ => files.push((path, stored(FileKind::Plain))),
            }
        }
    }
    Ok((files.into_iter().collect(), submodules))
}

/// Marks the files that `.gitattributes` keeps in LFS or wants with CRLF. The attributes must be
/// those of the commit, which libgit2's bindings and older versions of git cannot be asked for.
fn apply_attributes(tree: &mut Tree, cancel: &Cancel) -> Result<()> {
    let mut rule_files = Vec::new();
    for (path, file) in tree.iter().filter(|(_, file)| file.kind != FileKind::Link) {
        let folder =
            path.strip_suffix(b".gitattributes").filter(|rest| rest.is_empty() || rest.ends_with(b"/"));
        if let Some(folder) = folder {
            rule_files.push((folder.to_str_lossy().into_owned(), file.bytes(cancel)?));
        }
    }
    if !rule_files.iter().any(|(_, text)| text.contains_str("eol=crlf") || text.contains_str("filter=lfs")) {
        return Ok(());
    }
    // Deeper files, and later lines, win.
    rule_files.sort_by_key(|(folder, _)| folder.len());
    let (mut globs, mut rules) = (globset::GlobSetBuilder::new(), Vec::new());
    for (folder, text) in &rule_files {
        for line in text.to_str_lossy().lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split_whitespace();
            let Some(pattern) = words.next() else { continue };
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            let glob = format!("{}{anywhere}{}", globset::escape(folder), pattern.trim_start_matches('/'));
            if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                globs.add(glob);
                rules.push(words.map(str::to_owned).collect::<Vec<_>>());
            }
        }
    }
    let globs = globs.build().or_cannot("read .gitattributes")?;
    for (path, file) in tree.0.iter_mut().filter(|(_, file)| file.kind != FileKind::Link) {
        let (mut is_lfs, mut is_crlf, mut is_text) = (false, false, true);
        for attribute in globs.matches(path.to_path_lossy()).into_iter().flat_map(|rule| &rules[rule]) {
            match attribute.trim_start_matches(['-', '!']).split('=').next() {
                Some("filter") => is_lfs = attribute == "filter=lfs",
                Some("eol") => is_crlf = attribute == "eol=crlf",
                Some("text" | "binary") => is_text = !matches!(attribute.as_str(), "-text" | "binary"),
                _ => {}
            }
        }
        file.filter = match (is_lfs, is_crlf && is_text) {
            (true, _) => Filter::Lfs,
            (false, true) => Filter::Crlf,
            (false, false) => Filter::None,
        };
    }
    Ok(())
}

/// The name and URL that the commit's `.gitmodules` gives the submodule at `path`.
fn describe_submodule(repo: &Repo, commit: Oid, path: &BStr, cancel: &Cancel) -> Option<(String, String)> {
    let blob = lock(&repo.objects).revparse_single(&format!("{commit}:.gitmodules")).ok()?.id();
    let listing = repo.ask(&["config", "--null", "--list", "--blob", &blob.to_string()], cancel).ok()?;
    let listing = listing.to_str_lossy();
    let settings =
        || listing.split('\0').filter_map(|setting| setting.strip_prefix("submodule.")?.split_once('\n'));
    let name = settings().find_map(|(key, value)| key.strip_suffix(".path").filter(|_| value == path))?;
    let (_, url) = settings().find(|(key, _)| key.strip_suffix(".url") == Some(name))?;
    Some((name.to_owned(), url.to_owned()))
}

/// The user's own clone of a submodule, if it has the commit.
fn local_submodule(repo: &Repo, name: &str, path: &BStr, pinned: Oid) -> Option<Arc<Repo>> {
    let name = crate::base::tree_path(name).ok()?;
    let absorbed = [&repo.git_dir, &repo.common_dir()].map(|git_dir| git_dir.join("modules").join(&name));
    let in_place = repo.work_tree().map(|root| root.join(path.to_path_lossy()));
    let opened = absorbed.into_iter().chain(in_place).filter_map(|folder| Repo::open(&folder, None).ok());
    opened.into_iter().find(|inner| inner.find(&pinned.to_string()).is_ok())
}

/// A relative URL starts from the URL of the repository that names it.
fn submodule_url(repo: &Repo, url: &str) -> String {
    if !url.starts_with("./") && !url.starts_with("../") {
        return url.to_owned();
    }
    let configured = || lock(&repo.objects).config().ok()?.get_string("remote.origin.url").ok();
    let own = || repo.work_tree().unwrap_or(&repo.git_dir).to_string_lossy().into_owned();
    let base = repo.origin.clone().or_else(configured).unwrap_or_else(own);
    let (mut base, mut rest) = (base.trim_end_matches('/'), url.trim_start_matches("./"));
    let mut separator = "/";
    while let (Some(shorter), Some(at)) = (rest.strip_prefix("../"), base.rfind(['/', ':'])) {
        (base, separator, rest) = (&base[..at], &base[at..=at], shorter);
    }
    format!("{base}{separator}{rest}")
}
