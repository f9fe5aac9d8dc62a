import "hunt/project" as project;

export const description = "pytest: the test's files, importing the tree's code";
export const priority = 30;
export const programs = ["pytest", "py.test", "python", "python3"];
export const version = "python3 --version";
export const caches = ["~/.cache/pip"];

export const examples = [
    #{ files: #{ "pyproject.toml": "" }, steps: #{ test: "pytest --junitxml=hunt-report.xml" } },
    #{
        files: #{ "tests/test_cart.py": "def test_total(): pass" },
        tests: ["tests/conftest.py", "tests/test_cart.py"],
        steps: #{ test: "hunt-report.xml ./tests/test_cart.py" },
    },
    #{ files: #{ "package.json": "", "tools/test_release.py": "" }, steps: () },
    #{ files: #{ "setup.py": "" }, tests: ["tests/cart_test.c"], steps: () },
];

const PROJECT_FILE = "{pyproject.toml,setup.py,setup.cfg,pytest.ini,tox.ini}";
const TEST_FILE = "{test_*,*_test,tests}.py";

fn detect(tree) {
    !project::find_files(tree, `{${PROJECT_FILE},${TEST_FILE}}`).is_empty
}

fn steps(tree, tests) {
    let files = project::sources(tests, "py").filter(|file| {
        file.stem().matches("^test_|_test$|^tests?$") && (tree.read(file) ?? "").matches(#"^\s*(class|(async )?def test)"#)
    });
    let folders = project::folders_with(tree, PROJECT_FILE);
    // Python needs no build file.
    if !files.is_empty || !project::has_build_file(tree) {
        folders.insert(0, "");
    }
    let home = project::home(tree, folders, tests, "py");
    if home == () {
        return;
    }
    files.retain(|file| project::nearest([home], file) != ());
    let only = project::quote_all(files.map(|file| "./" + project::relative(home, file)));
    #{
        test: `${project::enter(home)}pytest --junitxml=hunt-report.xml${only}`,
        test_report: [project::inside(home, "hunt-report.xml")],
    }
}

// PYTHONPATH comes before installed and editable copies. A package's own folder must stay off it, or
// its modules would hide those of the standard library.
const PREFER_FOLDER = #"
    for hunt_path in "$hunt_folder" "$hunt_folder/src"; do
        if [ -d "$hunt_path" ] && [ ! -f "$hunt_path/__init__.py" ]; then
            export PYTHONPATH="$hunt_path${PYTHONPATH:+:$PYTHONPATH}"
        fi
    done
"#;

fn isolate(tree, commands) {
    let folders = project::folders_with(tree, PROJECT_FILE).filter(|folder| folder != "");
    let inner = folders.map(|folder| `"$PWD"/${quote(folder)} `).join("");
    let lines = ["unset PYTHONPYCACHEPREFIX", "export PYTHONDONTWRITEBYTECODE=1"];
    let installs_tree = commands.matches(#"\bpip3? install\b[^;&|\n]* ['"]?\.(\[|/|\s|$)"#);
    if installs_tree && commands.matches("pytest|unittest") && !commands.matches("venv|--user|--prefix") {
        lines.push(#"export PIP_TARGET="$TMPDIR/python" PATH="$TMPDIR/python/bin:$PATH""#);
        inner = `"$PIP_TARGET" ${inner}`;
    }
    lines.push(`for hunt_folder in ${inner}"$HUNT_TREE" "$PWD"; do${PREFER_FOLDER}done`);
    lines.join("\n")
}
