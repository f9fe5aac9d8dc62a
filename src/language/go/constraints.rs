//! Whether a Go file is part of the build on this system, going by its name and `//go:build` line.

use std::iter::Peekable;

const SYSTEMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos";
const ARCHITECTURES: &str = "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 \
    mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";
const MAX_NESTING: usize = 100;

pub struct Tags(Vec<String>);

impl Tags {
    pub fn new(given: &[String]) -> Self {
        use std::env::consts::{ARCH, OS};

        let system = if OS == "macos" { "darwin" } else { OS };
        let architecture = [("x86_64", "amd64"), ("aarch64", "arm64"), ("x86", "386")]
            .iter()
            .find(|(name, _)| *name == ARCH);
        let mut tags = vec![system, architecture.map_or(ARCH, |(_, name)| name), "unix", "gc"];
        tags.extend((std::env::var("CGO_ENABLED").as_deref() != Ok("0")).then_some("cgo"));
        Self(tags.into_iter().map(str::to_owned).chain(given.iter().cloned()).collect())
    }

    fn has(&self, tag: &str) -> bool {
        tag.starts_with("go1.") || self.0.iter().any(|own| own == tag)
    }

    pub fn allow(&self, name: &str, text: &str) -> bool {
        let is_in = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
        let mut suffixes = name.split('.').next().unwrap_or_default().split('_').skip(1).collect::<Vec<_>>();
        let architecture = suffixes.pop_if(|last| is_in(ARCHITECTURES, last));
        let system = suffixes.pop_if(|last| is_in(SYSTEMS, last));
        if name.starts_with(['_', '.']) || !architecture.into_iter().chain(system).all(|tag| self.has(tag)) {
            return false;
        }
        let header = || {
            text.trim_start_matches('\u{feff}')
                .lines()
                .map(str::trim)
                .take_while(|line| !line.starts_with("package "))
        };
        if let Some(expression) = header().find_map(|line| line.strip_prefix("//go:build ")) {
            let spaced = ["(", ")", "!", "&&", "||"]
                .iter()
                .fold(expression.to_owned(), |text, sign| text.replace(sign, &format!(" {sign} ")));
            return self.any(&mut spaced.split_whitespace().peekable(), 0);
        }
        let holds = |term: &str| term.strip_prefix('!').map_or_else(|| self.has(term), |tag| !self.has(tag));
        let mut old_lines =
            header().filter_map(|line| line.strip_prefix("//")?.trim_start().strip_prefix("+build "));
        old_lines.all(|line| line.split_whitespace().any(|option| option.split(',').all(holds)))
    }

    fn any<'a>(&self, words: &mut Peekable<impl Iterator<Item = &'a str>>, depth: usize) -> bool {
        let (mut any, mut all) = (false, true);
        loop {
            let mut is_negated = false;
            while words.next_if_eq(&"!").is_some() {
                is_negated = !is_negated;
            }
            all &= is_negated
                != match words.next() {
                    Some("(") if depth < MAX_NESTING => self.any(words, depth + 1),
                    word => word.is_some_and(|tag| self.has(tag)),
                };
            match words.next() {
                Some("&&") => {}
                Some("||") => (any, all) = (any || all, true),
                _ => return any || all,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_and_build_lines_decide() {
        let tags = super::Tags(["linux", "amd64", "mine"].map(str::to_owned).to_vec());
        for (name, text, is_built) in [
            ("windows.go", "", true),
            ("a_windows.go", "", false),
            ("a_linux_arm64.go", "", false),
            ("a_linux_amd64.go", "", true),
            ("a.go", "//go:build ignore\npackage a", false),
            ("a.go", "//go:build !(windows || js) && mine && go1.18", true),
            ("a.go", "//go:build js && linux || !mine", false),
            ("a.go", "// +build js linux,!mine", false),
            ("a.go", "package a\n//go:build ignore", true),
        ] {
            assert_eq!(tags.allow(name, text), is_built, "{name} {text}");
        }
    }
}
