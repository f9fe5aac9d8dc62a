import "hunt/project" as project;

export const description = "npm: the package's test script, with its dependencies installed in the tree";
export const priority = 20;
export const programs = ["npm", "npx"];
export const version = "node --version";
export const caches = ["~/.npm"];

export const examples = [
    #{
        files: #{ "package.json": #"{"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}}"# },
        tests: ["test/cart.test.js", "test/helpers/setup.js"],
        steps: #{ build: "npm install", test: "npm test -- ./test/cart.test.js" },
    },
    #{ files: #{ "package.json": #"{"dependencies": {}}"# }, steps: #{ build: "null", test: "node --test" } },
    #{
        files: #{ "package.json": #"{"workspaces": ["cart"]}"#, "package-lock.json": "", "cart/package.json": "" },
        tests: ["cart/total.test.js"],
        steps: #{ build: "npm ci", test: "cd ./cart && node --test ./total.test.js" },
    },
    #{ files: #{ "package.json": "{}" }, tests: ["CartTest.java"], steps: () },
];

const ENDINGS = "[cm]?[jt]sx?";
// A test script that ends in one of these runs the files that are added to it.
const TAKES_FILES = #"\b(jest|mocha|vitest|ava|tap|jasmine|node\b[^;&|]* --test)\b[^;&|]*$"#;

fn detect(tree) {
    !project::find_files(tree, "package.json").is_empty
}

fn manifest(tree, folder) {
    tree.read(project::inside(folder, "package.json")) ?? ""
}

fn script(tree, folder, name) {
    let text = #""((?:[^"\\]|\\.)*)""#;
    manifest(tree, folder).capture(#""scripts"\s*:\s*\{(?:\s*"(?:[^"\\]|\\.)*"\s*[:,])*?\s*""# + name + #""\s*:\s*"# + text)
}

fn build(tree, folder) {
    let commands = [];
    if manifest(tree, folder).matches(#""(dependencies|devDependencies|optionalDependencies|workspaces)"\s*:\s*[{\[]\s*""#) {
        let verb = if tree.exists(project::inside(folder, "package-lock.json")) { "ci" } else { "install" };
        commands.push(`npm ${verb} --global=false --include=dev --prefer-offline --no-audit --no-fund`);
    }
    if script(tree, folder, "build") != () {
        commands.push("npm run build");
    }
    if !commands.is_empty { project::enter(folder) + commands.join(" && ") }
}

fn steps(tree, tests) {
    let folders = project::folders_with(tree, "package.json");
    let home = project::home(tree, folders, tests, ENDINGS);
    if home == () {
        return;
    }
    let files = project::sources(tests, ENDINGS).filter(|file| project::nearest(folders, file) == home);
    files = files.map(|file| "./" + project::relative(home, file));
    files.retain(|file| !file.matches(#"/(helpers?|support|utils?|setup|__mocks__)(/|\.\w+$)"#));
    let only = project::quote_all(files);
    let test_script = script(tree, home, "test");
    let test = if test_script == () {
        "node --test" + only
    } else if only != "" && test_script.matches(TAKES_FILES) {
        "npm test --" + only
    } else {
        "npm test"
    };
    let workspace = project::around(folders, home + "/").find(|folder| manifest(tree, folder).contains(#""workspaces""#));
    #{ build: build(tree, workspace ?? home), test: project::enter(home) + test }
}

fn isolate(tree, commands) {
    let lines = ["export npm_config_update_notifier=false"];
    // These would make the tree's code the user's global copy.
    if commands.matches(#"\bnpm (link|(i|install) (-g|--global)( \.|\s*($|[;&|])))"#) {
        lines.push(#"mkdir -p "$TMPDIR/lib"; export npm_config_prefix="$TMPDIR" PATH="$TMPDIR/bin:$PATH""#);
    }
    lines.join("\n")
}
