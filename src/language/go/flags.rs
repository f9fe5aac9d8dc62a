//! The flags of `go test`, which belong either to the build or to the test program.

/// Those that take a value, which may be the next word.
const BUILD_WITH_VALUE: [&str; 9] =
    ["tags", "ldflags", "gcflags", "asmflags", "mod", "modfile", "overlay", "p", "vet"];
const TEST_WITH_VALUE: [&str; 7] = ["run", "skip", "count", "cpu", "parallel", "shuffle", "timeout"];
const TEST_WITHOUT_VALUE: [&str; 4] = ["short", "v", "failfast", "fullpath"];

#[derive(Default)]
pub struct Flags {
    pub build: Vec<String>,
    /// As the test program takes them.
    pub test: Vec<String>,
    /// The last `-tags` given.
    pub tags: Vec<String>,
    /// Whether they choose the tests, as `-run` does.
    pub choose_tests: bool,
}

impl Flags {
    /// `inherited` is `GOFLAGS`, whose flags for the build `go` reads by itself.
    pub fn parse(inherited: &str, given: &[String]) -> Self {
        let mut flags = Self::default();
        flags.add(inherited.split_whitespace());
        flags.build.clear();
        flags.add(given.iter().map(String::as_str));
        flags
    }

    fn add<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        while let Some(word) = words.next() {
            let bare = word.trim_start_matches('-');
            let (name, value) =
                bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
            let name = name.trim_start_matches("test.");
            let takes_value = BUILD_WITH_VALUE.contains(&name) || TEST_WITH_VALUE.contains(&name);
            let value = value.or_else(|| takes_value.then(|| words.next()).flatten());
            let flag = value.map_or_else(|| name.to_owned(), |value| format!("{name}={value}"));
            match name {
                "args" => self.test.extend(words.by_ref().map(str::to_owned)),
                // hunt has limits of its own, and what vet dislikes in a mutant is no kill.
                "timeout" | "vet" => {}
                _ if TEST_WITH_VALUE.contains(&name) || TEST_WITHOUT_VALUE.contains(&name) => {
                    self.test.push(format!("-test.{flag}"))
                }
                _ => self.build.push(format!("-{flag}")),
            }
            self.choose_tests |= name == "run";
            if name == "tags" {
                self.tags = value.unwrap_or_default().split([',', ' ']).map(str::to_owned).collect();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn flags_go_to_the_build_or_to_the_tests() {
        let given = ["-tags", "a,b", "--race", "-skip=Slow", "-args", "-mine"].map(str::to_owned);
        let flags = super::Flags::parse("-short -mod=vendor", &given);
        assert_eq!(flags.build, ["-tags=a,b", "-race"]);
        assert_eq!(flags.test, ["-test.short", "-test.skip=Slow", "-mine"]);
        assert_eq!(flags.tags, ["a", "b"]);
    }
}
