// Where a tree's projects are, and which of the transplanted files are a toolchain's to run.

// Build files and sources in these folders are data for a test, or somebody else's.
const NOT_BUILT = "(^|/)(testdata|fixtures?|__fixtures__|node_modules|vendor|third_party|src/it|src/[^/]+/resources)/";
const ANY_LANGUAGE = "java|kt|groovy|scala|go|rs|py|[cm]?[jt]sx?|c|cc|cpp|rb|php|cs|swift";
const BUILD_FILES = [
    "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml",
    "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "package.json", "Makefile",
];

fn inside(folder, path) {
    if folder == "" { path } else { `${folder}/${path}` }
}

// `path` from `folder`, which holds it.
fn relative(folder, path) {
    if folder == "" { path } else { path.sub_string(folder.len + 1) }
}

fn distinct(items) {
    items.sort();
    items.dedup();
    items
}

// The start of a command that runs in `folder`.
fn enter(folder) {
    if folder == "" { "" } else { `cd ${quote("./" + folder)} && ` }
}

fn quote_all(words) {
    words.map(|word| " " + quote(word)).join("")
}

// The files whose name matches the glob `name`, in any folder.
fn find_files(tree, name) {
    tree.glob("**/" + name).filter(|path| !path.matches(NOT_BUILT))
}

// The folders that hold such a file, outermost first.
fn folders_with(tree, name) {
    let folders = distinct(find_files(tree, name).map(|path| path.folder()));
    folders.sort(|a, b| a.len - b.len);
    folders
}

// Those of `folders` that hold `path`.
fn around(folders, path) {
    folders.filter(|folder| folder == "" || path.starts_with(folder + "/"))
}

fn nearest(folders, path) {
    around(folders, path).pop()
}

// The source files among `tests` with one of `endings`, such as "java|kt".
fn sources(tests, endings) {
    tests.filter(|path| path.matches(`\.(${endings})$`) && !path.matches(NOT_BUILT))
}

fn has_build_file(tree) {
    BUILD_FILES.some(|name| tree.exists(name))
}

// Which of `folders` to work in: the nearest to the tests, or else the outermost. `()` if the tests
// are in another language, or if the tree is another tool's and these folders are only a part of it.
fn home(tree, folders, tests, endings) {
    let own = sources(tests, endings);
    if own.is_empty && !sources(tests, ANY_LANGUAGE).is_empty {
        return;
    }
    for test in own + tests {
        let folder = nearest(folders, test);
        if folder != () {
            return folder;
        }
    }
    if "" in folders || !has_build_file(tree) { folders.get(0) }
}

// `commands`, and the text of the tree's scripts that they call.
fn with_scripts(tree, commands) {
    let scripts = commands.captures(#"(?:^|[\s;&|(])(?:\./(\w[\w/-]*(?:\.sh)?)|(\w[\w/-]*\.sh))"#);
    scripts.retain(|path| !path.ends_with("mvnw") && !path.ends_with("gradlew"));
    commands + scripts.map(|path| "\n" + (tree.read(path) ?? "")).join("")
}
