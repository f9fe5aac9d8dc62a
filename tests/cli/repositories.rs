//! Repositories of every form, and text in them that must stay text.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::support::{Project, Run, require};

const BAD: &str = "regression: {bad: HEAD}";

/// Adds a passing and a failing commit, and asserts that `build` succeeds in both.
#[track_caller]
fn assert_builds(project: &Project, build: &str) -> Run {
    let commits = ['P', 'F'].map(|letter| project.commit_state(letter));
    let run = project.json_with(&project.state_recipe(BAD), &[&format!("steps.build={build}")]);
    run.blames(&commits[1]);
    run
}

#[test]
fn bare_clones_worktrees_urls_and_bundles_give_the_same_answer() {
    let (project, commits) = Project::with_history("FFP");
    project.git(&["clone", "--bare", ".", "../bare.git"]);
    project.git(&["worktree", "add", "--detach", "../linked"]);
    project.git(&["bundle", "create", "../all.bundle", "--all"]);
    let recipe = project.state_recipe(BAD);
    let [bare, linked, bundle] = ["bare.git", "linked", "all.bundle"].map(|name| project.beside(name));
    for repo in [format!("file://{bare}"), bare, linked, bundle] {
        project.json_with(&recipe, &[&format!("repo={repo}"), "git=true"]).blames(&commits[1]);
    }
}

#[test]
fn a_url_is_fetched_again_when_its_branch_has_moved() {
    let (project, commits) = Project::with_history("FP");
    let (recipe, url) = (project.state_recipe(BAD), format!("repo=file://{}", project.beside("repo")));
    project.json_with(&recipe, &[&url]).blames(&commits[0]);
    let newer = project.commit_state('F');
    project.json_with(&recipe, &[&url]).blames(&commits[0]).has("bad", newer);
}

#[test]
fn a_shallow_clone_says_that_its_history_is_cut_short() {
    let (project, _) = Project::with_history("FFFP");
    project.git(&["clone", "--depth=2", &format!("file://{}", project.beside("repo")), "../shallow"]);
    let run = project.hunt(&["recipe", &project.state_recipe(BAD), "--set=repo=../shallow"]);
    run.exits(1).says("git fetch --unshallow").never_says("proved");
}

#[test]
fn steps_that_use_git_see_their_own_commit_its_tags_and_a_clean_status() {
    let (project, _) = Project::with_history("P");
    project.git(&["tag", "--annotate", "--message=v1", "v1"]);
    assert_builds(
        &project,
        "test $(git rev-parse HEAD) = ${{ commit.id }} && git describe | grep ^v1 && test -z \"$(git status -s)\"",
    );
}

#[test]
fn links_modes_and_line_endings_are_as_git_checks_them_out() {
    let project = Project::new();
    project.write(".gitattributes", "*.bat text eol=crlf\n");
    project.write("run.bat", "a\n");
    project.write("dos.txt", "a\r\n");
    project.write("tool", "#!/bin/sh\n");
    std::fs::set_permissions(project.root().join("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    symlink("tool", project.root().join("link")).unwrap();
    symlink("nowhere", project.root().join("dangling")).unwrap();
    assert_builds(
        &project,
        "./link && test -L dangling && cmp run.bat dos.txt && test $(wc -c < dos.txt) = 3",
    );
}

#[test]
fn files_in_lfs_have_their_content() {
    if !require("git-lfs") {
        return;
    }
    let project = Project::new();
    project.git(&["lfs", "install", "--local"]);
    project.git(&["lfs", "track", "*.bin"]);
    project.write("big.bin", "content");
    assert_builds(&project, "test \"$(cat big.bin)\" = content");
    assert!(project.git(&["show", "HEAD:big.bin"]).starts_with("version https://git-lfs"));
}

/// Commits, oldest first, that pin the submodule `lib` at each commit of `library`, oldest first.
fn pinning(library: &Project, pins: &[String]) -> (Project, Vec<String>) {
    let project = Project::new();
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", &library.beside("repo"), "lib"]);
    let pin = |commit: &String| {
        project.git(&["-C", "lib", "checkout", "--quiet", commit]);
        project.commit("pin", &[])
    };
    let commits = pins.iter().rev().map(pin).collect();
    (project, commits)
}

#[test]
fn submodules_are_checked_out_with_each_commit() {
    let (library, pins) = Project::with_history("FFP");
    let (project, commits) = pinning(&library, &pins);
    drop(library);
    project.json(&project.recipe(&format!("steps: {{test: grep P lib/state}}\n{BAD}"))).blames(&commits[1]);
}

#[test]
fn a_commit_whose_submodule_is_missing_cannot_be_judged() {
    let (library, pins) = Project::with_history("P");
    let (project, _) = pinning(&library, &pins);
    project.commit_state('P');
    project.git(&["update-index", "--cacheinfo", &format!("160000,{},lib", "1".repeat(40))]);
    project.git(&["commit", "--message=pin a lost commit"]);
    let (lost, bad) = (project.git(&["rev-parse", "HEAD"]), project.commit_state('F'));
    let recipe = project.state_recipe(BAD);
    let tried = project.json(&recipe).answers("candidates", &[&bad, &lost]).tried(&lost);
    assert!(tried["reason"].as_str().unwrap().contains("submodule lib"), "{tried}");
    project.json_with(&recipe, &["submodules=false"]).blames(&bad);
}

#[cfg(target_os = "linux")]
#[test]
fn paths_that_are_not_utf8_are_checked_out_and_transplanted() {
    let project = Project::new();
    project.write(Path::new(OsStr::from_bytes(b"caf\xe9/men\xfa")), "old");
    let commits = ['P', 'F'].map(|letter| project.commit_state(letter));
    project.write(Path::new(OsStr::from_bytes(b"tests/caf\xe9.txt")), "new");
    let build = r#"steps.build=cat "$(printf 'caf\351/men\372')" "$(printf 'tests/caf\351.txt')""#;
    let recipe = project.state_recipe(BAD);
    project.json_with(&recipe, &[build, "regression.transplant=tests"]).blames(&commits[1]);
    project.json_with(&recipe, &[build]).blames(&commits[1]);
}

#[test]
fn a_huge_log_keeps_its_start_and_its_end_byte_for_byte() {
    let project = Project::new();
    let build = r"printf 'first \377\r\n'; head -c 20000000 /dev/zero; printf 'last \376\r\n'";
    let logs = assert_builds(&project, build).regression()["tried"][0]["logs"].take();
    let log = std::fs::read(project.root().join(logs.as_str().unwrap()).join("build.log")).unwrap();
    assert!(log.starts_with(b"first \xff\r\n") && log.ends_with(b"last \xfe\r\n") && log.len() < 5 << 20);
}

#[test]
fn shell_syntax_in_subjects_file_names_and_vars_stays_text() {
    let project = Project::new();
    let text = "$(touch $BESIDE/ran) `touch $BESIDE/ran`; 'a' \"b\" * ${{ 1 }} \\";
    let name = "it's $(touch ran) *.txt";
    project.commit(text, &[("state", "P"), (name, "")]);
    let bad = project.commit(text, &[("state", "F")]);
    let recipe = project.recipe(&format!(
        r#"vars: {{text: {text:?}}}
steps:
  build: |
    printf '%s\n' ${{{{ commit.subject }}}} "${{{{ vars.text }}}}" '${{{{ vars.text }}}}' ${{{{ tree.glob("*.txt") }}}} > "$BESIDE/seen"
  test: grep P state
{BAD}"#
    ));
    project.json(&recipe).blames(&bad);
    assert_eq!(project.lines_beside("seen"), [text, text, text, name]);
    assert!(!project.has_beside("ran"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let (project, _) = Project::with_history("P");
    let text = "a\x1b]0;title\x07\x1b[2J\rb\u{9b}1m\x08";
    project.commit(text, &[("state", "F"), ("message", text)]);
    project.write(format!("tests/{text}.txt"), "");
    let recipe = project.recipe(&format!("steps: {{test: 'grep P state || ! cat message'}}\n{BAD}"));
    let refused = project.hunt(&["recipe", &recipe, "--set=steps.build=cat message; exit 1"]);
    let json = project.json(&recipe);
    for run in [project.text(&recipe).exits(0), refused.exits(3), json.exits(0)] {
        assert!(!run.to_string().contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.to_string());
    }
    assert_eq!(json.regression()["tried"][0]["subject"], text);
}
