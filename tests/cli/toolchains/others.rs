use std::path::Path;

use super::{assert_runs_no_test, assert_steps_around_the_broken_build, history, hunt, hunt_with};
use crate::support::{Project, require};

#[test]
fn go_finds_a_culprit_in_spite_of_the_users_workspace() {
    if require("go") {
        let project = Project::new();
        let source = ("cart/cart.go", "package cart\nfunc Total() int { return VALUE }\n");
        let culprit = history(&project, &[("go.mod", "module shop\ngo 1.18\n")], source);
        let test = "package cart\nimport \"testing\"\nfunc TestTotal(t *testing.T) { if Total() != 4 { t.Fatal(Total()) } }";
        project.write("cart/cart_test.go", test);
        project.write("../go.work", "go 1.18\nuse ./repo\n");
        let run = hunt_with(&project, &[("GOWORK", &project.beside("go.work"))], &[]);
        assert_steps_around_the_broken_build(&run, &culprit);
        assert_runs_no_test(&project, "go test ./... -run TestNothing");
    }
}

fn rust_history() -> (Project, String) {
    let project = Project::new();
    let manifest = ("Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'");
    let culprit = history(&project, &[manifest], ("src/lib.rs", "pub fn total() -> i32 { VALUE }"));
    (project, culprit)
}

#[test]
fn cargo_finds_a_culprit_without_using_the_users_target_folder() {
    if require("cargo") {
        let (project, culprit) = rust_history();
        project.write("tests/cart.rs", "#[test] fn adds() { assert_eq!(shop::total(), 4); }");
        let shared = project.beside("shared");
        let run = hunt_with(&project, &[("CARGO_TARGET_DIR", &shared)], &[]);
        assert_steps_around_the_broken_build(&run, &culprit);

        // Cargo reads the configuration of every folder above the trial's tree.
        project.write("../.cargo/config.toml", &format!("build.target-dir = '{shared}'"));
        assert_runs_no_test(&project, "cargo test nothing");
        assert!(!Path::new(&shared).exists());
    }
}

#[test]
fn a_command_that_only_builds_hunts_the_broken_build() {
    if require("cargo") {
        let (project, _) = rust_history();
        let culprit = project.commit("Break the build again", &[("src/lib.rs", "(")]);
        hunt(&project, &["cargo", "check"]).blames(&culprit);
    }
}

fn python_history() -> (Project, String) {
    let project = Project::new();
    let culprit =
        history(&project, &[("pyproject.toml", "")], ("src/cart.py", "def total(): return VALUE\n"));
    let test = "import unittest, cart
class CartTest(unittest.TestCase):
    def test_adds(self): self.assertEqual(cart.total(), 4, '\\ncart.c:1:1: error: quoted\\n')
    @unittest.skip('later')
    def test_later(self): pass\n";
    project.write("tests/test_cart.py", test);
    (project, culprit)
}

#[test]
fn pytest_imports_the_trees_code_rather_than_the_users_copy() {
    if require("pytest") {
        let (project, culprit) = python_history();
        let editable = project.beside("repo/src");
        assert_steps_around_the_broken_build(
            &hunt_with(&project, &[("PYTHONPATH", &editable)], &[]),
            &culprit,
        );
        assert_runs_no_test(&project, "pytest -k later");
    }
}

#[test]
fn a_unittest_failure_that_quotes_a_compiler_stays_a_failure() {
    if require("python3") {
        let (project, culprit) = python_history();
        let run = hunt(&project, &["python3 -m unittest discover -s tests"]);
        assert_steps_around_the_broken_build(&run, &culprit);
    }
}

#[test]
fn npm_finds_a_culprit_with_a_dependency_installed_in_the_tree() {
    if require("npm") {
        let project = Project::new();
        let files = [
            (
                "package.json",
                r#"{"scripts": {"test": "node --test"}, "dependencies": {"four": "file:four"}}"#,
            ),
            ("four/package.json", r#"{"name": "four", "version": "1.0.0"}"#),
            ("four/index.js", "module.exports = 4;"),
        ];
        let culprit = history(&project, &files, ("cart.js", "exports.total = VALUE;"));
        let test = "const { total } = require('./cart'), test = require('node:test');
            test('adds', { skip: !!process.env.SKIP }, () => require('assert').equal(total, require('four')));";
        project.write("cart.test.js", test);
        assert_steps_around_the_broken_build(&hunt(&project, &[]), &culprit);
        assert_runs_no_test(&project, "SKIP=1 npm test");
    }
}

#[test]
fn make_finds_a_culprit_with_and_without_a_command() {
    if require("make") && require("cc") {
        let project = Project::new();
        let makefile = "all: cart.o\ncheck: cart.o\n\tcc cart.o tests/cart.c && ./a.out\n";
        let culprit =
            history(&project, &[("Makefile", makefile)], ("cart.c", "int total(void) { return VALUE; }"));
        project.write(
            "tests/cart.c",
            "#include <assert.h>\nint total(void);\nint main(void) { assert(total() == 4); }",
        );
        assert_steps_around_the_broken_build(&hunt(&project, &[]), &culprit);
        assert_steps_around_the_broken_build(&hunt(&project, &["make", "check"]), &culprit);
        assert_runs_no_test(&project, "make tests");
    }
}
