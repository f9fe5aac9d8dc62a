use bstr::ByteSlice;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Error, Result};

/// `path` in the one spelling that trees use: relative, without `.` parts or a trailing slash.
/// The root is the empty path.
pub fn tree_path(path: &str) -> Result<String> {
    if path.starts_with('/') || path.contains('\0') || path.split('/').any(|part| part == "..") {
        return Err(Error::input(format!("`{path}` is not inside the tree"))
            .with_help("write the path from the root of the repository, without `..`"));
    }
    Ok(path.split('/').filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/"))
}

/// Files, folders and globs from the root of a tree. A pattern that starts with `!` excludes.
#[derive(Clone, Debug, Default)]
pub struct PathFilter {
    included: GlobSet,
    excluded: GlobSet,
}

impl PathFilter {
    /// Without an including pattern, the filter starts from everything.
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let (mut included, mut excluded) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let (set, pattern) = match pattern.strip_prefix('!') {
                Some(rest) => (&mut excluded, rest),
                None => (&mut included, pattern),
            };
            let path = tree_path(pattern)?;
            let path = if path.is_empty() { "*".to_owned() } else { path };
            // A real name may hold glob characters, as in `pages/[id].test.js`.
            for glob in [globset::escape(&path), path] {
                for glob in [format!("{glob}/**"), glob] {
                    set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(Error::input)?);
                }
            }
        }
        let build = |set: GlobSetBuilder| set.build().map_err(Error::input);
        Ok(Self { included: build(included)?, excluded: build(excluded)? })
    }

    pub fn matches(&self, path: &[u8]) -> bool {
        let path = path.to_path_lossy();
        (self.included.is_empty() || self.included.is_match(&path)) && !self.excluded.is_match(&path)
    }
}
