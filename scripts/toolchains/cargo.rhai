import "hunt/project" as project;

export const description = "Cargo: the test's targets, built in the tree's own target folder";
export const priority = 40;
export const programs = ["cargo"];
export const version = "rustc --version";
export const caches = ["~/.cargo/registry", "~/.cargo/git"];

export const examples = [
    #{ files: #{ "Cargo.toml": "" }, steps: #{ build_test: "cargo test --workspace --no-run" } },
    #{
        files: #{ "Cargo.toml": "", "cart/Cargo.toml": "", "cart/tests/cli/main.rs": "" },
        tests: ["cart/tests/cli/add.rs", "cart/tests/common/mod.rs", "cart/tests/total.rs"],
        steps: #{ test: "cd ./cart && cargo test --test cli --test total --no-fail-fast" },
    },
    #{ files: #{ "Cargo.toml": "" }, tests: ["tests/test_cart.py"], steps: () },
];

fn detect(tree) {
    !project::find_files(tree, "Cargo.toml").is_empty
}

// The name of the integration test that `file` is a part of, if any.
fn target_of(tree, home, file) {
    let path = project::relative(home, file);
    let folder = path.capture("^tests/([^/]+)/");
    if folder == () {
        path.capture(#"^tests/(.+)\.rs$"#)
    } else if tree.exists(project::inside(home, `tests/${folder}/main.rs`)) {
        folder
    }
}

fn steps(tree, tests) {
    let folders = project::folders_with(tree, "Cargo.toml");
    let home = project::home(tree, folders, tests, "rs");
    if home == () {
        return;
    }
    let files = project::sources(tests, "rs").filter(|file| project::nearest(folders, file) == home);
    let targets = project::distinct(files.map(|file| target_of(tree, home, file)).filter(|name| name != ()));
    let has_unit_tests = files.some(|file| project::relative(home, file).starts_with("src/"));
    let only = if files.is_empty {
        " --workspace"
    } else if has_unit_tests {
        ""
    } else {
        targets.map(|name| " --test " + quote(name)).join("")
    };
    let cargo_test = `${project::enter(home)}cargo test${only}`;
    #{ build_test: cargo_test + " --no-run", test: cargo_test + " --no-fail-fast" }
}

// Succeeds if the environment, or any configuration that Cargo reads here, moves the build's output.
const OUTPUT_IS_MOVED = #"(
    case $CARGO_TARGET_DIR in /* | ..*) exit 0 ;; esac
    [ -z "$CARGO_BUILD_TARGET_DIR$CARGO_BUILD_BUILD_DIR" ] || exit 0
    set -- "${CARGO_HOME:-$HOME/.cargo}"/config*
    folder=$PWD
    while [ -n "$folder" ]; do set -- "$@" "$folder"/.cargo/config*; folder=${folder%/*}; done
    grep -Eqs '^[^#]*(target|build)-dir' "$@"
)"#;

// Otherwise Cargo is left alone, since a command may expect its output in the usual place.
fn isolate(tree, commands) {
    let own_choice = (tree.read(".cargo/config.toml") ?? "").capture(#"^\s*target-dir\s*=\s*"(\w[\w/-]*)""#);
    let target = `"$PWD/${own_choice ?? "target"}"`;
    let lines = [`if ${OUTPUT_IS_MOVED}; then export CARGO_TARGET_DIR=${target} CARGO_BUILD_BUILD_DIR=${target}; fi`];
    if commands.matches(#"\bcargo install\b.*--path"#) {
        lines.push(#"export CARGO_INSTALL_ROOT="$TMPDIR" PATH="$TMPDIR/bin:$PATH""#);
    }
    lines.join("\n")
}
