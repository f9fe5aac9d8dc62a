//! Steps can harm neither the user's repository nor the next trial, and keep within their limits.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Project, Run, skip};

/// The mode, time and bytes of every file below `folder`, except in hunt's own folders.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (u32, i64, i64, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let found = path.symlink_metadata().unwrap();
        if !found.is_dir() {
            let bytes = fs::read(&path).unwrap();
            files.insert(path, (found.mode(), found.mtime(), found.mtime_nsec(), bytes));
        } else if !path.ends_with("hunt.out") && !path.ends_with("hunt.cache") {
            files.extend(snapshot(&path));
        }
    }
    files
}

/// With staged, unstaged and untracked work, and an index that `git status` would want to refresh.
fn busy_project() -> (Project, Vec<String>) {
    let (project, commits) = Project::with_history("FFP");
    project.git(&["tag", "v1", &commits[2]]);
    project.write("staged", "staged");
    project.git(&["add", "staged"]);
    project.write("serial", "unstaged");
    project.write("untracked", "untracked");
    project.write("state", "F\n");
    (project, commits)
}

#[test]
fn the_users_tree_index_and_refs_outlast_destructive_steps() {
    let (project, commits) = busy_project();
    let before = snapshot(&project.root());
    for harm in [
        r#"rm -rf "$HUNT_TREE""#,
        "git clean -fdx; git reset --hard HEAD~; git tag -d v1; git branch -f main; git gc --prune=now",
    ] {
        let steps =
            format!("steps: {{test: 'grep P state; code=$?; ({harm}) > /dev/null 2>&1; exit $code'}}");
        let recipe = project.recipe(&format!("{steps}\nregression: {{bad: HEAD}}"));
        // As in a git hook.
        let mut hunt = project.hunt_command(&["recipe", &recipe, "--json"]);
        hunt.env("GIT_DIR", project.root().join(".git")).env("GIT_WORK_TREE", project.root());
        Run::of(&mut hunt).blames(&commits[1]);
        assert!(snapshot(&project.root()) == before, "changed by `{harm}`");
    }
}

#[test]
fn a_cache_inside_the_repository_gives_steps_no_way_into_it() {
    let (project, commits) = busy_project();
    let status = project.git(&["--no-optional-locks", "status", "--porcelain"]);
    let before = snapshot(&project.root());
    let recipe = project.recipe(
        "steps: {build: 'git reset --hard; git clean -fdx; true', test: grep P state}\n\
         git: false\nregression: {bad: HEAD}",
    );
    let mut hunt = project.hunt_command(&["recipe", &recipe, "--json"]);
    Run::of(hunt.env("HUNT_CACHE_DIR", "hunt.cache")).blames(&commits[1]);
    assert!(snapshot(&project.root()) == before);
    assert_eq!(project.git(&["status", "--porcelain"]), status);
}

const IS_CLEAN: &str = r#"
set -e
[ "$(cat a/file b/file)" = onetwo ]
[ ! -L a ]; [ ! -L a/file ]; [ ! -x a/file ]
[ "$(ls -ld a | cut -c1-4)" = drwx ]
[ "$(echo $(ls -A . a b "$TMPDIR" | grep -v :))" = "a b serial state file file" ]
"#;

#[test]
fn every_trial_starts_from_a_clean_tree_whatever_the_last_did() {
    let project = Project::new();
    project.write("a/file", "one");
    project.write("b/file", "two");
    let commits = ['P', 'F'].map(|letter| project.commit_state(letter));
    project.write("../is-clean.sh", IS_CLEAN);
    project.write("../outside/file", "one");
    let recipe = project.recipe(
        "steps:\n  test: |\n    sh \"$BESIDE/is-clean.sh\" || echo >> \"$BESIDE/unclean\"\n    \
         grep P state; code=$?; eval \"$DAMAGE\"; exit $code\nregression: {bad: HEAD, repeats: 2}",
    );
    for damage in [
        "cp -p a/file ../was; printf eno > a/file; touch -r ../was a/file",
        "chmod +x a/file",
        "mv a c; mv b a; mv c b",
        "rm -r a; ln -s \"$BESIDE/outside\" a",
        "ln -sf \"$BESIDE/outside/file\" a/file",
        "mkdir -p a/new/deep; touch a/new/deep/file; chmod 0 a/new; chmod 500 a",
        "rm a/file; mkdir a/file; rm -r b; mkfifo b",
        "touch .hidden \"$TMPDIR/left\"",
        "cd ..; rm -r tree; ln -s \"$BESIDE/outside\" tree",
    ] {
        project.json_with(&recipe, &[&format!("env.DAMAGE={damage}")]).blames(&commits[1]);
        assert!(!project.has_beside("unclean"), "a trial saw `{damage}`");
        assert_eq!(project.lines_beside("outside/file"), ["one"]);
        assert_eq!(fs::read_dir(project.beside("outside")).unwrap().count(), 1);
    }
}

#[test]
fn a_step_that_goes_past_the_memory_limit_is_not_taken_for_the_bug() {
    let (project, commits) = Project::with_history("FMP");
    let recipe = project.recipe(
        "steps: {test: 'grep M state && head -c 400m /dev/zero | tail -c 400m > /dev/null; grep P state'}\n\
         limits: {memory: 100m}\nregression: {bad: HEAD}",
    );
    let run = project.json(&recipe);
    run.answers("candidates", &[&commits[0], &commits[1]]);
    assert_eq!(run.tried(&commits[1])["verdict"], "out-of-memory");
}

#[cfg(target_os = "linux")]
#[test]
fn steps_see_only_the_cores_that_they_may_use() {
    let (project, commits) = Project::with_history("FP");
    let recipe = project.state_recipe("limits: {cpus: 1}\nregression: {bad: HEAD}");
    project.json_with(&recipe, &["steps.build=test $(nproc) = 1"]).blames(&commits[0]);
}

fn can_unshare(namespace: &str) -> bool {
    Command::new("unshare").args([namespace, "true"]).output().is_ok_and(|output| output.status.success())
}

#[cfg(target_os = "linux")]
#[test]
fn steps_without_a_network_get_one_of_their_own() {
    if !(can_unshare("-n") || can_unshare("-rn") || skip("network namespaces are not allowed")) {
        return;
    }
    let (project, commits) = Project::with_history("FP");
    let recipe = project.state_recipe("limits: {network: none}\nregression: {bad: HEAD}");
    let build = "steps.build=readlink /proc/self/ns/net > \"$BESIDE/network\"";
    project.json_with(&recipe, &[build]).blames(&commits[0]);
    assert_ne!(Path::new(&project.lines_beside("network")[0]), fs::read_link("/proc/self/ns/net").unwrap());
}

#[test]
fn a_full_disk_gives_no_verdict_and_loses_no_finished_trial() {
    if !(can_unshare("-m") || skip("mounting a small disk needs root")) {
        return;
    }
    let (project, commits) = Project::with_history("FFXP");
    let recipe = project.recipe(
        "steps:\n  build: if grep X state && mkdir \"$BESIDE/once\"; then head -c 64m /dev/zero > big; fi\n  \
         test: grep P state\nregression: {bad: HEAD, strategy: linear}",
    );
    // The mount is private to this shell, and ends with it.
    let twice = r#"mkdir "$HUNT_CACHE_DIR"; mount -t tmpfs -o size=8m tmpfs "$HUNT_CACHE_DIR" || exit
        "$@"; echo "the first run gave $?" >&2; "$@""#;
    let hunt = project.hunt_command(&["recipe", &recipe, "--json", "--jobs=1"]);
    let mut shell = Command::new("unshare");
    shell.args(["-m", "sh", "-c", twice, "sh"]).arg(hunt.get_program()).args(hunt.get_args());
    shell.envs(hunt.get_envs().filter_map(|(name, value)| Some((name, value?)))).current_dir(project.root());
    let run = Run::of(&mut shell);
    run.says("the disk is full").says("the first run gave 3").blames(&commits[2]);
    assert_eq!(run.tried(&commits[1])["reused"], true);
}
